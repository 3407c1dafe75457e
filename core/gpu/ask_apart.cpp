#include "warpfit/documents/snapshot.hpp"
#include "warpfit/gpu/enumerate.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/json.hpp"
#include "warpfit/support/numbers.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace warpfit {
namespace {

bool hasStartedDriver() {
    void* driver = dlopen(DriverLocation().library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    auto* getCount = reinterpret_cast<int (*)(int*)>(driver != nullptr ? dlsym(driver, "cuDeviceGetCount") : nullptr);
    int count = 0;
    return getCount != nullptr && getCount(&count) == 0;
}

std::string answerText(const LiveGpus& gpus) {
    const Host host = gpus.host();
    JsonValue answer{{"numbered", gpus.devices.size()}};
    if (host.tellsOfGpus()) {
        answer["snapshot"] = writeSnapshot(host);
    }
    if (const auto& problem = gpus.problem) {
        answer["problem"] = {problem->cause, problem->message, problem->remedy};
    }
    if (gpus.nvmlProblem) {
        answer["nvml_problem"] = *gpus.nvmlProblem;
    }
    return compactText(answer) + '\n';
}

LiveGpus gpusInAnswer(const JsonValue& answer) {
    LiveGpus gpus;
    if (answer.contains("snapshot")) {
        const Host host = readSnapshot(answer["snapshot"].get<std::string>());
        for (const Device& device : host.devices) {
            (gpus.devices.size() < answer["numbered"].get<std::size_t>() ? gpus.devices : gpus.otherDevices)
                .push_back(device.asLive());
        }
        gpus.peers = host.peers;
        gpus.machine = host;
    }
    if (answer.contains("problem")) {
        const JsonValue& problem = answer["problem"];
        gpus.problem = {problem[0].get<GpuProblemCause>(), problem[1].get<std::string>(),
                        problem[2].get<std::string>()};
    }
    if (!answer.contains("snapshot")) {
        gpus.machine.driverProblem = gpus.problem;
    }
    if (answer.contains("nvml_problem")) {
        gpus.nvmlProblem = answer["nvml_problem"].get<std::string>();
    }
    return gpus;
}

[[noreturn]] void answerAndExit(LiveGpus (*ask)(const DriverLocation&), const DriverLocation& location,
                                int descriptor) noexcept {
    // A profiler of the program has nothing to see here.
    unsetenv("CUDA_INJECTION64_PATH");
    // If this process gets stuck in the driver, it must not keep the pipes of ssh or Slurm open.
    const int nothing = open("/dev/null", O_RDWR); // NOLINT(*-vararg)
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (standard != descriptor) {
            dup2(nothing, standard);
        }
    }
    try {
        _exit(writeAll(descriptor, answerText(ask(location))) ? 0 : 1);
    } catch (...) {
        // Neither the program's code nor its crash handlers may run in this copy of it.
        _exit(1);
    }
}

/// What came before a line end, the end of the pipe or the deadline.
std::string lineWithin(int descriptor, std::chrono::milliseconds patience) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    std::string line;
    std::array<char, 64 * kibibyte> piece{};
    while (!line.ends_with('\n') && std::chrono::steady_clock::now() < deadline) {
        constexpr int pollMilliseconds = 100;
        if (pollfd wanted{descriptor, POLLIN, 0}; poll(&wanted, 1, pollMilliseconds) > 0) {
            const ssize_t count = read(descriptor, piece.data(), piece.size());
            if (count <= 0) {
                break;
            }
            line.append(piece.data(), count);
        }
    }
    return line;
}

/// A process that hangs in the driver cannot be killed, and is left to the system.
void endChild(pid_t child) {
    constexpr int mostWaitMilliseconds = 2000;
    kill(child, SIGKILL);
    for (int waited = 0; waited < mostWaitMilliseconds && waitpid(child, nullptr, WNOHANG) == 0; ++waited) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

} // namespace

LiveGpus askApart(LiveGpus (*ask)(const DriverLocation&), const DriverLocation& location) {
    if (hasStartedDriver()) {
        return ask(location);
    }
    std::array<int, 2> ends{-1, -1};
    const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0) {
        answerAndExit(ask, location, ends[1]);
    }
    close(ends[1]);
    // The child's own limits add up to less.
    const std::string text = child > 0 ? lineWithin(ends[0], 4 * location.nvmlPatience + std::chrono::seconds(1)) : "";
    close(ends[0]);
    if (child > 0) {
        endChild(child);
    }
    const JsonValue answer = JsonValue::parse(text, nullptr, /*allow_exceptions=*/false);
    if (!answer.is_object()) {
        throw UnavailableError("the process that asks the driver gave no answer. See what nvidia-smi says.");
    }
    return gpusInAnswer(answer);
}

} // namespace warpfit
