#include "warpfit/toolkit/find_lines.hpp"

#include "warpfit/kernel/kernel_chooser.hpp"
#include "warpfit/read/binaries/disassembly.hpp"
#include "warpfit/read/read_request.hpp"
#include "warpfit/read/source_text.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/parallel.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/kernel_places.hpp"
#include "warpfit/toolkit/nvdisasm.hpp"
#include "warpfit/toolkit/process.hpp"
#include "warpfit/toolkit/source_build.hpp"
#include "warpfit/toolkit/tune.hpp"
#include "warpfit/workload/kernel_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <tuple>

namespace warpfit {
namespace {

struct KernelCode {
    Kernel kernel;
    std::string image;
    std::vector<std::string> notes;
    std::vector<std::filesystem::path> compiledFiles;
    KernelRunPointer run;
};

std::string otherVariantsNote(std::int64_t count, const Kernel& shown) {
    return fmt::format("There are {} kernels of this name. This one is from {}; name another one's file to see it.",
                       count, shown.file);
}

/// Looks through cubins from any thread, and keeps only the one with the wanted kernel.
class CubinPicker {
public:
    explicit CubinPicker(const LinesRequest& request) : m_request(request) {}

    void look(const FoundCubin& cubin) {
        // One for each cubin, so that the threads demangle side by side.
        KernelChooser chooser(m_request.kernelName);
        for (const Kernel& kernel : cubin.kernels) {
            if (const auto match = chooser.offer(kernel.symbol); match != KernelChooser::Match::None) {
                consider(cubin, kernel, match);
            }
        }
    }

    [[nodiscard]] bool hasCode() const { return !m_code.image.empty(); }

    /// Throws InputError unless exactly one symbol fits.
    KernelCode take(const OpenedFile& file) {
        const std::string symbol = m_matches.chosenSymbol(m_request.file);
        int copies = 0;
        const Kernel compiled = m_code.kernel;
        for (const Kernel& kernel : file.kernels) {
            if (kernel.symbol == symbol && kernel.target == compiled.target) {
                ++copies;
                // This one has its name, and Triton's launch.
                if (kernel.file == compiled.file && kernel.registers == compiled.registers) {
                    m_code.kernel = kernel;
                }
            }
        }
        if (copies > 1 && !m_request.known) {
            m_code.notes.push_back(otherVariantsNote(copies, m_code.kernel));
        }
        m_code.notes.insert(m_code.notes.end(), file.errors.begin(), file.errors.end());
        return std::move(m_code);
    }

private:
    void consider(const FoundCubin& cubin, const Kernel& kernel, KernelChooser::Match match) {
        const auto& known = m_request.known;
        const Rank rank(match, known && known->target == cubin.target, known && known->file == cubin.file,
                        known && known->registers == kernel.registers, cubin.target, kernel.registers, cubin.file);
        const std::scoped_lock lock(m_mutex);
        m_matches.offer(kernel.symbol);
        // The last terms only make the choice the same in whatever order the threads come.
        if (!hasCode() || rank > m_rank || (rank == m_rank && cubin.image > m_code.image)) {
            m_rank = rank;
            m_code = {kernel, std::string(cubin.image)};
            m_code.kernel.name = demangled(kernel.symbol);
            m_code.kernel.file = cubin.file;
            m_code.kernel.target = cubin.target;
        }
    }

    using Rank = std::tuple<KernelChooser::Match, bool, bool, bool, Target, int, std::string>;

    const LinesRequest& m_request;
    std::mutex m_mutex;
    KernelChooser m_matches{m_request.kernelName};
    Rank m_rank;
    KernelCode m_code;
};

/// Of a file that gave no code for the kernel. Throws InputError unless it at least lists some.
void requireListedKernels(const LinesRequest& request, const OpenedFile& file) {
    const std::string name = displayName(request.file);
    if (file.kernels.empty() && isCudaSource(request.file)) {
        throw InputError(name + " has no __global__ function; a template needs to be instantiated");
    }
    if (file.kernels.empty() && file.profile) {
        throw InputError(name + " has times but no code; name the binary, or use warpfit-cli record --keep-code");
    }
    if (file.kernels.empty()) {
        throw InputError(file.warnings.empty() ? name + " holds no machine code" : file.warnings.front());
    }
}

KernelCode findKernelCode(const LinesRequest& request, OpenOptions options, bool followsKeptCode = true) {
    FileSource source{request.file};
    CompiledSource compiled;
    if (isCudaSource(request.file)) {
        if (!request.target) {
            throw InputError("name the device to compile for");
        }
        SourceRequest build{request.file, *request.target, request.nvccFlags, request.compileCommands};
        build.nvccFlags.emplace_back("-lineinfo");
        compiled = compileToCubin(build, options.stop);
        source.contents = Bytes(std::move(compiled.cubin));
    } else if (request.target) {
        options.device = request.target->capability;
    }
    CubinPicker picker(request);
    OpenedFile file =
        readSource(source, {options, {.onCubin = [&picker](const FoundCubin& cubin) { picker.look(cubin); }}});
    if (picker.hasCode()) {
        KernelCode code = picker.take(file);
        code.notes.insert(code.notes.end(), compiled.notes.begin(), compiled.notes.end());
        code.compiledFiles = std::move(compiled.sources);
        return code;
    }
    // A recording lists kernels whose code it keeps in files of their own.
    requireListedKernels(request, file);
    const KernelListPointer list = listKernels(workloadOf(std::move(file)));
    const std::size_t row = findKernel(*list, request.kernelName);
    const Kernel& listed = list->build->kernels[row];
    LinesRequest kept = request;
    kept.known = listed;
    kept.kernelName = listed.symbol;
    kept.file = fileHolding(listed);
    if (!followsKeptCode || kept.file.extension() != ".cubin") {
        throw InputError(fmt::format("{} has the figures of {} but not its code; name its binary or its .cu file{}",
                                     displayName(request.file), inQuotes(listed.name),
                                     list->workload->profile
                                         ? ", or record with --keep-code and keep the .code folder beside the recording"
                                         : ""));
    }
    KernelCode code = findKernelCode(kept, options, false);
    code.kernel = listed;
    code.run = list->fits[row].run;
    if (const auto count = std::ranges::count(list->build->kernels, listed.symbol, &Kernel::symbol); count > 1) {
        code.notes.push_back(otherVariantsNote(count, listed));
    }
    if (code.run) {
        code.notes.emplace_back("The launch is the recorded one that took the most time.");
    }
    return code;
}

/// The command that installs an nvdisasm that reads the target's code.
std::string nvdisasmRemedy(const Kernel& kernel) {
    return kernel.target && kernel.target->capability < ComputeCapability{7, 5}
               ? "conda install -c conda-forge cuda-nvdisasm=12"
               : "conda install -c conda-forge cuda-nvdisasm";
}

void addSites(const KernelCode& code, const CubinDebug& debug, const std::stop_token& stop, KernelLines& lines) {
    if (!findToolkitProgram("nvdisasm")) {
        lines.gaps.push_back(
            {"Live registers and lines need nvdisasm, which is not on PATH or under CUDA_HOME. It comes "
             "with the CUDA Toolkit and with Triton, and needs no GPU.",
             nvdisasmRemedy(lines.kernel)});
        return;
    }
    constexpr std::array listings{Listing::LiveRegisters, Listing::SourceLines};
    std::array<std::string, 2> texts;
    std::array<std::string, 2> failures;
    const auto list = [&](std::size_t i, std::size_t /*worker*/) {
        try {
            texts.at(i) = disassemble(code.image, debug, listings.at(i), stop);
        } catch (const InputError& error) {
            failures.at(i) = error.what();
        }
    };
    forEachInParallel(debug.hasLineTable ? 2 : 1, list);
    if (!debug.hasLineTable && texts[0].empty()) {
        // It may still list the spills.
        list(1, 0);
    }
    if (const std::string& failure = failures[0].empty() ? failures[1] : failures[0]; !failure.empty()) {
        lines.gaps.push_back(
            {failure + ". Try the version that came with the compiler.", nvdisasmRemedy(lines.kernel)});
    }
    std::vector<ListedFunction> functions = readDisassembly(texts[1].empty() ? texts[0] : texts[1]);
    if (!texts[1].empty()) {
        addLiveRegisters(functions, readDisassembly(texts[0]));
    }
    gatherSites(functions, debug, lines);
}

LinesGap noLineTableGap(const Kernel& kernel) {
    if (kernel.isTriton) {
        return {"It has no line table. Run the program again without the setting that leaves it out.",
                "export TRITON_DISABLE_LINE_INFO=0"};
    }
    return {"It has no line table. If the source is yours, rebuild with -lineinfo, which leaves the code as it is, or "
            "name the .cu file.",
            "export NVCC_APPEND_FLAGS=-lineinfo"};
}

void addSources(const LinesRequest& request, const CubinDebug& debug, KernelLines& lines) {
    std::map<std::string, int> lastLines;
    for (const CodeSite& site : lines.sites) {
        for (const SourcePlace& place : site.places) {
            lastLines[place.file] = std::max(lastLines[place.file], place.line);
        }
    }
    const std::filesystem::path holder = fileHolding(lines.kernel);
    const SourceSearch search{holder.empty() ? request.file : holder, request.sourceFolders};
    for (const auto& [file, lastLine] : lastLines) {
        const auto stamp = debug.sources.find(file);
        lines.sources[file] =
            findSourceText(file, stamp != debug.sources.end() ? stamp->second : SourceStamp(), lastLine, search);
    }
}

} // namespace

KernelLines kernelLines(const LinesRequest& request, const std::stop_token& stop,
                        const std::function<void(double)>& onProgress) {
    const KernelCode code = findKernelCode(request, {.onProgress = onProgress, .stop = stop});
    KernelLines lines{.kernel = code.kernel, .compiledFiles = code.compiledFiles, .run = code.run, .notes = code.notes};
    CubinDebug debug;
    try {
        debug = readCubinDebug(code.image, std::array{code.kernel.symbol});
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", code.kernel.file, error.what()));
    }
    addSites(code, debug, stop, lines);
    addSources(request, debug, lines);
    // In a linked cubin, the table may be another source file's.
    if (!debug.hasLineTable || (lines.sources.empty() && lines.gaps.empty())) {
        lines.gaps.push_back(noLineTableGap(lines.kernel));
    }
    return lines;
}

} // namespace warpfit
