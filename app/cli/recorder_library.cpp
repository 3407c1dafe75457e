#include "app/cli/recorder_library.hpp"

#include "warpfit/record/messages.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <cerrno>

// The library is part of this program, which so stays one file.
asm(".pushsection .rodata\n"
    "warpfitRecorderStart: .incbin \"" WARPFIT_RECORDER_FILE "\"\n"
    "warpfitRecorderEnd:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char warpfitRecorderStart[];
extern "C" [[gnu::visibility("hidden")]] const char warpfitRecorderEnd[];

namespace warpfit::app {

std::string offerRecorderLibrary() {
    const int descriptor = memfd_create(messages::libraryName, MFD_CLOEXEC);
    if (!writeAll(descriptor, {warpfitRecorderStart, warpfitRecorderEnd})) {
        throw UnavailableError("cannot set up the recorder: " + std::generic_category().message(errno));
    }
    return fmt::format("{}/fd/{}", std::filesystem::canonical("/proc/self").string(), descriptor);
}

} // namespace warpfit::app
