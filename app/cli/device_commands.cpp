#include "app/cli/commands.hpp"
#include "app/cli/inputs.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/gpu/enumerate.hpp"
#include "warpfit/kernel/target.hpp"
#include "warpfit/report/device_report.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/workload/device_name.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit::app {
namespace {

using Kind = Parameter::Kind;

int listDevices(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    FoundDevices found = devicesIn(readFiles(arguments.list("FILE")));
    printMessages(found.warnings);
    printMessages(found.errors);
    std::vector<Device>& devices = found.devices;
    const auto add = [&devices](std::span<const Device> more) {
        devices.insert(devices.end(), more.begin(), more.end());
    };
    if (arguments.has("--catalog")) {
        add(catalogGpus());
        add(catalogArchitectures());
    }
    if (!arguments.has("FILE") && !arguments.has("--catalog")) {
        const LiveGpus gpus = enumerateGpus();
        add(gpus.host().devices);
        if (gpus.problem) {
            printMessage(gpus.problem->text() + (devices.empty() ? " --catalog lists devices that need no GPU." : ""));
        }
    }
    printReport(deviceListReport(devices), format);
    return found.errors.empty() ? Answered : BadInput;
}

int showDevice(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const Device device = deviceNamed(arguments.text("DEVICE").value_or("0"));
    const auto api = arguments.text("--api");
    printReport(api ? apiReport(device, *api) : propertiesReport(device), format);
    return Answered;
}

int getValue(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const std::string name = arguments.text("NAME").value_or("");
    const Device device = deviceNamed(arguments.text("DEVICE").value_or(""));
    if (const auto report = unknownValueReport(device, name)) {
        printReport(*report, format);
        return Answered;
    }
    const ApiField field = findField(name);
    printReport(fieldReport(device, field), format);
    if (!rawText(device, field)) {
        printMessage(fmt::format("{} is not known for {}", field.name, labelledName(device)));
        return CheckFailed;
    }
    return Answered;
}

int requireCapability(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const std::string required = arguments.text("CAPABILITY").value_or("");
    const std::string name = arguments.text("DEVICE").value_or("");
    FoundDevices found = namedDevices(name);
    const std::vector<Device>& devices = found.devices;
    moveOnto(found.errors, found.gaps);
    const Report report = requirementsReport(devices, required);
    printReport(found.errors.empty() ? report : withMissing(report, found.errors), format);
    return gateStatus(
        std::ranges::all_of(devices, [&](const Device& each) { return meetsRequirement(each, required); }),
        found.errors);
}

} // namespace

std::vector<Command> deviceCommands() {
    return {
        {.name = "devices",
         .description = "List this computer's GPUs, the devices in files, or the catalog",
         .footer = helpFooter({"devices", "devices --catalog --format csv"}),
         .parameters = {{"FILE", "", "Files that hold devices", Kind::List},
                        {"--catalog", "", "List the built-in GPUs and architectures", Kind::Flag},
                        formatParameter()},
         .run = listDevices},
        {.name = "show",
         .description = "Print every property of a device, or one API's fields",
         .footer = helpFooter({"show", "show H200 --api cudaDeviceProp"}),
         .parameters = {{"DEVICE", "", "The device (default: GPU 0)"},
                        {"--api", "API", listInWords(apis(), "or")},
                        formatParameter()},
         .run = showDevice},
        {.name = "get",
         .description = "Print one raw value; exit 1 if it is not known for the device",
         .footer =
             helpFooter({"get 0 multiProcessorCount", "get H200 CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE", "get sm_86 106"}),
         .parameters = {{"DEVICE", "", "The device", Kind::Required},
                        {"NAME", "", "A property's key, attribute id, or name in any API", Kind::Required},
                        formatParameter()},
         .run = getValue},
        {.name = "require",
         .description = "Exit 0 if a device, or every GPU of a file, has at least a compute capability, else 1",
         .footer = helpFooter({"require 0 8.6"}),
         .parameters = {{"DEVICE", "", "The device", Kind::Required},
                        {"CAPABILITY", "", "Such as 8.6 or sm_86; code for sm_90a or sm_100f must also run on it",
                         Kind::Required},
                        formatParameter()},
         .run = requireCapability},
    };
}

} // namespace warpfit::app
