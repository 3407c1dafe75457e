#pragma once

#include "ui/widgets/workbench_view.hpp"
#include "warpfit/build/runs_on.hpp"
#include "warpfit/read/open_file.hpp"

class QAction;
class QComboBox;
class QLabel;
class QLineEdit;
class QTableView;

namespace warpfit::ui {

class Banner;
class DeviceTreeModel;
class Exporter;
class Figure;
class RemedyBox;
class RunsOnModel;
class Task;

/// Which GPUs a build runs on. It reads the files only once it is shown: their headers first, and then their kernels.
class RunsOnPanel : public WorkbenchView {
    Q_OBJECT

public:
    RunsOnPanel(Workbench& workbench, const DeviceTreeModel& devices, Exporter& exporter, QWidget* parent = nullptr);

    /// With none, its actions are disabled. The same files are read again only if `hasChanged`.
    void setBuild(std::vector<FileSource> sources, bool hasChanged = false);

    void compose(Figure& figure) const;

    /// The panel shows while this is checked.
    [[nodiscard]] QAction* showAction() const { return m_show; }
    [[nodiscard]] QAction* exportAction() const { return m_export; }

protected:
    void refresh() override;

private:
    void createLayout();
    void createMatrix();
    void read(bool withKernels);
    void judge();
    void showRuns(const std::shared_ptr<const RunsOn>& runs);
    void fitMatrix();
    void showDetails();

    const DeviceTreeModel& m_devices;
    std::vector<FileSource> m_sources;
    bool m_needsReading = false;
    std::shared_ptr<const CodeSurvey> m_survey;
    Task* m_reading;
    Task* m_judging;
    QAction* m_show;
    QAction* m_export;
    QComboBox* m_scope;
    QLineEdit* m_driver;
    QLabel* m_driverProblem;
    Banner* m_banner;
    QLabel* m_answer;
    RunsOnModel* m_model;
    QTableView* m_matrix;
    QLabel* m_details;
    RemedyBox* m_remedy;
};

} // namespace warpfit::ui
