#include "tests/bench/cli_run.hpp"
#include "warpfit/support/text.hpp"

using namespace warpfit;
using bench::writeRepeated;

namespace {

void measure(bench::Figures& figures, const QString& name, const QString& command, double mostSeconds,
             double mostMegabytes, int status = 0) {
    const bench::Cost cost = bench::costOf(command);
    figures.atMost(name, cost.status == status ? cost.seconds : std::numeric_limits<double>::infinity(), mostSeconds,
                   "s");
    figures.atMost("  peak resident memory", cost.megabytes, mostMegabytes, "MB");
}

void measureLargeFiles(bench::Figures& figures) {
    const test::Folder folder;
    const std::string raw = test::contentsOf(test::dataFile("zoo-h200-raw.csv"));
    const std::size_t firstLaunch = raw.find("\n\"0\"") + 1;
    const auto launches = split(std::string_view(raw).substr(firstLaunch), "\n");
    const QString profile = writeRepeated(folder.path("raw.csv"), raw.substr(0, firstLaunch), 50'000,
                                          [&](int i) { return std::string(launches[i % launches.size()]) + '\n'; });
    measure(figures, "50,000 raw Nsight launches to JSON", "warpfit-cli kernels --format json " + profile, 3, 200);

    const auto logWith = [&folder](const char* name, int registers) {
        return writeRepeated(folder.path(name), "", 450'000, [registers](int i) {
            return test::logOf("_ZN7cutlass6KernelINS_4gemm6kernel4GemmILi" + std::to_string(i) + "EEEEEvNT_6ParamsE",
                               i % 100 == 0 ? registers : 32);
        });
    };
    const QString before = logWith("old.log", 32);
    const QString after = logWith("new.log", 72);
    measure(figures, "A log of 450,000 kernels to JSON", "warpfit-cli kernels --format json " + before, 5, 400);
    measure(figures, "The same as text, for one device", "warpfit-cli kernels --device H100 " + before, 5, 400);
    measure(figures, "diff --fail-on of two such logs",
            "warpfit-cli diff --device H100 --fail-on occupancy,spills " + before + ' ' + after, 12, 800, 1);

    const QString repeated = writeRepeated(folder.path("linked.log"), "", 400'000, [](int i) {
        return i < 200'000 ? test::logOf("k", 32, 0, "sm_80")
                           : "nvlink info : Function properties for 'k':\n"
                             "nvlink info : used 9 registers, 0 stack, 0 bytes smem (target: sm_90)\n";
    });
    measure(figures, "A linker's log that repeats one symbol 400,000 times", "warpfit-cli kernels " + repeated, 5, 400);
}

void measureRefusals(bench::Figures& figures) {
    const test::Folder folder;
    const auto file = [&folder](std::string_view head, int thousands, const std::string& part) {
        const std::string many = QByteArray::fromStdString(part).repeated(1000).toStdString();
        return writeRepeated(folder.path("input"), head, thousands, [&many](int) { return std::string_view(many); });
    };
    const auto refuses = [&figures](const QString& name, const QString& command) {
        measure(figures, "Refusing " + name, command, 2, 300, 2);
    };
    const QString batch = "warpfit-cli occupancy --device H100 --batch ";
    const QString kernels = "warpfit-cli kernels ";
    refuses("a batch of 30 million CR-ended lines", batch + file("threads\r", 30'000, "1\r"));
    refuses("a batch row of 60 million commas", batch + file("threads\n", 60'000, ","));
    refuses("a profile row of 60 million commas", kernels + file("Kernel Name,launch__x\nk", 60'000, ","));
    refuses("a log of 2.1 million kernels", kernels + file("", 2100, test::logOf("k", 32)));
    refuses("a profile of 2.1 million launches",
            kernels + file("Kernel Name,launch__registers_per_thread,launch__shared_mem_per_block_static\n", 2100,
                           "k,8,0\n"));
    refuses("JSON of 5 million values", kernels + file(R"({"format": "warpfit-snapshot", "devices": [)", 5000, "{},"));
    const QString text = file("", 40'000, "ptxas ...\n");
    bench::costOf("gzip -1 " + text);
    refuses("400 MB of packed text", kernels + text + ".gz");
    refuses("endless standard input", "yes | " + kernels + '-');
}

} // namespace

int main() {
    bench::Figures figures;
    measureLargeFiles(figures);
    measureRefusals(figures);
    return figures.status();
}
