#include "ui/window/record_dialog.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/command_words.hpp"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTextCursor>
#include <unistd.h>

#include <algorithm>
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
      m_keepCode(new QCheckBox(tr("&Keep the kernels' code, for Source and Tune"))), m_banner(new Banner),
      m_output(new QPlainTextEdit), m_start(new QPushButton(tr("&Record"))), m_stop(new QPushButton),
      m_process(new QProcess(this)) {
    setObjectName("recordDialog");
    setWindowTitle(tr("Record a Program"));
    m_banner->setObjectName("recordBanner");
    m_output->setObjectName("recordOutput");
    m_output->setAccessibleName(tr("The program's output"));
    m_output->setPlaceholderText(m_output->accessibleName());
    m_output->setReadOnly(true);
    m_output->setTabChangesFocus(true);
    m_output->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_output->setMaximumBlockCount(mostOutputLines);
    m_output->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_start->setObjectName("recordStart");
    m_stop->setObjectName("recordStop");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(m_start, QDialogButtonBox::ActionRole);
    buttons->addButton(m_stop, QDialogButtonBox::ActionRole);
    m_form = createForm();
    setLayout(inColumn({m_form, m_banner, {m_output, 1}, buttons}, styleMargins));
    m_start->setDefault(true);
    resize(inLines(this, 46), inLines(this, 28));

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
            m_banner->showError(tr("Cannot run %1: %2").arg(m_process->program(), m_process->errorString()));
        }
    });
    showRunning(false);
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
    return form;
}

QStringList RecordDialog::recordArguments() const {
    QStringList command = qs(commandWords(m_command->text().toStdString()));
    if (command.isEmpty()) {
        throw InputError("type the command to run, such as: python train.py");
    }
    if (std::ranges::any_of(QStringLiteral("| && ; > >> < 2>&1").split(u' '),
                            [&command](const QString& word) { return command.contains(word); })) {
        throw InputError("no shell runs this command; for pipes or redirection, write: sh -c 'COMMAND'");
    }
    if (command.front().contains(u'=')) {
        command.prepend(QStringLiteral("env"));
    }
    QStringList arguments{QStringLiteral("record"), QStringLiteral("--output=") + qs(m_file.string()),
                          QStringLiteral("--skip=%1").arg(m_skip->value())};
    if (m_duration->value() > 0) {
        arguments << QStringLiteral("--duration=%1").arg(m_duration->value());
    }
    if (m_keepCode->isChecked()) {
        arguments << QStringLiteral("--keep-code");
    }
    return arguments << QStringLiteral("--") << command;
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
        m_process->setArguments(recordArguments());
    } catch (const InputError& error) {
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
    if (isSaved) {
        emit recorded(m_file);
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
