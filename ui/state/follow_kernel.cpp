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

/// For a kernel that the rows lack because they are for a GPU with no code of it.
const Kernel* sameCodeIn(const FileSet* allCode, const Kernel& kernel) {
    if (allCode == nullptr) {
        return nullptr;
    }
    const std::vector<Kernel>& all = allCode->workload.build.kernels;
    const auto found = std::ranges::find_if(all, [&kernel](const Kernel& each) {
        return each.symbol == kernel.symbol && each.file == kernel.file && each.target == kernel.target;
    });
    return found != all.end() ? &*found : nullptr;
}

/// Null unless the kernel is from these files. One that Tune has compiled only names its file on disk.
CodeInBuildPointer codeInBuild(const OpenKernel& open, const FileSet& allCode) {
    const std::vector<Kernel>& all = allCode.workload.build.kernels;
    std::map<std::string, std::filesystem::path> files{{open.kernel.file, open.file}};
    bool holdsIt = false;
    for (const Kernel& each : all) {
        if (each.symbol == open.kernel.symbol) {
            const auto& file = files[each.file] = allCode.workload.fileOf(each);
            holdsIt = holdsIt || each.file == open.kernel.file || (!file.empty() && file == open.file);
        }
    }
    if (!holdsIt) {
        return nullptr;
    }
    return std::make_shared<const CodeInBuild>(
        CodeInBuild{allCode.name(), KernelCode(open.kernel, all), variantCodeOf(open.kernel, all), std::move(files)});
}

void followToSuccessor(Workbench& workbench, const OpenWorkload& workload, const KernelRows* before, bool wasRebuilt) {
    const KernelRows& rows = *workload.kernelRows();
    const FileSet& files = rows.files();
    if (openKernelIn(&files, workbench) == nullptr) {
        return;
    }
    // A copy, since following replaces it.
    const OpenKernel open = *openKernelIn(&files, workbench);
    const bool areSameFiles = before != nullptr && before->files().workload.build.roots == files.workload.build.roots;
    const Successor successor = rows.successorOf(open.kernel, areSameFiles ? before : nullptr);
    const Kernel* kernel = successor.recompiled != nullptr ? successor.recompiled : successor.kernel;
    if (kernel == nullptr) {
        kernel = sameCodeIn(workload.set(FileKind::Code).allCode.get(), open.kernel);
    }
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

void KernelFollower::follow(OpenWorkload& workload) {
    connect(&workload, &OpenWorkload::kernelRowsChanged, this,
            [this, &workload](RowsCause cause, const KernelRowsPointer& before) {
                // The former build has only moved here, and may show another GPU's code.
                const bool isOpened = cause == RowsCause::OtherFiles && &workload != m_former;
                if (workload.kernelRows() && (cause == RowsCause::Rebuild || isOpened)) {
                    followToSuccessor(m_workbench, workload, before.get(), cause == RowsCause::Rebuild);
                }
                markIfUnreadable(m_workbench, workload.set(workload.listedKind()));
            });
    const auto checkOpenKernel = [this, &workload] {
        markIfRebuiltSince(m_workbench, workload.kernelRows().get());
        markIfUnreadable(m_workbench, workload.set(workload.listedKind()));
    };
    connect(&m_workbench, &Workbench::kernelChanged, this, checkOpenKernel, Qt::QueuedConnection);
    const auto keepUp = [this, &workload] { followDevice(workload); };
    connect(&m_workbench, &Workbench::kernelChanged, this, keepUp);
    connect(&m_workbench, &Workbench::deviceChanged, this, keepUp);
    connect(&workload, &OpenWorkload::updated, this, keepUp);
    connect(&m_workbench, &Workbench::kernelCodeWanted, this,
            [this, &workload] { supplyCode(workload, /*isNeeded=*/true); });
}

void KernelFollower::followDevice(OpenWorkload& workload) {
    const auto isForDevice = [this] {
        const auto& open = m_workbench.kernel();
        return !open || open->capability == m_workbench.device().capability();
    };
    supplyCode(workload, !isForDevice());
    // A rebuild is followed in the kernel rows, so they must have the code that is open.
    const FileSet* files = workload.set(FileKind::Code).files.get();
    if (!isForDevice() || openKernelIn(files, m_workbench) == nullptr) {
        return;
    }
    if (&workload == m_former) {
        workload.setKernelView(m_workbench.device(), {});
    } else {
        m_workbench.viewKernelsOnDevice();
    }
}

void KernelFollower::supplyCode(OpenWorkload& workload, bool isNeeded) {
    const auto& open = m_workbench.kernel();
    if (!open || open->code) {
        return;
    }
    const OpenSet& build = workload.set(FileKind::Code);
    if (!build.allCode) {
        if (isNeeded && openKernelIn(build.files.get(), m_workbench) != nullptr) {
            workload.readAllCode();
        }
    } else if (CodeInBuildPointer code = codeInBuild(*open, *build.allCode)) {
        m_workbench.setKernelCode(std::move(code));
    }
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
