#include "warpfit/formats/compiler_log.hpp"

#include "warpfit/device/architecture.hpp"
#include "warpfit/formats/input_limits.hpp"
#include "warpfit/formats/text_lines.hpp"
#include "warpfit/support/error.hpp"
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
constexpr std::string_view symbolCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.";
// More compilers than this never run at once; older entries lost their figures.
constexpr std::size_t mostOpenEntries = 1024;
constexpr std::size_t mostErrors = 100;

std::optional<std::string_view> after(std::string_view line, std::string_view marker) {
    const auto at = line.find(marker);
    return at == std::string_view::npos ? std::nullopt : std::optional(line.substr(at + marker.size()));
}

/// Whatever quotes stand around it.
std::string symbolAt(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_of(symbolCharacters), text.size()));
    text = text.substr(0, text.find_first_not_of(symbolCharacters));
    input_limits::check(text.size(), input_limits::symbolBytes, "bytes in a name");
    return std::string(text);
}

std::optional<Target> targetIn(std::string_view text) {
    const auto at = text.rfind("sm_");
    return at == std::string_view::npos ? std::nullopt : Target::parse(symbolAt(text.substr(at)));
}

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
    const auto rest = after(line, label);
    return rest ? sumOf(rest->substr(0, rest->find_first_not_of(digits))) : std::nullopt;
}

/// MSBuild's "3>" and BuildKit's "#12" tell parallel jobs apart.
std::string jobOf(std::string_view line) {
    const auto end = line.find_first_not_of(digits, line.starts_with('#') ? 1 : 0);
    const bool numbered = end != std::string_view::npos && (line.starts_with('#') || line[end] == '>');
    return std::string(numbered ? line.substr(0, end) : "");
}

/// What one job's tools have announced but not yet given figures for.
struct Job {
    std::deque<Kernel> entries;
    std::deque<std::string> functions;
    std::deque<std::string> linked;
    std::string dumpedFunction;
    std::optional<Target> dumpedTarget;
    std::optional<std::size_t> lastCompiled; ///< Into the log's kernels.
};

class LogReader {
public:
    CompilerLog read(std::string_view text) {
        forEachLine(text, [this](std::string_view line, int number) {
            try {
                readLine(line);
            } catch (const InputError& error) {
                if (m_log.errors.size() < mostErrors) {
                    m_log.errors.push_back(fmt::format("line {}: {}", number, error.what()));
                }
            }
            input_limits::check(m_log.kernels.size(), input_limits::kernels, "kernels");
        });
        addWarnings();
        return std::move(m_log);
    }

private:
    template <typename Item>
    static void enqueue(std::deque<Item>& queue, Item item) {
        queue.push_back(std::move(item));
        if (queue.size() > mostOpenEntries) {
            queue.pop_front();
        }
    }

    template <typename Item>
    static Item dequeue(std::deque<Item>& queue) {
        Item item = std::move(queue.front());
        queue.pop_front();
        return item;
    }

    void readLine(std::string_view line) {
        const auto job = [&]() -> Job& {
            m_log.hasCompilerOutput = true;
            return m_jobs[jobOf(line)];
        };
        if (const auto entry = after(line, "Compiling entry function ")) {
            const std::string symbol = symbolAt(*entry);
            enqueue(job().entries,
                    {.symbol = symbol, .target = targetIn(entry->substr(entry->find(symbol) + symbol.size()))});
        } else if (const auto function = after(line, "Function properties for ")) {
            // Only the linker quotes the name.
            const bool quoted = function->find_first_of(symbolCharacters) != 0;
            enqueue(quoted ? job().linked : job().functions, symbolAt(*function));
        } else if (const auto frame = numberBefore(line, " bytes stack frame")) {
            readFrame(job(), *frame, numberBefore(line, " bytes spill stores"));
        } else if (const auto used = after(line, ": Used "); used && numberBefore(*used, " registers")) {
            readCompiled(job(), *used);
        } else if (const auto linked = after(line, ": used "); linked && numberBefore(*linked, " registers")) {
            readLinked(job(), *linked);
        } else if (contains(line, "REG:") && contains(line, " SHARED:")) {
            readDumped(job(), line);
        } else if (const auto dumped = after(line, "Function "); dumped && dumped->ends_with(':')) {
            m_jobs[jobOf(line)].dumpedFunction = symbolAt(*dumped);
        } else if (contains(line, "arch = sm_")) {
            m_jobs[jobOf(line)].dumpedTarget = targetIn(line);
        } else if (const auto spilled = after(line, "Registers are spilled to local memory in function ")) {
            job();
            m_spillWarned.insert(symbolAt(*spilled));
        } else if (const auto recursive = after(line, "Stack size for entry function ")) {
            m_unboundedStacks.insert(symbolAt(*recursive));
        } else if (contains(line, "ptxas info") || contains(line, "nvlink info")) {
            // Each run of ptxas starts with its global memory.
            auto& last = job().lastCompiled;
            last = contains(line, " bytes gmem") ? std::nullopt : last;
        }
    }

    void readFrame(Job& job, int frameBytes, std::optional<int> spillBytes) {
        const auto function = job.functions.empty() ? std::nullopt : std::optional(dequeue(job.functions));
        // A device function's frame matches no entry.
        const auto entry = std::ranges::find_if(job.entries, [&function](const Kernel& kernel) {
            return !kernel.stackBytes && kernel.symbol == function.value_or(kernel.symbol);
        });
        if (entry != job.entries.end()) {
            entry->stackBytes = frameBytes;
            entry->spillStoreBytes = spillBytes;
        } else if (job.lastCompiled && job.entries.empty()) {
            // ptxas lists a kernel's functions after it. They spill to its stack, so one without a stack has none.
            Kernel& caller = m_log.kernels[*job.lastCompiled];
            const int room =
                std::numeric_limits<int>::max() - caller.allSpillBytes().value_or(caller.calleeSpillStoreBytes);
            caller.calleeSpillStoreBytes += caller.stackBytes > 0 ? std::min(spillBytes.value_or(0), room) : 0;
        }
    }

    static void readResources(std::string_view figures, Kernel& kernel) {
        kernel.registers = numberBefore(figures, " registers").value_or(0);
        kernel.staticSharedBytes = numberBefore(figures, " bytes smem").value_or(0);
        if (const auto barriers = numberBefore(figures, " barriers")) {
            kernel.barriers = barriers;
        }
    }

    void readCompiled(Job& job, std::string_view figures) {
        if (job.entries.empty()) {
            ++m_namelessFigures;
            return;
        }
        m_interleaved = m_interleaved || job.entries.size() > 1;
        Kernel kernel = dequeue(job.entries);
        readResources(figures, kernel);
        if (const auto stack = numberBefore(figures, " bytes cumulative stack size")) {
            kernel.stackBytes = stack;
        }
        validate(kernel);
        job.lastCompiled = m_log.kernels.size();
        m_awaitingLink[kernel.symbol].push_back(m_log.kernels.size());
        m_log.kernels.push_back(std::move(kernel));
    }

    /// The linker's figures are final, so they replace the compiler's for the same kernel.
    void readLinked(Job& job, std::string_view figures) {
        if (job.linked.empty()) {
            ++m_namelessFigures;
            return;
        }
        m_interleaved = m_interleaved || job.linked.size() > 1;
        Kernel kernel{.symbol = dequeue(job.linked), .target = targetIn(figures)};
        auto& compiled = m_awaitingLink[kernel.symbol];
        const auto same = std::ranges::find_if(compiled, [&](std::size_t index) {
            return !kernel.target || m_log.kernels[index].target == kernel.target;
        });
        if (same != compiled.end()) {
            kernel = m_log.kernels[*same];
        }
        readResources(figures, kernel);
        // For a recursive kernel the linker warns, and prints 0.
        kernel.stackBytes = m_unboundedStacks.contains(kernel.symbol) ? std::nullopt : numberBefore(figures, " stack");
        const Architecture* row = kernel.target ? findArchitecture(kernel.target->capability) : nullptr;
        if (!kernel.target || (row != nullptr && row->linkerPrintsReservedShared)) {
            dropReservedShared(kernel);
        }
        validate(kernel);
        if (same != compiled.end()) {
            m_log.kernels[*same] = std::move(kernel);
            compiled.erase(same);
        } else {
            m_log.kernels.push_back(std::move(kernel));
        }
    }

    void readDumped(Job& job, std::string_view figures) {
        Kernel kernel{.symbol = std::exchange(job.dumpedFunction, {}),
                      .target = job.dumpedTarget,
                      .registers = numberAfter(figures, "REG:").value_or(0),
                      .staticSharedBytes = numberAfter(figures, "SHARED:").value_or(0),
                      .stackBytes = numberAfter(figures, "STACK:")};
        // Constant bank 0 holds a kernel's parameters, and a device function has none.
        if (contains(figures, "TEXTURE:") && !contains(figures, "CONSTANT[0]")) {
            return;
        }
        if (kernel.symbol.empty()) {
            ++m_namelessFigures;
            return;
        }
        dropReservedShared(kernel);
        validate(kernel);
        m_log.kernels.push_back(std::move(kernel));
    }

    void dropReservedShared(Kernel& kernel) {
        if (kernel.target) {
            kernel.staticSharedBytes = withoutReservedShared(kernel.staticSharedBytes, *kernel.target);
        } else if (kernel.staticSharedBytes > 0) {
            m_sharedAsPrinted = true;
        }
    }

    void addWarnings() {
        auto& warnings = m_log.warnings;
        if (m_interleaved) {
            warnings.emplace_back(
                "lines of parallel compilers are interleaved or missing, and were paired in order, so "
                "figures may belong to another kernel; build with -j1 or make -O to be sure");
        }
        if (m_sharedAsPrinted) {
            warnings.emplace_back("it names no architecture, so shared memory is taken as printed; for sm_90 and later "
                                  "that can include 1,024 reserved bytes");
        }
        std::int64_t unpaired = m_namelessFigures;
        for (const auto& [name, job] : m_jobs) {
            unpaired += std::ssize(job.entries) + std::ssize(job.linked);
        }
        if (unpaired > 0) {
            warnings.push_back(
                fmt::format("it is cut short: {} without both a name and figures", formatCount(unpaired, "kernel")));
        }
        if (m_log.hasCompilerOutput && m_log.kernels.empty()) {
            warnings.push_back(fmt::format(
                "it has {}no register counts; build with -Xptxas -v, or -Xnvlink -v for -rdc",
                m_spillWarned.empty() ? ""
                                      : fmt::format("spill warnings for {} but ", inQuotes(*m_spillWarned.begin()))));
        }
    }

    CompilerLog m_log;
    std::map<std::string, Job> m_jobs;
    std::map<std::string, std::deque<std::size_t>> m_awaitingLink;
    std::set<std::string> m_spillWarned;
    std::set<std::string> m_unboundedStacks;
    std::int64_t m_namelessFigures = 0;
    bool m_interleaved = false;
    bool m_sharedAsPrinted = false;
};

} // namespace

CompilerLog readCompilerLog(std::string_view text) {
    return LogReader().read(text);
}

} // namespace warpfit
