#include "app/cli/commands.hpp"
#include "app/cli/inputs.hpp"
#include "app/cli/interrupt.hpp"
#include "app/cli/progress_line.hpp"
#include "warpfit/kernel/kernel_fit.hpp"
#include "warpfit/report/lines_report.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/find_lines.hpp"
#include "warpfit/toolkit/tune.hpp"

#include <iostream>

namespace warpfit::app {
namespace {

/// The words that chose the kernel, for a remedy to add to.
std::string typedLinesCommand(const Arguments& arguments) {
    std::string command = "warpfit-cli lines " + shellWord(arguments.text("FILE").value_or(""));
    for (const std::string option : {"--kernel", "--device"}) {
        if (const auto value = arguments.text(option)) {
            command += ' ' + option + ' ' + shellWord(*value);
        }
    }
    return command;
}

KernelLines readKernelLines(const LinesRequest& request) {
    const Interrupt interrupt;
    ProgressLine progress(displayName(request.file.filename()));
    try {
        return kernelLines(request, interrupt.token(), [&progress](double share) { progress.show(share); });
    } catch (const CompilerError& error) {
        std::cerr << error.output();
        throw;
    }
}

int showLines(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const LaunchChoice choice = arguments.launchChoice();
    LinesRequest request{.file = arguments.text("FILE").value_or(""),
                         .kernelName = arguments.text("--kernel").value_or(""),
                         .nvccFlags = arguments.list("--"),
                         .compileCommands = arguments.text("--compile-commands").value_or("")};
    if (!isCudaSource(request.file) && !request.nvccFlags.empty()) {
        throw InputError("flags after -- are for a .cu file, and " + displayName(request.file) + " is none");
    }
    for (const std::string& folder : arguments.list("--source")) {
        if (std::error_code ignored; !std::filesystem::exists(folder, ignored)) {
            throw InputError("--source: there is no " + inQuotes(folder));
        }
        request.sourceFolders.emplace_back(folder);
    }
    std::optional<Device> named;
    if (arguments.has("--device") || isCudaSource(request.file)) {
        const std::string name = arguments.text("--device").value_or("0");
        named = deviceToCompileFor(arguments);
        const auto capability = named->capability();
        if (!capability) {
            throw InputError(whyNotModelled(*named));
        }
        request.target = Target{*capability, Target::parse(name).value_or(Target()).variant};
    }
    const KernelLines lines = readKernelLines(request);
    const auto device = fitKernels({&lines.kernel, 1}, named ? &*named : nullptr, choice, {{lines.run}}).front().device;
    const auto fit = device ? registerFit(*device, launchOnOneSm(lines.kernel, choice, lines.run.get())) : std::nullopt;
    printReport(linesReport(lines, fit, {arguments.has("--all"), typedLinesCommand(arguments)}), format);
    if (format == Format::Csv) {
        printMessages(lines.notes);
        for (const LinesGap& gap : lines.gaps) {
            printMessage(gap.message + " Run: " + gap.command);
        }
    }
    return Answered;
}

} // namespace

std::vector<Command> linesCommands() {
    using Kind = Parameter::Kind;
    return {
        {.name = "lines",
         .description = "Show a kernel's source, with the live registers and spills of each line",
         .footer =
             "It needs nvdisasm and no GPU. Flags after -- go to nvcc.\n\n" +
             helpFooter({"lines build/libsolver.so --kernel relax", "lines solver.cu --kernel relax --device H100",
                         "lines ~/.triton/cache --kernel matmul_kernel"}),
         .parameters =
             {{"FILE", "", "A binary built with -lineinfo, a Triton cubin or cache, a recording or a .cu file",
               Kind::Required},
              {"--kernel", "NAME", "Its name or symbol, if there are several"},
              {"--device", "DEVICE",
               "The device (default: a recording's GPU, else the code's architecture; for a .cu file, as for tune)"},
              {"--source", "FOLDER", "Where the source is now, if it has moved"},
              {"--all", "", "List the lines of library headers too", Kind::Flag},
              {"--compile-commands", "PATH",
               "compile_commands.json or its folder, or none (default: look near the source)"},
              formatParameter()},
         .takesLaunch = true,
         .takesForeignFlags = true,
         .run = showLines},
    };
}

} // namespace warpfit::app
