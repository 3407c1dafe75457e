#include "warpfit/toolkit/tune.hpp"

#include "warpfit/kernel/kernel_chooser.hpp"
#include "warpfit/read/binaries/ptx.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/parallel.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/nvcc.hpp"
#include "warpfit/toolkit/ptxas_choice.hpp"
#include "warpfit/toolkit/source_build.hpp"
#include "warpfit/toolkit/stored_ptx.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

namespace warpfit {
namespace {

StoredPtx ptxOfSource(const TuneRequest& request, ComputeCapability device, const std::stop_token& stop) {
    SourceBuild build({request.file, {device, request.variant}, request.nvccFlags, request.compileCommands}, stop);
    KernelChooser chooser(request.kernelName);
    for (const PtxEntry& entry : ptxEntries(build.assembly().unit.text)) {
        chooser.offer(entry.symbol);
    }
    if (!chooser.sawKernels()) {
        throw InputError(displayName(request.file) +
                         " has no __global__ function; a template needs to be instantiated");
    }
    const std::string symbol = chooser.chosenSymbol(request.file);
    build.link(symbol);
    return {.kernel = {.symbol = symbol, .file = displayName(request.file)},
            .assembly = build.assembly(),
            .notes = build.notes()};
}

/// Compiles one kernel at any cap, and in the way that its language sets one.
class CappedCompiler {
public:
    CappedCompiler(const StoredPtx& code, bool dropsOwnBounds, std::stop_token stop)
        : m_code(code), m_capped(code.assembly), m_stop(std::move(stop)) {
        std::string& ptx = m_capped.unit.text;
        for (const PtxEntry& entry : ptxEntries(ptx)) {
            if (entry.symbol != code.kernel.symbol) {
                continue;
            }
            for (const std::string_view bound : entry.bounds) {
                // Triton's maxnreg is what is being tuned, and its block size is no bound to leave out.
                if (!code.kernel.isTriton) {
                    m_ownBounds.emplace_back(bound);
                }
                if (code.kernel.isTriton ? bound.starts_with(".maxnreg") : dropsOwnBounds) {
                    std::fill_n(ptx.begin() + (bound.data() - ptx.data()), bound.size(), ' ');
                }
            }
        }
        m_keepsOwnBounds = !m_ownBounds.empty() && !dropsOwnBounds;
    }

    [[nodiscard]] const std::vector<std::string>& ownBounds() const { return m_ownBounds; }

    /// A bound on threads alone leaves the registers open.
    [[nodiscard]] bool keepsOwnCap() const {
        return m_keepsOwnBounds && std::ranges::any_of(m_ownBounds, [](const std::string& bound) {
                   return !bound.starts_with(".maxntid");
               });
    }

    [[nodiscard]] Kernel asWritten() const { return compile(m_code.assembly, std::nullopt); }
    [[nodiscard]] Kernel withoutCap() const { return compile(m_capped, std::nullopt); }

    /// ptxas ignores its flag for a kernel with a fixed or bounded block size, which takes the directive that maxnreg
    /// becomes.
    [[nodiscard]] Kernel at(int cap, bool hasFixedBlock) const {
        if (keepsOwnCap() || !(m_keepsOwnBounds || hasFixedBlock || m_code.kernel.isTriton)) {
            return compile(m_capped, cap);
        }
        Assembly assembly = m_capped;
        addDirectives(assembly.unit.text, m_code.kernel.symbol, fmt::format(".maxnreg {}", cap));
        return compile(assembly, assembly.isRelocatable ? std::optional(cap) : std::nullopt);
    }

private:
    /// With what only the kernel's file says.
    [[nodiscard]] Kernel compile(const Assembly& assembly, std::optional<int> cap) const {
        const Kernel& known = m_code.kernel;
        Kernel kernel = assembleKernel(assembly, known.symbol, cap, m_stop).kernel;
        kernel.file = known.file;
        kernel.tritonThreads =
            known.tritonThreads && kernel.requiredThreads ? kernel.requiredThreads : known.tritonThreads;
        kernel.tritonSharedBytes = known.tritonSharedBytes;
        kernel.isTriton = known.isTriton;
        kernel.pipelineStages = known.pipelineStages;
        kernel.registerCap = known.registerCap;
        if (known.cluster) {
            kernel.cluster = known.cluster;
        }
        if (known.tensorColumns) {
            kernel.tensorColumns = known.tensorColumns;
        }
        return kernel;
    }

    const StoredPtx& m_code;
    Assembly m_capped;
    std::stop_token m_stop;
    std::vector<std::string> m_ownBounds;
    bool m_keepsOwnBounds = false;
};

void addNotesOnFile(Tuning& tuning, const StoredPtx& code) {
    const Kernel& kernel = tuning.asWritten.kernel;
    const Kernel& built = code.kernel;
    if (code.isBuilt && (built.registers != kernel.registers || built.stackBytes != kernel.stackBytes)) {
        tuning.notes.push_back(fmt::format("The file's own machine code has {} and {} of stack, so it was built with "
                                           "other flags or another compiler than \"as written\" here.",
                                           formatCount(built.registers, "register"),
                                           formatCount(built.stackBytes.value_or(0), "byte")));
    }
    if (kernel.isTriton && !kernel.tritonSharedBytes && tuning.launch.dynamicSharedBytes == 0) {
        tuning.notes.emplace_back("Triton's JSON is not beside it, so no dynamic shared memory is counted.");
    }
    if (contains(code.assembly.unit.text, "setmaxnreg.")) {
        tuning.notes.emplace_back("Its warps trade registers (setmaxnreg), and those counts stay as they are at every "
                                  "cap. A real change has to move them too.");
    }
}

void addNotesOnCaps(Tuning& tuning, const CappedCompiler& compiler, bool dropped) {
    if (!compiler.ownBounds().empty()) {
        const char* fate =
            dropped ? "were left out of each capped compilation"
                    : "were kept at every cap. To use a setting from here, write it in their place in the source";
        if (compiler.keepsOwnCap()) {
            fate = "override the cap. Leave them out (--without-bounds) to see what it costs";
        }
        tuning.notes.push_back(
            fmt::format("The kernel's own launch bounds ({}) {}.", joined(compiler.ownBounds(), "; "), fate));
    }
    const bool missesCap = std::ranges::any_of(
        tuning.steps, [](const TuningStep& step) { return step.kernel.registers > step.registerCap; });
    if (missesCap && !compiler.keepsOwnCap()) {
        tuning.notes.emplace_back("Where it got more registers than the cap, the compiler could not go lower.");
    }
}

Tuning tuneCode(const StoredPtx& code, const TuneRequest& request, const GpuLimits& limits, const std::stop_token& stop,
                const std::function<void(double)>& onProgress) {
    const CappedCompiler compiler(code, request.dropsOwnBounds, stop);
    const Kernel asWritten = compiler.asWritten();
    const bool hasFixedBlock = asWritten.requiredThreads.has_value();
    Tuning tuning{.launch = launchOnOneSm(asWritten, request.choice, code.run.get()),
                  .notes = code.notes,
                  .compiler = ptxasName(code.assembly.ptxas, stop),
                  .needsCapFlag = !code.assembly.linkedUnits.empty() || !code.assembly.linkedObjects.empty(),
                  .file = request.file,
                  .nvccFlags = request.nvccFlags,
                  .compileCommands = request.compileCommands,
                  .sources = sourcesOf(code.assembly)};
    tuning.launch.registers = asWritten.registers;
    if (request.prefersChosenThreads && !asWritten.isTriton &&
        request.choice.launch.threads.count() < tuning.launch.launchBoundThreads) {
        tuning.launch.threads = request.choice.launch.threads;
    }
    tuning.asWritten = {std::nullopt, asWritten, evaluate(limits, tuning.launch)};

    Launch uncapped = tuning.launch;
    if (request.dropsOwnBounds && !compiler.ownBounds().empty()) {
        uncapped.registers = compiler.withoutCap().registers;
        uncapped.launchBoundThreads.reset();
    }
    if (asWritten.maySpill()) {
        // A cap that it has already may be the cause, so the steps above that are wanted too.
        uncapped.registers = compiler.at(limits.maxRegistersPerThread, hasFixedBlock).registers;
    }
    const std::vector<int> caps = registerCaps(limits, uncapped);
    tuning.steps.resize(caps.size());
    std::atomic<int> done = 0;
    std::atomic<bool> isInstructionTooWide = false;
    forEachInParallel(caps.size(), [&](std::size_t index, std::size_t /*worker*/) {
        try {
            const Kernel kernel = compiler.at(caps[index], hasFixedBlock);
            Launch launch = uncapped;
            launch.registers = kernel.registers;
            tuning.steps[index] = {caps[index], kernel, evaluate(limits, launch)};
        } catch (const CompilerError& error) {
            // nvlink refuses a kernel that may have fewer registers than a function that it calls.
            if (contains(error.output(), "Insufficient registers")) {
                isInstructionTooWide = true;
            } else if (!contains(error.output(), "with max regcount")) {
                throw;
            }
        }
        if (onProgress) {
            onProgress(++done / static_cast<double>(caps.size()));
        }
    });
    if (std::erase_if(tuning.steps, [](const TuningStep& step) { return !step.registerCap; }) > 0) {
        tuning.notes.emplace_back(
            isInstructionTooWide
                ? "Lower caps do not compile: one instruction, such as a matrix product's, needs more registers."
                : "Other caps do not link, since a function that it calls has more registers. If that is in an object, "
                  "give its source instead.");
    } else if (caps.empty()) {
        tuning.notes.emplace_back("The launch cannot run with any number of registers.");
    }
    addNotesOnFile(tuning, code);
    addNotesOnCaps(tuning, compiler, request.dropsOwnBounds);
    return tuning;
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
    const StoredPtx code = isCudaSource(request.file) ? ptxOfSource(request, limits->capability, stop)
                                                      : compilablePtx(request.file, request.kernelName,
                                                                      limits->capability, request.nvccFlags, stop);
    try {
        return tuneCode(code, request, *limits, stop, onProgress);
    } catch (const CompilerError& error) {
        // They may name the cause, such as PTX that is too new.
        throw CompilerError(error.what(), fmt::format("{}{}{}", error.output(), joined(code.notes, "\n"),
                                                      code.notes.empty() ? "" : "\n"));
    }
}

} // namespace warpfit
