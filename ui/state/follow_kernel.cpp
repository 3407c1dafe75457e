#include "ui/state/follow_kernel.hpp"

#include "ui/support/qt_text.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/support/numbers.hpp"

namespace warpfit::ui {
namespace {

/// Null unless it was compiled into these files.
const OpenKernel* openKernelIn(const FileSet* files, const Workbench& workbench) {
    const auto& open = workbench.kernel();
    return files != nullptr && open && !open->file.empty() && !files->workload.fileOf(open->kernel).empty() ? &*open
                                                                                                            : nullptr;
}

void followToSuccessor(Workbench& workbench, const KernelRows& rows, const KernelRows* before, bool wasRebuilt) {
    const FileSet& files = rows.files();
    if (openKernelIn(&files, workbench) == nullptr) {
        return;
    }
    // A copy, since following replaces it.
    const OpenKernel open = *openKernelIn(&files, workbench);
    const bool areSameFiles = before != nullptr && before->files().workload.build.roots == files.workload.build.roots;
    const Successor successor = rows.successorOf(open.kernel, areSameFiles ? before : nullptr);
    const Kernel* kernel = successor.recompiled != nullptr ? successor.recompiled : successor.kernel;
    const auto newCount = static_cast<std::int64_t>(successor.newNamesakes);
    if (kernel == nullptr) {
        const QString others =
            newCount > 0
                ? QObject::tr(" The Kernels page has %1 of that name.").arg(qs(formatCount(newCount, "new kernel")))
                : QString();
        workbench.markKernelOutdated(
            QObject::tr("This kernel is no longer in %1, so these figures are from before.").arg(files.name()) +
            others);
        return;
    }
    if (wasRebuilt || *kernel != open.kernel) {
        workbench.followRebuiltKernel(*kernel, files.workload.fileOf(*kernel));
    }
    // Triton does not record which compilation replaces which.
    const QString again = QObject::tr("Triton has compiled this kernel again. The Kernels page has the new variants.");
    if (kernel->isTriton && *kernel == open.kernel && (newCount > 0 || open.whyOutdated == again)) {
        workbench.markKernelOutdated(again);
    }
}

/// For a kernel that undo has brought back.
void markIfRebuiltSince(Workbench& workbench, const KernelRows* rows) {
    const OpenKernel* open = rows != nullptr ? openKernelIn(&rows->files(), workbench) : nullptr;
    if (open == nullptr || !open->whyOutdated.isEmpty() || workbench.tuning()) {
        return;
    }
    const auto figuresOf = [](const Kernel& kernel) {
        return std::tuple(kernel.registers, kernel.staticSharedBytes, kernel.stackBytes);
    };
    const Kernel* now = rows->successorOf(open->kernel, nullptr).kernel;
    if (now != nullptr && now->target == open->kernel.target && figuresOf(*now) != figuresOf(open->kernel)) {
        workbench.markKernelOutdated(
            QObject::tr("These figures are from before %1 was rebuilt.").arg(rows->files().name()));
    }
}

void markIfUnreadable(Workbench& workbench, const OpenSet& set) {
    if (!set.problem.isEmpty() && openKernelIn(set.files.get(), workbench) != nullptr) {
        workbench.markKernelOutdated(QObject::tr("These figures are from before: %1").arg(set.problem));
    }
}

} // namespace

KernelFollower::KernelFollower(Workbench& workbench)
    : QObject(&workbench), m_workbench(workbench), m_former(new OpenWorkload(this)) {
    follow(workbench.workload());
    follow(*m_former);
    connect(&workbench.workload(), &OpenWorkload::opening, this, [this](FileKind kind, const FileSetPointer& coming) {
        if (kind == FileKind::Code) {
            keepFormerBuild(m_workbench.workload().set(kind).files, coming);
        }
    });
}

void KernelFollower::follow(const OpenWorkload& workload) {
    connect(&workload, &OpenWorkload::kernelRowsChanged, this,
            [this, &workload](RowsCause cause, const KernelRowsPointer& before) {
                // The former build has only moved here, and may show another GPU's code.
                const bool isOpened = cause == RowsCause::OtherFiles && &workload != m_former;
                if (workload.kernelRows() && (cause == RowsCause::Rebuild || isOpened)) {
                    followToSuccessor(m_workbench, *workload.kernelRows(), before.get(), cause == RowsCause::Rebuild);
                }
                markIfUnreadable(m_workbench, workload.set(workload.listedKind()));
            });
    const auto checkOpenKernel = [this, &workload] {
        markIfRebuiltSince(m_workbench, workload.kernelRows().get());
        markIfUnreadable(m_workbench, workload.set(workload.listedKind()));
    };
    connect(&m_workbench, &Workbench::kernelChanged, this, checkOpenKernel, Qt::QueuedConnection);
}

void KernelFollower::keepFormerBuild(const FileSetPointer& leaving, const FileSetPointer& coming) {
    if (openKernelIn(coming.get(), m_workbench) != nullptr) {
        m_former->close(FileKind::Code);
    } else if (openKernelIn(leaving.get(), m_workbench) != nullptr) {
        const auto codeFor = leaving->workload.codeFor;
        const Device* device = codeFor ? findInCatalog(codeFor->targetName()) : nullptr;
        m_former->setKernelView(device != nullptr ? std::optional(*device) : std::nullopt, {});
        m_former->open(FileKind::Code, leaving);
    }
}

} // namespace warpfit::ui
