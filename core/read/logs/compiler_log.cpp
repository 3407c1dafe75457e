#include "warpfit/device/architecture.hpp"
#include "warpfit/read/logs/shared_excess.hpp"
#include "warpfit/read/logs/tool_messages.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <map>
#include <set>
#include <utility>

namespace warpfit {
namespace {

constexpr std::string_view digits = "0123456789";
// More compilers than this never run at once; older entries lost their figures.
constexpr std::size_t mostOpenEntries = 1024;
constexpr std::size_t mostJobs = 4096;

/// Early compilers printed sums such as "28+16".
std::optional<int> sumOf(std::string_view terms) {
    std::optional<int> sum;
    for (const std::string_view term : split(terms, "+")) {
        const auto value = toInteger(term);
        if (!value || *value > std::numeric_limits<int>::max() - sum.value_or(0)) {
            throw InputError(fmt::format("{} is too large", inQuotes(terms)));
        }
        sum = sum.value_or(0) + static_cast<int>(*value);
    }
    return sum;
}

std::optional<int> numberBefore(std::string_view line, std::string_view unit) {
    const auto end = line.find(unit);
    if (end == std::string_view::npos) {
        return std::nullopt;
    }
    line = line.substr(0, end);
    return sumOf(line.substr(line.find_last_not_of("0123456789+") + 1));
}

std::optional<int> numberAfter(std::string_view line, std::string_view label) {
    const auto at = line.find(label);
    line.remove_prefix(at == std::string_view::npos ? line.size() : at + label.size());
    return sumOf(line.substr(0, line.find_first_not_of(digits)));
}

/// An upper bound, found without keeping anything, so that a log past the limit is refused before it takes memory.
std::size_t countKernels(const Stream& text) {
    std::map<std::string_view, std::size_t> counts{{": Used ", 0}, {": used ", 0}, {"REG:", 0}};
    std::size_t most = 0;
    std::string piece;
    for (std::string_view next = text(); !next.empty(); next = text()) {
        const std::size_t overlap = std::min<std::size_t>(piece.size(), 6);
        piece.erase(0, piece.size() - overlap).append(next);
        for (auto& [marker, count] : counts) {
            for (auto at = findIn(piece, marker); at != std::string::npos; at = findIn(piece, marker, at + 1)) {
                count += at + marker.size() > overlap ? 1 : 0;
            }
            most = std::max(most, count);
        }
        input_limits::check(most, input_limits::kernels, "kernels");
    }
    return most;
}

/// What one job's tools have announced but not yet given figures for.
struct Job {
    std::deque<Kernel> entries;
    std::deque<std::string> functions;
    std::deque<std::string> linked;
    std::string dumpedFunction;
    std::optional<Target> dumpedTarget;
    std::optional<std::size_t> lastCompiled; ///< Into the log's kernels.

    [[nodiscard]] std::size_t unfinished() const { return std::max(entries.size(), functions.size()) + linked.size(); }
};

class LogReader {
public:
    LogReader(const InputFile& input, Sink& sink) : m_input(input), m_sink(sink) {}

    void read() {
        m_kernels.reserve(countKernels(m_input.text()));
        const bool hasLineEnd = forEachToolMessage(m_input.lines(), [this](const ToolMessage& message) {
            Job& job = m_jobs[message.job];
            try {
                take(job, message);
            } catch (const InputError& error) {
                m_sink.fail(m_input.name, fmt::format("line {}: {}", message.line, error.what()));
            }
            input_limits::check(m_kernels.size() + m_failures.size() + m_excesses.size(), input_limits::kernels,
                                "kernels");
            if (m_jobs.size() > mostJobs) {
                std::erase_if(m_jobs, [](const auto& each) { return each.second.unfinished() == 0; });
                input_limits::check(m_jobs.size(), mostJobs / 2, "jobs at once");
            }
        });
        if (!m_hasCompilerOutput) {
            return;
        }
        if (m_hasFailure || !hasLineEnd) {
            m_sink.passOver(m_input.name, m_hasFailure ? "the build in it failed, so kernels may be missing"
                                                       : "its last line has no line end, so it may be cut short");
        }
        addWarnings();
        // No device has code for these, so they are kept for every one.
        if (auto refused = takeRefusedKernels(m_excesses, m_kernels); !refused.empty()) {
            m_sink.addKernels(m_input, std::move(refused), true);
        }
        if (!m_kernels.empty() || m_input.isChosen) {
            m_sink.addKernels(m_input, std::move(m_kernels));
        }
    }

private:
    template <typename Item>
    void enqueue(std::deque<Item>& queue, Item item) {
        queue.push_back(std::move(item));
        if (queue.size() > mostOpenEntries) {
            queue.pop_front();
            ++m_lostKernels;
        }
    }

    template <typename Item>
    static Item dequeue(std::deque<Item>& queue) {
        Item item = std::move(queue.front());
        queue.pop_front();
        return item;
    }

    void take(Job& job, const ToolMessage& message) {
        const std::string_view text = trimmed(message.text);
        switch (message.kind) {
            using enum ToolMessage::Kind;
        case Entry: {
            std::string symbol = symbolAt(text);
            const auto target = targetIn(text.substr(text.find(symbol) + symbol.size()));
            enqueue(job.entries, {.symbol = std::move(symbol), .target = target});
            break;
        }
        // Only the linker quotes the name.
        case Properties:
            enqueue(!text.empty() && !isSymbolCharacter(text.front()) ? job.linked : job.functions, symbolAt(text));
            break;
        case Frame: readFrame(job, message); break;
        case Compiled:
            if (!contains(text, "registers")) {
                return;
            }
            readCompiled(job, message);
            break;
        case Linked:
            if (!contains(text, "registers")) {
                return;
            }
            readLinked(job, message);
            break;
        case DumpedFigures:
            if (!contains(text, " SHARED:")) {
                return;
            }
            readDumped(job, message);
            break;
        case SpillWarning: m_spillWarned = symbolAt(text); break;
        case NewRun: job.lastCompiled.reset(); break;
        case Chatter: break;
        // Other programs print such lines too.
        case DumpedName:
            job.dumpedFunction = text.ends_with(':') && message.text.starts_with(' ') ? symbolAt(text) : "";
            return;
        case DumpedTarget: job.dumpedTarget = targetIn(text); return;
        case UnboundedStack: m_unboundedStacks.insert(symbolAt(text)); return;
        case StrayFigures: ++m_lostKernels; return;
        case EntryError: readEntryError(message); return;
        case ToolError: failBuild(text); return;
        case Failure: m_hasFailure = true; return;
        }
        m_hasCompilerOutput = true;
    }

    void failOnce(const std::string& message) {
        if (m_failures.insert(message).second) {
            m_sink.fail(m_input.name, message);
        }
    }

    /// A build folder's logs also hold the failures of CMake's trial builds.
    void failBuild(std::string_view error) {
        if (m_input.isChosen && m_failures.empty()) {
            failOnce("the build failed: " + shortened(singleLine(trimmed(error.substr(error.find(':') + 1))), 400));
        }
        m_hasFailure = true;
    }

    void readEntryError(const ToolMessage& message) {
        auto excess = SharedExcess::parse(replaced(message.text, " ", ""));
        if (!excess) {
            failBuild(": entry function" + message.text);
            return;
        }
        m_hasFailure = m_hasCompilerOutput = true;
        failOnce(excess->message());
        validate(Kernel{.symbol = excess->symbol, .staticSharedBytes = excess->bytes});
        excess->kernelsBefore = m_kernels.size();
        m_excesses.push_back(std::move(*excess));
    }

    void readFrame(Job& job, const ToolMessage& message) {
        const auto spillBytes = numberBefore(message.text, "bytesspillstores");
        if (message.isCut() && !spillBytes) {
            ++m_lostKernels;
        }
        const auto function = job.functions.empty() ? std::nullopt : std::optional(dequeue(job.functions));
        // A device function's frame matches no entry.
        const auto entry = std::ranges::find_if(job.entries, [&function](const Kernel& kernel) {
            return !kernel.stackBytes && kernel.symbol == function.value_or(kernel.symbol);
        });
        if (entry != job.entries.end()) {
            entry->stackBytes = numberBefore(message.text, "bytesstackframe");
            entry->spillStoreBytes = spillBytes;
        } else if (job.lastCompiled && job.entries.empty()) {
            // ptxas lists a kernel's functions after it. They spill to its stack, so one without a stack has none.
            Kernel& caller = m_kernels[*job.lastCompiled];
            const int room =
                std::numeric_limits<int>::max() - caller.allSpillBytes().value_or(caller.calleeSpillStoreBytes);
            if (caller.stackBytes > 0) {
                caller.calleeSpillStoreBytes += std::min(spillBytes.value_or(0), room);
            }
        }
    }

    static void readResources(std::string_view figures, Kernel& kernel) {
        kernel.registers = numberBefore(figures, "registers").value_or(0);
        kernel.staticSharedBytes = numberBefore(figures, "bytessmem").value_or(0);
        if (const auto barriers = numberBefore(figures, "barriers")) {
            kernel.barriers = barriers;
        }
    }

    void readCompiled(Job& job, const ToolMessage& message) {
        const std::string_view figures = message.text;
        if (job.entries.empty()) {
            ++m_lostKernels;
            return;
        }
        m_interleaved = m_interleaved || job.entries.size() > 1;
        Kernel kernel = dequeue(job.entries);
        if (message.isCut()) {
            ++m_lostKernels;
            return;
        }
        // Shared memory is left out where there is none, so only a later figure shows that it was not cut off.
        if (!message.hasLineEnd && !contains(figures, "smem") && !contains(figures, "cmem")) {
            m_sink.addGap(m_input.name, fmt::format("its last line has no line end; if it was cut, {} may have shared "
                                                    "memory that is not shown",
                                                    inQuotes(kernel.symbol)));
        }
        readResources(figures, kernel);
        if (const auto stack = numberBefore(figures, "bytescumulativestacksize")) {
            kernel.stackBytes = stack;
        }
        validate(kernel);
        job.lastCompiled = m_kernels.size();
        m_kernels.push_back(std::move(kernel));
    }

    /// The first kernel of that symbol and target that the linker has not given figures for yet.
    std::optional<std::size_t> takeUnlinked(const Kernel& wanted) {
        // Indexed only now, since most logs have no linker in them.
        const std::hash<std::string> hash;
        for (; m_indexedKernels < m_kernels.size(); ++m_indexedKernels) {
            const Kernel& kernel = m_kernels[m_indexedKernels];
            m_unlinked.emplace(std::pair(hash(kernel.symbol), kernel.target), m_indexedKernels);
        }
        const auto found = m_unlinked.lower_bound({hash(wanted.symbol), wanted.target});
        if (found == m_unlinked.end() || m_kernels[found->second].symbol != wanted.symbol ||
            (wanted.target && found->first.second != wanted.target)) {
            return std::nullopt;
        }
        return m_unlinked.extract(found).mapped();
    }

    /// The linker's figures are final, so they replace the compiler's for the same kernel.
    void readLinked(Job& job, const ToolMessage& message) {
        const std::string_view figures = message.text;
        if (job.linked.empty()) {
            ++m_lostKernels;
            return;
        }
        m_interleaved = m_interleaved || job.linked.size() > 1;
        Kernel kernel{.symbol = dequeue(job.linked), .target = targetIn(figures)};
        if (message.isCut() || (!message.hasLineEnd && !contains(figures, "smem"))) {
            ++m_lostKernels;
            return;
        }
        const auto compiled = takeUnlinked(kernel);
        if (compiled) {
            kernel = m_kernels[*compiled];
        }
        readResources(figures, kernel);
        // For a recursive kernel the linker warns, and prints 0.
        kernel.stackBytes = m_unboundedStacks.contains(kernel.symbol) ? std::nullopt : numberBefore(figures, "stack");
        const Architecture* row = kernel.target ? findArchitecture(kernel.target->capability) : nullptr;
        if (!kernel.target || (row != nullptr && row->linkerPrintsReservedShared)) {
            dropReservedShared(kernel);
        }
        validate(kernel);
        if (compiled) {
            m_kernels[*compiled] = std::move(kernel);
        } else {
            m_kernels.push_back(std::move(kernel));
            ++m_indexedKernels;
        }
    }

    void readDumped(Job& job, const ToolMessage& message) {
        const std::string_view figures = message.text;
        Kernel kernel{.symbol = std::exchange(job.dumpedFunction, {}),
                      .target = job.dumpedTarget,
                      .registers = numberAfter(figures, "").value_or(0),
                      .staticSharedBytes = numberAfter(figures, "SHARED:").value_or(0),
                      .stackBytes = numberAfter(figures, "STACK:")};
        // Constant bank 0 holds a kernel's parameters, and a device function has none.
        if (contains(figures, "TEXTURE:") && !contains(figures, "CONSTANT[0]")) {
            return;
        }
        if (kernel.symbol.empty() || (!message.hasLineEnd && !contains(figures, "LOCAL"))) {
            ++m_lostKernels;
            return;
        }
        dropReservedShared(kernel);
        validate(kernel);
        m_kernels.push_back(std::move(kernel));
    }

    void dropReservedShared(Kernel& kernel) {
        if (kernel.target) {
            kernel.staticSharedBytes = withoutReservedShared(kernel.staticSharedBytes, *kernel.target);
        } else if (kernel.staticSharedBytes > 0) {
            m_sharedAsPrinted = true;
        }
    }

    void addWarnings() {
        const std::string& name = m_input.name;
        if (m_interleaved) {
            m_sink.addGap(name, "lines of parallel compilers are interleaved or missing, and were paired in order, so "
                                "figures may belong to another kernel; build with -j1 or make -O to be sure");
        }
        if (m_sharedAsPrinted) {
            m_sink.warn(name, "it names no architecture, so shared memory is taken as printed; for sm_90 and later "
                              "that can include 1,024 reserved bytes");
        }
        for (const auto& [label, job] : m_jobs) {
            m_lostKernels += static_cast<std::int64_t>(job.unfinished()) + (job.dumpedFunction.empty() ? 0 : 1);
        }
        if (m_lostKernels > 0) {
            m_sink.addGap(name, fmt::format("it is cut short or garbled: {} without both a name and all figures",
                                            formatCount(m_lostKernels, "kernel")));
        } else if (m_kernels.empty() && m_failures.empty() && m_input.isChosen) {
            m_sink.warn(name, fmt::format("it has {}no register counts; build with -Xptxas -v, or -Xnvlink -v for -rdc",
                                          m_spillWarned.empty()
                                              ? ""
                                              : fmt::format("spill warnings for {} but ", inQuotes(m_spillWarned))));
        }
    }

    const InputFile& m_input;
    Sink& m_sink;
    std::vector<Kernel> m_kernels;
    std::map<std::string, Job> m_jobs;
    std::multimap<std::pair<std::size_t, std::optional<Target>>, std::size_t> m_unlinked; ///< By the symbol's hash.
    std::size_t m_indexedKernels = 0;
    std::vector<SharedExcess> m_excesses;
    std::set<std::string> m_failures;
    std::string m_spillWarned;
    std::set<std::string> m_unboundedStacks;
    std::int64_t m_lostKernels = 0;
    bool m_hasCompilerOutput = false;
    bool m_hasFailure = false;
    bool m_interleaved = false;
    bool m_sharedAsPrinted = false;
};

} // namespace

bool hasCompilerLines(std::string_view head) {
    return contains(head, "registers") || contains(head, "ptxas") || contains(head, "nvlink") ||
           contains(head, "entry function") || contains(head, "compiling entry") || contains(head, "reg:");
}

void readCompilerLog(const InputFile& input, Sink& sink) {
    LogReader(input, sink).read();
}

} // namespace warpfit
