#include "warpfit/documents/snapshot.hpp"
#include "warpfit/gpu/enumerate.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/json.hpp"
#include "warpfit/support/numbers.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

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
    if (!host.devices.empty()) {
        answer["snapshot"] = writeSnapshot(host);
    }
    if (const auto& problem = gpus.problem) {
        answer["problem"] = {problem->cause, problem->message, problem->remedy};
    }
    if (gpus.nvmlProblem) {
        answer["nvml_problem"] = *gpus.nvmlProblem;
    }
    return compactText(answer);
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
    }
    if (answer.contains("problem")) {
        const JsonValue& problem = answer["problem"];
        gpus.problem = {problem[0].get<GpuProblemCause>(), problem[1].get<std::string>(),
                        problem[2].get<std::string>()};
    }
    if (answer.contains("nvml_problem")) {
        gpus.nvmlProblem = answer["nvml_problem"].get<std::string>();
    }
    return gpus;
}

[[noreturn]] void answerAndExit(int descriptor) noexcept {
    // A profiler of the program has nothing to see here.
    unsetenv("CUDA_INJECTION64_PATH");
    try {
        _exit(writeAll(descriptor, answerText(enumerateGpus())) ? 0 : 1);
    } catch (...) {
        // Neither the program's code nor its crash handlers may run in this copy of it.
        _exit(1);
    }
}

} // namespace

LiveGpus enumerateGpusApart() {
    if (hasStartedDriver()) {
        return enumerateGpus();
    }
    const int descriptor = memfd_create("gpus", MFD_CLOEXEC);
    const pid_t child = descriptor >= 0 ? fork() : -1;
    if (child == 0) {
        answerAndExit(descriptor);
    }
    while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    const std::string text = child > 0 ? readFile(fmt::format("/proc/self/fd/{}", descriptor), gibibyte) : "";
    close(descriptor);
    const JsonValue answer = JsonValue::parse(text, nullptr, /*allow_exceptions=*/false);
    if (!answer.is_object()) {
        throw UnavailableError("the process that asks the driver gave no answer. See what nvidia-smi says.");
    }
    return gpusInAnswer(answer);
}

} // namespace warpfit
