#pragma once

#include "ui/support/task.hpp"

#include <QWidget>

namespace warpfit::ui {

/// A task's title, progress and Cancel button. It shows only for work that takes long enough to notice.
class TaskBar : public QWidget {
    Q_OBJECT

public:
    explicit TaskBar(Task& task, QWidget* parent = nullptr);
};

} // namespace warpfit::ui
