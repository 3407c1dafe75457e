#pragma once

#include "ui/state/workbench.hpp"

namespace warpfit::ui {

/// Keeps the open kernel in step with its files: it gets the figures of its successor in each rebuild, or is marked as
/// outdated, and it gets its code for other GPUs. Once another build is opened, it goes on watching the kernel's own.
class KernelFollower : public QObject {
    Q_OBJECT

public:
    explicit KernelFollower(Workbench& workbench);

private:
    void follow(OpenWorkload& workload);
    void followDevice(OpenWorkload& workload);
    /// A large build is read again for it only if it `isNeeded`.
    void supplyCode(OpenWorkload& workload, bool isNeeded);
    void keepFormerBuild(const FileSetPointer& leaving, const FileSetPointer& coming);

    Workbench& m_workbench;
    OpenWorkload* m_former;
};

} // namespace warpfit::ui
