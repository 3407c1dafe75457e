#include "warpfit/replay/replay_kernels.hpp"

#include "warpfit/profile/kernel_names.hpp"
#include "warpfit/record/capture_choice.hpp"
#include "warpfit/replay/kernel_builds.hpp"
#include "warpfit/replay/launch_bench.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <set>

namespace warpfit {
namespace {

bool isNamed(const Recording& recording, const RecordedGroup& group, const std::vector<std::string>& names) {
    return names.empty() || std::ranges::any_of(names, [&](const std::string& name) {
               return isKernelMeant(name, recording.kernels[group.kernel].symbol);
           });
}

std::vector<RecordedGroup*> groupsToReplay(Recording& recording, const std::vector<std::string>& names) {
    std::vector<std::int64_t> nsByKernel(recording.kernels.size());
    std::vector<RecordedGroup*> groups;
    for (RecordedGroup& group : recording.groups) {
        nsByKernel[group.kernel] += group.tally.totalNs;
        if (group.replay && !group.replay->captureName.empty() && isNamed(recording, group, names)) {
            groups.push_back(&group);
        }
    }
    std::ranges::stable_sort(groups, std::greater(),
                             [&](const RecordedGroup* group) { return nsByKernel[group->kernel]; });
    return groups;
}

class KernelsReplay {
public:
    KernelsReplay(const ReplayRequest& request, std::stop_token stop) : m_request(request), m_stop(std::move(stop)) {
        for (const std::filesystem::path& file : request.codeFiles) {
            m_codes.emplace_back(file, request.options);
        }
    }

    void replay(RecordedGroup& group) {
        Replay start = *group.replay;
        start.captureFolder = m_request.captureFolder;
        const bool wasSwept = start.variants.size() > 1;
        const ReplayPointer earlier = group.replay;
        // A file that no longer compiles must not keep its earlier time.
        std::erase_if(start.variants, [this](const TimedVariant& variant) {
            return std::ranges::count(m_request.codeFiles, std::filesystem::path(variant.change.code),
                                      &std::filesystem::path::filename) > 0;
        });
        ReplaySession session(std::move(start), m_request.options);
        const auto keep = [&group](const Replay& replay) { group.replay = std::make_shared<const Replay>(replay); };
        const auto giveUp = [&](const std::string& reason) {
            // Earlier results are worth more than the reason.
            if (Replay failed = *earlier; failed.variants.empty()) {
                failed.notReplayed = reason;
                keep(failed);
            } else {
                m_problems.messages.push_back(fmt::format("{}: {}", inQuotes(failed.name), reason));
            }
        };
        try {
            const bool hasCode = measureCodes(session);
            // Without PTX of its own, register caps are tried on the other build.
            if (!wasSwept || m_request.codeFiles.empty() || (hasCode && !session.replay().canRecompile)) {
                session.sweep(m_stop, wasSwept ? std::function<void(const Replay&)>() : keep);
            }
            if (session.replay().notReplayed.empty()) {
                keep(session.replay());
            } else {
                giveUp(session.replay().notReplayed);
            }
        } catch (const UnavailableError& error) {
            m_problems.isGpuUnavailable = true;
            giveUp(error.what());
        } catch (const InputError& error) {
            giveUp(error.what());
        }
    }

    ReplayProblems finish() && {
        for (const CodeFile& code : m_codes) {
            if (!m_usedFiles.contains(code.file())) {
                m_problems.messages.push_back(displayName(code.file()) + " has none of the kernels that were replayed");
            }
        }
        return std::move(m_problems);
    }

private:
    /// Returns whether any has the kernel.
    bool measureCodes(ReplaySession& session) {
        bool hasAny = false;
        for (auto code = m_codes.begin(); code != m_codes.end();) {
            try {
                if (session.measureCode(*code, m_stop)) {
                    hasAny = true;
                    m_usedFiles.insert(code->file());
                }
                ++code;
            } catch (const NotReplayedError&) {
                throw;
            } catch (const CompilerError& error) {
                m_problems.compilerOutput += error.output();
                m_problems.messages.push_back(fmt::format("{}: {}", displayName(code->file()), error.what()));
                code = m_codes.erase(code);
            } catch (const InputError& error) {
                if (m_usedFiles.insert(code->file()).second || m_problems.messages.empty()) {
                    m_problems.messages.push_back(fmt::format("{} is not timed for {}: {}", displayName(code->file()),
                                                              inQuotes(session.replay().name), error.what()));
                }
                ++code;
            }
        }
        return hasAny;
    }

    const ReplayRequest& m_request;
    std::stop_token m_stop;
    std::list<CodeFile> m_codes;
    std::set<std::filesystem::path> m_usedFiles;
    ReplayProblems m_problems;
};

} // namespace

ReplayProblems replayKernels(Recording& recording, const ReplayRequest& request, const std::stop_token& stop,
                             const std::function<void(const Replay&, std::size_t, std::size_t)>& onKernel) {
    KernelsReplay replay(request, stop);
    const std::vector<RecordedGroup*> groups = groupsToReplay(recording, request.kernelNames);
    for (std::size_t place = 0; place < groups.size(); ++place) {
        onKernel(*groups[place]->replay, place, groups.size());
        replay.replay(*groups[place]);
    }
    return std::move(replay).finish();
}

Recording onlyNamedReplays(Recording recording, const std::vector<std::string>& kernelNames) {
    for (RecordedGroup& group : recording.groups) {
        if (group.replay && !isNamed(recording, group, kernelNames)) {
            group.replay.reset();
        }
    }
    return recording;
}

std::vector<std::string> unmatchedNames(const Recording& recording, const std::vector<std::string>& kernelNames) {
    std::vector<std::string> messages;
    for (const std::string& name : kernelNames) {
        const auto isMeant = [&](const RecordedGroup& group) {
            return isKernelMeant(name, recording.kernels[group.kernel].symbol);
        };
        if (std::ranges::any_of(recording.groups, [&](const auto& group) { return group.replay && isMeant(group); })) {
            continue;
        }
        if (std::ranges::any_of(recording.groups, isMeant)) {
            messages.push_back(
                fmt::format("{} ran, but was not captured; name it when the program runs", inQuotes(name)));
            continue;
        }
        std::vector<std::string> names(recording.kernels.size());
        std::ranges::transform(recording.kernels, names.begin(),
                               [](const RecordedKernel& kernel) { return demangled(kernel.symbol); });
        names = nearestNames(name, shortKernelNames(std::vector<std::string_view>(names.begin(), names.end())));
        std::ranges::transform(names, names.begin(), inQuotes);
        messages.push_back(fmt::format("no kernel {} ran{}{}", inQuotes(name),
                                       names.empty() ? "" : "; name one such as ", listInWords(names, "or")));
    }
    return messages;
}

} // namespace warpfit
