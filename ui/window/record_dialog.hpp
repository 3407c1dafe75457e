#pragma once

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

/// Runs `warpfit-cli record` on a command, and shows what that prints.
class RecordDialog : public QDialog {
    Q_OBJECT

public:
    RecordDialog(std::filesystem::path cliProgram, QWidget* parent);
    ~RecordDialog() override;

signals:
    void recorded(const std::filesystem::path& file);

private:
    QWidget* createForm();
    void start();
    [[nodiscard]] QStringList recordArguments() const;
    void stop();
    void finish();
    void showRunning(bool isRunning);

    std::filesystem::path m_cliProgram;
    QWidget* m_form = nullptr;
    QLineEdit* m_command;
    QLineEdit* m_folder;
    QLineEdit* m_fileName;
    QDoubleSpinBox* m_skip;
    QDoubleSpinBox* m_duration;
    QCheckBox* m_keepCode;
    Banner* m_banner;
    QPlainTextEdit* m_output;
    QPushButton* m_start;
    QPushButton* m_stop;
    QProcess* m_process;
    QStringDecoder m_decoder{QStringDecoder::Utf8};
    std::filesystem::path m_file;
    std::size_t m_stampBefore = 0;
    pid_t m_group = 0;
    bool m_wasInterrupted = false;
};

} // namespace warpfit::ui
