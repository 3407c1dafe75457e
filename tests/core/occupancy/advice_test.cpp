#include "tests/support/testing.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/occupancy/advice.hpp"
#include "warpfit/occupancy/budget.hpp"
#include "warpfit/report/results_report.hpp"

using namespace warpfit;
using namespace warpfit::test;

namespace {

using Check = std::function<bool(const GpuLimits&, const Launch&)>;

/// The first seeded launch, on any architecture, that `holds` is false for.
std::string counterexample(const Check& holds) {
    std::mt19937 random(2026);
    for (const Device& device : modelledArchitectures()) {
        const GpuLimits limits = limitsOf(device).value();
        for (int i = 0; i < 600; ++i) {
            Launch launch = randomLaunch(limits, random);
            launch.sharedPerThreadBytes = i % 5 == 0 ? i : 0;
            launch.cluster = i % 7 == 0 ? std::optional<Extent>(1 + (i % 19)) : std::nullopt;
            if (!holds(limits, launch)) {
                return device.name() + ": " + describe(launch);
            }
        }
    }
    return {};
}

Launch shifted(Launch launch, Input input, std::int64_t by) {
    setInput(launch, input, inputValue(launch, input).value().count() + by);
    return launch;
}

/// Whether taking back one unit of the change to `input` loses the gain.
bool isSmallest(const GpuLimits& limits, const Launch& launch, const Advice& advice, Input input) {
    const int warpsNow = evaluate(limits, launch).warpsPerSm();
    const auto after = inputValue(advice.launch, input);
    if (input == Input::Threads) {
        Launch nearer = launch;
        for (int threads = 32; threads <= 1024; threads += 32) {
            nearer.threads = threads;
            if (std::abs(threads - launch.threads.count()) <
                    std::abs(advice.launch.threads.count() - launch.threads.count()) &&
                evaluate(limits, nearer).warpsPerSm() > warpsNow) {
                return false;
            }
        }
        return true;
    }
    const int back = after && after->count() > inputValue(launch, input).value().count() ? -1 : 1;
    return !after || evaluate(limits, shifted(advice.launch, input, back)).warpsPerSm() <= warpsNow;
}

std::vector<std::string> adviceTexts(std::string_view device, const Launch& launch) {
    std::vector<std::string> texts;
    for (const Advice& advice : adviceFor(limitsFor(device), launch)) {
        texts.push_back(describe(advice));
    }
    return texts;
}

} // namespace

class AdviceTest : public QObject {
    Q_OBJECT

private slots:
    void advisesBestGainFirst() {
        const Launch launch{.registers = 72, .staticSharedBytes = 20480};
        QCOMPARE(adviceTexts("H200", launch), (std::vector<std::string>{"64 registers gives 50 % (4 blocks)",
                                                                        "224 threads gives 43.75 % (4 blocks)"}));
        const Headroom headroom = headroomOf(limitsFor("H200"), launch).value();
        QCOMPARE(headroom.registers, 80);
        QCOMPARE(headroom.dynamicSharedBytes, 56320);
    }

    void combinesChangesWhereLimitsTie() {
        COMPARE_TEXT(adviceTexts("H200", {.registers = 72, .dynamicSharedBytes = 70000}).at(0),
                     "64 registers with 56 KiB dynamic shared gives 50 % (4 blocks)");
        COMPARE_TEXT(adviceTexts("H200", {.threads = 32, .registers = 64}).at(0),
                     "64 threads with 56 registers gives 56.25 % (18 blocks)");
        COMPARE_TEXT(adviceTexts("H200", {.cluster = 4, .grid = 1001}).at(0), "A grid of 1004 gives 100 % (8 blocks)");
        VERIFY_CONTAINS(adviceTexts("H200", {.grid = Extent(4, 70'000, 1)}).at(0), "A grid of 70000x4");
        VERIFY_CONTAINS(adviceTexts("H200", {.grid = Extent(1, 2, 70'000)}).at(0), "A grid of 70000x2");
        VERIFY_CONTAINS(adviceTexts("H200", {.grid = Extent(3'000'000'000)}).at(0), "A grid of 1500000000x2");
    }

    void adviceGivesWhatItPromises() {
        COMPARE_TEXT(counterexample([](const GpuLimits& limits, const Launch& launch) {
                         return std::ranges::all_of(adviceFor(limits, launch), [&](const Advice& advice) {
                             Launch applied = launch;
                             for (const Input input : advice.changed) {
                                 setInput(applied, input, inputValue(advice.launch, input));
                             }
                             const Occupancy result = evaluate(limits, applied);
                             return result.blocksPerSm == advice.occupancy.blocksPerSm &&
                                    result.fraction() == advice.occupancy.fraction() &&
                                    result.fraction() > evaluate(limits, launch).fraction() &&
                                    advice.maySpill == (applied.registers < launch.registers);
                         });
                     }),
                     "");
    }

    void oneUnitLessDoesNot() {
        COMPARE_TEXT(counterexample([](const GpuLimits& limits, const Launch& launch) {
                         return std::ranges::all_of(adviceFor(limits, launch), [&](const Advice& advice) {
                             return std::ranges::all_of(advice.changed, [&](Input input) {
                                 return isSmallest(limits, launch, advice, input);
                             });
                         });
                     }),
                     "");
    }

    void thereIsAdviceUnlessEveryWarpSlotIsUsed() {
        COMPARE_TEXT(counterexample([](const GpuLimits& limits, const Launch& launch) {
                         return adviceFor(limits, launch).empty() == (evaluate(limits, launch).fraction() == 1);
                     }),
                     "");
    }

    void headroomEndsAtTheCliff() {
        COMPARE_TEXT(counterexample([](const GpuLimits& limits, const Launch& launch) {
                         const int blocks = evaluate(limits, launch).blocksPerSm;
                         const auto headroom = headroomOf(limits, launch);
                         if (!headroom) {
                             return blocks == 0;
                         }
                         Launch most = launch;
                         most.registers = headroom->registers;
                         most.dynamicSharedBytes = headroom->dynamicSharedBytes;
                         return evaluate(limits, most).blocksPerSm == blocks &&
                                evaluate(limits, shifted(most, Input::Registers, 1)).blocksPerSm < blocks &&
                                evaluate(limits, shifted(most, Input::DynamicShared, 1)).blocksPerSm < blocks;
                     }),
                     "");
    }

    void budgetsEndAtTheCliff() {
        COMPARE_TEXT(counterexample([](const GpuLimits& limits, const Launch& launch) {
                         const int target = 1 + (launch.registers % 9);
                         const Budget budget = budgetFor(limits, launch, target);
                         Launch most = launch;
                         most.staticSharedBytes = most.sharedPerThreadBytes = 0;
                         most.registers = budget.registers.value_or(0);
                         most.dynamicSharedBytes = budget.sharedBytes.value_or(0);
                         most.barriers = budget.barriers.value_or(0);
                         return (evaluate(limits, most).blocksPerSm >= target) == budget.obstacle.empty() &&
                                evaluate(limits, shifted(most, Input::Registers, 1)).blocksPerSm < target &&
                                evaluate(limits, shifted(most, Input::DynamicShared, 1)).blocksPerSm < target;
                     }),
                     "");
    }

    void budgetsCountTheReservedBytes() {
        const Budget budget = budgetFor(limitsFor("H200"), {.threads = Extent(32, 8), .staticSharedBytes = 712}, 2);
        QCOMPARE(budget.sharedBytes, 115712);
        QCOMPARE(budget.dynamicSharedBytes, 115000);
        QCOMPARE(budget.registers, 128);
        COMPARE_TEXT(budget.launchBounds.value(), "__launch_bounds__(256, 2)");
        VERIFY_CONTAINS(budgetFor(limitsFor("H200"), {}, 9).obstacle, "8 is the most (limited by warps)");
    }

    void bestBlockSizesFollowSharedMemory() {
        QCOMPARE(bestBlockSizes(limitsFor("H200"), {}).threads, (std::vector{64, 128, 256, 512, 1024}));
        const BestBlockSizes growing = bestBlockSizes(limitsFor("8.6"), {.sharedPerThreadBytes = 128});
        QCOMPARE(growing.threads, (std::vector{192, 256, 384, 768}));
        QCOMPARE(growing.occupancy, 0.5);
    }
};

QTEST_GUILESS_MAIN(AdviceTest)
#include "advice_test.moc"
