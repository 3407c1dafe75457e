#include "warpfit/record/unseen_children.hpp"

#include "warpfit/record/messages.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

/// Empty if the process has gone, or is another user's.
std::string processFile(pid_t process, std::string_view name) {
    try {
        return readFile(fmt::format("/proc/{}/{}", process, name), 64 * mebibyte);
    } catch (const InputError&) {
        return {};
    }
}

std::set<pid_t> runningProcesses() {
    std::set<pid_t> running;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
        if (const auto process = toInteger(entry.path().filename().string())) {
            running.insert(static_cast<pid_t>(*process));
        }
    }
    return running;
}

/// 0 if it is not known.
pid_t parentOf(pid_t process) {
    // As in "12 (its name) S 11 …".
    const std::string status = processFile(process, "stat");
    const auto fields = split(std::string_view(status).substr(status.rfind(')') + 1), " ");
    return fields.size() > 1 ? static_cast<pid_t>(toInteger(fields[1]).value_or(0)) : 0;
}

bool usesGpuUnseen(pid_t process) {
    const std::string environment = processFile(process, "environ");
    const bool hasVariables = contains(environment, fmt::format("{}=/proc/", messages::injectionVariable)) &&
                              contains(environment, messages::socketVariable);
    // nvidia-smi loads the driver only to ask for its version.
    if (hasVariables || processFile(process, "comm") == "nvidia-smi\n") {
        return false;
    }
    const std::string maps = processFile(process, "maps");
    if (!contains(maps, "/libcuda.so") || contains(maps, messages::libraryName)) {
        return false;
    }
    // setproctitle moves the variables and blanks their place. Then only a GPU in use without the recorder tells.
    if (contains(environment, std::string(2, '\0'))) {
        return contains(maps, "/dev/nvidia");
    }
    // It is empty for a moment during an exec.
    return !environment.empty() || processFile(process, "environ").empty();
}

} // namespace

bool mayStillConnect(std::string_view socketName) {
    return std::ranges::any_of(runningProcesses(), [socketName](pid_t process) {
        return contains(processFile(process, "environ"), socketName);
    });
}

bool UnseenChildren::isDescendant(pid_t process) {
    if (const auto [known, isNew] = m_descendsByProcess.try_emplace(process, false); !isNew) {
        return known->second;
    }
    const pid_t parent = parentOf(process);
    const bool descends = parent == m_ancestor || (parent > 0 && isDescendant(parent));
    return m_descendsByProcess[process] = descends;
}

void UnseenChildren::look() {
    const std::set<pid_t> running = runningProcesses();
    std::erase_if(m_descendsByProcess, [&running](const auto& known) { return !running.contains(known.first); });
    for (const pid_t process : running) {
        if (isDescendant(process) && !m_unseen.contains(process) && usesGpuUnseen(process)) {
            m_unseen.insert(process);
        }
    }
}

} // namespace warpfit
