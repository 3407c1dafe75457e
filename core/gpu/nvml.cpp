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
        const char* (*errorString)(Status) = file.find("nvmlErrorString");
        throw UnavailableError(fmt::format("NVML did not start (error {}{}{}). See what nvidia-smi says.", status,
                                           errorString != nullptr ? ", " : "",
                                           errorString != nullptr ? errorString(status) : ""));
    }
}

std::vector<Handle> Library::gpus() const {
    std::vector<Handle> handles;
    unsigned total = 0;
    count(&total);
    for (unsigned i = 0; i < total; ++i) {
        if (Handle handle = nullptr; byIndex(i, &handle) == success) {
            handles.push_back(handle);
        }
    }
    return handles;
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
