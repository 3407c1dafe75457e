#include "ui/state/file_set.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/toolkit/nsight_tools.hpp"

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

WorkloadPointer joinFileSets(const FileSetPointer& build, const FileSetPointer& profile) {
    if (build && profile) {
        return makeFreedInBackground<const Workload>(joinWorkloads(build->workload, profile->workload));
    }
    const FileSetPointer& only = build ? build : profile;
    return only ? WorkloadPointer(only, &only->workload) : nullptr;
}

} // namespace warpfit::ui
