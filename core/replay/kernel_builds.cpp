#include "warpfit/replay/kernel_builds.hpp"

#include "warpfit/read/binaries/cubin.hpp"
#include "warpfit/read/binaries/elf_file.hpp"
#include "warpfit/read/binaries/ptx.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/source_build.hpp"
#include "warpfit/toolkit/stored_ptx.hpp"
#include "warpfit/toolkit/tune.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

std::vector<std::string_view> boundsIn(std::string_view ptx, const std::string& symbol) {
    const std::vector<PtxEntry> entries = ptxEntries(ptx);
    const auto found = std::ranges::find(entries, symbol, &PtxEntry::symbol);
    return found != entries.end() ? found->bounds : std::vector<std::string_view>();
}

KernelBuild buildFrom(Assembly assembly, const std::string& symbol, const std::stop_token& stop) {
    const bool hasOwnBounds = !boundsIn(assembly.unit.text, symbol).empty();
    AssembledKernel code = assembleKernel(assembly, symbol, std::nullopt, stop);
    return {std::move(code), std::move(assembly), hasOwnBounds};
}

/// Throws InputError if only a kernel with other parameters has the name.
bool hasKernel(const std::vector<std::string>& symbols, const Kernel& captured, const std::filesystem::path& file) {
    if (std::ranges::count(symbols, captured.symbol) > 0) {
        return true;
    }
    const auto withoutParameters = [](const std::string& name) { return name.substr(0, name.rfind('(')); };
    for (const std::string& symbol : symbols) {
        if (const std::string name = demangled(symbol); withoutParameters(name) == withoutParameters(captured.name)) {
            throw InputError(fmt::format("{} has {}, and the captured kernel is {}: the parameters must be the same",
                                         displayName(file), inQuotes(name), inQuotes(captured.name)));
        }
    }
    return false;
}

bool hasGpuCode(const std::filesystem::path& file) {
    const Bytes bytes = Bytes::open(file, 0);
    return ElfFile(bytes).find(".nv_fatbin") != nullptr;
}

std::optional<StoredPtx> findCapturedPtx(const std::filesystem::path& cubin, const CapturedWork& work,
                                         const std::string& symbol, ComputeCapability device,
                                         const std::stop_token& stop) {
    std::vector<std::filesystem::path> files{cubin};
    for (const auto& [file, stamp] : work.programFiles) {
        // One that was rebuilt since has other code.
        if (changeStamp(file, stop) == stamp) {
            files.emplace_back(file);
        }
    }
    for (const std::filesystem::path& file : files) {
        try {
            if (file == cubin || hasGpuCode(file)) {
                if (StoredPtx stored = compilablePtx(file, symbol, device, {}, stop); stored.kernel.symbol == symbol) {
                    return stored;
                }
            }
        } catch (const InputError&) { // NOLINT(bugprone-empty-catch): most files lack it
        }
    }
    return std::nullopt;
}

} // namespace

AssembledKernel KernelBuild::compiledWith(std::string_view directives, const std::stop_token& stop) const {
    if (!assembly) {
        throw InputError("its PTX was not found, so its registers cannot be changed");
    }
    Assembly changed = *assembly;
    std::string& ptx = changed.unit.text;
    const std::string& symbol = code.kernel.symbol;
    for (const std::string_view bound : boundsIn(ptx, symbol)) {
        std::fill_n(ptx.begin() + (bound.data() - ptx.data()), bound.size(), ' ');
    }
    addDirectives(ptx, symbol, directives);
    return assembleKernel(changed, symbol, std::nullopt, stop);
}

AssembledKernel KernelBuild::cappedAt(int registers, const std::stop_token& stop) const {
    return compiledWith(fmt::format(".maxnreg {}", registers), stop);
}

bool isSameCode(const AssembledKernel& one, const AssembledKernel& other) {
    const auto instructionsOf = [](const AssembledKernel& code) {
        const ElfFile elf(std::string_view{code.cubin});
        const ElfFile::Section* section = elf.find(".text." + code.kernel.symbol);
        return std::string(section != nullptr ? ElfFile::contents(*section) : "");
    };
    return one.kernel.registers == other.kernel.registers && instructionsOf(one) == instructionsOf(other);
}

KernelBuild capturedBuild(const std::filesystem::path& folder, const CapturedWork& work, const CapturedStep& step,
                          KernelOrigin origin, ComputeCapability device, const std::stop_token& stop) {
    KernelBuild build{{.cubin = readFile(folder / step.cubin, input_limits::cubinBytes)}};
    const std::vector<Kernel> kernels = readCubin(build.code.cubin, /*isLoadedAsItIs=*/true).kernels;
    const auto found = std::ranges::find(kernels, step.symbol, &Kernel::symbol);
    if (found == kernels.end()) {
        throw InputError(displayName(folder / step.cubin) + " lacks the captured kernel");
    }
    Kernel& kernel = build.code.kernel = *found;
    kernel.name = demangled(kernel.symbol);
    if (origin == KernelOrigin::Library) {
        return build;
    }
    try {
        const auto stored = findCapturedPtx(folder / step.cubin, work, step.symbol, device, stop);
        if (!stored) {
            build.notes.emplace_back("Other register counts need its PTX. Build it with -lineinfo, which keeps that, "
                                     "or name its source with --code.");
            return build;
        }
        if (contains(stored->assembly.unit.text, "setmaxnreg.")) {
            build.notes.emplace_back("Its warps trade registers (setmaxnreg), so no other count is tried.");
            return build;
        }
        const KernelBuild again = buildFrom(stored->assembly, step.symbol, stop);
        build.assembly = again.assembly;
        build.hasOwnBounds = again.hasOwnBounds;
        if (again.code.kernel.registers == kernel.registers) {
            kernel.spillStoreBytes = again.code.kernel.spillStoreBytes;
            kernel.calleeSpillStoreBytes = again.code.kernel.calleeSpillStoreBytes;
        }
        if (!isSameCode(again.code, build.code)) {
            build.recompiled = again.code;
        }
    } catch (const Error& error) {
        build.notes.push_back(fmt::format("No other register count is tried: {}", error.what()));
    }
    return build;
}

CodeFile::CodeFile(std::filesystem::path file, ReplayOptions options)
    : m_file(std::move(file)), m_options(std::move(options)) {}

std::vector<std::filesystem::path> CodeFile::sources() const {
    return m_compiled ? sourcesOf(*m_compiled) : std::vector{m_file};
}

std::optional<KernelBuild> CodeFile::buildOf(const Kernel& captured, const Target& target,
                                             const std::stop_token& stop) {
    std::vector<std::string> symbols;
    if (isCudaSource(m_file)) {
        if (!m_compiled) {
            SourceBuild source({m_file, target, m_options.nvccFlags, m_options.compileCommands}, stop);
            source.link("");
            m_compiled = source.assembly();
        }
        std::ranges::transform(ptxEntries(m_compiled->unit.text), std::back_inserter(symbols), &PtxEntry::symbol);
        return hasKernel(symbols, captured, m_file) ? std::optional(buildFrom(*m_compiled, captured.symbol, stop))
                                                    : std::nullopt;
    }
    const std::string contents = readFile(m_file, input_limits::cubinBytes);
    if (isCubin(contents)) {
        const std::vector<Kernel> kernels = readCubin(contents).kernels;
        std::ranges::transform(kernels, std::back_inserter(symbols), &Kernel::symbol);
        if (!hasKernel(symbols, captured, m_file)) {
            return std::nullopt;
        }
        return KernelBuild{{*std::ranges::find(kernels, captured.symbol, &Kernel::symbol), contents}};
    }
    if (isElf(contents) || !hasPtx(contents)) {
        throw InputError(displayName(m_file) + " is no CUDA source, PTX or cubin");
    }
    std::ranges::transform(ptxEntries(contents), std::back_inserter(symbols), &PtxEntry::symbol);
    if (!hasKernel(symbols, captured, m_file)) {
        return std::nullopt;
    }
    return buildFrom(compilablePtx(m_file, captured.symbol, target.capability, m_options.nvccFlags, stop).assembly,
                     captured.symbol, stop);
}

} // namespace warpfit
