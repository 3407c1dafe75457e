#pragma once

#include "ui/pages/occupancy/source/source_model.hpp"
#include "ui/support/task.hpp"
#include "ui/widgets/workbench_view.hpp"
#include "warpfit/toolkit/find_lines.hpp"

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QStackedWidget;
class QTableView;

namespace warpfit::ui {

class Figure;
class FileWatch;
class SourceView;
class TableModel;

/// The open kernel's source, with live registers and spills. It follows the kernel, its binary and its source files.
class SourcePanel : public WorkbenchView {
    Q_OBJECT

public:
    explicit SourcePanel(Workbench& workbench, QWidget* parent = nullptr);

    [[nodiscard]] bool showsCode() const { return isVisible() && m_shown && !m_shown->lines.sites.empty(); }
    /// Only while it showsCode().
    void compose(Figure& figure) const;

protected:
    void refresh() override;

private:
    QWidget* createSummary();
    [[nodiscard]] std::optional<LinesRequest> currentRequest() const;
    void load();
    void showLines(ShownLinesPointer shown, bool keepsPlace);
    void showMessage(const QString& text, const QString& compilerOutput = {});
    void showCliff();
    void showWhatIsMissing();

    Task* m_task;
    FileWatch* m_watch;
    SourceView* m_view;
    TableModel* m_functionModel;
    QTableView* m_functions;
    QPlainTextEdit* m_compilerOutput;
    QLabel* m_message;
    QStackedWidget* m_middle;
    QLabel* m_headline;
    QLabel* m_facts;
    QLabel* m_cliff;
    QLabel* m_missing;
    QLineEdit* m_command;
    QPushButton* m_copy;
    QPushButton* m_locate;
    QPushButton* m_retry;
    QLabel* m_notes;

    std::optional<LinesRequest> m_request;
    std::vector<std::filesystem::path> m_sourceFolders;
    ShownLinesPointer m_shown;
};

} // namespace warpfit::ui
