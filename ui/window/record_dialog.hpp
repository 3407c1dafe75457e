#pragma once

#include "ui/state/capture_folder.hpp"
#include "ui/window/record_command.hpp"

#include <QDialog>
#include <QProcess>
#include <QStringDecoder>
#include <sys/types.h>

#include <filesystem>

class QCheckBox;
class QDoubleSpinBox;
class QLineEdit;
class QPlainTextEdit;

namespace warpfit::ui {

class Banner;

/// Runs `warpfit-cli record` or `replay` on a command, and shows what that prints.
class RecordDialog : public QDialog {
    Q_OBJECT

public:
    RecordDialog(std::filesystem::path cliProgram, QWidget* parent);
    ~RecordDialog() override;

    /// Without one, it gives the command to run elsewhere.
    void setHasGpu(bool hasGpu);
    /// Fills in the form to time that kernel's variants, or with no name, those of the longest kernels.
    void askToTime(const QString& kernelName);

signals:
    /// `capture` is null unless variants were timed.
    void recorded(const std::filesystem::path& file, const warpfit::ui::CaptureFolderPointer& capture);

private:
    QWidget* createForm();
    QWidget* createElsewhere();
    [[nodiscard]] RecordCommand typedCommand() const;
    void followForm();
    void start();
    void stop();
    void finish();
    void showRunning(bool isRunning);

    std::filesystem::path m_cliProgram;
    QWidget* m_form = nullptr;
    QWidget* m_elsewhere = nullptr;
    QLineEdit* m_command;
    QLineEdit* m_folder;
    QLineEdit* m_fileName;
    QDoubleSpinBox* m_skip;
    QDoubleSpinBox* m_duration;
    QCheckBox* m_keepCode;
    QCheckBox* m_timeVariants;
    QLineEdit* m_kernelNames;
    QLineEdit* m_shellLine;
    Banner* m_banner;
    QPlainTextEdit* m_output;
    QPushButton* m_start;
    QPushButton* m_stop;
    QProcess* m_process;
    QStringDecoder m_decoder{QStringDecoder::Utf8};
    std::filesystem::path m_file;
    CaptureFolderPointer m_capture;
    std::size_t m_stampBefore = 0;
    pid_t m_group = 0;
    bool m_wasInterrupted = false;
};

} // namespace warpfit::ui
