#include "app/recorder/worker.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <string_view>

namespace warpfit::recorder {
namespace {

using Page = std::array<char, 4096>;

/// As much as fits, with a zero after it.
std::string_view readProcessFile(pid_t process, const char* name, Page& page) {
    std::snprintf(page.data(), page.size(), "/proc/%d/%s", process, name);
    const int file = open(page.data(), O_RDONLY | O_CLOEXEC);
    const auto bytes = static_cast<std::size_t>(std::max<ssize_t>(0, read(file, page.data(), page.size() - 1)));
    close(file);
    page[bytes] = '\0';
    return {page.data(), bytes};
}

} // namespace

bool isWorkerProcess() {
    Page own;
    Page parents;
    // It holds addresses that the kernel chose at the last exec, so only a fork has the same as its parent.
    const std::string_view start = readProcessFile(getpid(), "auxv", own);
    if (!start.empty() && start == readProcessFile(getppid(), "auxv", parents)) {
        return true;
    }
    return readProcessFile(getpid(), "cmdline", own).find("--multiprocessing-fork") != std::string_view::npos;
}

} // namespace warpfit::recorder
