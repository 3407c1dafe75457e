#include "warpfit/toolkit/assembly.hpp"

#include "warpfit/read/binaries/cubin.hpp"
#include "warpfit/read/binaries/elf_file.hpp"
#include "warpfit/read/open_file.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/process.hpp"
#include "warpfit/toolkit/scratch_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <utility>

namespace warpfit {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostNamedSymbols = 3;

struct AssembledCode {
    std::string cubin;
    std::string log;
};

std::vector<std::string> nvlinkArguments(const Assembly& assembly, const fs::path& scratch) {
    std::vector<std::string> arguments{"--arch=" + assembly.target.toString()};
    // Under names of ours, since nvlink takes a comma or a dash in one for more.
    for (const fs::path& object : assembly.linkedObjects) {
        Bytes::open(object, 0);
        arguments.push_back(scratch / fmt::format("object{}{}", arguments.size(), object.extension().string()));
        fs::create_symlink(object, arguments.back());
    }
    if (assembly.linksDeviceRuntime) {
        std::error_code ignored;
        const fs::path toolkit = fs::canonical(assembly.ptxas, ignored).parent_path().parent_path();
        arguments.insert(arguments.end(), {"-L", toolkit / "lib64", "-L", toolkit / "lib", "-lcudadevrt"});
    }
    return arguments;
}

AssembledCode assembleCode(const Assembly& assembly, const std::string& symbol, std::optional<int> registerCap,
                           const std::stop_token& stop) {
    const ScratchFolder scratch;
    AssembledCode code;
    std::vector<std::string> cubins;
    const auto runPtxas = [&](const PtxUnit& unit) {
        const fs::path ptx = scratch.path() / fmt::format("unit{}.ptx", cubins.size());
        writeFile(ptx, unit.text);
        cubins.push_back(fs::path(ptx).replace_extension(".cubin"));
        std::vector<std::string> arguments = unit.ptxasFlags;
        // Of a flag that comes twice the last counts, with a warning.
        std::erase_if(arguments,
                      [](const std::string& flag) { return flag == "-Werror" || flag == "--warning-as-error"; });
        arguments.insert(arguments.end(), {"-v", "-arch=" + assembly.target.toString(), ptx, "-o", cubins.back()});
        if (assembly.isRelocatable) {
            arguments.emplace_back("--compile-only");
        } else if (!symbol.empty()) {
            arguments.push_back("--entry=" + symbol);
        }
        if (registerCap) {
            arguments.push_back(fmt::format("--maxrregcount={}", *registerCap));
        }
        code.log += runCompiler(assembly.ptxas, arguments, scratch.path(), stop);
    };
    runPtxas(assembly.unit);
    fs::path result = cubins.front();
    if (assembly.isRelocatable) {
        std::ranges::for_each(assembly.linkedUnits, runPtxas);
        result = scratch.path() / "linked.cubin";
        std::vector<std::string> arguments = nvlinkArguments(assembly, scratch.path());
        arguments.insert(arguments.begin(), cubins.begin(), cubins.end());
        arguments.insert(arguments.end(), {"-o", result});
        if (!symbol.empty()) {
            arguments.push_back("--kernels-used=" + symbol);
        }
        std::error_code ignored;
        const fs::path beside = assembly.ptxas.parent_path() / "nvlink";
        runCompiler(exists(beside, ignored) ? beside : requireToolkitProgram("nvlink"), arguments, scratch.path(),
                    stop);
    }
    code.cubin = readFile(result, input_limits::cubinBytes);
    return code;
}

Kernel assembledKernelIn(const std::vector<Kernel>& kernels, const std::string& symbol) {
    const auto found = std::ranges::find(kernels, symbol, &Kernel::symbol);
    if (found == kernels.end()) {
        throw InputError(fmt::format("ptxas gave no final figures for {}", inQuotes(symbol)));
    }
    return *found;
}

/// The functions that a kernel calls by name, however deep.
std::set<std::string> calleesIn(std::string_view cubin, const std::string& symbol) {
    const ElfFile elf(cubin);
    const ElfFile::Section* graph = elf.find(".nv.callgraph");
    const ElfFile::Section* symbols = elf.find(".symtab");
    if (graph == nullptr || symbols == nullptr) {
        return {};
    }
    const auto nameAt = [&](std::uint64_t index) {
        return std::string(
            elf.text(symbols->header.sh_link, integerAt(ElfFile::contents(*symbols), index * sizeof(Elf64_Sym), 4)));
    };
    // Pairs of caller and callee. A caller of 0 heads each part of the section, and the first part has the calls.
    std::multimap<std::string, std::string> calls;
    const std::string_view pairs = ElfFile::contents(*graph);
    for (std::size_t at = 8; at + 8 <= pairs.size() && integerAt(pairs, at, 4) != 0; at += 8) {
        calls.emplace(nameAt(integerAt(pairs, at, 4)), nameAt(integerAt(pairs, at + 4, 4)));
    }
    std::set<std::string> reached;
    for (std::vector<std::string> open{symbol}; !open.empty();) {
        auto [call, end] = calls.equal_range(open.back());
        for (open.pop_back(); call != end; ++call) {
            if (reached.insert(call->second).second) {
                open.push_back(call->second);
            }
        }
    }
    return reached;
}

/// From "Function properties for f" and, on the next line, "8 bytes stack frame, 4 bytes spill stores".
int loggedSpillBytes(std::string_view log, const std::string& function) {
    constexpr std::string_view before = "stack frame, ";
    const auto at = log.find(before, log.find(fmt::format("Function properties for {}\n", function)));
    int bytes = 0;
    if (at != std::string_view::npos) {
        std::from_chars(log.data() + at + before.size(), log.data() + log.size(), bytes);
    }
    return bytes;
}

std::vector<std::string> undefinedIn(std::string_view nvlinkOutput) {
    std::vector<std::string> symbols;
    for (const std::string_view line : split(nvlinkOutput, "\n")) {
        if (const auto parts = split(line, "'"); parts.size() > 1 && parts[0].ends_with("Undefined reference to ") &&
                                                 std::ranges::count(symbols, parts[1]) == 0) {
            symbols.emplace_back(parts[1]);
        }
    }
    return symbols;
}

} // namespace

std::string runCompiler(const fs::path& program, const std::vector<std::string>& arguments, const fs::path& scratch,
                        const std::stop_token& stop) {
    const ProcessResult result = runProcess(program, arguments, stop, scratch);
    if (!result.succeeded) {
        throw CompilerError(program.filename().string() + " failed", result.errors + result.output);
    }
    return result.errors + result.output;
}

std::vector<std::filesystem::path> sourcesOf(const Assembly& assembly) {
    std::vector<std::filesystem::path> sources = assembly.unit.sources;
    for (const PtxUnit& unit : assembly.linkedUnits) {
        sources.insert(sources.end(), unit.sources.begin(), unit.sources.end());
    }
    return sources;
}

std::string assembleCubin(const Assembly& assembly, const std::string& symbol, const std::stop_token& stop) {
    return assembleCode(assembly, symbol, std::nullopt, stop).cubin;
}

AssembledKernel assembleKernel(const Assembly& assembly, const std::string& symbol, std::optional<int> registerCap,
                               const std::stop_token& stop) {
    AssembledCode code = assembleCode(assembly, symbol, registerCap, stop);
    // Only the cubin has the launch bounds, and only the log has the spills.
    Kernel kernel = assembledKernelIn(readCubin(code.cubin).kernels, symbol);
    kernel.name = demangled(symbol);
    kernel.spillStoreBytes = loggedSpillBytes(code.log, symbol);
    if (assembly.isRelocatable) {
        for (const std::string& callee : calleesIn(code.cubin, symbol)) {
            kernel.calleeSpillStoreBytes += loggedSpillBytes(code.log, callee);
        }
    } else {
        kernel.calleeSpillStoreBytes =
            assembledKernelIn(openFile(FileSource{"ptxas", Bytes(code.log)}).kernels, symbol).calleeSpillStoreBytes;
    }
    return {kernel, std::move(code.cubin)};
}

std::vector<std::string> missingSymbols(Assembly& assembly, const std::string& symbol, const std::stop_token& stop) {
    if (!assembly.isRelocatable) {
        return {};
    }
    try {
        assembleCode(assembly, symbol, std::nullopt, stop);
        return {};
    } catch (const CompilerError& error) {
        auto missing = undefinedIn(error.output());
        if (missing.empty()) {
            throw;
        }
        const auto isRuntimes = [](const std::string& name) { return contains(name, "cuda"); };
        if (std::ranges::any_of(missing, isRuntimes) && !std::exchange(assembly.linksDeviceRuntime, true)) {
            return missingSymbols(assembly, symbol, stop);
        }
        return missing;
    }
}

void refuseUnlinked(const std::vector<std::string>& missing, std::string_view remedy) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(missing.size(), mostNamedSymbols); ++i) {
        names.push_back(inQuotes(demangled(missing[i])));
    }
    if (missing.size() > names.size()) {
        names.push_back(fmt::format("{} more", missing.size() - names.size()));
    }
    throw InputError(fmt::format("relocatable code has no final figures until it is linked, and this needs {} from "
                                 "another file; {}",
                                 listInWords(names), remedy));
}

} // namespace warpfit
