#include "ui/pages/occupancy/occupancy_page.hpp"

#include "ui/charts/chart_grid.hpp"
#include "ui/charts/page_cover.hpp"
#include "ui/export/exporter.hpp"
#include "ui/pages/occupancy/across_panel.hpp"
#include "ui/pages/occupancy/advice_view.hpp"
#include "ui/pages/occupancy/answer_row.hpp"
#include "ui/pages/occupancy/hardware/measure_panel.hpp"
#include "ui/pages/occupancy/hardware/verify_panel.hpp"
#include "ui/pages/occupancy/kernel_bar.hpp"
#include "ui/pages/occupancy/launch_editor.hpp"
#include "ui/pages/occupancy/scenarios_panel.hpp"
#include "ui/pages/occupancy/side_panel.hpp"
#include "ui/pages/occupancy/source/source_panel.hpp"
#include "ui/pages/occupancy/target_panel.hpp"
#include "ui/pages/occupancy/variants/live_measurer.hpp"
#include "ui/pages/occupancy/variants/measured_bar.hpp"
#include "ui/pages/occupancy/variants/variants_panel.hpp"
#include "ui/pages/occupancy/wave_picture.hpp"
#include "ui/pages/occupancy/whole_gpu_panel.hpp"
#include "ui/pages/occupancy/working_panel.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"

#include <QAction>
#include <QSplitter>

namespace warpfit::ui {

OccupancyPage::OccupancyPage(const PageContext& context)
    : Page(context), m_request(context.request), m_editor(new LaunchEditor(workbench())),
      m_answer(new AnswerRow(workbench(), m_editor)), m_banner(new Banner), m_charts(new ChartGrid(workbench())),
      m_panels(new SidePanel), m_pin(new QAction(iconOf(Icon::Pin), tr("&Pin Scenario"), this)),
      m_applyAdvice(new QAction(tr("&Apply Best Advice"), this)), m_reset(new QAction(tr("Reset &Launch"), this)),
      m_exportVariants(new QAction(tr("Measured &Variants…"), this)),
      m_measurer(new LiveMeasurer(workbench(), m_request.cliProgram, this)) {
    createActions();
    createExports(context.exporter);
    createVariantsExport(context.exporter);
    addCausePanels();
    addRemedyPanels();
    connect(m_measured, &MeasuredBar::copyRequested, &context.exporter, &Exporter::copyText);
    addComparingPanels(context.devices);
    addHardwarePanels();
    m_panels->addButton(m_pin);
    createLayout();
    adoptCharts();
    m_banner->setObjectName("inputBanner");
    m_banner->keepOutOfPictures();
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
    for (const QAction* action : m_panels->panelActions() + QList{m_editor->moreAction()}) {
        connect(action, &QAction::toggled, &cover(), &PageCover::uncover);
    }
}

void OccupancyPage::createLayout() {
    QSplitter* splitter = splitterOf(Qt::Horizontal, "chartSplitter", m_charts, m_panels->stack());
    splitter->setSizes({inLines(this, 33), inLines(this, 29)});
    auto* waves = new WavePicture(workbench(), this);
    connect(m_charts, &ChartGrid::showsOnlyTimesChanged, waves, &WavePicture::setLeftOut);
    QLayout* pictures = inColumn({waves, {splitter, 1}});
    QLayout* lower = inRow({{pictures, 1}, m_panels});
    auto* kernelBar = new KernelBar(workbench());
    cover().leaveInSight(kernelBar);
    setLayout(
        inColumn({kernelBar, m_measured, m_answer, m_editor->moreInputs(), m_banner, {lower, 1}}, {2, 6, 0, 0}, 5));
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
    connect(m_applyAdvice, &QAction::triggered, this, [this] {
        if (m_measured->isVisible() && m_measured->applyAction()->isEnabled()) {
            m_measured->applyAction()->trigger();
        } else {
            m_answer->advice()->apply(0);
        }
    });
    connect(m_reset, &QAction::triggered, &workbench(), &Workbench::resetLaunch);
}

void OccupancyPage::addCausePanels() {
    m_panels->addQuestion(Icon::Working, tr("Why this result?"));
    m_panels->addPanel({"showWorking", tr("Calculation"), tr("The arithmetic, with your numbers")},
                       new WorkingPanel(workbench()));
    QAction* wholeGpu =
        m_panels->addPanel({"showWholeGpu", tr("Waves and Clusters"), tr("How the launch fills the whole GPU")},
                           scrolling(new WholeGpuPanel(workbench())));
    connect(wholeGpu, &QAction::triggered, this, [this](bool open) {
        if (open) {
            m_editor->moreAction()->setChecked(true);
        }
    });
    m_source = new SourcePanel(workbench());
    QAction* showSource = m_panels->addPanel(
        {"showSource", tr("Source"), tr("The kernel's source, with live registers and spills by line")}, m_source);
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
    m_panels->addQuestion(Icon::Tune, tr("What would help?"));
    m_panels->addPanel({"showTarget", tr("Reach a Target"),
                        tr("Budgets for a number of blocks, and the block sizes that fit most warps")},
                       scrolling(new TargetPanel(workbench())));
    m_variants = new VariantsPanel(workbench(), *m_measurer, m_exportVariants);
    QAction* showVariants =
        m_panels->addPanel({"showVariants", tr("Variants"),
                            tr("The measured time of each variant, or without a GPU, the spills at each register cap")},
                           scrolling(m_variants));
    m_measured = new MeasuredBar(workbench(), *m_measurer, showVariants);
    connect(&workbench(), &Workbench::kernelChanged, this, [this, showVariants] {
        if (workbench().replays().saved()) {
            m_panels->preferPanel(showVariants);
        }
    });
    connect(m_measurer, &LiveMeasurer::codeFailed, this, [showVariants] { showVariants->setChecked(true); });
    connect(&workbench(), &Workbench::cudaSourceOpened, this,
            [this, showVariants](const std::filesystem::path& source) {
                emit wanted();
                showVariants->setChecked(true);
                m_variants->setSource(source);
            });
}

void OccupancyPage::addComparingPanels(const DeviceTreeModel& devices) {
    m_panels->addQuestion(Icon::Scenarios, tr("What if?"));
    m_across = new AcrossPanel(workbench(), devices);
    QAction* across = m_panels->addPanel(
        {"showAcross", tr("Across GPUs"), tr("This launch on every architecture, or on chosen GPUs")}, m_across);
    QAction* scenarios = m_panels->addPanel({"showScenarios", tr("Scenarios"), tr("How the pinned scenarios differ")},
                                            new ScenariosPanel(workbench()));
    connect(m_pin, &QAction::triggered, this, [scenarios] { scenarios->setChecked(true); });
    connect(&workbench(), &Workbench::chosenDevicesChanged, this, [this, across] {
        if (isVisible()) {
            across->setChecked(true);
        }
    });
}

void OccupancyPage::addHardwarePanels() {
    m_panels->addQuestion(Icon::Verify, tr("On a real GPU?"));
    auto* verify = new VerifyPanel(workbench(), m_request.cliProgram);
    QAction* showVerify = m_panels->addPanel({"showVerify", tr("Verify"), tr("Count this launch's blocks on the GPU")},
                                             scrolling(verify));
    m_panels->addPanel({"showMeasure", tr("Measure"), tr("The GPU's real rates, and whether more warps would help")},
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
    case Menu::Export: return {m_exportVariants};
    case Menu::Copy: return m_copyActions;
    case Menu::Edit: return {m_pin, m_applyAdvice, m_reset};
    case Menu::View:
        return QList{m_editor->moreAction()} + m_panels->panelActions() +
               QList{m_charts->warpsAction(), m_charts->limitersAction(), m_charts->allChartsAction()};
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

} // namespace warpfit::ui
