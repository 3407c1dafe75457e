#include "ui/pages/kernels/kernels_page.hpp"

#include "ui/export/exporter.hpp"
#include "ui/export/figure.hpp"
#include "ui/pages/kernels/kernel_table.hpp"
#include "ui/pages/kernels/launch_row.hpp"
#include "ui/pages/kernels/runs_on/runs_on_panel.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/window_terms.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/file_dialog.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/task_bar.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/report/kernel_report.hpp"
#include "warpfit/support/error.hpp"

#include <QLabel>
#include <QStackedLayout>

namespace warpfit::ui {
namespace {

bool hasOnlyLaunchesOfOtherGpus(const KernelRows& rows) {
    return !rows.inputs().build && rows.inputs().device && rows.rows().empty() && !rows.list()->lacksRegisters();
}

/// What the profile adds to the build's table, to follow the title. Empty if it adds nothing.
QString profilePhrase(const KernelRows& rows) {
    if (!rows.inputs().build || !rows.inputs().profile) {
        return {};
    }
    const auto isOfProfile = [](const KernelRows::Row& row) {
        return row.kernel->isFromRecording || (row.fit->run && !row.fit->run->hasCode);
    };
    const auto isJoined = [&](const KernelRows::Row& row) { return row.fit->run && !isOfProfile(row); };
    const QString name = rows.inputs().profile->name();
    if (std::ranges::any_of(rows.rows(), isJoined)) {
        return KernelsPage::tr(", with the launches of %1").arg(name);
    }
    return std::ranges::any_of(rows.rows(), isOfProfile) ? KernelsPage::tr(", and the kernels of %1").arg(name)
                                                         : QString();
}

} // namespace

KernelsPage::KernelsPage(const PageContext& context)
    : Page(context), m_stack(new QStackedLayout(this)), m_title(plainLabel()), m_launchRow(new LaunchRow),
      m_banner(new Banner), m_table(new KernelTable),
      m_runsOn(new RunsOnPanel(workbench(), context.devices, context.exporter)),
      m_showProfile(new QAction(tr("Show the Profile Page"), this)),
      m_notJudged(emptyPage(tr("These launches have no occupancy on this GPU"),
                            tr("They ran on another kind of GPU. The Profile page has their times, and says how your "
                               "own kernels would fit this one."),
                            {m_showProfile})),
      m_compare(new QAction(tr("Compare &with Earlier Build…"), this)),
      m_compareFolder(new QAction(tr("Compare with Earlier Fol&der…"), this)),
      m_stopComparing(new QAction(tr("Clear Changes"), this)), m_reload(new QAction(tr("Re&load Kernels"), this)),
      m_close(new QAction(tr("Close &Kernels"), this)), m_exportKernels(new QAction(tr("&Kernels…"), this)),
      m_exportChanges(new QAction(tr("Changes &between Builds…"), this)) {
    createActions(context.exporter);
    m_stack->addWidget(emptyPage(tr("See every kernel's occupancy, with no numbers typed"),
                                 tr("Open, drop or paste a program, library, cubin, fatbin or Python wheel; a Triton "
                                    "cache folder; a build log with ptxas -v lines; or a profile."),
                                 context.openActions));
    m_stack->addWidget(createContents());
    adoptCharts();
    connect(m_launchRow, &LaunchRow::changed, this, &KernelsPage::refresh);
    connect(&workload(), &OpenWorkload::kernelRowsChanged, this, &KernelsPage::showRows);
    connect(&workload(), &OpenWorkload::opening, this, [this](FileKind kind, const FileSetPointer& coming) {
        if (kind == FileKind::Code || workload().listedKind() == kind) {
            m_table->clearFilters();
            m_banner->hide();
            m_title->setText(coming->name());
            m_stack->setCurrentIndex(1);
            m_reload->setEnabled(true);
        }
    });
    connect(&workload(), &OpenWorkload::failed, m_banner, [this](FileKind kind, const QString& message) {
        if (kind == FileKind::Code) {
            m_banner->showError(tr("%1\nThe table shows what was read before.").arg(message));
        }
    });
    connect(m_runsOn->showAction(), &QAction::toggled, this, &KernelsPage::showContents);
    connect(m_showProfile, &QAction::triggered, this,
            [this] { emit workbench().pageRequested(QStringLiteral("profile")); });
    connect(m_table, &KernelTable::rowOpened, this, &KernelsPage::openRow);
    connect(&m_table->model(), &KernelModel::modelReset, this, [this] {
        const KernelRowsPointer& rows = m_table->model().allRows();
        m_exportKernels->setEnabled(rows != nullptr);
        m_exportChanges->setEnabled(rows && rows->diff());
    });
    showRows(RowsCause::OtherFiles);
    if (!context.request.givenInputs.empty()) {
        m_launchRow->takeLaunch(context.request.launch, context.request.givenInputs);
    }
}

void KernelsPage::createActions(Exporter& exporter) {
    for (const auto& [action, mode] :
         {std::pair{m_compare, QFileDialog::ExistingFiles}, std::pair{m_compareFolder, QFileDialog::Directory}}) {
        connect(action, &QAction::triggered, this, [this, chosenMode = mode] {
            askForFiles(this, tr("Earlier Build"), chosenMode, {}, [this](const std::vector<FileSource>& sources) {
                workload().compareWith(FileKind::Code, sources);
            });
        });
    }
    m_reload->setShortcut(tr("Ctrl+R"));
    m_close->setIconText(tr("Close"));
    m_exportKernels->setObjectName("exportKernels");
    m_exportChanges->setObjectName("exportChanges");
    connect(m_stopComparing, &QAction::triggered, this, [this] { workload().compareWith(FileKind::Code, {}); });
    connect(m_reload, &QAction::triggered, this, [this] { workload().reload(workload().listedKind()); });
    connect(m_close, &QAction::triggered, this, [this] { workload().close(workload().listedKind()); });
    connect(m_exportKernels, &QAction::triggered, this, [this, &exporter] {
        exporter.saveReport(tr("Export Kernels"), QStringLiteral("kernels"),
                            [rows = m_table->model().allRows(), shown = m_table->model().filtered().rows] {
                                return kernelReport(rows->listOf(shown));
                            });
    });
    connect(m_exportChanges, &QAction::triggered, this, [this, &exporter] {
        exporter.saveReport(tr("Export Changes"), QStringLiteral("changes"),
                            [rows = m_table->model().allRows()] { return diffReport(rows->diff()); });
    });
}

QWidget* KernelsPage::createContents() {
    m_title->setObjectName("kernelsTitle");
    m_title->setFont(scaledFont(font(), 1, true));
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_banner->setObjectName("kernelsBanner");
    m_notJudged->hide();
    QLayout* titleRow = inRow({{m_title, 1}, m_runsOn->showAction(), m_compare, m_stopComparing, m_close});
    auto* progress = new TaskBar(workload().task());
    return widgetOf(inColumn({titleRow, m_launchRow, progress, m_banner, {m_table, 1}, {m_runsOn, 1}, {m_notJudged, 1}},
                             {2, 8, 0, 0}));
}

QList<QAction*> KernelsPage::menuActions(Menu menu) const {
    if (menu == Menu::Export) {
        return {m_exportKernels, m_exportChanges, m_runsOn->exportAction()};
    }
    return menu == Menu::File ? fileActions() : QList<QAction*>();
}

std::vector<FileSource> KernelsPage::sources() const {
    return workload().sources(workload().listedKind());
}

void KernelsPage::head(Figure& figure) {
    const KernelRowsPointer& rows = workload().kernelRows();
    if (!rows) {
        figure.setHeading(tr("No kernels are open"));
    } else if (m_runsOn->isVisible()) {
        figure.setHeading(tr("Where %1 runs").arg(sourcesName(sources())));
    } else {
        const Device* device = rows->list()->commonDevice();
        figure.setHeading(device != nullptr ? tr("Kernels on %1").arg(qs(labelledName(*device)))
                                            : tr("Kernels on their own architectures"),
                          tr("%1. %2").arg(m_title->text(), m_launchRow->assumptionText()));
        figure.addText(m_table->filterText());
    }
}

void KernelsPage::compose(Figure& figure) {
    if (m_runsOn->isVisible()) {
        m_runsOn->compose(figure);
    } else if (m_table->isVisible()) {
        m_table->compose(figure);
    }
}

// Only while the page shows, so that browsing through devices elsewhere reads nothing.
void KernelsPage::refresh() {
    workbench().viewKernels(m_launchRow->choice(), m_launchRow->showsAllCode());
}

void KernelsPage::openRow(const KernelRows& rows, int rowNumber, bool showsSource) {
    try {
        workbench().openRow(rows, rowNumber);
    } catch (const InputError& error) {
        m_banner->showError(tr("This kernel cannot be opened with this launch: %1.").arg(qs(error.what())));
        return;
    }
    if (showsSource) {
        emit workbench().sourceRequested();
    }
}

void KernelsPage::showRows(RowsCause cause) {
    const KernelRowsPointer rows = workload().kernelRows();
    m_table->setRows(rows);
    m_stack->setCurrentIndex(rows ? 1 : 0);
    for (QAction* action : fileActions()) {
        action->setEnabled(rows != nullptr);
    }
    m_stopComparing->setEnabled(rows && rows->diff());
    emit sourcesChanged();

    m_runsOn->setBuild(rows && rows->files().workload.holdsCode ? sources() : std::vector<FileSource>(),
                       cause != RowsCause::View);
    if (!rows) {
        return;
    }
    m_title->setText(titleOf(*rows));
    if (cause == RowsCause::OtherFiles) {
        // With no kernel for this device, the question is where it does run.
        m_runsOn->showAction()->setChecked(rows->inputs().build && rows->rows().empty());
    }
    showContents();
}

QString KernelsPage::titleOf(const KernelRows& rows) const {
    const OpenSet& build = workload().set(FileKind::Code);
    QString title = rows.files().name();
    if (build.changedAt.isValid()) {
        title = tr("%1, rebuilt at %2").arg(title, build.changedAt.toString());
    }
    if (build.reloadedAt != build.changedAt) {
        title = tr("%1, unchanged at %2").arg(title, build.reloadedAt.toString());
    }
    if (build.isEarlierChosen) {
        title = tr("%1, compared with %2").arg(title, build.earlier->name());
    }
    return title + profilePhrase(rows);
}

void KernelsPage::showContents() {
    const KernelRowsPointer& rows = workload().kernelRows();
    if (!rows) {
        return;
    }
    const bool showsKernels = !m_runsOn->showAction()->isChecked();
    m_launchRow->setVisible(showsKernels);
    m_table->setVisible(showsKernels && !hasOnlyLaunchesOfOtherGpus(*rows));
    m_notJudged->setVisible(showsKernels && hasOnlyLaunchesOfOtherGpus(*rows));
    if (showsKernels) {
        showMessages(*rows);
    } else {
        m_banner->showError(workload().set(workload().listedKind()).problem);
    }
}

void KernelsPage::showMessages(const KernelRows& rows) {
    const KernelList& list = *rows.list();
    QStringList errors = inWindowTerms(list.build->errors);
    for (const FileKind kind : {FileKind::Profile, FileKind::Code}) {
        if (const QString& problem = workload().set(kind).problem; !problem.isEmpty()) {
            errors.prepend(tr("%1\nThe table shows what was read before, and follows the next rebuild.").arg(problem));
        }
    }
    if (hasOnlyLaunchesOfOtherGpus(rows)) {
        m_banner->showMessages(errors, {});
        return;
    }
    QStringList warnings = inWindowTerms(list.build->warnings);
    if (list.lacksRegisters()) {
        warnings << qs(list.explanations());
    } else if (list.device && !limitsOf(*list.device)) {
        warnings << qs(whyNotModelled(*list.device));
    } else if (list.device && rows.rows().empty()) {
        warnings << tr(
            "Choose another device in the tree, or tick All architectures. Runs On shows which GPUs it runs on.");
    }
    if (const OpenSet& build = workload().set(FileKind::Code); build.beforeRebuild && !build.earlier) {
        warnings << tr("Of this large build, only the code for %1 was read before the rebuild. Select such a GPU to "
                       "see what changed.")
                        .arg(qs(build.beforeRebuild->workload.codeFor.value_or(ComputeCapability{}).targetName()));
    }
    if (!rows.inputs().build && !rows.hasJudged()) {
        warnings << tr("Occupancy cannot be worked out for these launches. The Profile page has their times.");
    }
    m_banner->showMessages(errors, warnings);
}

} // namespace warpfit::ui
