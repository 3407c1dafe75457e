#include "warpfit/report/runs_on_report.hpp"

#include "warpfit/report/json_rows.hpp"
#include "warpfit/report/runs_on_text.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

Table outcomeTable(const RunsOn& runs) {
    const bool hasDrivers = std::ranges::any_of(runs.gpus, [](const AskedGpu& gpu) { return gpu.driver.has_value(); });
    Table table{{"GPU", "Target", "Verdict", "Native", "JIT", "No code", "Cannot launch", "Needs driver"}};
    if (hasDrivers) {
        table.header.emplace_back("Has driver");
    }
    for (const GpuOutcome& outcome : runs.outcomes) {
        const auto capability = outcome.gpu.device.capability();
        const auto count = [&outcome](std::int64_t number) { return outcome.verdict ? formatCount(number) : "-"; };
        Row& row = table.rows.emplace_back(Row{outcome.label(), capability ? capability->targetName() : "-",
                                               codeVerdictWord(outcome), count(outcome.nativeModules),
                                               count(outcome.jitModules), count(outcome.modulesWithoutCode),
                                               outcome.isLaunchChecked() ? count(std::ssize(outcome.blocked)) : "-",
                                               outcome.driverNeed ? driverNeedText(*outcome.driverNeed) : "-"});
        if (const auto& driver = outcome.gpu.driver) {
            row.push_back(driver->name + (outcome.modulesTooNew > 0 ? ", too old" : "") +
                          (outcome.droppedAfterBranch ? ", too new" : ""));
        } else if (hasDrivers) {
            row.emplace_back("-");
        }
    }
    return table;
}

Prose runsOnProse(const RunsOn& runs) {
    Prose prose{runsOnAnswer(runs, runs.outcomes)};
    if (runs.remedy) {
        Preformatted flags;
        for (const auto& [label, words] : remedyFlags(*runs.remedy)) {
            flags.text += fmt::format("{:<9}{}\n", label + ':', words);
        }
        prose.emplace_back(Paragraph{remedySentences(*runs.survey, *runs.remedy)});
        prose.emplace_back(std::move(flags));
    }
    prose.emplace_back(rowsOf(outcomeTable(runs)));
    std::ranges::move(runsOnDetails(runs, runs.outcomes), std::back_inserter(prose));
    return prose;
}

/// The members that CSV and JSON share.
JsonValue gpuRecord(const RunsOn& runs, std::size_t index, bool isFlat) {
    const AskedGpu& gpu = runs.gpus[index];
    const GpuOutcome& outcome = runs.outcomes[runs.outcomeOfGpu[index]];
    const auto ifJudged = [&outcome](std::int64_t count) { return outcome.verdict ? JsonValue(count) : JsonValue(); };
    JsonValue record{{"device", gpu.device.name()},
                     {"host", gpu.host.empty() ? JsonValue() : JsonValue(gpu.host)},
                     {"ordinal", orNull(gpu.device.ordinal())},
                     {"compute_capability", orNull(gpu.device.capability(), &ComputeCapability::toString)},
                     {"verdict", orNull(outcome.verdict, codeVerdictKey)}};
    JsonValue& modules = isFlat ? record : record["modules"];
    modules["native"] = ifJudged(outcome.nativeModules);
    modules["jit"] = ifJudged(outcome.jitModules);
    modules["no_code"] = ifJudged(outcome.modulesWithoutCode);
    record["kernels_that_cannot_launch"] =
        runs.survey->hasKernels ? ifJudged(std::ssize(outcome.blocked)) : JsonValue();
    record["modules_not_launch_checked"] = ifJudged(outcome.modulesNotLaunchChecked);
    const auto& need = outcome.driverNeed;
    record["needs_cuda"] = need ? JsonValue(need->cuda.version.toString()) : JsonValue();
    record["needs_driver"] = need ? orNull(driverBranchFor(need->cuda.version)) : JsonValue();
    record["needed_for"] = orNull(need, &DriverNeed::cause);
    record["driver"] = orNull(gpu.driver, &Driver::name);
    const bool isTooOld = outcome.modulesTooNew > 0;
    record["driver_too_old"] =
        isTooOld || (gpu.driver && need && !outcome.isDriverInDoubt) ? JsonValue(isTooOld) : JsonValue();
    record["caveat"] = orNull(outcome.caveat);
    record["dropped_after_driver"] = orNull(outcome.droppedAfterBranch);
    return record;
}

JsonValue gpuResultJson(const RunsOn& runs, std::size_t index) {
    const GpuOutcome& outcome = runs.outcomes[runs.outcomeOfGpu[index]];
    JsonValue result = gpuRecord(runs, index, false);
    JsonValue& loads = result["loads"] = JsonValue::array();
    for (const GroupLoading& loading : outcome.groups) {
        loads.push_back(loading.image != nullptr ? JsonValue(loading.image->name()) : JsonValue());
    }
    JsonValue& kernels = result["cannot_launch"] = JsonValue::array();
    for (const BlockedKernel& blocked : outcome.blocked) {
        kernels.push_back({{"name", demangled(blocked.kernel->symbol)},
                           {"symbol", blocked.kernel->symbol},
                           {"file", blocked.kernel->file},
                           {"threads", blocked.threads},
                           {"code", blocked.code},
                           {"reason", blocked.reason}});
    }
    return result;
}

JsonValue buildFlagsJson(const BuildFlags& flags) {
    const auto names = [](std::span<const Target> targets) {
        JsonValue list = JsonValue::array();
        std::ranges::transform(targets, std::back_inserter(list), &Target::toString);
        return list;
    };
    const CudaVersion first = flags.toolkits.first;
    return {{"gencode", flags.gencode},
            {"cmake_cuda_architectures", flags.cmakeArchitectures},
            {"torch_cuda_arch_list", flags.torchArchList},
            {"added", names(flags.added)},
            {"dropped", names(flags.dropped)},
            {"first_toolkit", first == CudaVersion{} ? JsonValue() : JsonValue(first.toString())},
            {"last_toolkit", orNull(flags.toolkits.last, &CudaVersion::toString)}};
}

JsonDocument runsOnJson(const RunsOn& runs) {
    const CodeSurvey& survey = *runs.survey;
    std::vector<std::string> unread = survey.errors;
    unread.insert(unread.end(), survey.gaps.begin(), survey.gaps.end());
    const auto groupAt = [&survey](std::size_t index) {
        const CodeGroup& group = survey.groups[index];
        return JsonValue{{"file", group.file},
                         {"files", group.fileCount},
                         {"modules", group.moduleCount},
                         {"targets", group.imageNames()}};
    };
    return {JsonValue{{"remedy", orNull(runs.remedy, buildFlagsJson)},
                      {"unread", unread},
                      {"without_gpu_code", survey.filesWithoutCode}},
            {{"results", runs.gpus.size(), [&runs](std::size_t index) { return gpuResultJson(runs, index); }},
             {"groups", survey.groups.size(), groupAt}}};
}

} // namespace

Report runsOnReport(const std::shared_ptr<const RunsOn>& runs) {
    const auto records = [runs] {
        const auto at = [runs](std::size_t index) { return gpuRecord(*runs, index, true); };
        return runs->gpus.empty() ? Rows() : rowsOf(at(0), runs->gpus.size(), at);
    };
    return {[runs](Medium) { return runsOnProse(*runs); }, records, [runs] { return runsOnJson(*runs); }};
}

} // namespace warpfit
