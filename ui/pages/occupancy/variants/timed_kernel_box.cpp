#include "ui/pages/occupancy/variants/timed_kernel_box.hpp"

#include "ui/state/replays.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/support/text.hpp"

#include <QAbstractItemView>

namespace warpfit::ui {

TimedKernelBox::TimedKernelBox(Workbench& workbench) : m_workbench(workbench) {
    setObjectName("timedKernels");
    setAccessibleName(tr("Measured kernels"));
    setToolTip(tr("The kernels whose variants were timed, with the most to gain first"));
    setPlaceholderText(tr("Measured kernels"));
    setMaxVisibleItems(20);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(34);
    setMinimumWidth(inLines(this, 8));
    connect(this, &QComboBox::activated, this,
            [&workbench](int number) { workbench.replays().open(static_cast<std::size_t>(number)); });
    connect(&workbench.workload(), &OpenWorkload::profileRowsChanged, this, &TimedKernelBox::listKernels);
    connect(&workbench, &Workbench::changed, this, &TimedKernelBox::markOpenKernel);
    hide();
}

void TimedKernelBox::listKernels() {
    constexpr std::size_t longestListedNameBytes = 60;
    clear();
    const ProfileRowsPointer& rows = m_workbench.workload().profileRows();
    for (const auto& [kernel, launch] : rows ? std::span(rows->timed()) : std::span<const ReplayedLaunch>()) {
        const auto speedup = bestSpeedup(*launch->replay);
        addItem(tr("%1 of %2: %3%4")
                    .arg(QString::number(count() + 1), QString::number(rows->timed().size()),
                         qs(singleLine(shortened(kernel->shortName, longestListedNameBytes))),
                         speedup ? tr(", up to %1").arg(qs(speedupText(*speedup))) : QString()));
    }
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + inLines(this, 2));
    markOpenKernel();
}

void TimedKernelBox::markOpenKernel() {
    const ProfileRowsPointer& rows = m_workbench.workload().profileRows();
    const ReplayPointer open = m_workbench.replays().saved();
    int found = -1;
    for (int number = 0; open && rows && number < std::ssize(rows->timed()) && found < 0; ++number) {
        if (*rows->timed()[number].launch->replay == *open) {
            found = number;
        }
    }
    setCurrentIndex(found);
    setVisible(count() > (found < 0 ? 0 : 1));
}

} // namespace warpfit::ui
