#include "warpfit/workload/kernel_choice.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/kernel_chooser.hpp"
#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/kernel/refusal.hpp"
#include "warpfit/kernel/replay_coverage.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/occupancy/fitting_architectures.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/workload/device_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace warpfit {
namespace {

bool hasCodeFor(const Kernel& kernel, const std::optional<Device>& device) {
    const auto capability = device ? device->capability() : std::nullopt;
    return !capability || !kernel.target || kernel.target->runsOn(*capability);
}

bool hasTimedVariants(const KernelRunPointer& run) {
    return run && run->replay && wasReplayed(*run->replay);
}

/// Why some launches have no row.
std::span<const std::string> gapsOfRows(const KernelList& list) {
    return std::span(list.build->gaps).subspan(list.workload->build.gaps.size());
}

std::string symbolNamed(const KernelList& list, const std::string& name) {
    const std::vector<Kernel>& kernels = list.build->kernels;
    const std::string file = list.build->roots.empty() ? "the workload" : list.build->roots.front();
    if (kernels.empty()) {
        throw InputError(gapsOfRows(list).empty()
                             ? file + " has no kernel to judge"
                             : joined(gapsOfRows(list), "; ") + ", so there is no kernel to judge");
    }
    KernelChooser chooser(withShortNameResolved(*list.workload, name));
    // The log of a failed build also lists the kernels that compiled.
    const bool wantsRefused =
        name.empty() && std::ranges::any_of(kernels, [](const Kernel& kernel) { return kernel.refusal.has_value(); });
    for (const Kernel& kernel : kernels) {
        if (!wantsRefused || kernel.refusal) {
            chooser.offer(kernel.symbol);
        }
    }
    return chooser.chosenSymbol(file);
}

Device deviceOfRow(const Kernel& kernel, const KernelFit& fit, std::vector<std::string>& notes) {
    if (fit.device) {
        return *fit.device;
    }
    if (kernel.target) {
        return catalogDevice(kernel.target->capability.toString());
    }
    if (!kernel.refusal) {
        return namedDevice("0", notes);
    }
    const std::vector<ComputeCapability> alike = architecturesWithLimit(*kernel.refusal);
    if (alike.empty()) {
        notes.emplace_back("the error names no GPU; name a --device for yours");
        return catalogDevice("sm_90");
    }
    notes.push_back(
        fmt::format("the error names no GPU, and its limit is that of capability {}; name a --device for yours",
                    architecturesText(alike)));
    return catalogDevice(alike.front().toString());
}

LaunchChoice withChanges(LaunchChoice choice, const LaunchChoice& changes) {
    for (const Input input : changes.overrides) {
        setInput(choice.launch, input, inputValue(changes.launch, input));
        choice.overrides.push_back(input);
    }
    return choice;
}

} // namespace

std::string withShortNameResolved(const Workload& workload, const std::string& name) {
    if (!workload.profile) {
        return name;
    }
    std::vector<std::string_view> names(workload.profile->kernels.size());
    std::ranges::transform(workload.profile->kernels, names.begin(), &ProfiledKernel::name);
    const std::vector<std::string> shortNames = shortKernelNames(names);
    const auto found = std::ranges::find(shortNames, name);
    if (found == shortNames.end()) {
        return name;
    }
    const std::string_view fullName = names[found - shortNames.begin()];
    const std::vector<Kernel>& compiled = workload.build.kernels;
    if (const auto code = std::ranges::find(compiled, fullName, &Kernel::name); code != compiled.end()) {
        return code->symbol;
    }
    return compiled.empty() || !workload.singleLaunches.empty() ? std::string(fullName) : name;
}

std::size_t findKernel(const KernelList& list, const std::string& name, const std::optional<Device>& device) {
    const std::string symbol = symbolNamed(list, name);
    std::vector<std::size_t> rows(list.fits.size());
    std::iota(rows.begin(), rows.end(), 0);
    return std::ranges::max(rows, {}, [&](std::size_t row) {
        const Kernel& kernel = list.build->kernels[row];
        const KernelRunPointer& run = list.fits[row].run;
        return std::tuple(kernel.symbol == symbol, hasCodeFor(kernel, device), hasTimedVariants(run),
                          run && run->replay, run ? run->totalNs : std::nullopt, kernel.target);
    });
}

ChosenKernel chooseRow(const KernelList& list, std::size_t row, const std::optional<Device>& device,
                       const LaunchChoice& changes) {
    const Kernel& kernel = list.build->kernels.at(row);
    const KernelFit& fit = list.fits.at(row);
    const LaunchChoice choice = withChanges(list.choice, changes);
    Launch launch = launchOf(kernel, choice, fit.run.get());
    // For Triton, another block size is another num_warps.
    if (originOf(kernel) == KernelOrigin::Triton && std::ranges::count(choice.overrides, Input::Threads) > 0 &&
        launch.threads.count() % threadsPerWarp == 0) {
        launch = withTritonWarps(launch, warpsOf(launch));
    }
    std::vector<std::string> notes;
    const Device chosen = device ? *device : deviceOfRow(kernel, fit, notes);
    if (std::string note = otherCodeNote(kernel, chosen); !note.empty()) {
        notes.push_back(std::move(note));
    }
    return {kernel, fit.run, chosen, launch, notes, list.workload->missing()};
}

ChosenKernel chooseKernel(WorkloadPointer workload, const std::string& name, const std::optional<Device>& device,
                          const LaunchChoice& choice) {
    const KernelListPointer list = listKernels(std::move(workload), std::nullopt, choice);
    ChosenKernel chosen = chooseRow(*list, findKernel(*list, name, device), device);
    const Kernel& kernel = chosen.kernel;
    if (const auto count = std::ranges::count(list->build->kernels, kernel.symbol, &Kernel::symbol); count > 1) {
        chosen.notes.push_back(
            chosen.run && chosen.run->totalNs
                ? fmt::format("of {} launches with that name, this one {}", count,
                              chosen.run->replay ? "was chosen for replay" : "took the most time")
                : fmt::format("of {} kernels with that name, this is the one{} in {}; another file or "
                              "--device picks another",
                              count, kernel.target ? " for " + kernel.target->toString() : "", kernel.file));
    }
    const auto gaps = gapsOfRows(*list);
    chosen.notes.insert(chosen.notes.begin(), gaps.begin(), gaps.end());
    return chosen;
}

std::optional<ChosenKernel> chooseLaunch(const ProfileSummary& summary, const KernelSummary& kernel,
                                         const LaunchSummary& launch, const Device& fallback) {
    if (!launch.launch) {
        return std::nullopt;
    }
    const KernelRun run{.shape = launch.shape,
                        .gpu = summary.gpus.at(launch.gpu).device,
                        .calls = launch.tally.calls,
                        .totalNs = launch.tally.timeNs(),
                        .hasCode = launch.compiled.has_value(),
                        .replay = launch.replay};
    Kernel code = launch.compiled
                      ? *launch.compiled
                      : kernelOfShape(kernel.name, run.gpu ? run.gpu->capability() : std::nullopt, launch.shape);
    if (originOf(code) != kernel.origin) {
        code.isTriton = kernel.origin == KernelOrigin::Triton;
        code.isFromLibrary = kernel.origin == KernelOrigin::Library;
    }
    // A library would not launch this on another GPU.
    const std::optional<Device>& device = launch.verdict == Verdict::ChosenPerGpu ? run.gpu : launch.device;
    return ChosenKernel{code, std::make_shared<const KernelRun>(run), device.value_or(fallback), *launch.launch};
}

std::string otherCodeNote(const Kernel& kernel, const Device& device) {
    return hasCodeFor(kernel, device) ? ""
                                      : fmt::format("these figures are for {} code, which this device does not run",
                                                    kernel.target.value_or(Target()).toString());
}

} // namespace warpfit
