#include "ui/state/file_set.hpp"

#include "warpfit/kernel/code_choice.hpp"
#include "warpfit/profile/kernel_names.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/toolkit/nsight_tools.hpp"

#include <unordered_set>

namespace warpfit::ui {

FileSet::FileSet(FileKind kind, OpenedFiles opened, const FileWatch::Stamps& allStamps)
    : branch(fileBranch(kind, opened.files)), workload(joinFiles(std::move(opened))) {
    for (const FileSource& source : workload.sources) {
        // Pastes and pipes cannot change.
        if (const auto found = allStamps.find(source.path); found != allStamps.end() && !source.contents) {
            stamps.insert(*found);
        }
    }
}

OpenedFiles openStamped(const std::vector<FileSource>& sources, std::optional<ComputeCapability> device,
                        const Task::Control& control, FileWatch::Stamps& stamps) {
    for (const FileSource& source : sources) {
        if (!source.contents) {
            FileWatch::addFile(stamps, source.path, control.stop);
        }
    }
    return openFiles(std::vector<Source>(sources.begin(), sources.end()),
                     withNsightTools({.device = device, .onProgress = control.report, .stop = control.stop}));
}

FileSetPointer readFileSet(FileKind kind, const std::vector<FileSource>& sources,
                           std::optional<ComputeCapability> device, const Task::Control& control) {
    FileWatch::Stamps stamps;
    OpenedFiles opened = openStamped(sources, device, control, stamps);
    requireAllRead(opened.unread);
    for (const OpenedFile& file : opened.files) {
        if (kind == FileKind::Profile && !file.holdsLaunches()) {
            throw InputError(displayName(file.source.path) + " holds no profile");
        }
    }
    FileSetPointer set = makeFreedInBackground<const FileSet>(kind, std::move(opened), stamps);
    requireAllRead(set->workload.unread);
    return set;
}

FileSetPointer partFor(const FileSetPointer& files, std::optional<ComputeCapability> device) {
    if (!files || files->hasCodeFor(device)) {
        return files;
    }
    if (!device || !files->hasCodeFor(std::nullopt)) {
        return nullptr;
    }
    const auto part = makeFreedInBackground<FileSet>(*files);
    chooseCodeFor(*device, part->workload.build.kernels);
    part->workload.codeFor = device;
    return part;
}

bool shareAKernel(const FileSet& build, const FileSet& profile) {
    if (profile.profile() == nullptr) {
        return false;
    }
    std::unordered_set<std::string> launched;
    for (const ProfiledKernel& kernel : profile.profile()->kernels) {
        launched.insert(joinKey(kernel.name));
    }
    return std::ranges::any_of(build.workload.build.kernels,
                               [&launched](const Kernel& kernel) { return launched.contains(joinKey(kernel.name)); });
}

WorkloadPointer joinFileSets(const FileSetPointer& build, const FileSetPointer& profile) {
    if (build && profile) {
        return makeFreedInBackground<const Workload>(joinWorkloads(build->workload, profile->workload));
    }
    const FileSetPointer& only = build ? build : profile;
    return only ? WorkloadPointer(only, &only->workload) : nullptr;
}

} // namespace warpfit::ui
