#include "ui/widgets/task_bar.hpp"

#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

namespace warpfit::ui {

TaskBar::TaskBar(Task& task, QWidget* parent) : QWidget(parent) {
    constexpr int tickMilliseconds = 150;
    QLabel* title = plainLabel();
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* progress = new QProgressBar;
    progress->setAccessibleName(tr("Progress"));
    auto* cancel = new QPushButton(tr("Cancel"));
    setLayout(inRow({{title, 1}, {progress, 1}, cancel}, {2, 2, 0, 2}));
    hide();

    auto* timer = new QTimer(this);
    timer->setInterval(tickMilliseconds);
    connect(cancel, &QPushButton::clicked, &task, &Task::cancel);
    connect(timer, &QTimer::timeout, &task, [this, &task, title, progress] {
        title->setText(task.title());
        progress->setMaximum(task.share() < 0 ? 0 : 100);
        progress->setValue(qRound(100 * task.share()));
        show();
    });
    connect(&task, &Task::runningChanged, this, [this, &task, timer] {
        if (task.isRunning()) {
            timer->start();
        } else {
            timer->stop();
            hide();
        }
    });
}

} // namespace warpfit::ui
