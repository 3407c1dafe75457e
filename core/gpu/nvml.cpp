#include "warpfit/gpu/nvml.hpp"

#include "warpfit/support/error.hpp"

#include <fmt/format.h>

namespace warpfit::nvml {

Library::Library(const std::string& libraryName) : file(libraryName) {
    if (!file.isLoaded()) {
        throw UnavailableError(fmt::format("NVML ({}) was not found. It comes with the driver, but older Jetsons lack "
                                           "it, and a container needs the utility capability.",
                                           libraryName));
    }
    if (const Status status = init(); status != success) {
        throw UnavailableError(fmt::format("NVML did not start ({}). See what nvidia-smi says.", errorText(status)));
    }
}

unsigned Library::gpuCount() const {
    unsigned total = 0;
    return count(&total) == success ? total : 0;
}

std::string Library::errorText(Status status) const {
    const char* (*errorString)(Status) = file.find("nvmlErrorString");
    return errorString != nullptr ? fmt::format("error {}, {}", status, errorString(status))
                                  : fmt::format("error {}", status);
}

Status Library::readClockEvents(Handle gpu, unsigned long long* mask) const {
    const Status status = clockEvents(gpu, mask);
    return status == functionNotFound ? throttleReasons(gpu, mask) : status;
}

std::vector<Handle> Library::slicesOf(Handle gpu) const {
    std::vector<Handle> handles;
    unsigned most = 0;
    maxSliceCount(gpu, &most);
    for (unsigned i = 0; i < most; ++i) {
        if (Handle handle = nullptr; sliceByIndex(gpu, i, &handle) == success) {
            handles.push_back(handle);
        }
    }
    return handles;
}

} // namespace warpfit::nvml
