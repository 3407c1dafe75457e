#include "warpfit/read/examples.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <array>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPFIT_EMBED(symbol, file)                                                                                    \
    asm(".pushsection .rodata\n" #symbol "Start: .incbin \"" WARPFIT_EXAMPLES_DIR "/" file "\"\n" #symbol              \
        "End:\n.popsection");                                                                                          \
    extern "C" [[gnu::visibility("hidden")]] const char symbol##Start[];                                               \
    extern "C" [[gnu::visibility("hidden")]] const char symbol##End[];
// NOLINTEND(bugprone-macro-parentheses)

WARPFIT_EMBED(warpfitServer, "server.json.gz")
WARPFIT_EMBED(warpfitSlowStep, "slow-step.json.gz")
WARPFIT_EMBED(warpfitFixedStep, "fixed-step.json.gz")
WARPFIT_EMBED(warpfitReplay, "replay.json")
WARPFIT_EMBED(warpfitBuild, "build.fatbin")

namespace warpfit {

std::span<const Example> examples() {
    static const auto all = std::to_array<Example>({
        {"example:server", "A Server with Three Faults", {warpfitServerStart, warpfitServerEnd}},
        {"example:slow-step", "A Slow Training Step", {warpfitSlowStepStart, warpfitSlowStepEnd}},
        {"example:fixed-step", "That Step, Fixed", {warpfitFixedStepStart, warpfitFixedStepEnd}},
        {"example:replay", "Measured Variants of a Kernel", {warpfitReplayStart, warpfitReplayEnd}},
        {"example:build", "A Build of Eight Kernels", {warpfitBuildStart, warpfitBuildEnd}},
    });
    return all;
}

bool namesExample(const std::filesystem::path& path) {
    std::error_code ignored;
    return path.native().starts_with("example:") && !std::filesystem::exists(path, ignored);
}

std::string_view exampleBytes(const std::filesystem::path& name) {
    const auto found = std::ranges::find(examples(), name.native(), &Example::name);
    if (found != examples().end()) {
        return found->bytes;
    }
    std::vector<std::string> names;
    for (const Example& example : examples()) {
        names.emplace_back(example.name);
    }
    throw InputError("there is no " + inQuotes(name.native()) + "; choose " + listInWords(names, "or"));
}

Stream fileOrExampleStream(const std::filesystem::path& path, std::int64_t limitBytes) {
    return namesExample(path) ? streamOf(exampleBytes(path)) : fileStream(path, limitBytes);
}

} // namespace warpfit
