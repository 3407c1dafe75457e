#include "app/cli/commands.hpp"
#include "app/cli/inputs.hpp"
#include "app/cli/interrupt.hpp"
#include "warpfit/profile/profile_diff.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/report/kernel_report.hpp"
#include "warpfit/report/profile_report.hpp"
#include "warpfit/report/sarif.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/kernel_places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace warpfit::app {
namespace {

using Kind = Parameter::Kind;

/// Absent for SARIF.
std::optional<Format> formatUnlessSarif(const Arguments& arguments) {
    const std::string name = arguments.text("--format").value_or("text");
    if (lowerCase(name) == "sarif") {
        return std::nullopt;
    }
    try {
        return parseFormat(name);
    } catch (const InputError&) {
        throw InputError(fmt::format("unknown format {}; choose text, json, csv, markdown or sarif", inQuotes(name)));
    }
}

std::filesystem::path checkoutOf(const Arguments& arguments) {
    if (const auto given = arguments.text("--source-root")) {
        return *given;
    }
    std::error_code ignored;
    std::filesystem::path here = std::filesystem::current_path(ignored);
    for (std::filesystem::path folder = here; folder.has_relative_path(); folder = folder.parent_path()) {
        if (std::filesystem::exists(folder / ".git", ignored)) {
            return folder;
        }
    }
    return here;
}

void printSarif(const Arguments& arguments, std::vector<SarifResult> results, std::vector<std::string> unchecked,
                const std::string& input) {
    const auto findPlaces = [](std::span<const Kernel> kernels) {
        const Interrupt interrupt;
        auto places = placesOfKernels(kernels, interrupt.token());
        if (const auto count = std::ranges::count(places, false, &std::optional<SourcePlace>::has_value); count > 0) {
            printMessage(fmt::format("no source line for {}; that takes nvdisasm, and a binary built with -lineinfo",
                                     formatCount(count, "result")));
        }
        return places;
    };
    writeSarif(std::cout, {std::move(results), std::move(unchecked), displayName(input), checkoutOf(arguments),
                           fileHolding, findPlaces});
}

std::vector<std::string> failOnKeys(const Arguments& arguments, std::span<const std::string> known) {
    auto keys = arguments.choices("--fail-on", known);
    if (const auto names = arguments.list("--device");
        (!keys.empty() || arguments.has("--min-occupancy")) &&
        std::ranges::adjacent_find(names, std::not_equal_to()) != names.end()) {
        throw InputError("--fail-on checks one --device at a time; run it for each");
    }
    return keys;
}

LaunchChoice gatedLaunchChoice(const Arguments& arguments) {
    LaunchChoice choice = arguments.launchChoice();
    if (const auto threads =
            arguments.number("--assume-threads", 1, static_cast<int>(infoOf(Input::LaunchBound).maximum))) {
        if (arguments.has("--threads")) {
            throw InputError("--threads sets every kernel's block size, which leaves none for --assume-threads");
        }
        choice.launch.threads = *threads;
        choice.vouchesForThreads = true;
    }
    return choice;
}

KernelGate chosenKernelGate(const Arguments& arguments) {
    std::vector<std::string> keys(allKernelChecks.size());
    std::ranges::transform(allKernelChecks, keys.begin(), kernelCheckKey);
    keys = failOnKeys(arguments, keys);
    KernelGate gate;
    if (const auto text = arguments.text("--min-occupancy")) {
        gate.leastOccupancyPercent = amountOf(*text, '%').value_or(0);
        // JSON has fractions, and 0.5 taken as a percentage would pass every kernel.
        if (gate.leastOccupancyPercent <= 1 || gate.leastOccupancyPercent > 100) {
            throw InputError(fmt::format(
                "--min-occupancy: {} is no percentage above 1 and up to 100, such as 25 or 37.5", inQuotes(*text)));
        }
        keys.emplace_back(kernelCheckKey(KernelCheck::Occupancy));
    } else if (std::ranges::count(keys, kernelCheckKey(KernelCheck::Occupancy)) > 0) {
        throw InputError("--fail-on occupancy needs a figure, such as --min-occupancy 25");
    }
    std::ranges::copy_if(allKernelChecks, std::back_inserter(gate.checks),
                         [&keys](KernelCheck check) { return std::ranges::count(keys, kernelCheckKey(check)) > 0; });
    return gate;
}

int checkKernels(const Arguments& arguments, const KernelListPointer& list, KernelGate gate) {
    const bool isGate = !gate.checks.empty();
    if (!isGate) {
        gate.checks = {KernelCheck::Launch, KernelCheck::Spills};
    }
    const GateVerdict verdict = judgeKernels(*list, gate);
    if (const auto format = formatUnlessSarif(arguments)) {
        printReport(kernelGateReport(list, verdict), *format);
    } else {
        printSarif(arguments, sarifResultsOf(list->view(), verdict, isGate), verdict.unchecked,
                   arguments.list("PATH").front());
    }
    printMessages(list->notes());
    printMessages(verdict.notes);
    const ExitStatus status = isGate ? gateStatus(verdict.failures.empty(), verdict.unchecked) : Answered;
    return status == CheckFailed ? status : std::max(status, statusOf(*list->workload));
}

int showKernels(const Arguments& arguments) {
    const auto format = formatUnlessSarif(arguments);
    const KernelGate gate = chosenKernelGate(arguments);
    const KernelListPointer list =
        readKernelList(arguments.list("PATH"), deviceOption(arguments), gatedLaunchChoice(arguments));
    if (!format || !gate.checks.empty()) {
        return checkKernels(arguments, list, gate);
    }
    if (!list->workload->sources.empty()) {
        printReport(kernelReport(list), *format);
        printMessages(list->notes());
        printMessages(list->explanations());
    }
    return list->lacksRegisters() ? BadInput : statusOf(*list->workload);
}

int showProfile(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    const std::size_t top = topOf(arguments);
    const auto grouping = parseGrouping(arguments.text("--by").value_or("kernel"));
    const auto device = deviceOption(arguments);
    const WorkloadPointer workload = readWorkload(arguments.list("FILE"));
    if (!workload->sources.empty()) {
        const auto summary = summarizeProfile(*workload, device);
        printReport(profileReport(summary, top, grouping), format);
        if (format == Format::Csv) {
            printMessages(summary->notes);
        }
    }
    return statusOf(*workload);
}

DiffGate chosenDiffGate(const Arguments& arguments) {
    std::vector<std::string> keys;
    for (const BuildCheck& check : buildChecks()) {
        keys.emplace_back(check.key);
    }
    keys.emplace_back("time");
    keys = failOnKeys(arguments, keys);
    const std::string tolerance = arguments.text("--tolerance").value_or("5");
    const auto percent = amountOf(tolerance, '%');
    if (!percent) {
        throw InputError(fmt::format("--tolerance: {} is no percentage such as 5 or 2.5", inQuotes(tolerance)));
    }
    DiffGate gate{.tolerancePercent = std::ranges::count(keys, "time") > 0 ? percent : std::nullopt};
    std::ranges::copy_if(buildChecks(), std::back_inserter(gate.checks),
                         [&keys](const BuildCheck& check) { return std::ranges::count(keys, check.key) > 0; });
    return gate;
}

int showDiff(const Arguments& arguments) {
    const auto format = formatUnlessSarif(arguments);
    const DiffGate gate = chosenDiffGate(arguments);
    const std::size_t top = topOf(arguments);
    const LaunchChoice choice = gatedLaunchChoice(arguments);
    const auto device = deviceOption(arguments);
    if (device && !limitsOf(*device)) {
        printMessage(whyNotModelled(*device));
    }
    const KernelListPointer before = readKernelList(arguments.list("OLD"), device, choice);
    const KernelListPointer after = readKernelList(arguments.list("NEW"), device, choice);
    const WorkloadDiffPointer diff = compareWorkloads(before, after, gate);
    if (diff->hasTimeGrown) {
        printMessage(excessText(*diff->times, gate.tolerancePercent.value_or(0)));
    }
    if (!format) {
        // Without a gate, SARIF warns of all that one could fail on.
        const bool listsAll = gate.isEmpty() && diff->hasBothSides();
        printSarif(arguments, sarifResultsOf(*diff),
                   listsAll ? uncheckedParts(*before, *after, choice, buildChecks()) : diff->unchecked,
                   arguments.list("NEW").front());
    } else if (diff->hasBothSides()) {
        printReport(diffReport(diff, top), *format);
    }
    const ExitStatus status =
        diff->hasBothSides() ? gateStatus(!diff->hasWorseKernel && !diff->hasTimeGrown, diff->unchecked) : Answered;
    return status != Answered ? status : std::max(statusOf(*before->workload), statusOf(*after->workload));
}

} // namespace

std::vector<Command> kernelCommands() {
    const Parameter device{
        "--device", "DEVICE",
        "Only the code that it would run (default: all code, on the GPU that it ran on or its own architecture)"};
    const Parameter format{"--format", "FORMAT", "text, json, csv, markdown or sarif (default: text)"};
    const Parameter assumeThreads{"--assume-threads", "N", "The block size of kernels whose file gives none"};
    const Parameter sourceRoot{"--source-root", "FOLDER",
                               "What SARIF's paths are relative to (default: the Git checkout, else this folder)"};
    return {
        {.name = "kernels",
         .description = "List the kernels in binaries, caches, build logs and profiles, with their occupancy",
         .footer =
             "Launch options replace what the files say. Without --threads, the block size is the recorded one,\n"
             "else the launch bound, else 256. For advice on one kernel, run `occupancy FILE --kernel NAME`.\n\n" +
             helpFooter({"kernels libcublas.so --device \"rtx 4090\"", "kernels ~/.triton/cache --format csv",
                         "kernels build.log --threads 128",
                         "kernels libx.so --device H100 --fail-on launch,spills --min-occupancy 25"}),
         .parameters = {{"PATH", "", "Files or folders, or - for standard input", Kind::RequiredList},
                        device,
                        {"--fail-on", "CHECKS",
                         "Any of launch, spills and occupancy: exit 1 if a kernel fails, and 2 if something could not "
                         "be checked.\nIn binaries, a stack counts as spills"},
                        {"--min-occupancy", "PERCENT", "Fail on a kernel under it"},
                        assumeThreads,
                        format,
                        sourceRoot},
         .takesLaunch = true,
         .run = showKernels},
        {.name = "profile",
         .description = "Find where a step's time goes, why, and what a change could give back",
         .footer = "It reads PyTorch and JAX traces, and the output of Nsight Systems and Nsight Compute.\n"
                   "A build or Triton cache among the files adds stack and barriers.\n\n" +
                   helpFooter({"profile trace.json.gz --by operator", "profile report.sqlite build/solver",
                               "profile traces/ ~/.triton/cache --device \"rtx 4090\""}),
         .parameters = {{"FILE", "", "Files or folders, or - for standard input", Kind::RequiredList},
                        {"--device", "DEVICE", "Judge your own kernels on it (default: the GPU that they ran on)"},
                        {"--by", "WHAT", "List by kernel, operator, phase or annotation (default: kernel)"},
                        topParameter(),
                        formatParameter()},
         .run = showProfile},
        {.name = "diff",
         .description = "Compare the kernels of two builds, or the times of two profiles",
         .footer =
             helpFooter({"diff old/libx.so new/libx.so --device H100 --fail-on occupancy,spills --format markdown",
                         "diff before.json.gz after.json.gz --fail-on time --tolerance 3"}),
         .parameters = {{"OLD", "", "The earlier build or profile: a file or folder", Kind::Required},
                        {"NEW", "", "The later one", Kind::Required},
                        device,
                        {"--fail-on", "CHECKS",
                         "Any of occupancy, spills and time: exit 1 if it got worse, and 2 if something could not be "
                         "checked.\nIn binaries, a grown stack counts as spills"},
                        {"--tolerance", "PERCENT", "How much longer the same work may take (default: 5)"},
                        assumeThreads,
                        topParameter(),
                        format,
                        sourceRoot},
         .takesLaunch = true,
         .run = showDiff},
    };
}

} // namespace warpfit::app
