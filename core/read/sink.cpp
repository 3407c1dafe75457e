#include "warpfit/read/sink.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/device/other_vendor.hpp"
#include "warpfit/kernel/code_choice.hpp"
#include "warpfit/kernel/code_module.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/parallel.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace warpfit {
namespace {

constexpr std::size_t mostMessages = 100;

std::optional<std::string> jetsonCaveatFor(std::span<const Kernel> kernels, std::optional<ComputeCapability> device) {
    for (const Kernel& kernel : kernels) {
        if (device && kernel.target && kernel.target->capability != *device && crossesJetson(*kernel.target, *device)) {
            return jetsonCaveat(*kernel.target, *device);
        }
    }
    return std::nullopt;
}

} // namespace

void Sink::addKernels(const InputFile& input, std::vector<Kernel> kernels, bool areChosen) {
    input_limits::check(m_file.kernels.size() + m_unchosen.size() + kernels.size(), input_limits::kernels, "kernels");
    forEachRangeInParallel(kernels.size(), [&](std::size_t first, std::size_t end) {
        input.onProgress(0);
        for (Kernel& kernel : std::span(kernels).subspan(first, end - first)) {
            kernel.file = input.name;
            kernel.name = demangled(kernel.symbol);
        }
    });
    moveOnto(areChosen ? m_file.kernels : m_unchosen, kernels);
    m_file.holdsCode = true;
    ++m_additions;
}

void Sink::addOtherCode(const OtherCode& code) {
    m_other.hasPtx |= code.hasPtx;
    m_other.hasLto |= code.hasLto;
    m_other.hasUnlinked |= code.hasUnlinked;
    m_other.targets.insert(code.targets.begin(), code.targets.end());
    m_other.modulesLeftToJit += code.modulesLeftToJit;
}

void Sink::addPtxKernels(const InputFile& input, std::vector<std::string> symbols) {
    m_ptxKernels.emplace_back(input.name, std::move(symbols));
    m_file.holdsCode = m_other.hasPtx = true;
}

void Sink::addTritonLaunch(std::string cubinName, TritonLaunch launch) {
    m_tritonLaunches[std::move(cubinName)] = std::move(launch);
}

void Sink::addDevice(const Device& device) {
    if (const auto refusal = otherVendorRefusal(device.name())) {
        throw InputError(*refusal);
    }
    input_limits::check(m_file.devices.size() + 1, input_limits::devices, "devices");
    m_file.devices.push_back(device);
    ++m_additions;
}

void Sink::addHost(const InputFile& input, Host host) {
    for (const Device& device : host.devices) {
        addDevice(device);
    }
    host.file = input.name;
    input_limits::check(m_file.hosts.size() + 1, input_limits::devices, "hosts");
    m_file.hosts.push_back(std::move(host));
    ++m_additions;
}

std::optional<Device> Sink::likeliestDevice() const {
    if (!m_file.devices.empty()) {
        return m_file.devices.front();
    }
    const auto& capability = options().device;
    const Device* architecture = capability ? findInCatalog(capability->targetName()) : nullptr;
    return architecture != nullptr ? std::optional(*architecture) : std::nullopt;
}

void Sink::addScenarios(ScenarioSet set) {
    addDevice(set.current.device);
    for (const Scenario& scenario : set.pinned) {
        if (std::ranges::count(m_file.devices, scenario.device) == 0) {
            addDevice(scenario.device);
        }
    }
    m_file.scenarios = std::move(set);
}

void Sink::addVerification(VerificationRun run) {
    addDevice(run.device);
    m_file.verification = std::move(run);
}

void Sink::addDeviceOnce(const Device& device) {
    const auto isIt = [&device](const Device& each) {
        return each.ordinal() == device.ordinal() && isSameModel(each, device);
    };
    if (device.text("name") && std::ranges::none_of(m_file.devices, isIt)) {
        addDevice(device);
    }
}

void Sink::addProfile(const InputFile& input, ProfileRecorder recorder, std::string profiler) {
    if (const std::string problem = recorder.problem(); !problem.empty()) {
        fail(input.name, problem);
    }
    input_limits::check(m_profiles.size() + 1, input_limits::devicesPerFile, "profiles in one file");
    m_profiles.push_back(std::move(recorder).finish(input.name, std::move(profiler)));
    ++m_additions;
}

void Sink::addSingleLaunches(std::vector<SingleLaunch> launches) {
    input_limits::check(m_file.singleLaunches.size() + launches.size(), input_limits::kernels, "kernels");
    m_additions += launches.size();
    moveOnto(m_file.singleLaunches, launches);
}

void Sink::joinProfiles() {
    std::vector<Profile> parts;
    RepeatFilter repeats;
    for (Profile& part : m_profiles) {
        if (!repeats.admits(part)) {
            warn(part.runs.front().file, RepeatFilter::warning);
        } else {
            parts.push_back(std::move(part));
        }
    }
    if (parts.empty()) {
        return;
    }
    const Profile& profile =
        m_file.profile.emplace(parts.size() == 1 ? std::move(parts.front()) : mergeProfiles(std::move(parts)));
    for (const ProfiledGpu& gpu : profile.gpus) {
        if (gpu.device) {
            addDeviceOnce(*gpu.device);
        }
    }
}

void Sink::addMessage(std::vector<std::string>& list, std::string message) {
    ++m_additions;
    if (list.size() < mostMessages) {
        list.push_back(std::move(message));
    } else {
        ++m_messagesLeftOut;
    }
}

void Sink::warn(const std::string& name, std::string_view message) {
    addMessage(m_file.warnings, fmt::format("{}: {}", name, message));
}

void Sink::addGap(const std::string& name, std::string_view message) {
    addMessage(m_file.gaps, fmt::format("{}: {}", name, message));
}

void Sink::addDeviceGap(const std::string& name, std::string_view message) {
    if (m_deviceGaps.size() < mostMessages) {
        m_deviceGaps.push_back(fmt::format("{}: {}", name, message));
    }
}

void Sink::fail(const std::string& name, std::string_view message) {
    addMessage(m_file.errors, fmt::format("{}: {}", name, message));
}

void Sink::passOver(const std::string& name, std::string reason, std::int64_t count) {
    m_file.passedOver.try_emplace(name, PassedOver{std::move(reason), 0}).first->second.count += count;
}

void Sink::merge(Sink&& other) {
    OpenedFile& theirs = other.m_file;
    input_limits::check(m_file.kernels.size() + m_unchosen.size() + theirs.kernels.size() + other.m_unchosen.size(),
                        input_limits::kernels, "kernels");
    input_limits::check(m_file.devices.size() + theirs.devices.size(), input_limits::devices, "devices");
    moveOnto(m_file.kernels, theirs.kernels);
    moveOnto(m_unchosen, other.m_unchosen);
    moveOnto(m_file.devices, theirs.devices);
    moveOnto(m_file.hosts, theirs.hosts);
    moveOnto(m_ptxKernels, other.m_ptxKernels);
    moveOnto(m_profiles, other.m_profiles);
    moveOnto(m_deviceGaps, other.m_deviceGaps);
    addSingleLaunches(std::move(theirs.singleLaunches));
    for (const auto list : {&OpenedFile::warnings, &OpenedFile::gaps, &OpenedFile::errors}) {
        for (std::string& message : theirs.*list) {
            addMessage(m_file.*list, std::move(message));
        }
    }
    m_file.passedOver.merge(theirs.passedOver);
    m_file.holdsCode |= theirs.holdsCode;
    m_tritonLaunches.merge(other.m_tritonLaunches);
    m_messagesLeftOut += other.m_messagesLeftOut;
    addOtherCode(other.m_other);
}

void Sink::applyTritonLaunches() {
    for (Kernel& kernel : m_unchosen) {
        const auto found = m_tritonLaunches.find(kernel.file);
        if (found != m_tritonLaunches.end() && found->second.problem.empty()) {
            found->second.applyTo(kernel);
        } else if (found != m_tritonLaunches.end()) {
            addMessage(m_file.errors, found->second.problem);
        }
    }
}

void Sink::notePtxOnlyKernels() {
    if (m_ptxKernels.empty() || m_request->modules.take) {
        return;
    }
    std::unordered_set<std::string_view> compiled;
    for (const auto* kernels : {&m_file.kernels, &m_unchosen}) {
        std::ranges::transform(*kernels, std::inserter(compiled, compiled.end()), &Kernel::symbol);
    }
    for (const auto& [name, symbols] : m_ptxKernels) {
        const auto count =
            std::ranges::count_if(symbols, [&](const auto& symbol) { return !compiled.contains(symbol); });
        if (count > 0 && !compiled.empty()) {
            addGap(name,
                   fmt::format("it has {} only as PTX, which has no register counts", formatCount(count, "kernel")));
        }
    }
}

std::string Sink::whyNoKernels() const {
    const auto& device = options().device;
    const bool canJit = m_other.modulesLeftToJit > 0;
    if (m_other.hasUnlinked) {
        return "it holds only unlinked (-rdc) code, whose figures are not final; open the device-linked program or "
               "library";
    }
    if (device && !m_other.targets.empty() &&
        std::ranges::none_of(m_other.targets, [&device](const Target& target) { return target.runsOn(*device); })) {
        std::vector<std::string> names;
        std::ranges::transform(m_other.targets, std::back_inserter(names), &Target::toString);
        return fmt::format("it has no code for {}, only for {}{}", device->targetName(), listInWords(names),
                           canJit ? "; the driver would compile its PTX at run time" : "");
    }
    if (m_other.hasLto && !canJit) {
        return "it holds only LTO code, which gets its registers when it is linked; open the linked program or library";
    }
    if (m_other.hasPtx && (m_other.targets.empty() || canJit)) {
        return "it holds only PTX, which gets its registers when it is compiled; build for a real target, such as "
               "-arch=sm_90";
    }
    return m_file.warnings.empty() && m_file.gaps.empty() ? "its GPU code has no kernels" : "";
}

void Sink::requireSomething(const std::string& rootName) const {
    const bool hasLaunches = (m_file.profile && !m_file.profile->kernels.empty()) || !m_file.singleLaunches.empty();
    const bool hasModules = m_request->modules.take && m_file.holdsCode;
    const bool hasGpus = !m_file.devices.empty() || !m_file.hosts.empty();
    if (!hasGpus && m_file.kernels.empty() && !hasLaunches && !hasModules && !m_file.errors.empty()) {
        if (!m_file.cudaErrors.empty()) {
            throw CudaErrorText(m_file.errors.front(), m_file.cudaErrors);
        }
        throw InputError(m_file.errors.front());
    }
    if (!hasGpus && !m_file.holdsCode && !m_file.holdsLaunches()) {
        if (!m_file.gaps.empty()) {
            throw InputError(m_file.gaps.front());
        }
        if (const auto root = m_file.passedOver.find(rootName); root != m_file.passedOver.end()) {
            throw InputError(fmt::format("{}: {}", rootName, root->second.reason));
        }
        const std::string message = rootName + ": it holds no GPU code";
        // What was passed over may be code that is damaged.
        if (m_file.passedOver.empty()) {
            throw NoGpuCodeError(message);
        }
        throw InputError(message);
    }
}

OpenedFile Sink::finish(const std::string& rootName) && {
    joinProfiles();
    applyTritonLaunches();
    notePtxOnlyKernels();
    for (const Kernel& kernel : m_unchosen) {
        if (kernel.target) {
            m_other.targets.insert(*kernel.target);
        }
    }
    if (const auto& device = options().device) {
        for (const auto& [name, count] : chooseCodeFor(*device, m_unchosen)) {
            passOver(name, "some of its kernels have no code for " + device->targetName(), count);
        }
    }
    moveOnto(m_file.kernels, m_unchosen);
    if (const auto caveat = jetsonCaveatFor(m_file.kernels, options().device)) {
        warn(rootName, *caveat);
    }
    if (!m_file.holdsCode && !m_file.holdsLaunches()) {
        for (std::string& message : m_deviceGaps) {
            addMessage(m_file.gaps, std::move(message));
        }
    }
    requireSomething(rootName);
    if (m_file.holdsCode && m_file.kernels.empty()) {
        if (const std::string reason = whyNoKernels(); !reason.empty()) {
            warn(rootName, reason);
        }
    } else if (m_other.modulesLeftToJit > 0) {
        addGap(rootName, fmt::format("the kernels of {} are not listed, because they are there only as PTX, which the "
                                     "driver compiles at run time",
                                     formatCount(m_other.modulesLeftToJit, "module")));
    }
    m_file.warnings.insert(m_file.warnings.end(), m_file.gaps.begin(), m_file.gaps.end());
    if (m_messagesLeftOut > 0) {
        m_file.warnings.push_back(
            fmt::format("{}: {} not shown", rootName, formatCount(m_messagesLeftOut, "further message")));
    }
    return std::move(m_file);
}

} // namespace warpfit
