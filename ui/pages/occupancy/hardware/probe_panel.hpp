#pragma once

#include "ui/support/task.hpp"
#include "ui/widgets/workbench_view.hpp"
#include "warpfit/toolkit/process.hpp"

#include <chrono>

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace warpfit::ui {

class Banner;

/// A panel whose button runs kernels on the selected GPU. They run in a `warpfit-cli` of their own, so that a driver
/// fault or a hang cannot take the window down.
class ProbePanel : public WorkbenchView {
    Q_OBJECT

public:
    /// Does nothing unless the selected device can run kernels.
    void start();

protected:
    ProbePanel(Workbench& workbench, std::filesystem::path program, const QString& name, const QString& buttonText,
               QWidget* parent);

    /// For the selected device and launch; `--device` is added.
    [[nodiscard]] virtual std::vector<std::string> arguments() const = 0;
    [[nodiscard]] virtual std::chrono::seconds patience() const = 0;
    /// Takes what the program printed for `device`. It may throw Error.
    virtual void take(const Device& device, const ProcessResult& result) = 0;

    void refresh() override;
    [[nodiscard]] QVBoxLayout* body() const { return m_layout; }
    [[nodiscard]] Banner* banner() const { return m_banner; }
    /// Shown beside the button while it can be pressed.
    void setHint(const QString& hint) { m_hint = hint; }

private:
    [[nodiscard]] bool canRun() const;

    std::filesystem::path m_program;
    Task* m_task;
    QVBoxLayout* m_layout;
    QPushButton* m_button;
    QLabel* m_hintLabel;
    Banner* m_banner;
    QString m_hint;
};

} // namespace warpfit::ui
