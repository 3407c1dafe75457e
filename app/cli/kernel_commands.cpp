#include "app/cli/commands.hpp"
#include "warpfit/formats/kernel_report.hpp"
#include "warpfit/formats/tuning_report.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/tune.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace warpfit::app {
namespace {

using Kind = Parameter::Kind;

struct Build {
    std::vector<Kernel> kernels;
    std::vector<KernelFit> fits;
    int status = Answered; ///< BadInput or Unavailable if some of it could not be read.
    bool openedAny = false;

    [[nodiscard]] BuildView view() const { return {kernels, fits}; }
};

/// The device, if one is named, with the launch options.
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

    [[nodiscard]] Build read(const std::vector<std::string>& paths) const {
        Build build;
        for (const std::string& path : paths) {
            try {
                OpenedFile file = openAndReport(path, m_device ? m_device->capability() : std::nullopt);
                if (!file.holdsCode) {
                    throw InputError(fmt::format("{} holds no kernels", singleLine(path)));
                }
                build.openedAny = true;
                build.status = file.errors.empty() ? build.status : BadInput;
                if (build.kernels.empty()) {
                    build.kernels = std::move(file.kernels);
                } else {
                    std::ranges::move(file.kernels, std::back_inserter(build.kernels));
                }
            } catch (const Error& error) {
                printMessage(error.what());
                build.status = dynamic_cast<const UnavailableError*>(&error) != nullptr ? Unavailable : BadInput;
            }
        }
        build.fits = fitKernels(build.kernels, device(), m_choice);
        return build;
    }

private:
    LaunchChoice m_choice;
    std::optional<Device> m_device;
};

int listKernels(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const BuildReader reader(arguments);
    const Build build = reader.read(arguments.list("PATH"));
    if (build.openedAny) {
        writeKernelReport(std::cout, build.view(), reader.device(), format);
    }
    std::map<std::string, std::int64_t> remarks;
    for (const Kernel& kernel : build.kernels) {
        for (const std::string& remark : remarksOn(kernel)) {
            ++remarks[remark];
        }
    }
    for (const auto& [remark, count] : remarks) {
        printMessage(fmt::format("{} ({})", remark.substr(0, remark.size() - 1), formatCount(count, "kernel")));
    }
    return build.status;
}

int compareBuilds(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const std::string checks = lowerCase(arguments.text("--fail-on").value_or(""));
    const auto failOn = split(checks, ", ");
    const auto wants = [&failOn](std::string_view check) { return std::ranges::count(failOn, check); };
    if (wants("occupancy") + wants("spills") != std::ssize(failOn) || (arguments.has("--fail-on") && failOn.empty())) {
        throw InputError(fmt::format("--fail-on: {} is not occupancy, spills or occupancy,spills", inQuotes(checks)));
    }
    const BuildReader reader(arguments);
    const Build before = reader.read(arguments.list("OLD"));
    const Build after = reader.read(arguments.list("NEW"));
    if (!before.openedAny || !after.openedAny) {
        return std::max(before.status, after.status);
    }
    const auto changes = diffBuilds(before.view(), after.view(), reader.device() != nullptr);
    std::cout << diffReport(before.view(), after.view(), changes, reader.device(), format);
    if (std::ranges::any_of(changes, [&](const KernelChange& change) {
            return (change.losesOccupancy && wants("occupancy") > 0) || (change.spillsMore && wants("spills") > 0);
        })) {
        return CheckFailed;
    }
    // A check that saw nothing must not pass.
    const auto hasResults = [](const Build& build) {
        return std::ranges::any_of(build.fits, [](const KernelFit& fit) { return fit.occupancy.has_value(); });
    };
    const auto removed = std::ranges::count_if(changes, [](const KernelChange& change) { return !change.after; });
    if (!failOn.empty() && removed == std::ssize(before.kernels)) {
        throw InputError("--fail-on has nothing to check, because no kernel is in both builds");
    }
    if (wants("occupancy") > 0 && !(hasResults(before) && hasResults(after))) {
        throw InputError("--fail-on has no occupancy to check; name a modelled device with --device");
    }
    return std::max(before.status, after.status);
}

int tune(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const std::string deviceName = arguments.text("--device").value_or("0");
    const TuneRequest request{arguments.text("FILE").value_or(""),
                              arguments.text("--kernel").value_or(""),
                              namedDevice(deviceName),
                              {arguments.launch(), arguments.givenInputs()},
                              arguments.list("--"),
                              arguments.has("--without-bounds"),
                              false,
                              Target::parse(deviceName).value_or(Target{}).variant};
    try {
        std::cout << tuningReport(request.device, tuneKernel(request), format);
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
         .parameters =
             {{"OLD", "", "The earlier build: a file or folder", Kind::Required},
              {"NEW", "", "The later build", Kind::Required},
              device,
              {"--fail-on", "CHECKS",
               "occupancy, spills or both: exit 1 if a kernel got worse. In binaries, a grown stack counts as spills"},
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
