#include "app/cli/commands.hpp"
#include "app/cli/interrupt.hpp"
#include "warpfit/build/gate.hpp"
#include "warpfit/report/kernel_report.hpp"
#include "warpfit/report/tuning_report.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/tune.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace warpfit::app {
namespace {

using Kind = Parameter::Kind;

/// Reads builds for the device, if one is named, and fits them with the launch options.
class BuildReader {
public:
    explicit BuildReader(const Arguments& arguments) : m_choice{arguments.launch(), arguments.givenInputs()} {
        if (const auto name = arguments.text("--device")) {
            m_device = namedDevice(*name);
            if (!limitsOf(*m_device)) {
                printMessage(whyNotModelled(*m_device));
            }
        }
    }

    [[nodiscard]] const Device* device() const { return m_device ? &*m_device : nullptr; }
    /// BadInput or Unavailable if something could not be read.
    [[nodiscard]] int status() const { return m_status; }
    [[nodiscard]] FittedBuild fit(const Build& build) const { return {build, device(), m_choice}; }

    /// It has no roots if none of the paths opened.
    Build read(const std::vector<std::string>& paths) {
        Build build;
        for (const std::string& path : paths) {
            try {
                OpenedFile file = openAndReport(path, m_device ? m_device->capability() : std::nullopt);
                if (!file.holdsCode) {
                    throw InputError(displayName(path) + " holds no kernels");
                }
                m_status = std::max(m_status, file.errors.empty() ? Answered : BadInput);
                moveIntoBuild(file, build);
            } catch (const Error& error) {
                printMessage(error.what());
                m_status = std::max(m_status,
                                    dynamic_cast<const UnavailableError*>(&error) != nullptr ? Unavailable : BadInput);
            }
        }
        return build;
    }

private:
    LaunchChoice m_choice;
    std::optional<Device> m_device;
    ExitStatus m_status = Answered;
};

int listKernels(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    BuildReader reader(arguments);
    const Build build = reader.read(arguments.list("PATH"));
    if (!build.roots.empty()) {
        const FittedBuild fitted = reader.fit(build);
        writeKernelReport(std::cout, fitted.view(), reader.device(), format);
        printMessages(fitted.remarks());
    }
    return reader.status();
}

std::vector<BuildCheck> chosenChecks(const Arguments& arguments) {
    std::vector<std::string> keys;
    for (const BuildCheck& check : buildChecks()) {
        keys.emplace_back(check.key);
    }
    keys = arguments.choices("--fail-on", keys);
    std::vector<BuildCheck> checks;
    std::ranges::copy_if(buildChecks(), std::back_inserter(checks),
                         [&keys](const BuildCheck& check) { return std::ranges::count(keys, check.key) > 0; });
    return checks;
}

int compareBuilds(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const std::vector<BuildCheck> checks = chosenChecks(arguments);
    if (const auto names = arguments.list("--device");
        !checks.empty() && std::ranges::adjacent_find(names, std::not_equal_to()) != names.end()) {
        throw InputError("--fail-on checks one --device at a time; run diff for each");
    }
    BuildReader reader(arguments);
    const Build olds = reader.read(arguments.list("OLD"));
    const Build news = reader.read(arguments.list("NEW"));
    if (olds.roots.empty() || news.roots.empty()) {
        return reader.status();
    }
    const FittedBuild before = reader.fit(olds);
    const FittedBuild after = reader.fit(news);
    const auto changes = diffBuilds(before.view(), after.view(), after.isForOneDevice);
    const auto unchecked = checks.empty() ? std::vector<std::string>() : uncheckedParts(before, after, checks);
    writeDiffReport(std::cout, before.view(), after.view(), changes, unchecked, reader.device(), format);
    const bool isPassed = std::ranges::none_of(
        checks, [&changes](const BuildCheck& check) { return std::ranges::any_of(changes, check.regressed); });
    const int status = gateStatus(isPassed, unchecked);
    return status == Answered ? reader.status() : status;
}

int tune(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const std::string deviceName = arguments.text("--device").value_or("0");
    const Interrupt interrupt;
    const TuneRequest request{arguments.text("FILE").value_or(""),
                              arguments.text("--kernel").value_or(""),
                              namedDevice(deviceName),
                              {arguments.launch(), arguments.givenInputs()},
                              arguments.list("--"),
                              arguments.has("--without-bounds"),
                              false,
                              Target::parse(deviceName).value_or(Target{}).variant};
    try {
        std::cout << tuningReport(request.device, tuneKernel(request, interrupt.token()), format);
    } catch (const CompilerError& error) {
        std::cerr << error.output();
        throw;
    }
    return Answered;
}

} // namespace

std::vector<Command> kernelCommands() {
    const Parameter device{"--device", "DEVICE",
                           "Only the code that it would run (default: all code, each on its own architecture)"};
    return {
        {.name = "kernels",
         .description = "List the kernels in binaries, caches, build logs and profiles, with their occupancy",
         .footer = "Launch options replace what the files say. Without --threads, the block size is the recorded one,\n"
                   "else the launch bound, else 256.\n\n" +
                   helpFooter({"kernels libcublas.so --device \"rtx 4090\"", "kernels ~/.triton/cache --format csv",
                               "kernels build.log --threads 128"}),
         .parameters = {{"PATH", "", "Files or folders, or - for standard input", Kind::RequiredList},
                        device,
                        formatParameter()},
         .takesLaunch = true,
         .run = listKernels},
        {.name = "diff",
         .description = "Compare the kernels of two builds",
         .footer =
             helpFooter({"diff old/libx.so new/libx.so --device H100 --fail-on occupancy,spills --format markdown"}),
         .parameters = {{"OLD", "", "The earlier build: a file or folder", Kind::Required},
                        {"NEW", "", "The later build", Kind::Required},
                        device,
                        {"--fail-on", "CHECKS",
                         "occupancy, spills or both: exit 1 if a kernel got worse, and 2 if something could not be "
                         "checked.\nIn binaries, a grown stack counts as spills"},
                        formatParameter()},
         .takesLaunch = true,
         .run = compareBuilds},
        {.name = "tune",
         .description = "Recompile a kernel at each register cap where occupancy steps, and show the spills",
         .footer = "Flags after -- go to nvcc; for PTX and binaries only -Xptxas applies. No GPU is needed.\n\n" +
                   helpFooter({"tune solver.cu --kernel relax --device H100 --threads 128 -- -std=c++20 -Iinclude"}),
         .parameters = {{"FILE", "", "A .cu file, a .ptx file, or a binary that holds PTX", Kind::Required},
                        {"--kernel", "NAME", "Its name or symbol, if there are several"},
                        {"--device", "DEVICE", "The device (default: GPU 0)"},
                        {"--without-bounds", "", "Leave out the kernel's own __launch_bounds__ or __maxnreg__",
                         Kind::Flag},
                        formatParameter()},
         .takesLaunch = true,
         .takesForeignFlags = true,
         .run = tune},
    };
}

} // namespace warpfit::app
