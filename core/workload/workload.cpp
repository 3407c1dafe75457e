#include "warpfit/workload/workload.hpp"

#include "warpfit/build/variants.hpp"
#include "warpfit/profile/profile_summary.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace warpfit {
namespace {

constexpr std::array textLists{&Build::roots, &Build::warnings, &Build::errors, &Build::gaps};

/// Profiles are left to the caller, since many are merged much faster at once.
Workload withoutProfile(OpenedFile& file) {
    return {.sources = {file.source},
            .holdsCode = file.holdsCode,
            .build = {.kernels = std::move(file.kernels),
                      .roots = {displayName(file.source.path)},
                      .warnings = std::move(file.warnings),
                      .errors = std::move(file.errors),
                      .gaps = std::move(file.gaps),
                      .passedOver = std::move(file.passedOver)},
            .singleLaunches = std::move(file.singleLaunches)};
}

void appendWorkload(Workload& all, Workload more) {
    moveOnto(all.sources, more.sources);
    moveOnto(all.unread, more.unread);
    all.holdsCode |= more.holdsCode;
    moveOnto(all.build.kernels, more.build.kernels);
    for (const auto list : textLists) {
        moveOnto(all.build.*list, more.build.*list);
    }
    all.build.passedOver.merge(more.build.passedOver);
    moveOnto(all.singleLaunches, more.singleLaunches);
}

/// A recording has the code that ran. Where a build has it too, that is one kernel, and the build's file is the one to
/// name.
void dropRecordedCopies(std::vector<Kernel>& kernels) {
    if (std::ranges::none_of(kernels, &Kernel::isFromRecording)) {
        return;
    }
    const auto codeOf = [](const Kernel& kernel) {
        return std::tuple(kernel.symbol, kernel.target, kernel.registers, kernel.staticSharedBytes, kernel.stackBytes,
                          kernel.tritonThreads.value_or(Extent()).count(), kernel.tritonSharedBytes);
    };
    std::set<decltype(codeOf(kernels.front()))> built;
    for (const Kernel& kernel : kernels) {
        if (!kernel.isFromRecording) {
            built.insert(codeOf(kernel));
        }
    }
    std::erase_if(kernels,
                  [&](const Kernel& kernel) { return kernel.isFromRecording && built.contains(codeOf(kernel)); });
}

/// For a folder that is open both as the build and as the profile.
void dropWhatIsIn(const Workload& builds, Workload& profiles) {
    const auto isShared = [&builds](const FileSource& source) {
        return !source.contents && std::ranges::count(builds.sources, source.path, &FileSource::path) > 0;
    };
    if (std::erase_if(profiles.sources, isShared) == 0) {
        return;
    }
    std::erase_if(profiles.build.kernels, [&builds](const Kernel& kernel) { return !builds.fileOf(kernel).empty(); });
    for (const auto list : textLists) {
        const std::set<std::string> known((builds.build.*list).begin(), (builds.build.*list).end());
        std::erase_if(profiles.build.*list, [&known](const std::string& text) { return known.contains(text); });
    }
}

} // namespace

std::vector<std::string> Workload::missing() const {
    std::vector<std::string> messages(unread.size());
    std::ranges::transform(unread, messages.begin(), &UnreadFile::reason);
    messages.insert(messages.end(), build.errors.begin(), build.errors.end());
    messages.insert(messages.end(), build.gaps.begin(), build.gaps.end());
    return messages;
}

std::vector<std::string> Workload::unreadParts() const {
    std::vector<std::string> parts(unread.size());
    std::ranges::transform(unread, parts.begin(),
                           [](const UnreadFile& file) { return file.name + ": it could not be read as kernels"; });
    return parts;
}

std::filesystem::path Workload::fileOf(const Kernel& kernel) const {
    for (const FileSource& source : sources) {
        if (source.contents) {
            continue;
        }
        const std::string path = source.path.string();
        // Triton's metadata opens the cubin beside it.
        if (kernel.isTriton && kernel.file == std::filesystem::path(path).replace_extension(".cubin").string()) {
            return kernel.file;
        }
        if (kernel.file == path || kernel.file.starts_with(path + '(') ||
            kernel.file.starts_with((source.path / "").string())) {
            // A member of an archive follows it in brackets.
            return kernel.file.substr(0, kernel.file.ends_with(')') ? kernel.file.find('(', path.size())
                                                                    : std::string::npos);
        }
    }
    return {};
}

Workload joinFiles(OpenedFiles opened) {
    Workload workload{.unread = std::move(opened.unread), .codeFor = opened.codeFor};
    std::vector<Profile> profiles;
    RepeatFilter repeats;
    std::ranges::stable_partition(opened.files, std::not_fn(&OpenedFile::holdsLaunches));
    for (OpenedFile& file : opened.files) {
        if (!file.holdsCode && !file.holdsLaunches()) {
            const std::string name = displayName(file.source.path);
            workload.unread.push_back({name, name + " holds no kernels"});
            moveOnto(workload.build.warnings, file.warnings);
            moveOnto(workload.build.errors, file.errors);
            continue;
        }
        if (file.profile && !repeats.admits(*file.profile)) {
            workload.build.warnings.push_back(
                fmt::format("{}: {}", displayName(file.source.path), RepeatFilter::warning));
            if (!file.holdsBuild()) {
                continue;
            }
            file.profile.reset();
            file.singleLaunches.clear();
        }
        if (file.profile) {
            profiles.push_back(std::move(*file.profile));
        }
        appendWorkload(workload, withoutProfile(file));
    }
    if (!profiles.empty()) {
        workload.profile = profiles.size() == 1 ? std::move(profiles.front()) : mergeProfiles(std::move(profiles));
    }
    dropRecordedCopies(workload.build.kernels);
    gatherVariants(workload.build.kernels);
    return workload;
}

WorkloadPointer workloadOf(OpenedFile file) {
    OpenedFiles opened;
    opened.files.push_back(std::move(file));
    return std::make_shared<const Workload>(joinFiles(std::move(opened)));
}

Workload joinWorkloads(Workload builds, Workload profiles) {
    builds.profile = std::exchange(profiles.profile, {});
    builds.singleLaunches.clear();
    dropWhatIsIn(builds, profiles);
    appendWorkload(builds, std::move(profiles));
    dropRecordedCopies(builds.build.kernels);
    gatherVariants(builds.build.kernels);
    return builds;
}

WorkloadPointer openWorkload(std::span<const Source> sources, const OpenOptions& options) {
    return std::make_shared<const Workload>(joinFiles(openFiles(sources, options)));
}

std::shared_ptr<const ProfileSummary> summarizeProfile(const Workload& workload, const std::optional<Device>& device) {
    if (!workload.profile) {
        throw InputError(fmt::format("{} is a build, with no launches: list it with `kernels`, or add a profile of a "
                                     "run, as from warpfit-cli record -- COMMAND",
                                     workload.build.roots.empty() ? "this" : workload.build.roots.front()));
    }
    ProfileSummary summary = summarize(*workload.profile, device ? &*device : nullptr, workload.build.kernels);
    summary.missing = workload.missing();
    return std::make_shared<const ProfileSummary>(std::move(summary));
}

} // namespace warpfit
