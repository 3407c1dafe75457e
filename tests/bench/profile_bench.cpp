#include "tests/bench/cli_run.hpp"
#include "warpfit/read/input_file.hpp"
#include "warpfit/support/text.hpp"

using namespace warpfit;

namespace {

/// The gpt sample's step over and over, each time later and with operators of its own.
QString writeTrace(const std::filesystem::path& path, double bytes) {
    const std::string sample =
        readAll(InputFile{.bytes = Bytes(test::contentsOf(test::dataFile("profiles/gpt.json.gz")))}.stream());
    const std::size_t first = sample.find('[', sample.find("traceEvents")) + 1;
    const std::string step = sample.substr(first, sample.rfind(']') - first);
    const int steps = static_cast<int>(bytes / static_cast<double>(step.size()));
    return bench::writeRepeated(path, sample.substr(0, first), steps, [&](int i) {
        const std::string later = replaced(step, "\"ts\": 7410648", "\"ts\": " + std::to_string(7'410'648 + i));
        return replaced(later, "\"External id\": ", "\"External id\": " + std::to_string(i + 1)) +
               (i + 1 < steps ? "," : "]}");
    });
}

double medianSeconds(const QString& command, int runs) {
    std::vector<double> seconds(runs);
    std::ranges::generate(seconds, [&command] {
        const bench::Cost cost = bench::costOf(command);
        return cost.status == 0 ? cost.seconds : std::numeric_limits<double>::quiet_NaN();
    });
    return bench::percentile(seconds, 0.5);
}

} // namespace

int main() {
    bench::Figures figures;
    const test::Folder folder;
    const QString profile = "warpfit-cli profile --format json ";

    const QString trace = writeTrace(folder.path("trace.json"), 300e6);
    const double ours = medianSeconds(profile + trace, 5);
    const double pythons = medianSeconds("python3 -c 'import json, sys; json.load(open(sys.argv[1]))' " + trace, 3);
    bench::Figures::note("A 300 MB PyTorch trace to JSON", ours, "s");
    bench::Figures::note("Python's json.load of it", pythons, "s");
    figures.atLeast("  times as fast", pythons / ours, 15, "");
    bench::costOf("gzip -1 " + trace);
    bench::Figures::note("The same, gzipped", medianSeconds(profile + trace + ".gz", 3), "s");

    const bench::Cost large = bench::costOf(profile + writeTrace(folder.path("trace.json"), 2e9));
    bench::Figures::note("A 2 GB trace", large.seconds, "s");
    figures.atMost("  peak resident memory",
                   large.status == 0 ? large.megabytes : std::numeric_limits<double>::infinity(), 150, "MB");
    return figures.status();
}
