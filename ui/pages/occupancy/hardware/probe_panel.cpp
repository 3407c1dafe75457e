#include "ui/pages/occupancy/hardware/probe_panel.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/task_bar.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <QLabel>
#include <QPushButton>
#include <QTimer>

namespace warpfit::ui {

ProbePanel::ProbePanel(Workbench& workbench, std::filesystem::path program, const QString& name,
                       const QString& buttonText, QWidget* parent)
    : WorkbenchView(workbench, parent), m_program(std::move(program)), m_task(new Task(this)),
      m_layout(new QVBoxLayout(this)), m_button(new QPushButton(buttonText)), m_hintLabel(muted(paragraphLabel())),
      m_banner(new Banner) {
    m_button->setObjectName(name + QStringLiteral("Button"));
    m_banner->setObjectName(name + QStringLiteral("Banner"));
    m_layout->setContentsMargins({});
    m_layout->addLayout(inRow({{m_button, 0, Qt::AlignTop}, {m_hintLabel, 1}}));
    m_layout->addWidget(new TaskBar(*m_task));
    m_layout->addWidget(m_banner);

    auto* watchdog = new QTimer(this);
    watchdog->setObjectName(name + QStringLiteral("Watchdog"));
    connect(watchdog, &QTimer::timeout, this, [this] {
        m_task->cancel();
        m_banner->showError(tr("The GPU did not answer within %1 s, so the run was stopped.").arg(patience().count()));
    });
    connect(m_task, &Task::runningChanged, this, [this, watchdog] {
        if (m_task->isRunning()) {
            watchdog->start(patience());
        } else {
            watchdog->stop();
        }
        refreshIfVisible();
    });
    connect(m_task, &Task::failed, m_banner, &Banner::showError);
    connect(m_button, &QPushButton::clicked, this, &ProbePanel::start);
}

bool ProbePanel::canRun() const {
    return workbench().device().source() == DeviceSource::Live && workbench().device().ordinal();
}

void ProbePanel::refresh() {
    m_button->setEnabled(canRun() && !m_task->isRunning());
    m_hintLabel->setText(canRun()
                             ? m_hint
                             : tr("This runs kernels, so it needs a GPU of this computer. On another computer, run "
                                  "warpfit-cli %1.")
                                   .arg(qs(arguments().front())));
}

void ProbePanel::start() {
    if (!canRun() || m_task->isRunning()) {
        return;
    }
    const Device device = workbench().device();
    std::vector<std::string> words = arguments();
    words.insert(words.end(), {"--device", std::to_string(device.ordinal().value_or(0))});
    m_banner->hide();
    m_task->start(tr("Running on the GPU"),
                  [this, device, words, program = m_program](const Task::Control& control) -> Continuation {
                      const ProcessResult result = runProcess(program, words, control.stop);
                      // A mismatch ends in status 1, and still has its report.
                      if (result.output.empty()) {
                          const std::string_view message = trimmed(result.errors);
                          throw UnavailableError(
                              message.empty() ? "The run ended without an answer; the driver may have crashed it."
                                              : shortened(message, 600));
                      }
                      return [this, device, result] {
                          try {
                              take(device, result);
                          } catch (const Error& error) {
                              m_banner->showError(qs(capitalized(error.what())));
                          }
                      };
                  });
}

} // namespace warpfit::ui
