#include "ui/pages/kernels/runs_on/runs_on_panel.hpp"

#include "ui/devices/device_tree_model.hpp"
#include "ui/export/exporter.hpp"
#include "ui/export/figure.hpp"
#include "ui/pages/kernels/runs_on/gpu_choice.hpp"
#include "ui/pages/kernels/runs_on/remedy_box.hpp"
#include "ui/pages/kernels/runs_on/runs_on_model.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/task.hpp"
#include "ui/support/theme.hpp"
#include "ui/support/window_terms.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/task_bar.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/architecture.hpp"
#include "warpfit/read/survey_code.hpp"
#include "warpfit/report/runs_on_report.hpp"
#include "warpfit/report/runs_on_text.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"

#include <QAction>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QTextDocumentFragment>

#include <algorithm>

namespace warpfit::ui {
namespace {

/// Draws a cell's tone as a tile, and shades those of the selected GPU.
class ToneDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QColor base = option.palette.color(QPalette::Base);
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, blend(base, option.palette.color(QPalette::Text), 0.14));
        }
        if (const auto tone = index.data(RunsOnModel::toneRole).value<QColor>(); tone.isValid()) {
            painter->save();
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(Qt::NoPen);
            painter->setBrush(blend(base, tone, index.row() == RunsOnModel::VerdictRow ? 0.5 : 0.25));
            painter->drawRoundedRect(option.rect.adjusted(3, 2, -3, -2), 4, 4);
            painter->restore();
        }
        QStyleOptionViewItem plain = option;
        plain.state &= ~(QStyle::State_Selected | QStyle::State_MouseOver);
        if (index.column() == RunsOnModel::LabelColumn) {
            plain.textElideMode = Qt::ElideMiddle;
        }
        QStyledItemDelegate::paint(painter, plain, index);
    }
};

QString answerHtml(const Paragraph& answer) {
    return QStringLiteral("<b>%1</b>%2")
        .arg(qs(answer.lead).toHtmlEscaped(), qs(answer.lines).join(u' ').toHtmlEscaped());
}

QString detailsHtml(const RunsOn& runs, const GpuOutcome& outcome) {
    Paragraph answer = runsOnAnswer(runs, {&outcome, 1});
    answer.lead = outcome.label() + ": " + answer.lead;
    // The last line is about the build, and stands above the matrix.
    answer.lines.pop_back();
    QString html = QStringLiteral("<p>%1</p>").arg(answerHtml(answer));
    for (const List& list : runsOnDetails(runs, {&outcome, 1})) {
        if (!list.items.empty()) {
            html += QStringLiteral("<p><b>%1</b>").arg(qs(list.title).toHtmlEscaped());
            for (const std::string& item : list.items) {
                html += QStringLiteral("<br>") + qs(item).toHtmlEscaped();
            }
            html += QStringLiteral("</p>");
        }
    }
    return html;
}

} // namespace

RunsOnPanel::RunsOnPanel(Workbench& workbench, const DeviceTreeModel& devices, Exporter& exporter, QWidget* parent)
    : WorkbenchView(workbench, parent), m_devices(devices), m_reading(new Task(this)), m_judging(new Task(this)),
      m_show(new QAction(tr("Runs On"), this)), m_export(new QAction(tr("Where It R&uns…"), this)),
      m_scope(new QComboBox), m_driver(new QLineEdit), m_driverProblem(plainLabel()), m_banner(new Banner),
      m_answer(paragraphLabel()), m_model(new RunsOnModel(this)),
      m_matrix(gridView(QStringLiteral("runsOnMatrix"), tr("Code for each GPU"))), m_details(paragraphLabel()),
      m_remedy(new RemedyBox(exporter)) {
    m_show->setObjectName("showRunsOn");
    m_show->setCheckable(true);
    m_show->setToolTip(tr("Which GPUs and drivers this build runs on"));
    m_export->setObjectName("exportRunsOn");
    m_export->setIconText(tr("Export…"));
    createMatrix();
    createLayout();

    connect(m_show, &QAction::toggled, this, &QWidget::setVisible);
    connect(m_export, &QAction::triggered, this, [this, &exporter] {
        exporter.saveReport(tr("Export Where It Runs"), QStringLiteral("runs-on"),
                            [runs = m_model->runs()] { return runsOnReport(runs); });
    });
    connect(m_scope, &QComboBox::currentIndexChanged, this, &RunsOnPanel::refreshIfVisible);
    connect(m_driver, &QLineEdit::textChanged, this, &RunsOnPanel::refreshIfVisible);
    connect(&workbench, &Workbench::chosenDevicesChanged, this, &RunsOnPanel::refreshIfVisible);
    connect(&devices, &DeviceTreeModel::devicesChanged, this, &RunsOnPanel::refreshIfVisible);
    for (Task* task : {m_reading, m_judging}) {
        connect(task, &Task::failed, m_banner, &Banner::showError);
    }
    connect(m_reading, &Task::cancelled, m_banner,
            [this] { m_banner->showNotice(tr("Reading was cancelled. Ctrl+R reads again.")); });
    hide();
    setBuild({}, true);
}

void RunsOnPanel::createMatrix() {
    m_matrix->setModel(m_model);
    m_matrix->setItemDelegate(new ToneDelegate(this));
    m_matrix->setAlternatingRowColors(false);
    m_matrix->setSelectionBehavior(QAbstractItemView::SelectColumns);
    m_matrix->verticalHeader()->setDefaultSectionSize(inLines(this, 1.7));
    m_matrix->horizontalHeader()->setResizeContentsPrecision(50);
    keepColumnFilling(m_matrix, RunsOnModel::LabelColumn, inLines(this, 12));
    connect(m_matrix->selectionModel(), &QItemSelectionModel::currentColumnChanged, this, &RunsOnPanel::showDetails);
}

void RunsOnPanel::createLayout() {
    m_scope->setObjectName("runsOnScope");
    m_scope->setAccessibleName(tr("GPUs to show"));
    m_scope->addItems({tr("Common GPUs"), tr("All architectures"), tr("Opened snapshots"), tr("Chosen GPUs")});
    m_scope->setToolTip(tr("The selected device is always shown. Open a fleet's snapshots, or choose GPUs by "
                           "right-clicking them in the tree."));
    m_driver->setObjectName("runsOnDriver");
    m_driver->setPlaceholderText(tr("550.54, or CUDA 12.4"));
    m_driver->setClearButtonEnabled(true);
    m_driver->setFixedWidth(inLines(this, 11));
    m_driverProblem->setObjectName("runsOnDriverProblem");
    m_driverProblem->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_banner->setObjectName("runsOnBanner");
    m_answer->setObjectName("runsOnAnswer");
    m_details->setObjectName("runsOnDetails");
    m_details->setAlignment(Qt::AlignTop);
    for (QLabel* label : {m_answer, m_details}) {
        label->setTextFormat(Qt::RichText);
    }

    QLayout* controls = inRow({m_scope,
                               Space{inLines(this, 0.5)},
                               labelFor(m_driver, tr("with driver")),
                               m_driver,
                               {muted(m_driverProblem), 1},
                               m_export});
    QLayout* below = inRow({{scrolling(m_details), 1}, {m_remedy, 1}}, {}, inLines(this, 1));
    setLayout(inColumn({controls, new TaskBar(*m_reading), m_banner, m_answer, {m_matrix, 3}, {below, 2}}));
}

void RunsOnPanel::setBuild(std::vector<FileSource> sources, bool hasChanged) {
    // Pastes all have one name, and are told apart by their text.
    const auto isSameSource = [](const FileSource& one, const FileSource& other) {
        const auto opening = [](const FileSource& source) {
            return source.contents ? std::pair(source.contents->size(), source.contents->peek(0, mebibyte))
                                   : std::pair<std::uint64_t, std::string>();
        };
        return one.path == other.path && opening(one) == opening(other);
    };
    const bool isSame = std::ranges::equal(sources, m_sources, isSameSource);
    if (isSame && !hasChanged) {
        return;
    }
    m_sources = std::move(sources);
    m_needsReading = !m_sources.empty();
    m_reading->cancel();
    m_judging->cancel();
    m_banner->hide();
    m_survey.reset();
    showRuns(nullptr);
    m_show->setEnabled(m_needsReading);
    m_show->setChecked(m_needsReading && m_show->isChecked());
    refreshIfVisible();
}

void RunsOnPanel::compose(Figure& figure) const {
    figure.addText(QTextDocumentFragment::fromHtml(m_answer->text()).toPlainText());
    figure.addTable(*m_matrix, {.keepsAllColumns = true});
}

void RunsOnPanel::refresh() {
    if (std::exchange(m_needsReading, false)) {
        read(false);
    }
    judge();
}

void RunsOnPanel::read(bool withKernels) {
    m_reading->start(withKernels ? tr("Checking launches") : tr("Reading targets"),
                     [this, sources = m_sources, withKernels](const Task::Control& control) -> Continuation {
                         const OpenOptions options{.onProgress = control.report, .stop = control.stop};
                         std::vector<ComputeCapability> devices;
                         if (withKernels) {
                             // For any device, so that choosing another reads nothing again.
                             std::ranges::transform(architectures(), std::back_inserter(devices),
                                                    &Architecture::capability);
                         }
                         return [this, withKernels,
                                 survey = makeFreedInBackground<CodeSurvey>(surveyCode(sources, devices, options))] {
                             m_survey = survey;
                             m_banner->showMessages(inWindowTerms(survey->errors), inWindowTerms(survey->gaps));
                             judge();
                             if (!withKernels) {
                                 read(true);
                             }
                         };
                     });
}

void RunsOnPanel::judge() {
    std::optional<Driver> driver;
    m_driverProblem->clear();
    try {
        if (const QString text = m_driver->text().trimmed(); !text.isEmpty()) {
            driver = Driver::parse(text.toStdString());
        }
    } catch (const InputError& error) {
        m_driverProblem->setText(qs(error.what()));
    }
    if (!m_survey) {
        return;
    }
    const GpuChoice choice(static_cast<GpuScope>(m_scope->currentIndex()), *m_survey, workbench(), m_devices);
    m_judging->start({}, [this, survey = m_survey, choice, driver](const Task::Control&) -> Continuation {
        std::vector<AskedGpu> gpus = choice.gpus();
        supposeDriver(gpus, driver);
        return [this, runs = makeFreedInBackground<RunsOn>(judgeRunsOn(survey, std::move(gpus)))] { showRuns(runs); };
    });
}

void RunsOnPanel::showRuns(const std::shared_ptr<const RunsOn>& runs) {
    const int oldColumn = m_matrix->currentIndex().column() - RunsOnModel::FirstGpuColumn;
    const std::string oldLabel = oldColumn >= 0 ? m_model->runs()->outcomes[oldColumn].label() : "";
    m_model->setRuns(runs);
    m_remedy->setRuns(runs.get());
    m_export->setEnabled(runs != nullptr);
    m_details->clear();
    if (!runs) {
        m_answer->clear();
        return;
    }
    m_answer->setText(answerHtml(runsOnAnswer(*runs, runs->outcomes)));
    fitMatrix();
    auto current = std::ranges::find(runs->outcomes, oldLabel, &GpuOutcome::label);
    if (current == runs->outcomes.end()) {
        current = std::ranges::max_element(runs->outcomes, {}, &GpuOutcome::hasFault);
    }
    m_matrix->setCurrentIndex(
        m_model->index(0, RunsOnModel::FirstGpuColumn + static_cast<int>(current - runs->outcomes.begin())));
}

void RunsOnPanel::fitMatrix() {
    fitColumns(m_matrix);
    m_matrix->setColumnWidth(RunsOnModel::TargetsColumn,
                             std::min(m_matrix->columnWidth(RunsOnModel::TargetsColumn), inLines(this, 13)));
    for (int column = RunsOnModel::FirstGpuColumn; column < m_model->columnCount(); ++column) {
        m_matrix->setColumnWidth(column, std::max(m_matrix->columnWidth(column), inLines(this, 5.2)));
    }
    // The details follow right below a short matrix.
    m_matrix->setMaximumHeight(m_matrix->horizontalHeader()->sizeHint().height() +
                               m_matrix->verticalHeader()->length() +
                               m_matrix->horizontalScrollBar()->sizeHint().height() + (2 * m_matrix->frameWidth()));
}

void RunsOnPanel::showDetails() {
    const int column = m_matrix->currentIndex().column() - RunsOnModel::FirstGpuColumn;
    m_details->setText(column >= 0 ? detailsHtml(*m_model->runs(), m_model->runs()->outcomes[column])
                                   : tr("Select a GPU's column for its details."));
}

} // namespace warpfit::ui
