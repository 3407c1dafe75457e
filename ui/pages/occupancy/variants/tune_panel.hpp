#pragma once

#include "ui/state/workbench.hpp"
#include "ui/support/file_watch.hpp"
#include "ui/support/task.hpp"
#include "warpfit/toolkit/tune.hpp"

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QTableView;

namespace warpfit::ui {

class Banner;
class TableModel;

/// Recompiles a kernel at each register cap, and shows what each costs in spills.
class TunePanel : public QWidget {
    Q_OBJECT

public:
    explicit TunePanel(Workbench& workbench, QWidget* parent = nullptr);

    void setFile(const std::filesystem::path& path);

private:
    QLayout* createForm();
    QWidget* createResults();
    void followOpenKernel();
    /// Nothing of the last kernel stays: not its results, its messages or a compilation that is under way.
    void startOver(const std::filesystem::path& file, const std::string& kernelName);
    void showBoxesForFile();
    void start();
    [[nodiscard]] bool isTunedSourceOpen() const;
    void followEdit();
    /// For the page's device and launch. An edited kernel is followed as a rebuilt one is.
    void compile(TuneRequest request, bool wasEdited);
    void takeTuning(const TuneRequest& request, const std::shared_ptr<const Tuning>& tuning,
                    const FileWatch::Stamps& stamps);
    void showTuning();
    void showStep();
    void showFailure(const QString& message, const QString& compilerOutput);

    Workbench& m_workbench;
    Task* m_task;
    FileWatch* m_watch;
    std::optional<TuneRequest> m_lastRequest; ///< The last that compiled.
    bool m_isFollowingEdit = false;
    QLineEdit* m_file;
    QLineEdit* m_kernel;
    QLineEdit* m_flags;
    QLineEdit* m_project;
    QList<QWidget*> m_projectRow;
    QCheckBox* m_dropBounds;
    Banner* m_banner;
    QPlainTextEdit* m_compilerOutput;
    TableModel* m_model;
    QTableView* m_table;
    QLabel* m_conclusion;
    std::array<QLineEdit*, 2> m_attributes{};
    std::array<QWidget*, 2> m_copyButtons{};
    QWidget* m_results;
    std::pair<std::filesystem::path, std::string> m_followed; ///< The file and symbol of the open kernel.
};

} // namespace warpfit::ui
