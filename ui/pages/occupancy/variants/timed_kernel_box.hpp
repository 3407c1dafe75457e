#pragma once

#include "ui/state/workbench.hpp"

#include <QComboBox>

namespace warpfit::ui {

/// Moves among the open profile's kernels whose variants were timed. Hidden unless there is another to go to.
class TimedKernelBox : public QComboBox {
    Q_OBJECT

public:
    explicit TimedKernelBox(Workbench& workbench);

private:
    void listKernels();
    void markOpenKernel();

    Workbench& m_workbench;
};

} // namespace warpfit::ui
