#include "warpfit/toolkit/code_device.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/read/survey_code.hpp"
#include "warpfit/toolkit/compile_commands.hpp"
#include "warpfit/toolkit/stored_ptx.hpp"
#include "warpfit/toolkit/tune.hpp"
#include "warpfit/workload/device_name.hpp"

#include <set>

namespace warpfit {
namespace {

std::optional<Device> deviceOfCodeIn(const std::filesystem::path& file, std::span<const std::string> nvccFlags,
                                     const std::filesystem::path& compileCommands, const std::stop_token& stop) {
    std::set<ComputeCapability> capabilities;
    if (isCudaSource(file)) {
        const auto project = findCudaProject(file, compileCommands, stop);
        NvccFlags flags = project ? project->own.flags() : NvccFlags();
        flags.addTyped(nvccFlags);
        for (const CodeRequest& code : flags.codes) {
            capabilities.insert(code.machine.value_or(code.ptx).capability);
        }
    } else if (file != "-") {
        const FileSource source{tritonCodeFor(file)};
        const OpenedFile opened = openFile(source, {.stop = stop});
        if (opened.profile) {
            return opened.profile->firstGpu();
        }
        for (const Kernel& kernel : opened.kernels) {
            if (const auto& target = kernel.target) {
                capabilities.insert(target->capability);
            }
        }
        // PTX alone lists no kernels.
        if (opened.holdsCode && opened.kernels.empty()) {
            const CodeSurvey survey = surveyCode({&source, 1}, {}, {.stop = stop});
            for (const CodeGroup& group : survey.groups) {
                for (const CodeImage& image : group.images) {
                    capabilities.insert(image.target.capability);
                }
            }
        }
    }
    return capabilities.size() == 1 ? std::optional(catalogDevice(capabilities.begin()->targetName())) : std::nullopt;
}

} // namespace

Device deviceToCompileFor(const std::filesystem::path& file, std::span<const std::string> nvccFlags,
                          const std::filesystem::path& compileCommands, const std::stop_token& stop) {
    try {
        return namedDevices("0").devices.front();
    } catch (const UnavailableError&) {
        if (const auto device = deviceOfCodeIn(file, nvccFlags, compileCommands, stop)) {
            return *device;
        }
        throw;
    }
}

} // namespace warpfit
