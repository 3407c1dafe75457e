#include "tests/support/testing.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/comparison.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/device/gpu_names.hpp"
#include "warpfit/device/plausibility.hpp"
#include "warpfit/device/printed_gpu.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/report/comparison_report.hpp"
#include "warpfit/report/device_report.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/workload/device_name.hpp"

#include <QDir>

using namespace warpfit;
using namespace warpfit::test;

namespace {

using Figures = std::map<std::string, std::int64_t>;

constexpr std::int64_t giga = 1'000'000'000;

Device printedGpu(const std::string& name, const Figures& figures = {}) {
    Device device(DeviceSource::File, 0);
    device.set("name", name);
    for (const auto& [key, value] : figures) {
        device.set(key, value);
    }
    return device;
}

Device completedGpu(const std::string& name, const Figures& figures) {
    Device device = printedGpu(name, figures);
    device.complete();
    return device;
}

QStringList namesOfDevices(const std::vector<const Device*>& devices) {
    QStringList names;
    for (const Device* device : devices) {
        names << asQString(device->name());
    }
    return names;
}

} // namespace

class CatalogTest : public QObject {
    Q_OBJECT

private slots:
    void resolves_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("NVIDIA GB10") << "GB10 (DGX Spark)";
        QTest::newRow("dgx spark") << "GB10 (DGX Spark)";
        QTest::newRow("NVIDIA Thor") << "Jetson AGX Thor (Thor)";
        QTest::newRow("NVIDIA Tegra X1") << "Jetson Nano (Tegra X1)";
        QTest::newRow("Jetson TX2") << "Jetson TX2 (Tegra X2)";
        QTest::newRow("AGX Orin") << "Jetson Orin (16 SMs, 64 GB)";
        QTest::newRow("3090") << "GeForce RTX 3090";
        QTest::newRow("3090ti") << "GeForce RTX 3090 Ti";
        QTest::newRow("4070 ti super") << "GeForce RTX 4070 Ti SUPER";
        QTest::newRow("5090 laptop") << "GeForce RTX 5090 Laptop GPU";
        QTest::newRow("B300") << "B300 SXM6 AC";
        QTest::newRow("A6000") << "RTX A6000";
        QTest::newRow("A2000") << "RTX A2000";
        QTest::newRow("6000 ada") << "RTX 6000 Ada Generation";
        QTest::newRow("pro 6000 workstation") << "RTX PRO 6000 Blackwell Workstation Edition";
        QTest::newRow("H100 SXM") << "NVIDIA H100 80GB HBM3";
        QTest::newRow("a100_pcie_80gb") << "A100 80GB PCIe";
        QTest::newRow("NVIDIA A100 80GB PCIe MIG 1g.10gb") << "A100 80GB PCIe MIG 1g.10gb";
        QTest::newRow("NVIDIA-A100-SXM4-40GB-MIG-1g.5gb") << "A100-SXM4-40GB MIG 1g.5gb";
        QTest::newRow("h100 1g.10gb+me") << "NVIDIA H100 80GB HBM3 MIG 1g.10gb";
        QTest::newRow("H100 MIG 3g.47gb") << "H100 NVL MIG 3g.47gb";
        QTest::newRow("NVIDIA B200 MIG 3g.90gb") << "B200 MIG 3g.90gb";
    }
    void resolves() { QTEST(asQString(catalogDevice(QTest::currentDataTag()).name()), "name"); }

    void refuses_data() {
        QTest::addColumn<QString>("message");
        QTest::newRow("Orin") << "choose \"Jetson Orin (16 SMs, 64 GB)\" (8.7) or \"Jetson Orin (4 SMs, 16 GB)\" (8.7)";
        QTest::newRow("RTX 6000") << "choose \"Quadro RTX 6000\" (7.5), \"RTX 6000 Ada Generation\" (8.9), \"RTX PRO";
        QTest::newRow("A100 80GB") << "choose \"A100 80GB PCIe\" (8.0) or \"A100-SXM4-80GB\" (8.0)";
        QTest::newRow("A100 MIG 1g.5gb") << "\"A100-PCIE-40GB MIG 1g.5gb\" (8.0) or \"A100-SXM4-40GB MIG 1g.5gb\"";
        QTest::newRow("MIG 1g.10gb") << "fits several GPUs";
        QTest::newRow("GTX 980") << "did you mean \"GTX 980 Ti\" (5.2)?";
        QTest::newRow("RTX 4050") << "did you mean \"RTX 4050 Laptop GPU\" (8.9)?";
        QTest::newRow("Quadro 4000") << "did you mean \"Quadro RTX 4000\" (7.5)";
        QTest::newRow("NVIDIA A10-24Q") << "did you mean \"A10\" (8.6)?";
        QTest::newRow("L30") << "\"A30\" (8.0)";
        QTest::newRow("A30 MIG 3g.20gb") << "the MIG profiles of the A30 are 1g.6gb, 2g.12gb, 4g.24gb";
        QTest::newRow("T4 MIG 1g.5gb") << "no MIG profiles for the T4";
        QTest::newRow("sm_99") << "\"sm_90\"";
        QTest::newRow("MI300X") << "AMD";
        for (const char* name : {"", "TITAN", "RTX", "server", "a", "MIG"}) {
            QTest::newRow(name) << "unknown device";
        }
    }
    void refuses() {
        QFETCH(const QString, message);
        QVERIFY(findInCatalog(QTest::currentDataTag()) == nullptr);
        VERIFY_CONTAINS(errorOf([] { catalogDevice(QTest::currentDataTag()); }), message);
    }

    void everyEntryIsFoundByItsPrintedName() {
        for (const GpuModel& model : gpuModels()) {
            const std::string printed = "NVIDIA " + std::string(model.name);
            QCOMPARE(findInCatalog(printed), &deviceOf({&model}));
            for (const CatalogRow& row : model.slices) {
                const Device& slice = deviceOf({&model, &row});
                QCOMPARE(findInCatalog(printed + " MIG " + std::string(row.text("profile"))), &slice);
                QCOMPARE(findInCatalog(commandLineName(slice)), &slice);
                QVERIFY(slice.number("multiprocessors") <= model.figures.number("multiprocessors"));
            }
        }
    }

    void aFileComesBeforeAShortFormOnly() {
        const Folder folder;
        const std::string snapshot = contentsOf(dataFile("snapshot-v1.json"));
        const auto leave = qScopeGuard([before = QDir::currentPath()] { QDir::setCurrent(before); });
        QDir::setCurrent(asQString(folder.path("").string()));
        for (const char* name : {"3090", "thor", "4090", "T4"}) {
            static_cast<void>(folder.write(name, snapshot));
        }
        QCOMPARE(namedDevices("3090").devices.at(0).source(), DeviceSource::File);
        QCOMPARE(namedDevices("thor").devices.at(0).source(), DeviceSource::File);
        QCOMPARE(namedDevices("4090").devices.at(0).source(), DeviceSource::Catalog);
        QCOMPARE(namedDevices("T4").devices.at(0).source(), DeviceSource::Catalog);
    }

    void publishedFiguresAreMarkedAndReportedOnesWin() {
        const Device& h100 = catalogDevice("H100");
        QCOMPARE(h100.get("peak_tensor_bf16_flops"), (PropertyValue{989'400 * giga, Origin::DataSheet}));
        QCOMPARE(h100.get("nvlink_bytes_per_second"), (PropertyValue{900 * giga, Origin::DataSheet}));
        QCOMPARE(h100.get("peak_bandwidth_bytes_per_second"), (PropertyValue{3'352'320'000'000, Origin::Derived}));
        QCOMPARE(h100.get("peak_fp64_flops"), (PropertyValue{33'454'080'000'000, Origin::Derived}));
        QCOMPARE(catalogDevice("3090").get("clock_khz"), (PropertyValue{1'725'000, Origin::Reported}));
        QCOMPARE(catalogDevice("A10G").get("clock_khz"), (PropertyValue{1'710'000, Origin::DataSheet}));
        QCOMPARE(catalogDevice("L40").get("multiprocessors"), (PropertyValue{142, Origin::DataSheet}));
        COMPARE_TEXT(keyFigures(catalogDevice("L40")), "Ada Lovelace · 8.9 · 142 SMs · 48 GB as sold");
        VERIFY_CONTAINS(multiLineText(h100), "989.4 TFLOP/s  [data sheet]");
    }

    void ratesWithoutADataSheetFollowTheClassOrStayUnknown() {
        const Device& rtx = catalogDevice("RTX 3070");
        QCOMPARE(rtx.get("peak_tensor_fp16_flops"), (PropertyValue{46LL * 1'725'000'000 * 512, Origin::Derived}));
        QCOMPARE(rtx.number("peak_tensor_fp16_half_sum_flops"), 46LL * 1'725'000'000 * 1024);
        QCOMPARE(rtx.number("peak_tensor_fp8_flops"), 0);
        QCOMPARE(catalogDevice("GTX 1660").number("peak_tensor_fp16_flops"), 0);
        for (const char* capped : {"H20-3e", "H800 PCIe", "RTX 5090 D", "sm_90"}) {
            QVERIFY2(!catalogDevice(capped).get("peak_tensor_fp16_flops"), capped);
        }
        QVERIFY(!catalogDevice("H20").get("peak_tensor_fp64_flops"));
    }

    // The two tables have separate sources. Hopper's tensor cores run up to 16 % under the boost clock.
    void dataSheetsAgreeWithTheirClasses() {
        int compared = 0;
        for (const GpuModel& model : gpuModels()) {
            if (!model.dataSheet || !model.classRates) {
                continue;
            }
            const double smHertz = static_cast<double>(model.figures.number("multiprocessors").value() *
                                                       model.dataSheet->number("boost_clock_mhz", 1'000'000).value());
            for (const std::string type : {"fp64", "tf32", "fp16", "bf16", "fp8", "fp4", "int8", "fp64_tensor"}) {
                const auto published =
                    model.dataSheet->number(type + (type == "int8" ? "_tops" : "_tflops"), 1000 * giga);
                const auto perClock = model.classRates->number(type + "_ops");
                if (published && perClock) {
                    const double ratio = smHertz * static_cast<double>(*perClock) / static_cast<double>(*published);
                    QVERIFY2(ratio > 0.96 && ratio < (model.capability.atLeast(9, 0) ? 1.16 : 1.03),
                             (std::string(model.name) + ' ' + type).c_str());
                    ++compared;
                }
            }
        }
        QVERIFY(compared > 200);
    }

    void featuresFollowTheArchitecture() {
        const auto featuresOf = [](const char* name) {
            std::string flags;
            for (const char* key : {"has_bf16", "has_async_copy", "has_fp8", "tensor_map_access", "cluster_launch",
                                    "has_fp4", "tensor_columns_per_sm"}) {
                flags += catalogDevice(name).text(key).value() + ' ';
            }
            return asQString(flags).trimmed();
        };
        QCOMPARE(featuresOf("T4"), "0 0 0 0 0 0 0");
        QCOMPARE(featuresOf("A100"), "1 1 0 0 0 0 0");
        QCOMPARE(featuresOf("L4"), "1 1 1 0 0 0 0");
        QCOMPARE(featuresOf("H100"), "1 1 1 1 1 0 0");
        QCOMPARE(featuresOf("B200"), "1 1 1 1 1 1 512");
        QCOMPARE(featuresOf("sm_107"), "1 1 1 1 1 1 576");
        QCOMPARE(featuresOf("5090"), "1 1 1 1 1 1 0");
    }

    void aSliceGetsItsShareAndNothingOfTheBoard() {
        const std::string board = "NVIDIA H100 80GB HBM3";
        for (const Device& slice :
             {catalogDevice("H100 MIG 1g.10gb"), completedGpu(board + " MIG 1g.10gb", {{"multiprocessors", 16}}),
              completedGpu(board, {{"multiprocessors", 16}}),
              completedGpu(board,
                           {{"multiprocessors", 16}, {"mig_slice", 1}, {"default_power_limit_milliwatts", 700'000}})}) {
            QCOMPARE(slice.get("peak_tensor_fp16_flops"), (PropertyValue{989'400 * giga * 16 / 132, Origin::Derived}));
            for (const char* key : {"peak_bandwidth_bytes_per_second", "board_power_milliwatts",
                                    "nvlink_bytes_per_second", "mig_profiles"}) {
                QVERIFY2(!slice.get(key), key);
            }
        }
        QVERIFY(!completedGpu(board, {{"mig_slice", 1}}).get("peak_tensor_fp16_flops"));
        QVERIFY(!completedGpu(board, {{"nvml_memory_bytes", 9984 * mebibyte}}).get("peak_tensor_fp16_flops"));
    }

    void onlyThatModelGetsItsFigures() {
        const Device saved = openFile(dataFile("snapshot-v1.json")).devices.at(0);
        QCOMPARE(saved.get("peak_tensor_fp8_flops"), (PropertyValue{1'978'900 * giga, Origin::DataSheet}));
        // Drivers print this name for other boards than the one that the alias means.
        QVERIFY(!completedGpu("NVIDIA H100", {{"multiprocessors", 132}}).get("peak_tensor_fp8_flops"));
        QVERIFY(!completedGpu("NVIDIA H200", {{"compute_capability_major", 8}, {"compute_capability_minor", 0}})
                     .get("peak_tensor_fp8_flops"));
        QVERIFY(!completedGpu("NVIDIA H200", {{"multiprocessors", std::numeric_limits<std::int64_t>::max()}})
                     .get("peak_tensor_fp8_flops"));
    }

    void compareShowsWhatAnL40sLacks() {
        const auto columns = ungrouped(std::array{catalogDevice("L40S"), catalogDevice("H100")});
        const QString text = asQString(reportText(comparisonReport(columns, false), Format::Text)).simplified();
        VERIFY_CONTAINS(text, "Tensor BF16 rate 362.05 TFLOP/s † 989.4 TFLOP/s † (2.73×)");
        VERIFY_CONTAINS(text, "NVLink bandwidth None † 900 GB/s †");
        VERIFY_CONTAINS(text, "Tensor maps (TMA) No Yes");
        VERIFY_CONTAINS(text, "† From a data sheet");
        VERIFY_CONTAINS(reportText(comparisonReport(columns, false), Format::Json), "\"datasheet\"");
    }

    void matchesWhatWasPrinted() {
        const auto matches = [](const std::string& name, const Figures& figures = {}) {
            return namesOfDevices(catalogMatches(printedGpu(name, figures)));
        };
        QCOMPARE(matches("NVIDIA A100-SXM..."), (QStringList{"A100-SXM4-40GB", "A100-SXM4-80GB"}));
        QCOMPARE(matches("NVIDIA A100-SXM...", {{"nvml_memory_bytes", 40960 * mebibyte}}),
                 QStringList{"A100-SXM4-40GB"});
        QCOMPARE(matches("NVIDIA A100-SXM...", {{"nvml_memory_bytes", 65536 * mebibyte}}), QStringList{});
        QCOMPARE(matches("NVIDIA RTX PRO 6000 Blac...", {{"power_limit_milliwatts", 300'000}}),
                 QStringList{"RTX PRO 6000 Blackwell Max-Q Workstation Edition"});
        // Only the first has a data sheet, and both draw this much.
        QCOMPARE(matches("NVIDIA GeForce RTX 4080...",
                         {{"nvml_memory_bytes", 16376 * mebibyte}, {"power_limit_milliwatts", 320'000}}),
                 (QStringList{"GeForce RTX 4080", "GeForce RTX 4080 SUPER"}));
        QCOMPARE(matches("Orin (nvgpu)", {{"multiprocessors", 16}}), QStringList{"Jetson Orin (16 SMs, 64 GB)"});
        QCOMPARE(matches("NVIDIA H200", {{"compute_capability_major", 9}, {"compute_capability_minor", 4}}),
                 QStringList{});
        QCOMPARE(matches("NVIDIA H100"), QStringList{});
        QCOMPARE(matches("3090"), QStringList{});
    }

    void fillsInWhatTheMatchesAgreeOn() {
        Device cut = printedGpu("NVIDIA A100-SXM...");
        QCOMPARE(fillFromCatalog(cut).size(), 2U);
        QCOMPARE(cut.get("multiprocessors"), (PropertyValue{108, Origin::Catalog}));
        QVERIFY(!cut.get("global_memory_bytes"));

        Device known = printedGpu("NVIDIA A100-SXM...", {{"nvml_memory_bytes", 81920 * mebibyte}});
        fillFromCatalog(known);
        COMPARE_TEXT(known.name(), "NVIDIA A100-SXM4-80GB");
        QCOMPARE(known.number("peak_tensor_fp16_flops"), 312'000 * giga);
        VERIFY_CONTAINS(multiLineText(known), "108  [from the catalog]");
        QCOMPARE(readSnapshot(writeSnapshot({.devices = {known}})).devices.at(0), known);

        Device larger = printedGpu("NVIDIA GeForce RTX 3080", {{"nvml_memory_bytes", 12288 * mebibyte}});
        fillFromCatalog(larger);
        QCOMPARE(larger.text("compute_capability"), "8.6");
        QVERIFY(!larger.get("multiprocessors") && !larger.get("global_memory_bytes"));
        QVERIFY(!larger.get("peak_bandwidth_bytes_per_second"));
    }

    void fillsInSlices() {
        Device listed = printedGpu("NVIDIA A100-SXM4-40GB",
                                   {{"mig_slice", 1}, {"multiprocessors", 14}, {"nvml_memory_bytes", 4864 * mebibyte}});
        fillFromCatalog(listed);
        COMPARE_TEXT(listed.name(), "NVIDIA A100-SXM4-40GB MIG 1g.5gb");

        Device part = printedGpu("NVIDIA A100-SXM4-80GB MIG 1c.3g.40gb");
        QVERIFY(fillFromCatalog(part).empty());
        QCOMPARE(part.text("compute_capability"), "8.0");
        QVERIFY(!part.get("multiprocessors") && !part.get("peak_tensor_fp16_flops"));
    }

    void attributesThatGainedANameKeepTheirNumber() {
        const Device saved = openFile(dataFile("snapshot-v1.json")).devices.at(0);
        for (const char* name : {"148", "attribute_148", "cudaDevAttrAtomicReductionSupported"}) {
            QCOMPARE(rawText(saved, findField(name)), "148");
        }
        VERIFY_CONTAINS(reportText(propertiesReport(saved), Format::Json), "\"attribute_148\"");
    }

    void flagsImplausibleValues_data() {
        QTest::addColumn<qint64>("value");
        QTest::addColumn<QString>("reason");
        QTest::newRow("memory_clock_khz") << 13'000LL << "no GPU has less than 100 MHz";
        QTest::newRow("memory_bus_width_bits") << 0LL << "no GPU has less than 32 bits";
        QTest::newRow("max_threads_per_sm") << 1536LL << "capability 9.0 has 2,048";
        QTest::newRow("shared_per_block_optin_bytes") << 0LL << "capability 9.0 has 227 KiB";
        QTest::newRow("global_memory_bytes") << 4'080'992'256LL << "the catalog's H200 has 139.8 GiB";
        QTest::newRow("ecc_enabled") << 7LL << "a flag is 0 or 1, and this is 7";
        QTest::newRow("async_engines") << -1LL << "it is negative";
    }
    void flagsImplausibleValues() {
        QFETCH(const qint64, value);
        QFETCH(const QString, reason);
        Device device = catalogDevice("H200").asSaved();
        device.set(QTest::currentDataTag(), std::int64_t{value});
        QCOMPARE(implausibleValues(device), (ImplausibleValues{{QTest::currentDataTag(), reason.toStdString()}}));
        for (const Format format : {Format::Text, Format::Markdown, Format::Csv, Format::Json}) {
            VERIFY_CONTAINS(reportText(propertiesReport(device), format), reason);
        }
        VERIFY_CONTAINS(reportText(propertiesReport(device), Format::Text), "\nImplausible as reported: ");
    }

    void soundDevicesAreNotFlagged() {
        std::vector<Device> devices = openFile(dataFile("h100-measured.json")).devices;
        devices.insert(devices.end(), catalogGpus().begin(), catalogGpus().end());
        for (const Device& device : devices) {
            COMPARE_TEXT(device.name() + implausibleSummary(implausibleValues(device)), device.name());
        }
    }
};

QTEST_GUILESS_MAIN(CatalogTest)
#include "catalog_test.moc"
