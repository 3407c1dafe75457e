#include "ui/pages/occupancy/occupancy_page.hpp"

#include "ui/charts/chart_grid.hpp"
#include "ui/charts/occupancy_chart.hpp"
#include "ui/export/chart_picture.hpp"
#include "ui/pages/occupancy/across_panel.hpp"
#include "ui/pages/occupancy/advice_view.hpp"
#include "ui/pages/occupancy/answer_row.hpp"
#include "ui/pages/occupancy/hardware/measure_panel.hpp"
#include "ui/pages/occupancy/hardware/tune_panel.hpp"
#include "ui/pages/occupancy/hardware/verify_panel.hpp"
#include "ui/pages/occupancy/kernel_bar.hpp"
#include "ui/pages/occupancy/launch_editor.hpp"
#include "ui/pages/occupancy/occupancy_exports.hpp"
#include "ui/pages/occupancy/scenarios_panel.hpp"
#include "ui/pages/occupancy/side_panel.hpp"
#include "ui/pages/occupancy/source/source_panel.hpp"
#include "ui/pages/occupancy/target_panel.hpp"
#include "ui/pages/occupancy/wave_picture.hpp"
#include "ui/pages/occupancy/whole_gpu_panel.hpp"
#include "ui/pages/occupancy/working_panel.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/sm_fill_view.hpp"
#include "ui/widgets/widgets.hpp"

#include <QAction>
#include <QSplitter>

namespace warpfit::ui {

OccupancyPage::OccupancyPage(const PageContext& context)
    : Page(context), m_request(context.request), m_editor(new LaunchEditor(workbench())),
      m_answer(new AnswerRow(workbench(), m_editor)), m_banner(new Banner), m_charts(new ChartGrid(workbench())),
      m_exports(new OccupancyExports(workbench(), context.exporter, *m_charts, m_answer->sm())),
      m_panels(new SidePanel), m_pin(new QAction(iconOf(Icon::Pin), tr("&Pin Scenario"), this)),
      m_applyAdvice(new QAction(tr("&Apply Best Advice"), this)), m_reset(new QAction(tr("Reset &Launch"), this)) {
    createActions();
    addCausePanels();
    addRemedyPanels();
    addComparingPanels(context.devices);
    addHardwarePanels();
    createLayout();
    m_banner->setObjectName("inputBanner");
    connect(m_editor, &LaunchEditor::rejected, m_banner, &Banner::showError);
    connect(&workbench(), &Workbench::changed, m_banner, &QWidget::hide);
    connect(&workbench(), &Workbench::kernelChanged, this, &Page::sourcesChanged);
    connect(&workbench(), &Workbench::kernelChanged, this, [this] {
        // The input that matters must be in sight.
        if (const auto& reach = workbench().analysis().reach; workbench().kernel() && reach && reach->isLimitedByGrid) {
            m_editor->moreAction()->setChecked(true);
        }
    });
    for (QAction* action : OccupancyPage::menuActions(Menu::View)) {
        connect(action, &QAction::triggered, this, &Page::wanted);
    }
}

void OccupancyPage::createLayout() {
    QSplitter* splitter = splitterOf(Qt::Horizontal, "chartSplitter", m_charts, m_panels->stack());
    splitter->setSizes({inLines(this, 33), inLines(this, 29)});
    QLayout* pictures = inColumn({new WavePicture(workbench(), this), {splitter, 1}});
    QLayout* lower = inRow({{pictures, 1}, m_panels});
    setLayout(inColumn({new KernelBar(workbench()), m_answer, m_editor->moreInputs(), m_banner, {lower, 1}},
                       {2, 6, 0, 0}, 5));
}

void OccupancyPage::resizeEvent(QResizeEvent* /*event*/) {
    m_answer->setPageHeight(height());
}

void OccupancyPage::createActions() {
    m_pin->setObjectName("pinScenario");
    m_pin->setShortcut(tr("Ctrl+P"));
    m_pin->setToolTip(
        tr("Keep this device and launch on the charts, up to %1 at a time (Ctrl+P)").arg(mostPinnedScenarios));
    m_applyAdvice->setShortcut(tr("Ctrl+Return"));
    connect(m_pin, &QAction::triggered, &workbench(), &Workbench::pin);
    connect(&workbench(), &Workbench::pinnedChanged, m_pin, [this] { m_pin->setEnabled(workbench().canPin()); });
    connect(m_applyAdvice, &QAction::triggered, this, [this] { m_answer->advice()->apply(0); });
    connect(m_reset, &QAction::triggered, &workbench(), &Workbench::resetLaunch);
}

void OccupancyPage::addCausePanels() {
    m_panels->addQuestion(tr("Why this result?"));
    m_panels->addPanel(
        {"showWorking", Icon::Working, tr("Show the Working"), 1, tr("The arithmetic, with your numbers")},
        new WorkingPanel(workbench()));
    QAction* wholeGpu = m_panels->addPanel(
        {"showWholeGpu", Icon::Waves, tr("Waves and Clusters"), 3, tr("How the launch fills the whole GPU")},
        scrolling(new WholeGpuPanel(workbench())));
    connect(wholeGpu, &QAction::triggered, this, [this](bool open) {
        if (open) {
            m_editor->moreAction()->setChecked(true);
        }
    });
    m_source = new SourcePanel(workbench());
    QAction* showSource = m_panels->addPanel(
        {"showSource", Icon::Code, tr("Source"), 9, tr("The kernel's source, with live registers and spills by line")},
        m_source);
    // Code needs the whole width.
    connect(showSource, &QAction::toggled, m_charts, &QWidget::setHidden);
    connect(showSource, &QAction::triggered, m_source, qOverload<>(&QWidget::setFocus));
    connect(&workbench(), &Workbench::sourceRequested, this, [this, showSource] {
        emit wanted();
        showSource->setChecked(true);
        m_source->setFocus();
    });
}

void OccupancyPage::addRemedyPanels() {
    m_panels->addQuestion(tr("What would help?"));
    m_panels->addPanel({"showTarget", Icon::Target, tr("Solve Backwards"), 2,
                        tr("Budgets for a number of blocks, and the best block sizes")},
                       scrolling(new TargetPanel(workbench())));
    auto* tune = new TunePanel(workbench());
    QAction* showTune = m_panels->addPanel(
        {"showTune", Icon::Tune, tr("Tune"), 6, tr("Recompile a kernel at each register cap, and see the spills")},
        scrolling(tune));
    connect(&workbench(), &Workbench::cudaSourceOpened, this,
            [this, showTune, tune](const std::filesystem::path& source) {
                emit wanted();
                showTune->setChecked(true);
                tune->setFile(source);
            });
}

void OccupancyPage::addComparingPanels(const DeviceTreeModel& devices) {
    m_panels->addQuestion(tr("What if?"));
    QAction* across = m_panels->addPanel(
        {"showAcross", Icon::Compare, tr("Across GPUs"), 4, tr("This launch on every architecture, or on chosen GPUs")},
        new AcrossPanel(workbench(), devices));
    m_panels->addButton(m_pin);
    QAction* scenarios = m_panels->addPanel(
        {"showScenarios", Icon::Scenarios, tr("Scenarios"), 5, tr("How the pinned scenarios differ")},
        new ScenariosPanel(workbench()));
    connect(m_pin, &QAction::triggered, this, [scenarios] { scenarios->setChecked(true); });
    connect(&workbench(), &Workbench::chosenDevicesChanged, this, [this, across] {
        if (isVisible()) {
            across->setChecked(true);
        }
    });
}

void OccupancyPage::addHardwarePanels() {
    m_panels->addQuestion(tr("And on a real GPU?"));
    auto* verify = new VerifyPanel(workbench(), m_request.cliProgram);
    QAction* showVerify = m_panels->addPanel(
        {"showVerify", Icon::Verify, tr("Verify"), 7, tr("Count this launch's blocks on the GPU")}, scrolling(verify));
    m_panels->addPanel(
        {"showMeasure", Icon::Live, tr("Measure"), 8, tr("The GPU's real rates, and whether more warps would help")},
        scrolling(new MeasurePanel(workbench(), m_request.cliProgram)));
    connect(&workbench(), &Workbench::verificationOpened, this, [showVerify, verify](const VerificationRun& run) {
        showVerify->setChecked(true);
        verify->showRun(run.device, run);
    });
    // Only a press runs it: a panel that comes back open from the last time does not.
    connect(showVerify, &QAction::triggered, this, [verify](bool open) {
        if (open) {
            verify->start();
        }
    });
}

QList<QAction*> OccupancyPage::menuActions(Menu menu) const {
    switch (menu) {
    case Menu::Export: return m_exports->saveActions();
    case Menu::Copy: return m_exports->copyActions();
    case Menu::Edit: return {m_pin, m_applyAdvice, m_reset};
    case Menu::View:
        return QList{m_editor->moreAction()} + m_panels->panelActions() +
               QList{m_charts->warpsAction(), m_charts->limitersAction()};
    default: return {};
    }
}

std::vector<FileSource> OccupancyPage::sources() const {
    const auto& open = workbench().kernel();
    if (!open || open->file.empty()) {
        return {};
    }
    return {FileSource{open->file}};
}

void OccupancyPage::compose(Figure& figure) {
    headWithLaunch(figure, workbench());
    if (m_source->showsCode()) {
        m_source->compose(figure);
        return;
    }
    figure.add(new AnswerRow(workbench(), nullptr));
    figure.add(new WavePicture(workbench(), &figure));
    auto* charts = new ChartGrid(workbench());
    charts->warpsAction()->setChecked(m_charts->warpsAction()->isChecked());
    charts->limitersAction()->setChecked(m_charts->limitersAction()->isChecked());
    std::ranges::for_each(charts->charts(), &PlotView::showAxisTitles);
    figure.add(charts, inLines(this, 29));
}

} // namespace warpfit::ui
