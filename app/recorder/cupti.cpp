#include "app/recorder/cupti.hpp"

#include "app/recorder/symbols.hpp"
#include "warpfit/record/cupti_places.hpp"
#include "warpfit/record/messages.hpp"

#include <link.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace warpfit::cupti {
namespace {

using recorder::resolve;
using Path = std::array<char, PATH_MAX>;

void* alreadyLoaded() {
    for (const CuptiRelease& release : cuptiReleases) {
        if (void* handle = dlopen(release.fileName, RTLD_LAZY | RTLD_NOLOAD)) {
            return handle;
        }
    }
    return nullptr;
}

int driverVersion() {
    int version = 0;
    int (*getVersion)(int*) = nullptr;
    if (void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
        driver != nullptr && resolve(driver, "cuDriverGetVersion", getVersion)) {
        getVersion(&version);
    }
    return version;
}

/// In the Python environment that some of the program's libraries come from.
void* amongWheels() {
    struct Search {
        int driverVersion;
        Path path;
    } search{driverVersion(), {}};
    const auto tryBeside = [](dl_phdr_info* loaded, std::size_t /*size*/, void* data) {
        auto& [version, path] = *static_cast<Search*>(data);
        const char* packages = std::strstr(loaded->dlpi_name, "-packages/");
        for (const CuptiRelease& release : cuptiReleases) {
            if (packages != nullptr && release.leastDriverVersion <= version &&
                std::snprintf(path.data(), path.size(), "%.*s-packages/%s/%s",
                              static_cast<int>(packages - loaded->dlpi_name), loaded->dlpi_name, release.wheelFolder,
                              release.fileName) < PATH_MAX &&
                access(path.data(), R_OK) == 0) {
                return 1;
            }
        }
        return 0;
    };
    return dl_iterate_phdr(tryBeside, &search) != 0 ? dlopen(search.path.data(), RTLD_LAZY) : nullptr;
}

void* amongCandidates() {
    const char* next = std::getenv(messages::cuptiVariable);
    while (const char* end = next != nullptr ? std::strchr(next, ':') : nullptr) {
        Path path;
        std::snprintf(path.data(), path.size(), "%.*s", static_cast<int>(end - next), next);
        if (void* handle = dlopen(path.data(), RTLD_LAZY)) {
            return handle;
        }
        next = end + 1;
    }
    return nullptr;
}

} // namespace

bool load(Library& library) {
    for (const auto find : {alreadyLoaded, amongWheels, amongCandidates}) {
        if (void* handle = find()) {
            return resolve(handle, "cuptiGetVersion", library.getVersion) &&
                   resolve(handle, "cuptiGetResultString", library.getResultString) &&
                   resolve(handle, "cuptiGetLastError", library.getLastError) &&
                   resolve(handle, "cuptiGetTimestamp", library.getTimestamp) &&
                   resolve(handle, "cuptiSubscribe", library.subscribe) &&
                   resolve(handle, "cuptiEnableCallback", library.enableCallback) &&
                   resolve(handle, "cuptiActivityRegisterCallbacks", library.activityRegisterCallbacks) &&
                   resolve(handle, "cuptiActivityEnable", library.activityEnable) &&
                   resolve(handle, "cuptiActivityEnableAndDump", library.activityEnableAndDump) &&
                   resolve(handle, "cuptiActivityDisable", library.activityDisable) &&
                   resolve(handle, "cuptiActivityGetAttribute", library.activityGetAttribute) &&
                   resolve(handle, "cuptiActivityGetNextRecord", library.activityGetNextRecord) &&
                   resolve(handle, "cuptiActivityGetNumDroppedRecords", library.activityGetNumDroppedRecords) &&
                   resolve(handle, "cuptiActivityFlushAll", library.activityFlushAll);
        }
    }
    return false;
}

} // namespace warpfit::cupti
