#include "warpfit/toolkit/stored_ptx.hpp"

#include "warpfit/kernel/kernel_chooser.hpp"
#include "warpfit/read/binaries/cubin.hpp"
#include "warpfit/read/binaries/ptx.hpp"
#include "warpfit/read/binaries/triton_metadata.hpp"
#include "warpfit/read/read_request.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/json_reader.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/command_words.hpp"
#include "warpfit/toolkit/cubin_origin.hpp"
#include "warpfit/toolkit/nvcc.hpp"
#include "warpfit/toolkit/ptxas_choice.hpp"
#include "warpfit/toolkit/tune.hpp"
#include "warpfit/workload/kernel_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

namespace warpfit {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostListedVariants = 4;

bool isFileOnDisk(const fs::path& path) {
    std::error_code ignored;
    return is_regular_file(path, ignored);
}

fs::path withExtension(fs::path path, std::string_view extension) {
    return path.replace_extension(extension);
}

/// The JSON that Triton keeps beside its other files for a kernel; null if there is none.
JsonValue tritonMetadataBeside(const fs::path& file) {
    JsonValue metadata;
    if (const fs::path path = withExtension(file, ".json"); isFileOnDisk(path)) {
        const Bytes bytes = Bytes::open(path, 0);
        try {
            if (hasTritonLaunch(bytes.peek(0, 4 * kibibyte))) {
                forEachJsonObject(Lines(decoded(streamOf(bytes))), {.key = "num_warps"},
                                  [&metadata](const JsonValue& document) { metadata = document; });
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", displayName(path), error.what()));
        }
    }
    return metadata;
}

std::vector<std::string> tritonsPtxasFlags(const JsonValue& metadata) {
    const JsonValue options = metadata.value("ptx_options", JsonValue());
    std::vector<std::string> words = commandWords(options.is_string() ? options.get<std::string>() : "");
    if (metadata.value("enable_fp_fusion", JsonValue()) == false) {
        words.insert(words.begin(), "--fmad=false");
    }
    std::vector<std::string> leftOut;
    return ptxasCodeFlags(words, leftOut);
}

bool isTritonsPtx(std::string_view ptx) {
    return contains(ptx, ".reqntid") && (contains(ptx, "global_smem[]") || contains(ptx, ".ptr .global .align 1 "));
}

bool hasEntryFor(std::string_view ptx, const std::string& symbol) {
    return std::ranges::count(ptxEntries(ptx), symbol, &PtxEntry::symbol) > 0;
}

/// Sees all the code of a file, and keeps only the module and the cubin with the wanted kernel.
class WantedCode {
public:
    WantedCode(std::string_view wanted, ComputeCapability device) : chooser(wanted), m_device(device) {}

    void lookAt(std::string_view text) {
        const Target target = ptxTarget(text).value_or(Target{});
        const std::lock_guard lock(m_mutex);
        if (!target.compilesFor(m_device)) {
            otherTargets.insert(target.toString());
            return;
        }
        for (const PtxEntry& entry : ptxEntries(text)) {
            sawPtx = true;
            if (const Rank rank(chooser.offer(entry.symbol), target); isBetter(rank, m_ptxRank)) {
                m_ptxRank = rank;
                ptx = text;
            }
        }
    }

    void lookAt(const FoundCubin& found) {
        const std::lock_guard lock(m_mutex);
        if (!found.target.runsOn(m_device)) {
            otherTargets.insert(found.target.toString());
            return;
        }
        if (found.kernels.empty() && readCubin(found.image).isUnlinked) {
            unlinkedTarget = found.target;
            unlinkedOrigin = readCubinOrigin(found.image);
        }
        sawPtx = sawPtx || (!found.kernels.empty() && findIn(found.image, ptxSectionName) != std::string_view::npos);
        for (const Kernel& kernel : found.kernels) {
            if (const Rank rank(chooser.offer(kernel.symbol), found.target); isBetter(rank, m_cubinRank)) {
                m_cubinRank = rank;
                cubin = found.image;
            }
        }
    }

    KernelChooser chooser;
    bool sawPtx = false;
    std::string ptx;
    std::string cubin;
    std::optional<Target> unlinkedTarget;
    CubinOrigin unlinkedOrigin;
    std::set<std::string> otherTargets;

private:
    using Rank = std::pair<KernelChooser::Match, Target>;

    static bool isBetter(const Rank& rank, const Rank& best) {
        return rank.first != KernelChooser::Match::None && rank > best;
    }

    ComputeCapability m_device;
    std::mutex m_mutex;
    Rank m_ptxRank{};
    Rank m_cubinRank{};
};

[[noreturn]] void refuseVariants(const std::vector<Kernel>& variants, const fs::path& path) {
    std::vector<std::string> choices;
    for (const Kernel& kernel : std::span(variants).first(std::min(variants.size(), mostListedVariants))) {
        choices.push_back(fmt::format("{} ({} threads, {} registers)", kernel.file,
                                      kernel.tritonThreads.value_or(Extent()).count(), kernel.registers));
    }
    throw InputError(fmt::format("{} has {} variants of {}; name one such as {}", displayName(path), variants.size(),
                                 inQuotes(variants.front().name), listInWords(choices, "or")));
}

/// Takes the file's machine code for the symbol, if it has any, with the launch that a profile recorded.
void takeBuiltKernel(StoredPtx& stored, const WorkloadPointer& workload, const fs::path& path) {
    std::vector<Kernel> built;
    std::ranges::copy_if(workload->build.kernels, std::back_inserter(built),
                         [&stored](const Kernel& kernel) { return kernel.symbol == stored.kernel.symbol; });
    if (built.empty()) {
        return;
    }
    const KernelListPointer list = listKernels(workload);
    const std::size_t row = findKernel(*list, stored.kernel.symbol);
    stored.isBuilt = true;
    stored.kernel = list->build->kernels[row];
    stored.run = list->fits[row].run;
    if (stored.run) {
        stored.notes.emplace_back("The launch is the recorded one that took the most time.");
    } else if (stored.kernel.tritonThreads && built.size() > 1 && built.front().file != built.back().file) {
        refuseVariants(built, path);
    }
}

/// The PTX that a cubin holds is what its machine code was made from, so it wins over any other.
void takeOrigin(StoredPtx& stored, CubinOrigin origin) {
    Assembly& assembly = stored.assembly;
    assembly.isRelocatable = origin.isLinked;
    stored.builtWith = origin.ptxasVersion;
    assembly.unit.ptxasFlags = origin.ptxasFlags;
    const auto own = std::ranges::find_if(
        origin.ptx, [&stored](const std::string& text) { return hasEntryFor(text, stored.kernel.symbol); });
    if (own == origin.ptx.end()) {
        return;
    }
    assembly.unit.text = std::move(*own);
    origin.ptx.erase(own);
    for (std::string& text : origin.ptx) {
        assembly.linkedUnits.push_back({std::move(text), origin.ptxasFlags});
    }
}

void takeTritonFiles(StoredPtx& stored, const fs::path& file) {
    const JsonValue metadata = tritonMetadataBeside(file);
    if (metadata.is_null()) {
        return;
    }
    try {
        tritonLaunchIn(metadata).applyTo(stored.kernel);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", displayName(withExtension(file, ".json")), error.what()));
    }
    stored.kernel.isTriton = true;
    if (stored.builtWith.empty()) {
        stored.assembly.unit.ptxasFlags = tritonsPtxasFlags(metadata);
    }
    // Only here is such a file sure not to be stale.
    if (const fs::path ptx = withExtension(file, ".ptx"); isFileOnDisk(ptx)) {
        stored.assembly.unit.text = decodeText(readFile(ptx, input_limits::ptxBytes));
    }
}

[[noreturn]] void refuseWithoutPtx(const fs::path& path, const Workload& opened, const WantedCode& wanted,
                                   ComputeCapability device) {
    const std::string file = displayName(path);
    if (opened.profile && !wanted.chooser.sawKernels() && wanted.otherTargets.empty() &&
        (!opened.holdsCode || !opened.build.kernels.empty())) {
        throw InputError(file +
                         " says what ran, and holds no code; name the kernel's .cu file or its folder in "
                         "Triton's cache, or record with --keep-code and keep the .code folder beside the recording");
    }
    if (!wanted.chooser.sawKernels() && !wanted.otherTargets.empty()) {
        const std::vector<std::string> targets(wanted.otherTargets.begin(), wanted.otherTargets.end());
        throw InputError(fmt::format("{} holds no kernel as PTX that compiles for {}, only code for {}; choose such a "
                                     "device, or name its source",
                                     file, device.targetName(), listInWords(targets)));
    }
    // It says why there is no code for the device.
    if (opened.holdsCode && opened.build.kernels.empty() && !opened.build.warnings.empty() && !wanted.unlinkedTarget) {
        throw InputError(opened.build.warnings.front());
    }
    throw InputError(fmt::format("{} holds no {} as PTX; machine code cannot be recompiled, so name its .cu file, or "
                                 "build it with -lineinfo, which keeps the PTX",
                                 file, wanted.sawPtx || opened.profile ? "such kernel" : "kernel"));
}

} // namespace

fs::path tritonCodeFor(const fs::path& path) {
    constexpr std::string_view group = "__grp__";
    const std::string name = path.filename().string();
    const fs::path plain = name.starts_with(group) ? path.parent_path() / name.substr(group.size()) : path;
    if (isFileOnDisk(path) && !tritonMetadataBeside(plain).is_null()) {
        for (const std::string_view extension : {".cubin", ".ptx"}) {
            if (isFileOnDisk(withExtension(plain, extension))) {
                return withExtension(plain, extension);
            }
        }
    }
    return path;
}

StoredPtx findStoredPtx(const fs::path& path, std::string_view kernelName, ComputeCapability device,
                        const std::stop_token& stop) {
    const fs::path file = tritonCodeFor(path);
    WantedCode wanted(kernelName, device);
    const CodeVisitor visitor{.onCubin = [&wanted](const FoundCubin& cubin) { wanted.lookAt(cubin); },
                              .onPtx = [&wanted](std::string_view ptx) { wanted.lookAt(ptx); }};
    const WorkloadPointer workload = workloadOf(readSource({file}, {{.device = device, .stop = stop}, visitor}));
    const Workload& opened = *workload;
    if (opened.profile && !wanted.chooser.sawKernels()) {
        wanted.chooser = KernelChooser(withShortNameResolved(opened, std::string(kernelName)));
    }
    // A recording only names the cubins that it kept.
    const auto isKept = [&opened](const Kernel& kernel) { return opened.profile && kernel.file.ends_with(".cubin"); };
    for (const Kernel& kernel : opened.build.kernels) {
        if (isKept(kernel)) {
            wanted.chooser.offer(kernel.symbol);
        }
    }
    const bool hasPtxBeside = wanted.chooser.sawKernels() && isFileOnDisk(withExtension(file, ".ptx"));
    if (!wanted.sawPtx && !hasPtxBeside && std::ranges::none_of(opened.build.kernels, isKept)) {
        refuseWithoutPtx(path, opened, wanted, device);
    }
    StoredPtx stored{.kernel = {.symbol = wanted.chooser.chosenSymbol(path)}};
    Assembly& assembly = stored.assembly;
    assembly.unit.text = std::move(wanted.ptx);
    takeBuiltKernel(stored, workload, path);

    // Several cubins can have one symbol, so a loose one is read again.
    const fs::path own = stored.isBuilt ? fs::path(stored.kernel.file) : file;
    if (own.extension() == ".cubin" && isFileOnDisk(own)) {
        wanted.cubin = readFile(own, input_limits::cubinBytes);
    }
    if (stored.isBuilt && isCubin(wanted.cubin)) {
        takeOrigin(stored, readCubinOrigin(wanted.cubin));
    } else if (wanted.unlinkedTarget) {
        stored.kernel.target = wanted.unlinkedTarget;
        takeOrigin(stored, std::move(wanted.unlinkedOrigin));
        assembly.isRelocatable = true;
    }
    takeTritonFiles(stored, own);
    if (!hasEntryFor(assembly.unit.text, stored.kernel.symbol)) {
        refuseWithoutPtx(path, opened, wanted, device);
    }
    stored.kernel.isTriton = stored.kernel.isTriton || isTritonsPtx(assembly.unit.text);

    const Target written = ptxTarget(assembly.unit.text).value_or(Target{});
    const auto& built = stored.kernel.target;
    assembly.target = built && written.compilesFor(built->capability) && written.variant <= built->variant
                          ? *built
                          : Target{device, written.variant};
    return stored;
}

StoredPtx compilablePtx(const std::filesystem::path& file, std::string_view kernelName, ComputeCapability device,
                        std::span<const std::string> nvccFlags, const std::stop_token& stop) {
    StoredPtx stored = findStoredPtx(file, kernelName, device, stop);
    Assembly& assembly = stored.assembly;
    NvccFlags flags;
    flags.addTyped(nvccFlags);
    const std::vector<std::string> typed = ptxasFlagsFor(flags, stop);
    assembly.unit.ptxasFlags.insert(assembly.unit.ptxasFlags.end(), typed.begin(), typed.end());
    // The file's machine code is then no longer what to expect.
    stored.isBuilt = stored.isBuilt && typed.empty();
    assembly.isRelocatable = assembly.isRelocatable || flags.isRelocatable;
    std::ranges::remove_copy_if(flags.linkedFiles, std::back_inserter(assembly.linkedObjects), isCudaSource);
    std::ranges::move(choosePtxas(assembly, stored.kernel.isTriton, stored.builtWith, stop),
                      std::back_inserter(stored.notes));
    if (const auto missing = missingSymbols(assembly, stored.kernel.symbol, stop); !missing.empty()) {
        refuseUnlinked(missing, "name the kernel's .cu file, or add the other's .o or .a file to the flags");
    }
    if (assembly.isRelocatable) {
        stored.notes.emplace_back("The code is relocatable, and these are its figures after linking.");
    }
    return stored;
}

} // namespace warpfit
