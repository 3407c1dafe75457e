#pragma once

#include "ui/export/figure_table.hpp"
#include "ui/export/picture.hpp"
#include "ui/state/figure_style.hpp"
#include "warpfit/read/open_file.hpp"

#include <functional>
#include <memory>

class QLabel;
class QVBoxLayout;

namespace warpfit::ui {

class Figure;

/// Something that can be pictured: a page, or a part of one.
struct Subject {
    QString name; ///< For --figure, and for the file.
    QString label;
    std::function<void(Figure&)> compose;
    bool isOffered = true; ///< In the dialog: whether the page shows it now.
};

/// A picture for a slide or a paper: a heading over parts that a page chooses, with no controls. It never reaches the
/// screen. It is laid out in the window's font, and its paper scales that to the text size.
class Figure : public QWidget {
    Q_OBJECT

public:
    struct Part {
        QWidget* widget;
        int share = 1;
        /// The least that it needs, where it does not know that itself.
        QSizeF lines;
    };

    /// With smaller text than the style's, if the parts would not fit with that.
    static std::unique_ptr<Figure> of(const Subject& subject, const FigureStyle& style);
    static int usualTextPoints(const FigureStyle& style);

    [[nodiscard]] Paper paper() const;
    [[nodiscard]] double textPoints() const { return m_textPoints; }
    // As the subject gave them.
    [[nodiscard]] const QString& ownTitle() const { return m_ownTitle; }
    [[nodiscard]] const QString& ownCaption() const { return m_ownCaption; }

    /// Then parts go one under the other.
    [[nodiscard]] bool isNarrow() const;
    /// Their folders are left out of every text, however odd their names are.
    void hideFoldersOf(const std::vector<FileSource>& sources);
    void setHeading(const QString& title, const QString& caption = {});
    /// It stands under the heading, and no style leaves it out.
    void addWarning(const QString& text, bool isError = false);
    void addText(const QString& text);
    void addNote(const QString& text);
    /// The figure takes the part, which keeps its own height.
    void add(QWidget* part);
    /// Side by side unless the figure is narrow. Rows share the height that is left.
    void addRow(const std::vector<Part>& parts);
    /// The rows and columns that fit, and a count of the others.
    void addTable(const QTableView& shown, const TableChoice& choice = {});
    /// The rows around the current one, which stays marked.
    void addExcerpt(const QTableView& shown);

private:
    Figure(const FigureStyle& style, double textPoints);

    [[nodiscard]] QString withoutAnyFolder(QString text) const;
    /// Returns by what factor its parts are too large.
    double layOut();

    FigureStyle m_style;
    double m_textPoints;
    QVBoxLayout* m_layout;
    QVBoxLayout* m_warnings;
    QLabel* m_title;
    QLabel* m_caption;
    QStringList m_folders;
    QString m_ownTitle;
    QString m_ownCaption;
};

} // namespace warpfit::ui
