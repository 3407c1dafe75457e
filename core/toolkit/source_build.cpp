#include "warpfit/toolkit/source_build.hpp"

#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/nvcc.hpp"
#include "warpfit/toolkit/process.hpp"
#include "warpfit/toolkit/tune.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostNamedFlags = 6;

/// "mix" for ns::mix<4>(float*): what its definition is sure to spell out.
std::string bareNameOf(const std::string& symbol) {
    const std::string name = namePartsOf(demangled(symbol)).qualified;
    return name.substr(name.find_last_of(": ") + 1);
}

bool definesSymbol(std::string_view ptx, const std::string& symbol) {
    return std::ranges::any_of(split(ptx, "\n"), [&symbol](std::string_view line) {
        return (line.starts_with(".visible") || line.starts_with(".weak") || line.starts_with(".common")) &&
               std::ranges::count(split(line, " \t([;="), symbol) > 0;
    });
}

bool namesHostCompiler(const fs::path& path) {
    const std::string name = path.filename().string();
    std::error_code ignored;
    return isPlainFlag(path.string()) && (contains(name, "++") || contains(name, "gcc") || name.starts_with("clang") ||
                                          name == "cc" || is_directory(path, ignored));
}

} // namespace

SourceBuild::SourceBuild(SourceRequest request, std::stop_token stop)
    : m_request(std::move(request)), m_stop(std::move(stop)) {
    Bytes::open(m_request.file, 0);
    m_project = findCudaProject(m_request.file, m_request.compileCommands, m_stop);
    if (m_project) {
        takeProject(*m_project);
    } else {
        m_nvcc = requireToolkitProgram("nvcc");
    }
    m_flags.addTyped(m_request.nvccFlags);
    chooseCode();
    if (m_flags.isDebugBuild()) {
        m_notes.emplace_back("These are the figures of a debug build (-G), and an optimised one has others.");
    }
    if (m_flags.isOptimisedAtLink) {
        m_notes.emplace_back("With link-time optimisation, the linker compiles the whole program again. These figures "
                             "are without it, and the program's can differ.");
    }
    try {
        m_assembly.unit = compile(m_request.file, m_flags);
    } catch (const CompilerError& error) {
        if (m_project) {
            throw CompilerError(fmt::format("{} with the flags in {}", error.what(), displayName(m_project->database)),
                                error.output());
        }
        if (contains(error.output(), "No such file")) {
            throw CompilerError(fmt::format("{}, and no compile_commands.json gave it the file's flags", error.what()),
                                error.output());
        }
        throw;
    }
    m_assembly.ptxas = ptxasOf(m_nvcc);
    m_assembly.isRelocatable = m_flags.isRelocatable;
}

void SourceBuild::takeProject(const CudaProject& project) {
    m_flags = project.own.flags();
    std::error_code ignored;
    m_notes.push_back(fmt::format("The flags are {}from {}.",
                                  equivalent(project.own.file, m_request.file, ignored)
                                      ? ""
                                      : fmt::format("those of {}, ", displayName(project.own.file.filename())),
                                  displayName(project.database)));
    if (project.otherCommandsForOwn > 0) {
        const auto output = std::ranges::find(project.own.words, "-o");
        const bool hasOutput = std::distance(output, project.own.words.end()) > 1;
        m_notes.push_back(fmt::format(
            "It has {} commands for this source, which differ. This is the first that is no debug "
            "build{}; flags after -- change it.",
            project.otherCommandsForOwn + 1, hasOutput ? ", and makes " + singleLine(*std::next(output)) : ""));
    }
    const fs::path named = project.own.nvcc;
    m_nvcc = isInstalledCompiler(named) ? named : requireToolkitProgram("nvcc");
    if (named != "nvcc" && !equivalent(named, m_nvcc, ignored)) {
        m_notes.push_back(fmt::format("The project compiles with {}. These figures are from {}, and can differ.",
                                      named.empty() ? "another compiler" : displayName(named), displayName(m_nvcc)));
    }
    const fs::path host = m_flags.hostCompiler;
    const bool isForPath = !host.has_parent_path() && !exists(host, ignored);
    if (!host.empty() && !(namesHostCompiler(host) && (isForPath || isInstalledCompiler(host)))) {
        m_flags.leftOut.push_back("-ccbin=" + host.string());
        m_flags.hostCompiler.clear();
    }
    if (std::vector<std::string> flags = m_flags.leftOut; !flags.empty()) {
        flags.resize(std::min(flags.size(), mostNamedFlags));
        std::ranges::transform(flags, flags.begin(), inQuotes);
        if (m_flags.leftOut.size() > flags.size()) {
            flags.push_back(fmt::format("{} more", m_flags.leftOut.size() - flags.size()));
        }
        m_notes.push_back(
            fmt::format("Left out of them: {}. Flags that you give yourself all count.", listInWords(flags)));
    }
}

void SourceBuild::chooseCode() {
    const Target& device = m_request.target;
    const auto code = m_flags.codeFor(device);
    if (!code) {
        m_notes.push_back(fmt::format("The flags build no code that {0} can run. This is as if they had -arch={0}.",
                                      device.toString()));
    } else if (!code->machine) {
        m_notes.push_back(fmt::format("The flags build no machine code for {}, so the driver would compile their PTX "
                                      "for {}. Its figures can differ from these.",
                                      device.toString(), code->ptx.toString()));
    }
    m_ptxTarget = code ? code->ptx : device;
    m_assembly.target = code && code->machine ? *code->machine : Target{device.capability, m_ptxTarget.variant};
}

PtxUnit SourceBuild::compile(const fs::path& file, NvccFlags flags) const {
    flags.hostCompiler = m_flags.hostCompiler;
    return compileUnit(m_nvcc, file, flags, m_ptxTarget, m_stop);
}

void SourceBuild::link(const std::string& symbol) {
    if (!m_assembly.isRelocatable) {
        return;
    }
    std::error_code ignored;
    for (const fs::path& file : m_flags.linkedFiles) {
        if (equivalent(file, m_request.file, ignored)) {
            continue;
        }
        if (isCudaSource(file)) {
            m_assembly.linkedUnits.push_back(compile(file, m_flags));
        } else {
            m_assembly.linkedObjects.push_back(file);
        }
        m_linkedNames.push_back(displayName(file.filename()));
    }
    for (auto missing = missingSymbols(m_assembly, symbol, m_stop); !missing.empty();
         missing = missingSymbols(m_assembly, symbol, m_stop)) {
        if (!linkProjectFileFor(missing)) {
            refuseUnlinked(missing, "add its .cu, .o or .a file to the flags");
        }
    }
    m_notes.push_back(fmt::format("The code is relocatable, and these are its figures after linking{}{}.",
                                  m_linkedNames.empty() ? "" : " with ", listInWords(m_linkedNames)));
}

bool SourceBuild::linkProjectFileFor(const std::vector<std::string>& missing) {
    if (!m_project) {
        return false;
    }
    std::vector<CompileCommand>& others = m_project->others;
    for (auto other = others.begin(); other != others.end(); ++other) {
        try {
            // Compiling every file of a project would take as long as its build.
            const std::string text = readFile(other->file, input_limits::ptxBytes);
            if (std::ranges::none_of(missing, [&text](const auto& name) { return contains(text, bareNameOf(name)); })) {
                continue;
            }
            NvccFlags flags = other->flags();
            flags.addTyped(m_request.nvccFlags);
            PtxUnit unit = flags.isRelocatable ? compile(other->file, flags) : PtxUnit{};
            if (std::ranges::any_of(missing, [&unit](const auto& name) { return definesSymbol(unit.text, name); })) {
                m_assembly.linkedUnits.push_back(std::move(unit));
                m_linkedNames.push_back(displayName(other->file.filename()));
                others.erase(other);
                return true;
            }
        } catch (const InputError&) { // NOLINT(bugprone-empty-catch): if no other file has the symbol, that is said
        }
    }
    return false;
}

CompiledSource compileToCubin(const SourceRequest& request, const std::stop_token& stop) {
    SourceBuild build(request, stop);
    build.link("");
    return {assembleCubin(build.assembly(), "", stop), build.notes(), sourcesOf(build.assembly())};
}

} // namespace warpfit
