#include "tests/fuzz/targets.hpp"

#include "warpfit/build/gate.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/read/registry.hpp"
#include "warpfit/read/survey_code.hpp"
#include "warpfit/report/comparison_report.hpp"
#include "warpfit/report/device_report.hpp"
#include "warpfit/report/host_report.hpp"
#include "warpfit/report/kernel_report.hpp"
#include "warpfit/report/measurement_report.hpp"
#include "warpfit/report/occupancy_report.hpp"
#include "warpfit/report/profile_report.hpp"
#include "warpfit/report/results_report.hpp"
#include "warpfit/report/runs_on_report.hpp"
#include "warpfit/report/verification_report.hpp"

#include <map>

namespace warpfit::test {
namespace {

void use(const Device& device, const Launch& launch = {}) {
    reportText(propertiesReport(device), Format::Text);
    reportText(occupancyReport(device, launch, {.explain = true}), Format::Text);
}

void use(const std::vector<Host>& hosts) {
    reportText(comparisonReport(groupByConfiguration(hosts), true), Format::Text);
    for (const Host& host : hosts) {
        reportText(hostReport(judgeHosts(std::array{host})), Format::Json);
        reportText(hostReport(judgeHosts(joinHosts({host, host}))), Format::Text);
        if (host.devices.empty()) {
            continue;
        }
        use(host.devices.front());
        reportText(measurementReport(host.devices.front(), {}), Format::Text);
        wouldMoreWarpsHelp(Measurements::of(host.devices.front()), 8);
    }
}

void use(OpenedFile file) {
    if (!file.hosts.empty()) {
        use(file.hosts);
    } else if (file.scenarios) {
        use(file.scenarios->current.device, file.scenarios->current.launch);
    } else if (file.verification) {
        reportText(verificationReport(*file.verification), Format::Text);
    } else if (!file.devices.empty()) {
        use(file.devices.front());
    }
    const WorkloadPointer workload = workloadOf(std::move(file));
    const KernelListPointer list = listKernels(workload);
    std::vector reports{kernelReport(list),
                        diffReport(compareWorkloads(list, list, {{buildChecks().begin(), buildChecks().end()}, 5}))};
    if (workload->profile) {
        reports.push_back(profileReport(summarizeProfile(*workload)));
        reports.push_back(profileReport(summarizeProfile(*workload, catalogDevice("rtx 4090"))));
    }
    for (const Report& report : reports) {
        reportText(report, Format::Text);
        reportText(report, Format::Json);
    }
}

void readWith(const Reader& reader, std::string_view bytes) {
    const ReadRequest request{{.device = bytes.size() % 2 == 0 ? std::nullopt : ComputeCapability::parse("9.0")}};
    Sink sink(request);
    reader.read({"input", Bytes(std::string(bytes))}, sink);
    use(std::move(sink).finish("input"));
}

void anyFile(std::string_view bytes) {
    use(openFile(FileSource{"input", Bytes(std::string(bytes))}));
}

void batch(std::string_view bytes) {
    reportText(batchReport(catalogDevice("H200"), readBatch(decodeText(bytes))), Format::Csv);
}

void runsOn(std::string_view bytes) {
    const FileSource source{"input", Bytes(std::string(bytes))};
    const auto survey = std::make_shared<CodeSurvey>(surveyCode({&source, 1}, {{8, 6}, {9, 0}}));
    reportText(runsOnReport(std::make_shared<RunsOn>(judgeRunsOn(survey, gpusOf(commonGpus())))), Format::Text);
}

std::vector<FuzzTarget> makeTargets() {
    std::map<std::string_view, std::string_view> seeds{
        {"cubin", "zoo-sm90-cuda12.cubin triton/row_sum.cubin"},
        {"host_binary", "scale.o"},
        {"fatbin", "zoo-lz4.fatbin scale-concat-lz4.fatbin"},
        {"windows_binary", "windows/arch.dll windows/arch.obj"},
        {"archive", "zoo.whl windows/arch.lib"},
        {"snapshot", "snapshot-v1.json h100-measured.json"},
        {"scenarios", "scenarios-v1.json"},
        {"verification", "verification-v1.json"},
        {"ncu_occ", "calculator.ncu-occ"},
        {"triton_metadata", "triton/row_sum.json"},
        {"compiler_log", "zoo-sm90-cuda12.log linked.log pastes/ptxas-too-much-shared-verbose.log"},
        {"nsight_csv", "zoo-h200-raw.csv zoo-h200-details.csv profiles/ncu-window.csv"},
        {"nsight_text", "profiles/ncu-text-quoted-h100.txt profiles/ncu-summary.txt"},
        {"systems_csv", "profiles/nsys-gpu-trace.csv"},
        {"systems_database", "profiles/nsys-two-gpus.sqlite"},
        {"recording", "recording-v1.json"},
        {"chrome_trace", "profiles/small-trace.json"},
        {"nvprof", "profiles/nvprof-trace.txt"},
        {"ptx", "bounded.ptx"},
        {"device_query", "device-query.txt"},
        {"nvidia_smi", "pastes/smi-mig.txt pastes/h100-smi-q.txt pastes/h100-smi-q.xml pastes/smi-query.csv "
                       "hosts/topo-8-nvswitch.txt hosts/table-lost-gpu.txt hosts/nvlink-two-inactive.txt"},
        {"torch_properties", "pastes/torch-props-mig.txt"},
        {"torch_warning", "torch-warning.txt"},
        {"triton_error", "pastes/triton-oor-3090.txt"},
        {"known_error", "pastes/no-kernel-image.txt"},
        {"bare_gpu_rows", "pastes/smi-noheader.csv"},
    };
    std::vector<FuzzTarget> targets{
        {"any_file", "zoo-zstd.fatbin linked.log.gz", anyFile},
        {"batch", "launches.csv", batch},
        {"runs_on",
         "loading/concat.fatbin loading/sm_80+sm_86+compute_86.fatbin windows/arch.lib bounded.ptx torch-warning.txt",
         runsOn}};
    for (const Reader& reader : readers()) {
        // These look at no byte past their mark.
        if (!reader.name.ends_with("_report")) {
            targets.push_back({reader.name, seeds[reader.name], std::bind_front(readWith, reader)});
        }
    }
    return targets;
}

} // namespace

std::span<const FuzzTarget> fuzzTargets() {
    static const std::vector<FuzzTarget> targets = makeTargets();
    return targets;
}

} // namespace warpfit::test
