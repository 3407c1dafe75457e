#include "warpfit/toolkit/tune.hpp"

#include "warpfit/read/binaries/ptx.hpp"
#include "warpfit/read/open_file.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/parallel.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <map>

namespace warpfit {
namespace {

constexpr std::size_t mostListedNames = 8;

/// Whether `wanted` is a whole name inside `name`: "staged" and "staged<256>" are in "void ns::staged<256>(float*)".
bool isPartOfName(std::string_view wanted, std::string_view name) {
    const auto at = name.find(wanted);
    const auto end = at + wanted.size();
    return at != std::string_view::npos && at <= name.find('<') &&
           (at == 0 || contains(" :", name.substr(at - 1, 1))) &&
           (end == name.size() || contains("(<", name.substr(end, 1)));
}

/// Looks through PTX modules, and keeps only the one with the wanted kernel.
class KernelFinder {
public:
    KernelFinder(std::string wanted, ComputeCapability device) : m_wanted(std::move(wanted)), m_device(device) {}

    void look(std::string_view ptx) {
        const Target target = ptxTarget(ptx).value_or(Target{});
        if (!target.compilesFor(m_device)) {
            m_sawOtherTarget = true;
            return;
        }
        for (const PtxEntry& entry : ptxEntries(ptx)) {
            const std::string name = demangled(entry.symbol);
            const bool isExact = entry.symbol == m_wanted || name == m_wanted;
            m_names.push_back(name);
            if (!isExact && !m_wanted.empty() && !isPartOfName(m_wanted, name)) {
                continue;
            }
            m_matches[entry.symbol] = name;
            if (const std::pair rank(isExact, target); m_symbol.empty() || rank > m_rank) {
                m_rank = rank;
                m_symbol = entry.symbol;
                m_ptx = ptx;
            }
        }
    }

    /// The symbol and its module. Throws InputError unless exactly one kernel fits.
    std::pair<std::string, std::string> take(const std::filesystem::path& path) {
        const std::string file = displayName(path);
        if (m_names.empty() && isCudaSource(path) && !m_sawOtherTarget) {
            throw InputError(file + " has no __global__ function; a template needs to be instantiated");
        }
        if (m_names.empty()) {
            throw InputError(
                fmt::format("{} holds no kernel as PTX{}; machine code cannot be recompiled, so name its .cu file",
                            file, m_sawOtherTarget ? " that compiles for " + m_device.targetName() : ""));
        }
        if (m_rank.first || m_matches.size() == 1) {
            return {m_symbol, std::move(m_ptx)};
        }
        std::vector<std::string> names;
        names.reserve(m_matches.size());
        for (const auto& [symbol, name] : m_matches) {
            names.push_back(name);
        }
        if (names.empty()) {
            names = m_names.size() <= mostListedNames ? m_names : nearestNames(m_wanted, m_names);
        }
        names.resize(std::min(names.size(), mostListedNames));
        std::ranges::transform(names, names.begin(), inQuotes);
        throw InputError(fmt::format("{} has {}{}{}", file,
                                     m_matches.empty()
                                         ? "no kernel " + inQuotes(m_wanted)
                                         : fmt::format("{} kernels that could be meant", m_matches.size()),
                                     names.empty() ? "" : "; name one such as ", listInWords(names, "or")));
    }

private:
    std::string m_wanted;
    ComputeCapability m_device;
    std::vector<std::string> m_names;
    std::map<std::string, std::string> m_matches;
    std::pair<bool, Target> m_rank{};
    std::string m_symbol;
    std::string m_ptx;
    bool m_sawOtherTarget = false;
};

std::pair<std::string, std::string> findKernel(const TuneRequest& request, ComputeCapability device,
                                               const Compilers& compilers, const std::stop_token& stop) {
    KernelFinder finder(std::string(trimmed(request.kernelName)), device);
    std::filesystem::path file = request.file;
    // Triton keeps the PTX beside the cubin and its JSON. Elsewhere such a file could be stale.
    std::error_code ignored;
    if (const auto beside = std::filesystem::path(file).replace_extension(".ptx");
        file.extension() == ".cubin" && exists(beside, ignored) &&
        exists(std::filesystem::path(file).replace_extension(".json"), ignored)) {
        file = beside;
    }
    if (isCudaSource(file)) {
        Bytes::open(file, 0);
        finder.look(compilers.compileToPtx(file, {device, request.variant}));
    } else {
        openFile(file, {.stop = stop, .onPtx = [&finder](std::string_view ptx) { finder.look(ptx); }});
    }
    return finder.take(request.file);
}

/// The directives as text. With `drop`, they are blanked out of the PTX.
std::vector<std::string> ownBounds(std::string& ptx, const std::string& symbol, bool drop) {
    std::vector<std::string> texts;
    for (const PtxEntry& entry : ptxEntries(ptx)) {
        if (entry.symbol != symbol) {
            continue;
        }
        for (const std::string_view bound : entry.bounds) {
            texts.emplace_back(bound);
            if (drop) {
                std::fill_n(ptx.begin() + (bound.data() - ptx.data()), bound.size(), ' ');
            }
        }
    }
    return texts;
}

void addNotes(Tuning& tuning, const std::vector<std::string>& bounds, bool dropped) {
    if (!bounds.empty()) {
        tuning.notes.push_back(fmt::format("The kernel's own bounds ({}) {}.", joined(bounds, "; "),
                                           dropped ? "were left out of each capped compilation"
                                                   : "override the cap. Compile without them to see what it costs"));
    }
    const bool missesCap = std::ranges::any_of(
        tuning.steps, [](const TuningStep& step) { return step.kernel.registers > step.registerCap; });
    if (missesCap && (dropped || bounds.empty())) {
        tuning.notes.emplace_back("Where it got more registers than the cap, the compiler could not go lower.");
    }
    if (tuning.steps.empty()) {
        tuning.notes.emplace_back("The launch cannot run with any number of registers.");
    }
}

} // namespace

bool isCudaSource(const std::filesystem::path& file) {
    return std::ranges::count(std::array{".cu", ".cuh", ".cpp", ".cc", ".cxx"}, file.extension()) > 0;
}

Tuning tuneKernel(const TuneRequest& request, const std::stop_token& stop,
                  const std::function<void(double)>& onProgress) {
    const auto limits = limitsOf(request.device);
    if (!limits) {
        throw InputError(whyNotModelled(request.device));
    }
    const Compilers compilers(request.nvccFlags, stop);
    auto found = findKernel(request, limits->capability, compilers, stop);
    const std::string& symbol = found.first;
    std::string& ptx = found.second;
    const Target written = ptxTarget(ptx).value_or(Target{});
    const Target target = written.variant == Target::Variant::Plain ? Target{limits->capability} : written;

    Tuning tuning;
    compilers.setPtx(ptx);
    const Kernel asWritten = compilers.assemble(symbol, target, std::nullopt);
    tuning.launch = launchOf(asWritten, request.choice);
    tuning.launch.registers = asWritten.registers;
    if (request.prefersChosenThreads && request.choice.launch.threads.count() < tuning.launch.launchBoundThreads) {
        tuning.launch.threads = request.choice.launch.threads;
    }
    tuning.asWritten = {std::nullopt, asWritten, evaluate(*limits, tuning.launch)};

    const auto bounds = ownBounds(ptx, symbol, request.dropsOwnBounds);
    Launch uncapped = tuning.launch;
    if (request.dropsOwnBounds && !bounds.empty()) {
        compilers.setPtx(ptx);
        uncapped.registers = compilers.assemble(symbol, target, std::nullopt).registers;
        uncapped.launchBoundThreads.reset();
    }
    if (asWritten.maySpill()) {
        // A cap among the flags may be the cause, so the steps above it are wanted too.
        uncapped.registers = compilers.assemble(symbol, target, limits->maxRegistersPerThread).registers;
    }
    const std::vector<int> caps = registerCaps(*limits, uncapped);
    tuning.steps.resize(caps.size());
    std::atomic<int> done = 0;
    forEachInParallel(caps.size(), [&](std::size_t index, std::size_t /*worker*/) {
        const Kernel kernel = compilers.assemble(symbol, target, caps[index]);
        Launch launch = uncapped;
        launch.registers = kernel.registers;
        tuning.steps[index] = {caps[index], kernel, evaluate(*limits, launch)};
        if (onProgress) {
            onProgress(++done / static_cast<double>(caps.size()));
        }
    });
    addNotes(tuning, bounds, request.dropsOwnBounds);
    return tuning;
}

} // namespace warpfit
