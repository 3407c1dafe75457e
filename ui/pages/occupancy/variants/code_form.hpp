#pragma once

#include <QWidget>

#include <filesystem>

class QLineEdit;
class QPlainTextEdit;

namespace warpfit::ui {

class Banner;
class LiveMeasurer;

/// Names a file with another build of the measured kernel, and shows why it could not be timed.
class CodeForm : public QWidget {
    Q_OBJECT

public:
    explicit CodeForm(LiveMeasurer& measurer);

    /// It is measured at once if measuring is on.
    void setFile(const std::filesystem::path& file);

private:
    void start();
    void showFailure(const QString& message, const QString& compilerOutput);

    LiveMeasurer& m_measurer;
    QLineEdit* m_file;
    QLineEdit* m_flags;
    Banner* m_banner;
    QPlainTextEdit* m_compilerOutput;
};

} // namespace warpfit::ui
