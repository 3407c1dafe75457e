#include "ui/hardware/tune_panel.hpp"

#include "ui/common/banner.hpp"
#include "ui/common/qt_text.hpp"
#include "ui/common/read_files.hpp"
#include "ui/common/table_model.hpp"
#include "ui/common/task_bar.hpp"
#include "ui/common/widgets.hpp"
#include "warpfit/report/tuning_report.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/tune.hpp"

#include <QCheckBox>
#include <QClipboard>
#include <QFontDatabase>
#include <QGridLayout>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QTableView>

namespace warpfit::ui {
namespace {

const TuningStep& stepInRow(const Tuning& tuning, int row) {
    return row <= 0 ? tuning.asWritten : tuning.steps.at(row - 1);
}

} // namespace

TunePanel::TunePanel(Workbench& workbench, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_task(new Task(this)), m_file(new QLineEdit), m_kernel(new QLineEdit),
      m_flags(new QLineEdit), m_dropBounds(new QCheckBox(tr("Without its own bounds"))), m_banner(new Banner),
      m_compilerOutput(new QPlainTextEdit), m_model(new TableModel(this)),
      m_table(gridView(QStringLiteral("tuneTable"), tr("Register caps"))), m_conclusion(paragraphLabel()),
      m_results(createResults()) {
    m_banner->setObjectName("tuneBanner");
    m_compilerOutput->setObjectName("compilerOutput");
    m_compilerOutput->setAccessibleName(tr("Compiler output"));
    m_compilerOutput->setReadOnly(true);
    m_compilerOutput->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_compilerOutput->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(createForm());
    layout->addWidget(new TaskBar(*m_task));
    layout->addWidget(m_banner);
    layout->addWidget(m_compilerOutput, 100);
    layout->addWidget(m_results);
    layout->addStretch(1);
    m_compilerOutput->hide();
    m_results->hide();

    connect(m_task, &Task::failed, this, [this](const QString& message) { showFailure(message, {}); });
    connect(&workbench, &Workbench::changed, this, &TunePanel::followOpenKernel);
    connect(&workbench, &Workbench::tuningChanged, this, &TunePanel::showTuning);
}

QLayout* TunePanel::createForm() {
    auto* browse = new QPushButton(tr("Browse…"));
    auto* run = new QPushButton(tr("Tune &Now"));
    run->setObjectName("tuneButton");
    m_dropBounds->setToolTip(tr("Leave out the kernel's __launch_bounds__ or __maxnreg__, which override a cap"));
    auto* form = new QGridLayout;
    form->setVerticalSpacing(3);
    int row = 0;
    const auto addBox = [&](QLineEdit* box, const char* name, const QString& label, const QString& hint,
                            QWidget* beside) {
        box->setObjectName(name);
        box->setPlaceholderText(hint);
        form->addWidget(labelFor(box, label), row, 0);
        form->addWidget(box, row, 1);
        form->addWidget(beside, row++, 2);
        connect(box, &QLineEdit::returnPressed, this, &TunePanel::start);
    };
    addBox(m_file, "tuneFile", tr("File"), tr(".cu, .ptx, or a binary with PTX"), browse);
    addBox(m_kernel, "tuneKernel", tr("Kernel"), tr("Its name, if there are several"), m_dropBounds);
    addBox(m_flags, "tuneFlags", tr("Flags"), tr("For nvcc, such as -I/path"), run);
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
    for (QLineEdit*& box : m_attributes) {
        box = new QLineEdit;
        box->setReadOnly(true);
        box->setAccessibleName(tr("Attribute to paste"));
        box->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        auto* copy = new QPushButton(tr("Copy"));
        connect(copy, &QPushButton::clicked, box, [box] { QGuiApplication::clipboard()->setText(box->text()); });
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
    m_file->setText(qs(path.string()));
    m_kernel->setFocus();
}

void TunePanel::followOpenKernel() {
    const auto& open = m_workbench.kernel();
    if (open && open->kernel != m_followedKernel && !open->file.empty()) {
        m_followedKernel = open->kernel;
        m_file->setText(qs(open->file.string()));
        m_kernel->setText(qs(open->kernel.symbol));
    }
}

void TunePanel::start() {
    if (m_file->text().trimmed().isEmpty()) {
        showFailure(tr("Choose a .cu file, a .ptx file, or a binary that holds PTX."), {});
        return;
    }
    TuneRequest request{toPath(m_file->text().trimmed()),
                        m_kernel->text().toStdString(),
                        m_workbench.device(),
                        {m_workbench.launch()},
                        {},
                        m_dropBounds->isChecked()};
    // The page's block size is the user's, unless the kernel's bounds forbid it.
    request.prefersChosenThreads = true;
    for (const QString& flag : QProcess::splitCommand(m_flags->text())) {
        request.nvccFlags.push_back(flag.toStdString());
    }
    m_banner->hide();
    m_compilerOutput->hide();
    m_task->start(tr("Compiling"), [this, request](const Task::Control& control) -> Continuation {
        try {
            return [this, device = request.device,
                    tuning = std::make_shared<const Tuning>(tuneKernel(request, control.stop, control.report))] {
                m_workbench.setTuning(device, tuning);
            };
        } catch (const CompilerError& error) {
            return [this, error] { showFailure(tr("%1:").arg(qs(error.what())), qs(error.output())); };
        }
    });
}

void TunePanel::showFailure(const QString& message, const QString& compilerOutput) {
    m_results->hide();
    m_banner->showError(message);
    m_compilerOutput->setPlainText(compilerOutput);
    m_compilerOutput->setVisible(!compilerOutput.isEmpty());
}

void TunePanel::showTuning() {
    const auto tuning = m_workbench.tuning();
    m_results->setVisible(tuning != nullptr);
    if (!tuning) {
        m_model->setTable({});
        return;
    }
    m_model->setTable(tuningTable(*tuning));
    fitColumns(m_table);
    fitHeight(m_table);
    m_conclusion->setText(tr("%1, %2. %3")
                              .arg(qs(singleLine(shortened(tuning->asWritten.kernel.name, 100))),
                                   qs(inputPhrase(tuning->launch, Input::Threads)), qs(tuning->conclusion())));
    m_banner->showMessages({}, qs(tuning->notes));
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
        m_attributes.front()->setText(attributes.value(0));
        m_attributes.back()->setText(attributes.value(1));
    }
}

} // namespace warpfit::ui
