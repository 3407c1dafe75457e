#include "ui/pages/occupancy/variants/tune_panel.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/window_terms.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/file_dialog.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/output_view.hpp"
#include "ui/widgets/table_model.hpp"
#include "ui/widgets/task_bar.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/build/rebuild.hpp"
#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/report/tuning_report.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/command_words.hpp"

#include <QCheckBox>
#include <QClipboard>
#include <QFontDatabase>
#include <QGridLayout>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTableView>

#include <utility>

namespace warpfit::ui {
namespace {

const TuningStep& stepInRow(const Tuning& tuning, int row) {
    return row <= 0 ? tuning.asWritten : tuning.steps.at(row - 1);
}

/// The page's launch is for the kernel that is open there. Another one takes only what the user has changed of it.
Tuning tuneBeside(const std::optional<OpenKernel>& open, TuneRequest request, const Task::Control& control) {
    const auto stemOf = [](std::string_view name) { return kernelStem(trimmed(name)); };
    if (!open || (!request.kernelName.empty() && open->kernel.symbol == request.kernelName)) {
        return tuneKernel(request, control.stop, control.report);
    }
    if (stemOf(open->kernel.name).ends_with(stemOf(request.kernelName))) {
        Tuning tuning = tuneKernel(request, control.stop, control.report);
        if (stemOf(tuning.asWritten.kernel.name) == stemOf(open->kernel.name)) {
            return tuning;
        }
    }
    request.choice.launch = carriedOver(request.choice.launch, open->compiled, {});
    return tuneKernel(request, control.stop, control.report);
}

/// The request names a symbol, which changes with the kernel's parameters.
Tuning tuneEdited(TuneRequest request, const Task::Control& control) {
    try {
        return tuneKernel(request, control.stop, control.report);
    } catch (const CompilerError&) {
        throw;
    } catch (const InputError&) {
        request.kernelName = std::string(kernelStem(demangled(request.kernelName)));
        return tuneKernel(request, control.stop, control.report);
    }
}

} // namespace

TunePanel::TunePanel(Workbench& workbench, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_task(new Task(this)),
      m_watch(new FileWatch(this, [this] { return !m_task->isRunning() && isTunedSourceOpen(); })),
      m_file(new QLineEdit), m_kernel(new QLineEdit), m_flags(new QLineEdit), m_project(new QLineEdit),
      m_dropBounds(new QCheckBox(tr("Ignore launch bounds"))), m_banner(new Banner),
      m_compilerOutput(outputView(QStringLiteral("compilerOutput"), tr("Compiler output"))),
      m_model(new TableModel(this)), m_table(gridView(QStringLiteral("tuneTable"), tr("Register caps"))),
      m_conclusion(paragraphLabel()), m_results(createResults()) {
    m_banner->setObjectName("tuneBanner");
    setLayout(
        inColumn({createForm(), new TaskBar(*m_task), m_banner, {m_compilerOutput, 100}, m_results, {Space(), 1}}));
    m_compilerOutput->hide();
    m_results->hide();
    showBoxesForFile();

    connect(m_file, &QLineEdit::textChanged, this, &TunePanel::showBoxesForFile);
    connect(m_task, &Task::failed, this, [this](const QString& message) { showFailure(message, {}); });
    connect(m_watch, &FileWatch::changed, this, &TunePanel::followEdit);
    connect(m_task, &Task::cancelled, this, [this] {
        if (m_isFollowingEdit && isTunedSourceOpen()) {
            m_watch->watch({});
            m_workbench.markKernelOutdated(tr("These figures are from before the last edit. Tune Now compiles it."));
        }
    });
    connect(&workbench, &Workbench::kernelChanged, this, &TunePanel::followOpenKernel);
    connect(&workbench, &Workbench::codeOpened, this,
            [this](const std::filesystem::path& file) { startOver(file, {}); });
    connect(&workbench, &Workbench::tuningChanged, this, &TunePanel::showTuning);
}

QLayout* TunePanel::createForm() {
    auto* browse = new QPushButton(tr("Browse…"));
    auto* browseProject = new QPushButton(tr("Browse…"));
    auto* run = new QPushButton(tr("Tune &Now"));
    run->setObjectName("tuneButton");
    m_dropBounds->setToolTip(
        tr("Compile without the kernel's __launch_bounds__ or __maxnreg__, which override a register cap"));
    auto* form = new QGridLayout;
    form->setVerticalSpacing(3);
    int row = 0;
    const auto addBox = [&](QLineEdit* box, const char* name, const QString& label, const QString& hint,
                            QWidget* beside) {
        box->setObjectName(name);
        box->setPlaceholderText(hint);
        QWidget* caption = labelFor(box, label);
        form->addWidget(caption, row, 0);
        form->addWidget(box, row, 1);
        form->addWidget(beside, row++, 2);
        connect(box, &QLineEdit::returnPressed, this, &TunePanel::start);
        return QList<QWidget*>{caption, box, beside};
    };
    addBox(m_file, "tuneFile", tr("File"), tr(".cu, .ptx, Triton's cubin, or a binary"), browse);
    addBox(m_kernel, "tuneKernel", tr("Kernel"), tr("Name, if the file has several"), m_dropBounds);
    m_projectRow =
        addBox(m_project, "tuneProject", tr("Build"), tr("compile_commands.json, if it is not nearby"), browseProject);
    m_project->setToolTip(tr("The compile_commands.json with the file's flags, its folder, or \"none\""));
    addBox(m_flags, "tuneFlags", tr("Flags"), tr("Further flags for nvcc"), run);
    connect(browseProject, &QPushButton::clicked, this, [this] {
        askForFiles(
            this, tr("The Project's compile_commands.json"), QFileDialog::ExistingFile, m_project->text(),
            [this](const std::vector<FileSource>& sources) { m_project->setText(qs(sources.at(0).path.string())); });
    });
    connect(run, &QPushButton::clicked, this, &TunePanel::start);
    connect(browse, &QPushButton::clicked, this, [this] {
        askForFiles(this, tr("File to Tune"), QFileDialog::ExistingFile, m_file->text(),
                    [this](const std::vector<FileSource>& sources) { setFile(sources.at(0).path); });
    });
    return form;
}

QWidget* TunePanel::createResults() {
    m_table->setModel(m_model);
    m_table->setToolTip(tr("Double-click a row to try its registers"));
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_conclusion->setObjectName("tuneConclusion");
    auto* results = new QWidget;
    auto* layout = new QGridLayout(results);
    layout->setContentsMargins({});
    layout->addWidget(m_conclusion, 0, 0, 1, 2);
    for (std::size_t i = 0; i < m_attributes.size(); ++i) {
        auto* box = m_attributes.at(i) = new QLineEdit;
        box->setObjectName(QStringLiteral("tuneSetting%1").arg(i + 1));
        box->setReadOnly(true);
        box->setAccessibleName(tr("Setting to paste"));
        box->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        auto* copy = new QPushButton(tr("Copy"));
        connect(copy, &QPushButton::clicked, box, [box] { QGuiApplication::clipboard()->setText(box->text()); });
        m_copyButtons.at(i) = copy;
        const int row = layout->rowCount();
        layout->addWidget(box, row, 0);
        layout->addWidget(copy, row, 1);
    }
    layout->addWidget(m_table, layout->rowCount(), 0, 1, 2);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &TunePanel::showStep);
    connect(m_table, &QTableView::activated, this, [this](const QModelIndex& index) {
        if (const auto tuning = m_workbench.tuning()) {
            Launch launch = m_workbench.launch();
            launch.registers = stepInRow(*tuning, index.row()).kernel.registers;
            m_workbench.setLaunch(launch);
        }
    });
    return results;
}

void TunePanel::setFile(const std::filesystem::path& path) {
    startOver(path, path == toPath(m_file->text()) ? m_kernel->text().toStdString() : "");
    m_kernel->setFocus();
}

void TunePanel::followOpenKernel() {
    const auto& open = m_workbench.kernel();
    if (!open) {
        m_followed = {};
        return;
    }
    // A recording's kernel is in a cubin that lies apart from it.
    const std::filesystem::path file = open->kernel.file.ends_with(".cubin") ? open->kernel.file : open->file.string();
    const std::pair followed(file, open->kernel.symbol);
    if (std::exchange(m_followed, followed) == followed || m_workbench.tuning() ||
        (isTunedSourceOpen() && file == toPath(m_file->text()))) {
        return;
    }
    // A kernel of a log or a profile may well be in the source that the user has named.
    const std::filesystem::path typed = toPath(m_file->text());
    startOver(file.empty() && isCudaSource(typed) ? typed : file, open->kernel.symbol);
}

void TunePanel::startOver(const std::filesystem::path& file, const std::string& kernelName) {
    m_task->cancel();
    if (!m_file->text().isEmpty() && file.parent_path() != toPath(m_file->text()).parent_path()) {
        m_flags->clear();
        m_project->clear();
    }
    m_file->setText(qs(file.string()));
    m_kernel->setText(qs(kernelName));
    m_dropBounds->setChecked(false);
    m_banner->hide();
    m_compilerOutput->hide();
    m_workbench.clearTuning();
}

void TunePanel::showBoxesForFile() {
    for (QWidget* widget : std::as_const(m_projectRow)) {
        widget->setVisible(isCudaSource(toPath(m_file->text().trimmed())));
    }
}

void TunePanel::start() {
    if (m_file->text().trimmed().isEmpty()) {
        showFailure(tr("Choose a .cu file, a .ptx file, Triton's cubin, or a binary that holds PTX."), {});
        return;
    }
    try {
        compile({.file = toPath(m_file->text().trimmed()),
                 .kernelName = m_kernel->text().toStdString(),
                 .device = m_workbench.device(),
                 .nvccFlags = commandWords(m_flags->text().toStdString()),
                 .dropsOwnBounds = m_dropBounds->isChecked(),
                 .compileCommands = toPath(m_project->text().trimmed())},
                false);
    } catch (const InputError& error) {
        showFailure(qs(error.what()), {});
    }
}

bool TunePanel::isTunedSourceOpen() const {
    const auto& open = m_workbench.kernel();
    return open && m_lastRequest && open->file == m_lastRequest->file && isCudaSource(open->file);
}

void TunePanel::followEdit() {
    if (const auto& open = m_workbench.kernel(); open && m_lastRequest) {
        TuneRequest request = *m_lastRequest;
        request.kernelName = open->kernel.symbol;
        if (toPath(m_file->text()) != request.file) {
            startOver(request.file, request.kernelName);
        }
        compile(request, true);
    }
}

void TunePanel::compile(TuneRequest request, bool wasEdited) {
    m_isFollowingEdit = wasEdited;
    request.device = m_workbench.device();
    request.choice = {m_workbench.launch()};
    // The page's block size is the user's, unless the kernel's bounds forbid it.
    request.prefersChosenThreads = true;
    m_banner->hide();
    m_compilerOutput->hide();
    const FileWatch::Stamps watched = wasEdited ? m_watch->stamps() : FileWatch::Stamps();
    m_task->start(
        tr("Compiling"),
        [this, request, wasEdited, watched, open = m_workbench.kernel()](const Task::Control& control) -> Continuation {
            FileWatch::Stamps stamps = FileWatch::renewed(watched, control.stop);
            if (isCudaSource(request.file)) {
                FileWatch::addFile(stamps, request.file, control.stop);
            }
            const auto failure = [&](const QString& message, const QString& output) -> Continuation {
                return [this, message, output, stamps, wasEdited] {
                    showFailure(message, output);
                    if (wasEdited && isTunedSourceOpen()) {
                        m_workbench.markKernelOutdated(tr(
                            "These figures are from before the last edit, which could not be tuned. Tune says why."));
                        m_watch->watch(stamps);
                    }
                };
            };
            try {
                const auto tuning = std::make_shared<const Tuning>(wasEdited ? tuneEdited(request, control)
                                                                             : tuneBeside(open, request, control));
                for (const std::filesystem::path& source : tuning->sources) {
                    FileWatch::addFile(stamps, source, control.stop);
                }
                return [this, request, tuning, stamps] { takeTuning(request, tuning, stamps); };
            } catch (const CompilerError& error) {
                return failure(tr("%1:").arg(qs(error.what())), qs(error.output()));
            } catch (const Error& error) {
                return failure(inWindowTerms(error.what()), {});
            }
        });
}

void TunePanel::takeTuning(const TuneRequest& request, const std::shared_ptr<const Tuning>& tuning,
                           const FileWatch::Stamps& stamps) {
    if (m_isFollowingEdit && !isTunedSourceOpen()) {
        return;
    }
    m_workbench.setTuning(request.device, tuning, tuning->file, m_isFollowingEdit);
    m_lastRequest = request;
    m_watch->watch(stamps);
}

void TunePanel::showFailure(const QString& message, const QString& compilerOutput) {
    m_workbench.clearTuning();
    m_banner->showError(message);
    m_compilerOutput->setPlainText(compilerOutput);
    m_compilerOutput->setVisible(!compilerOutput.isEmpty());
}

void TunePanel::showTuning() {
    const auto tuning = m_workbench.tuning();
    m_results->setVisible(tuning != nullptr);
    if (!tuning) {
        m_model->setTable({});
        m_banner->hide();
        return;
    }
    m_model->setTable(tuningTable(*tuning));
    fitColumns(m_table);
    fitHeight(m_table);
    m_conclusion->setText(tr("%1, %2. %3 %4")
                              .arg(qs(singleLine(shortened(tuning->asWritten.kernel.name, 100))),
                                   qs(tunedLaunchPhrase(*tuning)), qs(tuning->conclusion()),
                                   qs(compilerSentence(*tuning))));
    m_banner->showMessages({}, inWindowTerms(tuning->notes));
    for (int row = m_model->rowCount() - 1; row >= 0; --row) {
        if (row == 0 || &stepInRow(*tuning, row) == tuning->best()) {
            m_table->selectRow(row);
            break;
        }
    }
    showStep();
}

void TunePanel::showStep() {
    if (const auto tuning = m_workbench.tuning()) {
        const QStringList attributes = qs(tuning->attributesFor(stepInRow(*tuning, m_table->currentIndex().row())));
        for (std::size_t i = 0; i < m_attributes.size(); ++i) {
            const QString text = attributes.value(static_cast<qsizetype>(i));
            m_attributes.at(i)->setText(text);
            m_attributes.at(i)->setVisible(!text.isEmpty());
            m_copyButtons.at(i)->setVisible(!text.isEmpty());
        }
    }
}

} // namespace warpfit::ui
