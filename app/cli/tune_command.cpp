#include "app/cli/commands.hpp"
#include "app/cli/inputs.hpp"
#include "app/cli/interrupt.hpp"
#include "warpfit/report/tuning_report.hpp"
#include "warpfit/toolkit/tune.hpp"

#include <iostream>

namespace warpfit::app {
namespace {

using Kind = Parameter::Kind;

int tune(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const std::string deviceName = arguments.text("--device").value_or("0");
    const Interrupt interrupt;
    const TuneRequest request{arguments.text("FILE").value_or(""),
                              arguments.text("--kernel").value_or(""),
                              deviceToCompileFor(arguments, interrupt.token()),
                              arguments.launchChoice(),
                              arguments.list("--"),
                              arguments.has("--without-bounds"),
                              false,
                              Target::parse(deviceName).value_or(Target{}).variant,
                              arguments.text("--compile-commands").value_or("")};
    try {
        const Tuning tuning = tuneKernel(request, interrupt.token());
        printReport(tuningReport(request.device, tuning), format);
        if (format == Format::Csv) {
            printMessages(tuning.notes);
        }
    } catch (const CompilerError& error) {
        std::cerr << error.output();
        throw;
    }
    return Answered;
}

} // namespace

std::vector<Command> tuneCommands() {
    return {
        {.name = "tune",
         .description = "Recompile a kernel at each register cap where occupancy steps, and show the spills",
         .footer = "A source file gets its flags from the project's compile_commands.json, and then those after --. "
                   "No GPU is needed.\n\n" +
                   helpFooter({"tune solver.cu --kernel relax --device H100 --threads 128 -- -std=c++20 -Iinclude",
                               "tune ~/.triton/cache --kernel layer_norm"}),
         .parameters = {{"FILE", "", "A .cu or .ptx file, a binary that holds PTX, Triton's cache, or a recording",
                         Kind::Required},
                        {"--kernel", "NAME", "Its name or symbol, if there are several"},
                        {"--device", "DEVICE", "The device (default: GPU 0, or without one that of the file's code)"},
                        {"--compile-commands", "PATH",
                         "compile_commands.json or its folder, or none (default: look near the source)"},
                        {"--without-bounds", "", "Leave out the kernel's own __launch_bounds__ or __maxnreg__",
                         Kind::Flag},
                        formatParameter()},
         .takesLaunch = true,
         .takesForeignFlags = true,
         .run = tune},
    };
}

} // namespace warpfit::app
