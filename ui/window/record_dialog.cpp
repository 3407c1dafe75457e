#include "ui/window/record_dialog.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/output_view.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"

#include <QCheckBox>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFontDatabase>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTextCursor>
#include <unistd.h>

#include <csignal>
#include <utility>

namespace warpfit::ui {
namespace {

constexpr int mostOutputLines = 2000;
constexpr qsizetype mostOutputCharactersAtOnce = 20'000;

QDoubleSpinBox* secondsBox(const QString& objectName, const QString& textForZero) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName(objectName);
    box->setRange(0, 86'400);
    box->setDecimals(1);
    box->setSuffix(QDialog::tr(" s"));
    box->setSpecialValueText(textForZero);
    return box;
}

/// In a group of its own, as a terminal would start it.
void leadOwnGroup() {
    setsid();
    std::signal(SIGINT, SIG_DFL);
}

} // namespace

RecordDialog::RecordDialog(std::filesystem::path cliProgram, QWidget* parent)
    : QDialog(parent), m_cliProgram(std::move(cliProgram)), m_command(new QLineEdit),
      m_folder(new QLineEdit(QDir::currentPath())), m_fileName(new QLineEdit(QStringLiteral("recording.json"))),
      m_skip(secondsBox(QStringLiteral("recordSkip"), tr("nothing"))),
      m_duration(secondsBox(QStringLiteral("recordDuration"), tr("until it ends"))),
      m_keepCode(new QCheckBox(tr("&Keep the kernels' code, for Source and Tune"))),
      m_timeVariants(new QCheckBox(tr("Also &time variants: other block sizes and register caps"))),
      m_kernelNames(new QLineEdit), m_shellLine(new QLineEdit), m_banner(new Banner),
      m_output(outputView(QStringLiteral("recordOutput"), tr("The program's output"))),
      m_start(new QPushButton(tr("&Record"))), m_stop(new QPushButton), m_process(new QProcess(this)) {
    setObjectName("recordDialog");
    setWindowTitle(tr("Record a Program"));
    m_banner->setObjectName("recordBanner");
    m_output->setPlaceholderText(m_output->accessibleName());
    m_output->setMaximumBlockCount(mostOutputLines);
    m_start->setObjectName("recordStart");
    m_stop->setObjectName("recordStop");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(m_start, QDialogButtonBox::ActionRole);
    buttons->addButton(m_stop, QDialogButtonBox::ActionRole);
    m_form = createForm();
    m_elsewhere = createElsewhere();
    setLayout(inColumn({m_form, m_elsewhere, m_banner, {m_output, 1}, buttons}, styleMargins));
    m_start->setDefault(true);
    resize(inLines(this, 50), inLines(this, 32));

    m_process->setProcessChannelMode(QProcess::MergedChannels);
    m_process->setStandardInputFile(QProcess::nullDevice());
    m_process->setChildProcessModifier(leadOwnGroup);
    connect(m_start, &QPushButton::clicked, this, &RecordDialog::start);
    connect(m_stop, &QPushButton::clicked, this, &RecordDialog::stop);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_process, &QProcess::started, this, [this] { m_group = static_cast<pid_t>(m_process->processId()); });
    connect(m_process, &QProcess::finished, this, &RecordDialog::finish);
    connect(m_process, &QProcess::readyRead, this, [this] {
        m_output->moveCursor(QTextCursor::End);
        m_output->insertPlainText(QString(m_decoder(m_process->readAll())).right(mostOutputCharactersAtOnce));
    });
    connect(m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            showRunning(false);
            m_capture.reset();
            m_banner->showError(tr("Cannot run %1: %2").arg(m_process->program(), m_process->errorString()));
        }
    });
    showRunning(false);
    followForm();
}

RecordDialog::~RecordDialog() {
    m_process->disconnect(this);
    if (m_group > 0) {
        kill(-m_group, SIGKILL);
    }
}

QWidget* RecordDialog::createForm() {
    m_command->setObjectName("recordCommand");
    m_command->setPlaceholderText(QStringLiteral("python train.py --steps 50"));
    m_folder->setObjectName("recordFolder");
    m_fileName->setObjectName("recordFile");
    m_timeVariants->setObjectName("recordTimeVariants");
    m_timeVariants->setToolTip(tr("The program runs once. A launch of each kernel is captured, with its data, into a "
                                  "private temporary folder, which goes when you close the recording"));
    m_kernelNames->setObjectName("recordKernels");
    m_kernelNames->setPlaceholderText(tr("Those with the most time; or names, with spaces between them"));
    auto* choose = new QPushButton(tr("C&hoose…"));
    choose->setAutoDefault(false);
    connect(choose, &QPushButton::clicked, this, [this] {
        auto* dialog = new QFileDialog(this, tr("Folder to Run In"), m_folder->text());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(QFileDialog::Directory);
        connect(dialog, &QFileDialog::fileSelected, m_folder, &QLineEdit::setText);
        dialog->open();
    });
    QLayout* folderRow = inRow({{m_folder, 1}, choose});
    QLayout* spanRow = inRow({m_skip, labelFor(m_duration, tr("then record &for")), m_duration, Space()});
    auto* form = new QWidget;
    auto* rows = new QFormLayout(form);
    rows->setContentsMargins({});
    rows->addRow(labelFor(m_command, tr("Co&mmand")), m_command);
    rows->addRow(labelFor(m_folder, tr("Run &in")), folderRow);
    rows->addRow(labelFor(m_fileName, tr("Save &as")), m_fileName);
    rows->addRow(labelFor(m_skip, tr("Ski&p the first")), spanRow);
    rows->addRow(QString(), m_keepCode);
    rows->addRow(QString(), m_timeVariants);
    rows->addRow(labelFor(m_kernelNames, tr("Of the kerne&ls")), m_kernelNames);
    return form;
}

QWidget* RecordDialog::createElsewhere() {
    m_shellLine->setObjectName("recordShellLine");
    m_shellLine->setReadOnly(true);
    m_shellLine->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_shellLine->setAccessibleName(tr("The command for a computer with a GPU"));
    auto* copy = new QPushButton(tr("Cop&y"));
    copy->setObjectName("recordCopy");
    copy->setAutoDefault(false);
    connect(copy, &QPushButton::clicked, this, [this] { QGuiApplication::clipboard()->setText(m_shellLine->text()); });
    for (const QLineEdit* box : {m_command, m_fileName, m_kernelNames}) {
        connect(box, &QLineEdit::textChanged, this, &RecordDialog::followForm);
    }
    for (const QDoubleSpinBox* box : {m_skip, m_duration}) {
        connect(box, &QDoubleSpinBox::valueChanged, this, &RecordDialog::followForm);
    }
    for (const QCheckBox* box : {m_keepCode, m_timeVariants}) {
        connect(box, &QCheckBox::toggled, this, &RecordDialog::followForm);
    }
    return widgetOf(inColumn(
        {paragraphLabel(tr("This computer has no GPU. Run this on one that has, and open the file that it saves:")),
         inRow({{m_shellLine, 1}, copy})},
        {0, 6, 0, 0}, 3));
}

void RecordDialog::setHasGpu(bool hasGpu) {
    m_elsewhere->setVisible(!hasGpu);
}

void RecordDialog::askToTime(const QString& kernelName) {
    if (m_form->isEnabled()) {
        m_timeVariants->setChecked(true);
        m_kernelNames->setText(kernelName.isEmpty() ? QString() : qs(shellWord(kernelName.toStdString())));
        m_kernelNames->setCursorPosition(0);
    }
}

RecordCommand RecordDialog::typedCommand() const {
    return {.program = m_command->text(),
            .file = m_fileName->text(),
            .skipSeconds = m_skip->value(),
            .durationSeconds = m_duration->value(),
            .keepsCode = m_keepCode->isChecked(),
            .timesVariants = m_timeVariants->isChecked(),
            .kernelNames = m_kernelNames->text()};
}

void RecordDialog::followForm() {
    m_kernelNames->setEnabled(m_timeVariants->isChecked());
    m_keepCode->setEnabled(!m_timeVariants->isChecked());
    RecordCommand command = typedCommand();
    if (command.program.trimmed().isEmpty()) {
        command.program = QStringLiteral("COMMAND");
    }
    try {
        m_shellLine->setText(command.shellLine());
    } catch (const InputError& error) {
        m_shellLine->clear();
        m_shellLine->setPlaceholderText(qs(capitalized(error.what())));
    }
    m_shellLine->setCursorPosition(0);
}

void RecordDialog::start() {
    const QDir folder(m_folder->text());
    m_file = toPath(folder.absoluteFilePath(m_fileName->text()));
    try {
        if (!folder.exists()) {
            throw InputError(displayName(toPath(folder.path())) + " is no folder");
        }
        if (std::error_code ignored; std::filesystem::is_directory(m_file, ignored)) {
            throw InputError("name the file to save the recording as");
        }
        RecordCommand command = typedCommand();
        command.file = qs(m_file.string());
        if (command.timesVariants) {
            m_capture = std::make_shared<const CaptureFolder>();
            command.captureFolder = qs(m_capture->path().string());
        }
        m_process->setArguments(command.arguments());
    } catch (const Error& error) {
        m_capture.reset();
        m_banner->showError(qs(capitalized(error.what())));
        return;
    }
    m_stampBefore = changeStamp(m_file);
    m_banner->hide();
    m_output->clear();
    showRunning(true);
    m_process->setProgram(qs(m_cliProgram.string()));
    m_process->setWorkingDirectory(folder.path());
    m_process->start();
}

void RecordDialog::stop() {
    if (m_group > 0) {
        kill(-m_group, std::exchange(m_wasInterrupted, true) ? SIGKILL : SIGINT);
        m_stop->setText(tr("&Kill"));
    }
}

void RecordDialog::finish() {
    const bool wentWell =
        m_wasInterrupted || (m_process->exitStatus() == QProcess::NormalExit && m_process->exitCode() == 0);
    showRunning(false);
    const bool isSaved = changeStamp(m_file) != m_stampBefore;
    const CaptureFolderPointer capture = std::exchange(m_capture, nullptr);
    if (isSaved) {
        emit recorded(m_file, capture);
    }
    if (!isSaved || !wentWell) {
        m_banner->showError(isSaved
                                ? tr("The program failed. What it launched until then is open; its output is below.")
                                : tr("Nothing was saved. The reason is below."));
    }
    setVisible(!isSaved || !wentWell);
}

void RecordDialog::showRunning(bool isRunning) {
    m_group = 0;
    m_wasInterrupted = false;
    m_form->setEnabled(!isRunning);
    m_start->setEnabled(!isRunning);
    m_stop->setEnabled(isRunning);
    m_stop->setText(tr("&Stop"));
    (isRunning ? static_cast<QWidget*>(m_output) : m_command)->setFocus();
}

} // namespace warpfit::ui
