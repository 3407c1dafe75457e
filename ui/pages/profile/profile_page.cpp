#include "ui/pages/profile/profile_page.hpp"

#include "ui/export/exporter.hpp"
#include "ui/export/figure.hpp"
#include "ui/pages/profile/profile_view.hpp"
#include "ui/pages/profile/step_bar.hpp"
#include "ui/pages/profile/timed_summary.hpp"
#include "ui/state/replays.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/window_terms.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/file_dialog.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/task_bar.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/report/profile_report.hpp"
#include "warpfit/support/text.hpp"

#include <QLabel>
#include <QStackedLayout>

namespace warpfit::ui {
namespace {

/// A line that says how the profile is being seen, with the button that ends that. It shows while `end` is enabled.
QWidget* modeBar(QLabel* label, const char* name, QAction* end) {
    auto* bar = new QFrame;
    bar->setObjectName(QLatin1String(name) + QStringLiteral("Bar"));
    bar->setFrameShape(QFrame::StyledPanel);
    bar->setBackgroundRole(QPalette::AlternateBase);
    bar->setAutoFillBackground(true);
    label->setObjectName(name);
    label->setFont(scaledFont(label->font(), 1, true));
    label->setForegroundRole(QPalette::Link);
    label->setMinimumWidth(1);
    bar->setLayout(inRow({{label, 1}, end}, {10, 2, 2, 2}));
    QObject::connect(end, &QAction::enabledChanged, bar, &QWidget::setVisible);
    return bar;
}

/// Empty while the profile shows as it was recorded.
QString otherDeviceText(const ProfileRows& rows) {
    const auto nameOf = [](const Device& device) { return qs(shortName(singleLine(device.name()))); };
    const ProfileSummary& summary = *rows.summary();
    if (summary.otherDevice) {
        return QObject::tr("On %1: how the recorded launches would fit there").arg(nameOf(*summary.otherDevice));
    }
    const auto& device = rows.inputs().device;
    if (device && !summary.kernels.empty() && summary.kernels.front().launches.front().device == device) {
        return QObject::tr("On %1: assumed to be the GPU that it ran on").arg(nameOf(*device));
    }
    return {};
}

QString filesText(const ProfileRows& rows) {
    const ProfileRows::Inputs& inputs = rows.inputs();
    QStringList parts{inputs.profile->name(), qs(rows.summary()->profiler)};
    const auto hasBuiltCode = [](const KernelSummary& kernel) {
        return std::ranges::any_of(kernel.launches, [](const LaunchSummary& launch) {
            return launch.compiled && !launch.compiled->isFromRecording;
        });
    };
    if (inputs.build && std::ranges::any_of(rows.summary()->kernels, hasBuiltCode)) {
        parts << QObject::tr("with the code of %1").arg(inputs.build->name());
    }
    if (const ProfileSummary& summary = *rows.summary(); hasSteps(summary)) {
        parts << QObject::tr("%1 of kernels in %2")
                     .arg(qs(timeText(summary.tally)), qs(launchesText(summary.tally.calls)));
    }
    parts.removeAll(QString());
    return parts.join(QStringLiteral(" · "));
}

} // namespace

ProfilePage::ProfilePage(const PageContext& context)
    : Page(context), m_stack(new QStackedLayout), m_headline(paragraphLabel()), m_source(muted(plainLabel())),
      m_otherDevice(paragraphLabel()), m_comparison(paragraphLabel()), m_stepBar(new StepBar),
      m_notes(muted(paragraphLabel())), m_banner(new Banner), m_timed(new TimedSummary), m_view(new ProfileView),
      m_noKernels(emptyPage(tr("This profile has no GPU kernels"), {})),
      m_asRecorded(new QAction(tr("As Recorded"), this)),
      m_compare(new QAction(tr("Compare with Earlier &Profile…"), this)),
      m_compareFolder(new QAction(tr("Compare with Earl&ier Profile Folder…"), this)),
      m_stopComparing(new QAction(tr("Clear Changes"), this)), m_close(new QAction(tr("Close Profile"), this)),
      m_exportProfile(new QAction(tr("Pro&file…"), this)),
      m_exportChanges(new QAction(tr("Changes between Profile&s…"), this)) {
    createActions(context.exporter);
    setLayout(inColumn({new TaskBar(workload().task()), m_banner, {m_stack, 1}}, {2, 6, 0, 0}));
    m_stack->addWidget(emptyPage(
        tr("See where your program's time goes, and why"),
        tr("Press Record a Program, or open or drop a profile.\n\n"
           "To record on another computer:  warpfit-cli record -o run.json -- python train.py\n\n"
           "The traces of PyTorch and JAX open too, as does the output of Nsight Systems and Nsight Compute."),
        context.openActions + QList{context.recordAction}));
    m_stack->addWidget(createContents());
    adoptCharts();
    m_banner->setObjectName("profileBanner");

    connect(&workload(), &OpenWorkload::profileRowsChanged, this, &ProfilePage::showRows);
    connect(&workload(), &OpenWorkload::failed, m_banner, [this](FileKind kind, const QString& message) {
        if (kind == FileKind::Profile && workload().profile() != nullptr) {
            m_banner->showError(message);
        }
    });
    connect(m_view, &ProfileView::launchOpened, this, [this](const KernelSummary& kernel, const LaunchSummary& launch) {
        const ProfileRowsPointer rows = workload().profileRows();
        if (const auto chosen = chooseLaunch(*rows->summary(), kernel, launch, workbench().device())) {
            workbench().openKernel(*chosen, rows->files(), kernel.shortName);
        }
    });
    connect(m_view, &ProfileView::sourceRequested, &workbench(), &Workbench::sourceRequested);
    connect(m_view, &ProfileView::timingRequested, &workbench(), &Workbench::timingRequested);
    connect(m_timed, &TimedSummary::curvesRequested, this, [this] {
        workbench().replays().open(0);
        emit workbench().pageRequested(QStringLiteral("occupancy"));
    });
    showRows();
}

void ProfilePage::createActions(Exporter& exporter) {
    for (const auto& [action, mode] :
         {std::pair{m_compare, QFileDialog::ExistingFiles}, std::pair{m_compareFolder, QFileDialog::Directory}}) {
        connect(action, &QAction::triggered, this, [this, chosenMode = mode] {
            askForFiles(this, tr("Earlier Profile"), chosenMode, {}, [this](const std::vector<FileSource>& sources) {
                workload().compareWith(FileKind::Profile, sources);
            });
        });
    }
    m_close->setIconText(tr("Close"));
    m_exportProfile->setObjectName("exportProfile");
    m_exportChanges->setObjectName("exportProfileChanges");
    connect(m_asRecorded, &QAction::triggered, &workbench(), &Workbench::showProfileAsRecorded);
    connect(m_stopComparing, &QAction::triggered, this, [this] { workload().compareWith(FileKind::Profile, {}); });
    connect(m_close, &QAction::triggered, this, [this] { workload().close(FileKind::Profile); });
    connect(m_exportProfile, &QAction::triggered, this, [this, &exporter] {
        exporter.saveReport(tr("Export Profile"), QStringLiteral("profile"), [rows = workload().profileRows()] {
            return profileReport(rows->summary(), rows->rows().size());
        });
    });
    connect(m_exportChanges, &QAction::triggered, this, [this, &exporter] {
        exporter.saveReport(tr("Export Changes"), QStringLiteral("profile-changes"), [rows = workload().profileRows()] {
            return timeDiffReport(rows->diff(), rows->rows().size());
        });
    });
}

QWidget* ProfilePage::createContents() {
    m_headline->setObjectName("profileHeadline");
    m_headline->setFont(scaledFont(font(), 1.12, true));
    m_source->setObjectName("profileSource");
    m_notes->setObjectName("profileNotes");
    m_noKernels->setObjectName("profileWithoutKernels");
    for (QLabel* label : {m_headline, m_source, m_notes}) {
        label->setMinimumWidth(1);
    }
    QLayout* titles = inColumn({m_headline, m_source}, {}, 0);
    QLayout* titleRow = inRow({{titles, 1}, {m_compare, Qt::AlignTop}, {m_close, Qt::AlignTop}});
    QWidget* deviceBar = modeBar(m_otherDevice, "profileDevice", m_asRecorded);
    QWidget* comparisonBar = modeBar(m_comparison, "profileComparison", m_stopComparing);
    return widgetOf(
        inColumn({titleRow, deviceBar, comparisonBar, m_stepBar, m_notes, m_timed, {m_view, 1}, {m_noKernels, 1}}));
}

QList<QAction*> ProfilePage::menuActions(Menu menu) const {
    if (menu == Menu::Export) {
        return {m_exportProfile, m_exportChanges};
    }
    return menu == Menu::File ? fileActions() : QList<QAction*>();
}

std::vector<FileSource> ProfilePage::sources() const {
    return workload().sources(FileKind::Profile);
}

void ProfilePage::head(Figure& figure) {
    const ProfileRowsPointer& rows = workload().profileRows();
    if (!rows) {
        figure.setHeading(tr("No profile is open"));
        return;
    }
    figure.setHeading(m_headline->text(), m_source->text());
    for (const QString& text : {m_otherDevice->text(), rows->diff() ? m_comparison->text() : QString(), m_notes->text(),
                                m_timed->text(), m_view->filterText()}) {
        figure.addText(text);
    }
}

void ProfilePage::compose(Figure& figure) {
    if (!m_stepBar->isEmpty()) {
        auto* bar = new StepBar;
        bar->setRows(workload().profileRows());
        figure.add(bar);
    }
    if (m_view->isVisible()) {
        m_view->compose(figure);
    }
}

void ProfilePage::showRows() {
    const ProfileRowsPointer rows = workload().profileRows();
    m_view->setRows(rows);
    m_timed->setRows(rows);
    m_stepBar->setRows(rows);
    m_stepBar->setHidden(m_stepBar->isEmpty());
    m_stack->setCurrentIndex(rows ? 1 : 0);
    for (QAction* action : fileActions() + QList{m_exportProfile}) {
        action->setEnabled(rows != nullptr);
    }
    for (QAction* action : {m_stopComparing, m_exportChanges}) {
        action->setEnabled(rows && rows->diff());
    }
    m_otherDevice->setText(rows ? otherDeviceText(*rows) : QString());
    m_asRecorded->setEnabled(!m_otherDevice->text().isEmpty());
    if (rows) {
        showHeadings(*rows);
        showMessages(*rows);
    } else {
        m_banner->hide();
    }
    emit sourcesChanged();
}

void ProfilePage::showHeadings(const ProfileRows& rows) {
    m_headline->setText(qs(singleLine(headline(*rows.summary()))));
    m_source->setText(filesText(rows));
    if (const StepChange* change = rows.stepChange()) {
        m_headline->setText(qs(headline(*change)));
        m_comparison->setText(
            tr("Since %1: %2").arg(rows.inputs().earlier->name(), qs(singleLine(explanation(*change)))));
    } else if (const auto& diff = rows.diff()) {
        const QString text = tr("Since %1: %2").arg(rows.inputs().earlier->name(), qs(headline(*diff)));
        m_comparison->setText(diff->elapsed ? tr("%1. %2").arg(text, inWindowTerms(elapsedText(*diff))) : text);
    }
}

void ProfilePage::showMessages(const ProfileRows& rows) {
    constexpr int mostNotes = 6;
    QStringList errors;
    QStringList warnings;
    for (const FileSetPointer& files : {rows.inputs().profile, rows.inputs().earlier}) {
        if (files) {
            const Build& read = files->workload.build;
            errors << inWindowTerms(read.errors);
            // The other warnings of files with code are about that, and the Kernels page shows them.
            warnings << inWindowTerms(files->workload.holdsCode ? read.gaps : read.warnings);
        }
    }
    if (const QString& problem = workload().set(FileKind::Profile).problem; !problem.isEmpty()) {
        errors.prepend(tr("%1\nThis is what was read before. It follows the next change.").arg(problem));
    }
    QStringList notes = inWindowTerms(rows.summary()->notes);
    if (const auto& diff = rows.diff()) {
        notes = inWindowTerms(diff->notes) + notes;
    }
    m_banner->showMessages(errors, warnings + notes.mid(mostNotes));
    const QString text = (inWindowTerms(describeSteps(*rows.summary())) + notes.mid(0, mostNotes)).join(u' ');
    const bool isEmpty = rows.rows().empty();
    m_notes->setText(text);
    m_notes->setVisible(!isEmpty && !text.isEmpty());
    m_noKernels->findChild<QLabel*>(QStringLiteral("explanation"))->setText(text);
    m_noKernels->setVisible(isEmpty);
    m_view->setVisible(!isEmpty);
}

} // namespace warpfit::ui
