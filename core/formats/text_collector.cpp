#include "warpfit/formats/text_collector.hpp"

#include "warpfit/formats/compiler_log.hpp"
#include "warpfit/formats/device_query.hpp"
#include "warpfit/formats/input_limits.hpp"
#include "warpfit/formats/ncu_occ.hpp"
#include "warpfit/formats/nsight_csv.hpp"
#include "warpfit/formats/ptx.hpp"
#include "warpfit/formats/snapshot.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/parallel.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

constexpr std::size_t mostErrors = 100;
constexpr std::size_t mostQueuedSnapshots = 32;

/// "x.cubin" for "x.json", and "a.whl(x.cubin)" for "a.whl(x.json)".
std::string cubinBeside(std::string jsonName) {
    const auto at = jsonName.rfind(".json");
    return at == std::string::npos ? jsonName : jsonName.replace(at, std::string_view(".json").size(), ".cubin");
}

} // namespace

void addError(OpenedFile& file, const std::string& name, const std::string& message) {
    if (file.errors.size() < mostErrors) {
        file.errors.push_back(fmt::format("{}: {}", name, message));
    }
}

void TextCollector::addMessages(const std::string& name, const std::vector<std::string>& warnings,
                                const std::vector<std::string>& errors) {
    for (const std::string& warning : warnings) {
        m_result.warnings.push_back(fmt::format("{}: {}", name, warning));
    }
    for (const std::string& error : errors) {
        addError(m_result, name, error);
    }
}

bool TextCollector::read(const std::string& name, std::string_view text) {
    if (trimmed(text).starts_with('{') && readJson(name, text)) {
        return true;
    }
    if (name == m_chosenName && contains(text, "\"warpfit-scenarios\"")) {
        addScenarios(readScenarioFile(text));
        return true;
    }
    if (isSnapshot(text)) {
        m_snapshots.emplace_back(name, text);
        if (m_snapshots.size() >= mostQueuedSnapshots) {
            finish();
        }
        return true;
    }
    // A CI log can hold both.
    const bool hasKernels = readKernelText(name, text);
    DeviceQueryReport report = readDeviceQuery(text);
    const bool failuresMatter = !hasKernels && report.hosts.empty();
    addMessages(name, report.warnings, failuresMatter ? report.failures : std::vector<std::string>());
    addMessages(name, failuresMatter ? std::vector<std::string>() : report.failures, {});
    for (Host& host : report.hosts) {
        addHost(name, std::move(host));
    }
    return hasKernels || !report.hosts.empty() || !report.failures.empty();
}

void TextCollector::addHost(const std::string& name, Host host) {
    input_limits::check(m_result.devices.size() + host.devices.size(), input_limits::devices, "devices");
    host.file = name;
    m_result.devices.insert(m_result.devices.end(), host.devices.begin(), host.devices.end());
    m_result.hosts.push_back(std::move(host));
}

void TextCollector::finish() {
    const auto queued = std::exchange(m_snapshots, {});
    std::vector<Host> hosts(queued.size());
    std::vector<std::string> errors(queued.size());
    forEachInParallel(queued.size(), [&](std::size_t index, std::size_t /*worker*/) {
        try {
            hosts[index] = readSnapshot(queued[index].second);
        } catch (const InputError& error) {
            errors[index] = error.what();
        }
    });
    for (std::size_t index = 0; index < queued.size(); ++index) {
        if (errors[index].empty()) {
            addHost(queued[index].first, std::move(hosts[index]));
        } else {
            addError(m_result, queued[index].first, errors[index]);
        }
    }
}

bool TextCollector::readKernelText(const std::string& name, std::string_view text) {
    if (CompilerLog log = readCompilerLog(text);
        log.hasCompilerOutput && (!log.kernels.empty() || name == m_chosenName)) {
        addMessages(name, log.warnings, log.errors);
        m_code.addKernels(name, std::move(log.kernels));
    } else if (isNsightCsv(text)) {
        NsightProfile profile = readNsightCsv(text);
        addMessages(name, {}, profile.errors);
        m_code.addKernels(name, std::move(profile.launches));
        std::ranges::move(profile.devices, std::back_inserter(m_result.devices));
    } else if (isPtx(text)) {
        m_code.addPtx(text);
    } else {
        return false;
    }
    return true;
}

bool TextCollector::readJson(const std::string& name, std::string_view text) {
    if (isTritonMetadata(text)) {
        m_sawTritonMetadata = true;
        m_code.addTritonLaunch(cubinBeside(name), readTritonMetadata(text));
    } else if (name == m_chosenName && contains(text, "\"reg_per_thread\"")) {
        addScenarios({.current = readNcuOcc(text, m_result.warnings)});
    } else {
        return false;
    }
    return true;
}

void TextCollector::addScenarios(ScenarioSet set) {
    m_result.devices.push_back(set.current.device);
    for (const Scenario& scenario : set.pinned) {
        if (std::ranges::count(m_result.devices, scenario.device) == 0) {
            m_result.devices.push_back(scenario.device);
        }
    }
    m_result.scenarios = std::move(set);
}

} // namespace warpfit
