#include "warpfit/profile/profile_fields.hpp"

#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/support/numbers.hpp"

#include <algorithm>
#include <functional>

namespace warpfit {
namespace {

template <typename Held>
ProfileValue follow(const Held& held) {
    if constexpr (requires { held.has_value(); }) {
        return held ? follow(*held) : nullptr;
    } else if constexpr (std::is_same_v<Held, std::string_view>) {
        return std::string(held);
    } else {
        return held;
    }
}

/// Follows members and functions one after another. Past an absent value the result is null.
template <auto Step, auto... Rest, typename Held>
ProfileValue follow(const Held& held) {
    if constexpr (requires { held.has_value(); }) {
        return held ? follow<Step, Rest...>(*held) : nullptr;
    } else {
        return follow<Rest...>(std::invoke(Step, held));
    }
}

template <auto... Steps>
ProfileValue ofKernel(const KernelSummary& kernel, const LaunchSummary& /*launch*/) {
    return follow<Steps...>(kernel);
}

template <auto... Steps>
ProfileValue ofLaunch(const KernelSummary& /*kernel*/, const LaunchSummary& launch) {
    return follow<Steps...>(launch);
}

template <auto... Steps>
ProfileValue ofShape(const KernelSummary& /*kernel*/, const LaunchSummary& launch) {
    return follow<Steps...>(launch.shape);
}

std::string mainOperatorOf(const KernelSummary& kernel) {
    return kernel.operators.empty() ? "" : kernel.operators.front();
}

std::string_view originKeyOf(const KernelSummary& kernel) {
    return originKey(kernel.origin);
}

std::int64_t shapeCountOf(const KernelSummary& kernel) {
    return std::ssize(kernel.launches);
}

std::vector<std::string> limiterKeysOf(const LaunchSummary& launch) {
    return launch.occupancy ? limiterKeys(launch.occupancy->limiters()) : std::vector<std::string>();
}

std::vector<std::string> findingCodesOf(const LaunchSummary& launch) {
    return {launch.findings.begin(), launch.findings.end()};
}

std::string_view verdictKey(Verdict verdict) {
    return std::array{"fits", "cannot_launch", "chosen_per_gpu", "unknown"}.at(static_cast<std::size_t>(verdict));
}

std::optional<std::string> reportedName(const Device& device) {
    return device.text("name");
}

bool isRounded(const LaunchShape& shape) {
    return shape.sharedToleranceBytes > 0;
}

std::vector<int> bothEnds(const std::pair<int, int>& range) {
    return {range.first, range.second};
}

std::string_view kindKeyOf(const KernelSummary& kernel) {
    return kindKey(kernel.kind);
}

bool hasRates(const ProfileSummary& summary) {
    return std::ranges::any_of(summary.kernels, [](const KernelSummary& kernel) { return kernel.rate.has_value(); });
}

bool hasOperators(const ProfileSummary& summary) {
    return std::ranges::any_of(summary.kernels, [](const KernelSummary& kernel) { return !kernel.operators.empty(); });
}

/// Rates say more, unless the question is how the launches fit another GPU.
bool showsFit(const ProfileSummary& summary) {
    const auto hasShare = [](const KernelSummary& kernel) { return kernel.rate && kernel.rate->shareOfPeak; };
    return std::ranges::none_of(summary.kernels, hasShare) || summary.otherDevice;
}

using enum ProfileField::Place;

// clang-format off
constexpr auto profileFieldTable = std::to_array<ProfileField>({
    {.key = "name", .place = KernelJson, .value = ofKernel<&KernelSummary::name>},
    {.key = "short_name", .place = KernelJsonAndCsv, .value = ofKernel<&KernelSummary::shortName>,
     .title = "Kernel", .meaning = "Its short name; point at it for the full one",
     .text = [](const KernelSummary& kernel) { return kernel.shortName; }, .isNumber = false, .usualLetters = 26},
    {.key = "origin", .place = KernelJsonAndCsv, .value = ofKernel<originKeyOf>},
    {.key = "operators", .place = KernelJson, .value = ofKernel<&KernelSummary::operators>},
    {.key = "operator", .place = CsvOnly, .value = ofKernel<mainOperatorOf>,
     .title = "Operator", .meaning = "The PyTorch or JAX operator that launched it; of several, the one with most time",
     .text = mainOperatorOf, .isNumber = false, .usualLetters = 18, .isOfUse = hasOperators},
    {.key = "step_ns", .place = KernelJson, .value = ofKernel<&KernelSummary::stepNs>,
     .title = "In a step", .meaning = "The GPU time of its launches in one step",
     .text = [](const KernelSummary& kernel) { return kernel.stepNs ? formatDuration(*kernel.stepNs) : "-"; },
     .usualLetters = 10, .isOfUse = hasSteps},
    {.key = "total_ns", .place = KernelJson, .value = ofKernel<&KernelSummary::tally, &CallTally::timeNs>,
     .title = "Time", .meaning = "The total GPU time of all its launches",
     .text = [](const KernelSummary& kernel) { return timeText(kernel.tally); }, .usualLetters = 10},
    {.key = "share", .place = KernelJson, .value = ofKernel<&KernelSummary::share>,
     .title = "Share", .meaning = "Its percentage of the time of all kernels",
     .text = [](const KernelSummary& kernel) { return shareText(kernel.share); }, .usualLetters = 14},
    {.key = "share_of_peak", .place = KernelJson, .value = ofKernel<&KernelSummary::rate, &WorkRate::shareOfPeak>,
     .title = "Of peak", .meaning = "How near it comes to this GPU's arithmetic rate or bandwidth, whichever limits it",
     .text = [](const KernelSummary& kernel) { return peakText(kernel.rate); }, .usualLetters = 16, .isOfUse = hasRates},
    {.key = "rate", .value = ofKernel<&KernelSummary::rate, &WorkRate::boundPerSecond>,
     .title = "Rate", .meaning = "The least work that its operators' shapes call for, over its time",
     .text = [](const KernelSummary& kernel) { return rateText(kernel.rate); }, .usualLetters = 12, .isOfUse = hasRates},
    {.key = "kind", .place = KernelJson, .value = ofKernel<kindKeyOf>},
    {.key = "flops", .place = KernelJson, .value = ofKernel<&KernelSummary::rate, &WorkRate::flops>},
    {.key = "bytes", .place = KernelJson, .value = ofKernel<&KernelSummary::rate, &WorkRate::bytes>},
    {.key = "calls", .place = KernelJson, .value = ofKernel<&KernelSummary::tally, &CallTally::calls>,
     .title = "Calls", .meaning = "How often it was launched",
     .text = [](const KernelSummary& kernel) { return formatCount(kernel.tally.calls); }, .usualLetters = 8},
    {.key = "shapes", .value = ofKernel<shapeCountOf>,
     .title = "Grid × block", .meaning = "Blocks × threads per block", .text = shapesText, .usualLetters = 14},
    {.key = "gpu_fill", .place = KernelJson, .value = ofKernel<&KernelSummary::gpuFill>,
     .title = "Fills GPU", .meaning = "Theoretical occupancy of the whole GPU, with idle SMs as 0, averaged over time",
     .text = fillText, .usualLetters = 16, .isOfUse = showsFit},
    {.key = "limit", .title = "Limited by", .meaning = "What keeps its longest launch from filling the GPU",
     .text = limitText, .isNumber = false, .usualLetters = 18, .isOfUse = showsFit},

    // key                   place             value
    {"threads",              LaunchJsonAndCsv, ofShape<&LaunchShape::threads, &Extent::count>},
    {"grid",                 LaunchJsonAndCsv, ofShape<&LaunchShape::grid, &Extent::count>},
    {"registers",            LaunchJsonAndCsv, ofShape<&LaunchShape::registers>},
    {"shared_bytes",         LaunchJsonAndCsv, ofShape<&LaunchShape::sharedBytes>},
    {"calls",                LaunchJsonAndCsv, ofLaunch<&LaunchSummary::tally, &CallTally::calls>},
    {"total_ns",             LaunchJsonAndCsv, ofLaunch<&LaunchSummary::tally, &CallTally::timeNs>},
    {"blocks_per_sm",        LaunchJsonAndCsv, ofLaunch<&LaunchSummary::occupancy, &Occupancy::blocksPerSm>},
    {"occupancy",            LaunchJsonAndCsv, ofLaunch<&LaunchSummary::occupancy, &Occupancy::fraction>},
    {"reachable_occupancy",  LaunchJsonAndCsv, ofLaunch<&LaunchSummary::reach, &GridReach::occupancy>},
    {"limiters",             LaunchJsonAndCsv, ofLaunch<limiterKeysOf>},
    {"waves",                LaunchJsonAndCsv, ofLaunch<&LaunchSummary::waves, &Waves::exact>},
    {"findings",             LaunchJsonAndCsv, ofLaunch<findingCodesOf>},
    {"verdict",              LaunchJsonAndCsv, ofLaunch<&LaunchSummary::verdict, verdictKey>},
    {"device",               LaunchJsonAndCsv, ofLaunch<&LaunchSummary::device, reportedName>},
    {"busy_multiprocessors", LaunchJsonAndCsv, ofLaunch<&LaunchSummary::reach, &GridReach::busyMultiprocessors>},
    {"gpu_fill",             LaunchJsonAndCsv, ofLaunch<&LaunchSummary::reach, &GridReach::gpuFill>},
    {"achieved_occupancy",   LaunchJsonAndCsv, ofLaunch<&LaunchSummary::achievedOccupancy>},
    {"threads_shape",        LaunchJsonAndCsv, ofShape<&LaunchShape::threads, &Extent::toString>},
    {"grid_shape",           LaunchJsonAndCsv, ofShape<&LaunchShape::grid, &Extent::toString>},
    {"cluster",              LaunchJsonAndCsv, ofShape<&LaunchShape::cluster, &Extent::count>},
    {"barriers",             LaunchJsonAndCsv, ofShape<&LaunchShape::barriers>},
    {"stack_bytes",          LaunchJsonAndCsv, ofShape<&LaunchShape::stackBytes>},
    {"shared_is_rounded",    LaunchJsonAndCsv, ofShape<isRounded>},
    {"blocks_per_sm_range",  LaunchJsonAndCsv, ofLaunch<&LaunchSummary::blocksPerSmRange, bothEnds>},
    {"name",                 CsvOnly,          ofKernel<&KernelSummary::name>},
    {"kind",                 CsvOnly,          ofKernel<kindKeyOf>},
    {"share_of_peak",        CsvOnly,          ofKernel<&KernelSummary::rate, &WorkRate::shareOfPeak>},
});
// clang-format on

} // namespace

std::span<const ProfileField> profileFields() {
    return profileFieldTable;
}

const std::vector<const ProfileField*>& profileColumns() {
    static const auto columns = [] {
        std::vector<const ProfileField*> titled;
        for (const ProfileField& field : profileFieldTable) {
            if (!field.title.empty()) {
                titled.push_back(&field);
            }
        }
        return titled;
    }();
    return columns;
}

} // namespace warpfit
