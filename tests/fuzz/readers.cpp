#include "tests/fuzz/readers.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/formats/batch.hpp"
#include "warpfit/formats/comparison_report.hpp"
#include "warpfit/formats/compiler_log.hpp"
#include "warpfit/formats/cubin.hpp"
#include "warpfit/formats/device_query.hpp"
#include "warpfit/formats/device_report.hpp"
#include "warpfit/formats/fatbin.hpp"
#include "warpfit/formats/kernel_report.hpp"
#include "warpfit/formats/measurement_report.hpp"
#include "warpfit/formats/ncu_occ.hpp"
#include "warpfit/formats/nsight_csv.hpp"
#include "warpfit/formats/occupancy_report.hpp"
#include "warpfit/formats/open_file.hpp"
#include "warpfit/formats/ptx.hpp"
#include "warpfit/formats/results_report.hpp"
#include "warpfit/formats/snapshot.hpp"
#include "warpfit/formats/triton_metadata.hpp"
#include "warpfit/formats/verification_report.hpp"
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

void use(const std::vector<Host>& hosts) {
    comparisonReport(groupByConfiguration(hosts), true, Format::Text);
    for (const Host& host : hosts) {
        hostTable(host);
        use(host.devices.front());
        measurementReport(host.devices.front(), {}, Format::Text);
        wouldMoreWarpsHelp(Measurements::of(host.devices.front()), 8);
    }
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

void deviceQuery(std::string_view bytes) {
    use(readDeviceQuery(decodeText(bytes)).hosts);
}

void snapshot(std::string_view bytes) {
    use({readSnapshot(decodeText(bytes))});
}

void verification(std::string_view bytes) {
    verificationReport(readVerificationReport(bytes), Format::Text);
}

void ptx(std::string_view bytes) {
    ptxTarget(bytes);
    ptxEntries(bytes);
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
    {"device_query", "device-query.txt", deviceQuery},
    {"snapshot", "snapshot-v1.json h100-measured.json", snapshot},
    {"verification", "verification-v1.json", verification},
    {"ptx", "bounded.ptx", ptx},
});

} // namespace

std::span<const Reader> readers() {
    return table;
}

} // namespace warpfit::test
