#include "tests/bench/figures.hpp"
#include "tests/support/header_oracle.hpp"
#include "tests/support/testing.hpp"
#include "warpfit/occupancy/occupancy.hpp"

using namespace warpfit;

int main() {
    const GpuLimits limits = test::limitsFor("H200");
    const test::HeaderOracle oracle(limits);
    std::mt19937 random(1);
    std::vector<Launch> launches(20'000);
    std::ranges::generate(launches, [&] { return test::randomLaunch(limits, random); });

    volatile int sink = 0;
    const auto nanosecondsEach = [&](const auto& blocksFor) {
        const double total = bench::millisecondsFor([&] {
            for (const Launch& launch : launches) {
                sink = blocksFor(launch);
            }
        });
        return total * 1e6 / static_cast<double>(launches.size());
    };
    std::vector<double> ours;
    std::vector<double> header;
    for (int round = 0; round < 101; ++round) {
        ours.push_back(nanosecondsEach([&](const Launch& launch) { return evaluate(limits, launch).blocksPerSm; }));
        header.push_back(nanosecondsEach([&](const Launch& launch) {
            cudaOccResult result{};
            oracle.ask(launch, result);
            return result.activeBlocksPerMultiprocessor;
        }));
    }
    bench::Figures figures;
    bench::Figures::note("One evaluation, median", bench::percentile(ours, 0.5), "ns");
    bench::Figures::note("The same by cuda_occupancy.h", bench::percentile(header, 0.5), "ns");
    figures.atMost("Ours over the header's", bench::percentile(ours, 0.5) / bench::percentile(header, 0.5), 2, "x");
    return figures.status();
}
