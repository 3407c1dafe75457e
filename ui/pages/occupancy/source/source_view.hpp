#pragma once

#include "ui/pages/occupancy/source/source_model.hpp"

#include <QWidget>

#include <span>

class QComboBox;
class QLabel;
class QTableView;

namespace warpfit::ui {

class Figure;

/// One file of a kernel at a time, and the ways from a line to its callers, its callees, the peak and the spills.
class SourceView : public QWidget {
    Q_OBJECT

public:
    explicit SourceView(QWidget* parent = nullptr);

    /// It goes to the peak, unless it `keepsPlace` and still has the file.
    void setLines(ShownLinesPointer shown, bool keepsPlace);
    void setCliff(std::optional<int> registers) { m_model->setCliff(registers); }
    [[nodiscard]] const std::string& file() const { return m_model->file(); }
    void compose(Figure& figure) const;

signals:
    void fileChanged();

private:
    void setUpTable();
    QAction* addKeyAction(const char* name, const QString& text, const QString& toolTip, Qt::Key key,
                          void (SourceView::*act)());
    void showFile(const std::string& file);
    void fitColumnsToFile();
    /// `depth` counts in the site's places.
    void goTo(const CodeSite* site, std::size_t depth);
    void goToLine(const SourcePlace& place);
    void goToFile(int number);
    void goToPeak();
    void goToNextSpill();
    void goToCaller();
    void goToCallee();
    void followCurrentRow();
    void showPath();
    [[nodiscard]] std::span<const SourcePlace> pathOut() const;
    [[nodiscard]] const CodeSite* calleeSite() const;

    ShownLinesPointer m_shown;
    SourceModel* m_model;
    QTableView* m_table;
    QComboBox* m_files;
    QLabel* m_path;
    QAction* m_toPeak;
    QAction* m_toSpill;
    QAction* m_toCaller;
    QAction* m_toCallee;
    const CodeSite* m_site = nullptr; ///< One way to the current line, or to the last that had code.
    std::size_t m_depth = 0;
    bool m_isJumping = false;
};

} // namespace warpfit::ui
