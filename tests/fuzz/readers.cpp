#include "tests/fuzz/readers.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/formats/batch.hpp"
#include "warpfit/formats/compiler_log.hpp"
#include "warpfit/formats/cubin.hpp"
#include "warpfit/formats/device_report.hpp"
#include "warpfit/formats/fatbin.hpp"
#include "warpfit/formats/kernel_report.hpp"
#include "warpfit/formats/ncu_occ.hpp"
#include "warpfit/formats/nsight_csv.hpp"
#include "warpfit/formats/occupancy_report.hpp"
#include "warpfit/formats/open_file.hpp"
#include "warpfit/formats/results_report.hpp"
#include "warpfit/formats/triton_metadata.hpp"
#include "warpfit/support/text.hpp"

#include <array>
#include <sstream>

namespace warpfit::test {
namespace {

void use(const std::vector<Kernel>& kernels) {
    std::ostringstream out;
    writeKernelReport(out, {kernels, fitKernels(kernels, nullptr)}, nullptr, Format::Text);
}

void use(const Device& device, const Launch& launch = {}) {
    propertiesReport(device, Format::Text);
    occupancyReport(device, launch, Format::Text, {.explain = true});
}

void cubin(std::string_view bytes) {
    use(readCubin(bytes).kernels);
}

void fatbin(std::string_view bytes) {
    Unpacker unpacker;
    const auto unpackAll = [&unpacker](const std::vector<FatbinEntry>& entries) {
        for (const FatbinEntry& entry : entries) {
            unpacker.unpack(entry);
        }
    };
    forEachFatbin(Bytes(std::string(bytes)), unpackAll, [](const std::string&) {});
}

void anyFile(std::string_view bytes) {
    use(openFile(FileSource{"input", Bytes(std::string(bytes))}).kernels);
}

void compilerLog(std::string_view bytes) {
    use(readCompilerLog(decodeText(bytes)).kernels);
}

void nsightCsv(std::string_view bytes) {
    const NsightProfile profile = readNsightCsv(decodeText(bytes));
    use(profile.launches);
    for (const Device& device : profile.devices) {
        use(device);
    }
}

void tritonMetadata(std::string_view bytes) {
    Kernel kernel{.target = Target::fromNumber(90)};
    readTritonMetadata(decodeText(bytes)).applyTo(kernel);
    use({kernel});
}

void batch(std::string_view bytes) {
    std::ostringstream out;
    writeBatchReport(out, catalogDevice("H200"), readBatch(decodeText(bytes)), Format::Csv);
}

void scenarios(std::string_view bytes) {
    const Scenario current = readScenarioFile(decodeText(bytes)).current;
    use(current.device, current.launch);
}

void ncuOcc(std::string_view bytes) {
    std::vector<std::string> warnings;
    const Scenario scenario = readNcuOcc(decodeText(bytes), warnings);
    use(scenario.device, scenario.launch);
}

constexpr auto table = std::to_array<Reader>({
    {"cubin", "zoo-sm90-cuda12.cubin triton/row_sum.cubin", cubin},
    {"fatbin", "zoo-lz4.fatbin zoo-zstd.fatbin", fatbin},
    {"any_file", "zoo-lz4.fatbin zoo.whl", anyFile},
    {"compiler_log", "zoo-sm90-cuda12.log linked.log", compilerLog},
    {"nsight_csv", "zoo-h200-raw.csv zoo-h200-details.csv", nsightCsv},
    {"triton_metadata", "triton/row_sum.json", tritonMetadata},
    {"batch", "h200-clusters.csv", batch},
    {"scenarios", "scenarios-v1.json", scenarios},
    {"ncu_occ", "calculator.ncu-occ", ncuOcc},
});

} // namespace

std::span<const Reader> readers() {
    return table;
}

} // namespace warpfit::test
