#pragma once

#include "warpfit/device/device.hpp"
#include "warpfit/kernel/kernel.hpp"
#include "warpfit/kernel/kernel_run.hpp"
#include "warpfit/occupancy/advice.hpp"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

// Where in its source a kernel's registers and spills go.
namespace warpfit {

struct SourcePlace {
    std::string file; ///< As the compiler recorded it.
    int line = 0;

    auto operator<=>(const SourcePlace&) const = default;
};

/// "solver.cu:12"
std::string shortName(const SourcePlace& place);

/// Whether it lies in the Toolkit, the system's headers or a Python package.
bool isLibrarySource(std::string_view file);

/// Of some instructions, each counted once however often it runs.
struct CodeCost {
    int instructions = 0;
    std::optional<int> liveRegisters; ///< The most at any of them.
    int spillStores = 0;
    int spillLoads = 0;
    int spillStoreBytes = 0;
    int spillLoadBytes = 0;
    int localStores = 0; ///< To local memory but no spills: arrays, and arguments on the stack.
    int localLoads = 0;

    void add(const CodeCost& other);
    [[nodiscard]] bool spills() const { return spillStores + spillLoads > 0; }
    [[nodiscard]] bool usesLocalMemory() const { return localStores + localLoads > 0; }
};

/// The instructions of one line that were reached in one way.
struct CodeSite {
    std::string function; ///< The kernel, or a function that was not inlined.
    /// The line, then the one that inlined or called it, and so on out to the kernel.
    std::vector<SourcePlace> places;
    bool hasOwnLine = false; ///< If not, `places` starts at the call, as for the compiler's routine for division.
    bool isCall = false;     ///< nvdisasm counts every register that a call may overwrite as live at it.
    CodeCost cost;
};

struct SourceText {
    enum class State : std::uint8_t {
        Missing,
        Same,      ///< It has the size and date that the compiler recorded.
        Unchecked, ///< The compiler recorded neither, and nothing speaks against it.
        Doubtful,  ///< Only its date speaks against it.
        Changed,
    };

    State state = State::Missing;
    std::filesystem::path path; ///< Where it was found.
    std::vector<std::string> lines;
};

/// "missing", "same", "unchecked", "doubtful" or "changed".
std::string_view stateKey(SourceText::State state);

/// What could not be shown, and the way to get it.
struct LinesGap {
    std::string message;
    std::string command; ///< It may be empty.
};

struct KernelLines {
    Kernel kernel;
    std::vector<CodeSite> sites; ///< In the order of their first instructions.
    /// If not, accesses to arrays at constant indices count as spills too.
    bool spillsAreExact = true;
    std::map<std::string, SourceText> sources;        ///< By recorded name.
    std::optional<SourcePlace> nearPeak;              ///< The user's line nearest to a peak whose callers are unknown.
    std::vector<std::filesystem::path> compiledFiles; ///< The user's, if Warpfit compiled it; also those without code.
    KernelRunPointer run;
    std::vector<LinesGap> gaps;
    std::vector<std::string> notes;

    [[nodiscard]] CodeCost total() const;
    /// The first with the most live registers, a line before a call; null if there are no counts.
    [[nodiscard]] const CodeSite* peak() const;
    /// By live registers and then by spills; null if none is wanted.
    [[nodiscard]] const CodeSite* heaviest(const std::function<bool(const CodeSite&)>& isWanted) const;
};

/// The innermost place outside libraries, or else the outermost; null if there is none.
const SourcePlace* usersPlace(const CodeSite& site);

struct LineFigures {
    CodeCost own;
    CodeCost withCallees; ///< With the code that it inlined or called.
    const CodeSite* heaviestOwn = nullptr;

    [[nodiscard]] bool hasCallees() const { return withCallees.instructions > own.instructions; }
};

using FiguresByLine = std::map<SourcePlace, LineFigures>;

/// Every line that has code or calls some. The result points into `lines`.
FiguresByLine figuresByLine(const KernelLines& lines);

/// The files that have such lines: the user's first, and those with most live registers first.
std::vector<std::string> filesByWeight(const FiguresByLine& figures);

/// The most registers that raise the launch's occupancy, with nothing else changed.
std::optional<Advice> nextRegisterCliff(const GpuLimits& limits, const Launch& launch);

} // namespace warpfit
