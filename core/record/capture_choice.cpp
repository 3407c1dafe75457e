#include "warpfit/record/capture_choice.hpp"

#include "warpfit/kernel/kernel_chooser.hpp"
#include "warpfit/kernel/library_names.hpp"
#include "warpfit/kernel/replay.hpp"
#include "warpfit/profile/kernel_names.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <bit>

namespace warpfit {
namespace {

// A program that changes its grid all the time would otherwise wait for the GPU at every launch.
constexpr std::uint64_t mostShapesLookedAt = 16;
// So that two shapes of about the same time do not take turns.
constexpr double heavierShapeFactor = 1.5;
constexpr std::uint64_t quickCaptureBytes = 256 * mebibyte;
// For a kernel that has had all the time so far.
constexpr std::uint64_t slowestEarlyCaptureBytes = 16 * gibibyte;
// The kernel time must have grown by so much since the last new kernel.
constexpr double settledFactor = 1.25;

} // namespace

bool isKernelMeant(std::string_view name, const std::string& symbol) {
    if (KernelChooser(name).offer(symbol) != KernelChooser::Match::None) {
        return true;
    }
    // A short name keeps some of the template arguments, and which ones depends on the other kernels.
    const std::string whole = demangled(symbol);
    const std::string shortName = shortKernelNames(std::array{std::string_view(whole)}).front();
    const auto stemOf = [](std::string_view text) { return text.substr(0, text.find('<')); };
    const auto words = split(name.substr(stemOf(name).size()), "<>, …");
    return name == shortName || (stemOf(name) == stemOf(shortName) &&
                                 std::ranges::all_of(words, [&whole](auto word) { return contains(whole, word); }));
}

CaptureChoice::Candidate& CaptureChoice::candidateFor(const std::string& symbol) {
    const auto [place, isNew] = m_candidates.try_emplace(symbol);
    Candidate& candidate = place->second;
    if (isNew) {
        m_recordedAtLastNewKernelNs = m_recordedNs;
        candidate.isAllowed = m_names.empty() || std::ranges::any_of(m_names, [&symbol](const std::string& name) {
                                  return isKernelMeant(name, symbol);
                              });
        if (isCommunication(demangled(symbol))) {
            candidate.canBeCaptured = false;
            candidate.refusal = "it is a collective, which waits for other GPUs";
        }
    }
    return candidate;
}

void CaptureChoice::weigh(Candidate& candidate, Shape& shape) {
    const auto calls = static_cast<double>(shape.calls);
    const double weightNs =
        shape.totalNs * std::max(1.0, static_cast<double>(shape.offeredCalls) / std::max(1.0, calls));
    candidate.weightNs += weightNs - shape.weightNs;
    m_weightNs += weightNs - shape.weightNs;
    shape.weightNs = weightNs;
}

void CaptureChoice::addLaunch(std::size_t group, const std::function<Key()>& keyOf, std::int64_t durationNs) {
    m_byGroup.resize(std::max(m_byGroup.size(), group + 1));
    auto& [candidate, shape] = m_byGroup[group];
    if (candidate == nullptr) {
        const Key key = keyOf();
        candidate = &candidateFor(key.first);
        shape = &candidate->shapes[key.second];
        shape->group = shape->group.value_or(group);
    }
    m_recordedNs += static_cast<double>(durationNs);
    ++shape->calls;
    shape->totalNs += static_cast<double>(durationNs);
    weigh(*candidate, *shape);
}

CaptureChoice::Rivals CaptureChoice::rivalsOf(const Candidate& own, double weightNs) const {
    Rivals rivals;
    for (const auto& [symbol, other] : m_candidates) {
        if (&other != &own && other.isAllowed && (own.isRefused() || !other.isRefused())) {
            rivals.heavierCount += other.weightNs > weightNs ? 1 : 0;
            rivals.weightNs += other.weightNs;
        }
    }
    return rivals;
}

bool CaptureChoice::matters(const Candidate& candidate, std::size_t places, double leastShare) const {
    const Rivals rivals = rivalsOf(candidate, candidate.weightNs);
    if (!m_names.empty()) {
        return candidate.isAllowed && rivals.heavierCount < mostReplayedKernels;
    }
    return rivals.heavierCount < places &&
           (rivals.heavierCount == 0 || candidate.weightNs >= leastShare * (candidate.weightNs + rivals.weightNs));
}

/// It is offered again only when its launches have doubled.
bool CaptureChoice::mayMatter(const Candidate& candidate) const {
    return matters(candidate, usualReplayedKernels * 3 / 2, leastReplayedShare / 2);
}

CaptureChoice::Interest CaptureChoice::offer(const Key& key, std::uint64_t calls, bool isFirstLaunch) {
    Candidate& candidate = candidateFor(key.first);
    if (!candidate.isAllowed || !candidate.canBeCaptured) {
        return Interest::Never;
    }
    const auto known = candidate.shapes.find(key.second);
    if (known == candidate.shapes.end() || known->second.calls == 0) {
        const bool hasFailed = known != candidate.shapes.end() && known->second.hasFailed;
        const std::uint64_t count = ++candidate.unknownShapes;
        return !hasFailed && (count <= mostShapesLookedAt || std::has_single_bit(count)) ? Interest::OnceItsTimeIsKnown
                                                                                         : Interest::NotNow;
    }
    known->second.offeredCalls = std::max(known->second.offeredCalls, calls);
    weigh(candidate, known->second);
    if (!isWorthHolding(key, isFirstLaunch, 0)) {
        return Interest::NotNow;
    }
    return known->second.imageBytes <= mostBytesWorthSaving(key) ? Interest::Now : Interest::Soon;
}

bool CaptureChoice::isWorthHolding(const Key& key, bool isFirstLaunch, std::int64_t atMostNs) {
    Candidate& candidate = candidateFor(key.first);
    Shape& shape = candidate.shapes[key.second];
    if (shape.calls == 0) {
        shape.totalNs = static_cast<double>(atMostNs);
        weigh(candidate, shape);
        shape.totalNs = 0;
    }
    if (shape.hasFailed || !candidate.canBeCaptured ||
        !(isFirstLaunch ? matters(candidate, usualReplayedKernels, leastReplayedShare) : mayMatter(candidate))) {
        return false;
    }
    if (!candidate.held) {
        return true;
    }
    const Held& held = *candidate.held;
    return held.sizes == key.second ? held.isFirstLaunch && !isFirstLaunch
                                    : shape.weightNs > heavierShapeFactor * candidate.shapes[held.sizes].weightNs;
}

std::uint64_t CaptureChoice::mostBytesWorthSaving(const Key& key) {
    const Candidate& candidate = candidateFor(key.first);
    // In a loop, the kernel that has just run is a launch ahead of the others.
    const Shape& shape = candidateFor(key.first).shapes[key.second];
    const double aheadNs = shape.calls > 1 ? shape.totalNs / static_cast<double>(shape.calls) : 0;
    if (!m_names.empty() || (m_recordedNs > settledFactor * m_recordedAtLastNewKernelNs &&
                             rivalsOf(candidate, candidate.weightNs - aheadNs).heavierCount < usualReplayedKernels)) {
        return UINT64_MAX;
    }
    const double share = candidate.held ? 0 : candidate.weightNs / std::max(1.0, m_weightNs);
    return std::max(quickCaptureBytes, static_cast<std::uint64_t>(share * slowestEarlyCaptureBytes));
}

void CaptureChoice::noteSize(const Key& key, std::uint64_t bytes) {
    candidateFor(key.first).shapes[key.second].imageBytes = bytes;
}

bool CaptureChoice::isHeavier(const Key& key, const Key& other) {
    return candidateFor(key.first).shapes[key.second].weightNs >
           candidateFor(other.first).shapes[other.second].weightNs;
}

void CaptureChoice::hold(const Key& key, const std::string& captureName, bool isFirstLaunch,
                         std::optional<std::int64_t> timeNs) {
    candidateFor(key.first).held = {key.second, captureName, isFirstLaunch, timeNs};
}

void CaptureChoice::refuse(const Key& key, const std::string& reason) {
    if (Candidate& candidate = candidateFor(key.first); candidate.canBeCaptured) {
        candidate.shapes[key.second].hasFailed = true;
        candidate.refusal = reason;
    }
}

std::map<std::string, std::uint64_t> CaptureChoice::trim(std::map<std::string, std::uint64_t> bytesByCapture,
                                                         std::uint64_t limitBytes) {
    std::vector<Candidate*> holders;
    for (auto& [symbol, candidate] : m_candidates) {
        if (candidate.held && mayMatter(candidate)) {
            holders.push_back(&candidate);
        } else {
            candidate.held.reset();
        }
    }
    std::ranges::sort(holders, std::greater(), &Candidate::weightNs);
    std::map<std::string, std::uint64_t> kept;
    std::uint64_t keptBytes = 0;
    for (Candidate* holder : holders) {
        const Held held = holder->held.value_or(Held());
        const std::uint64_t bytes = kept.contains(held.captureName) ? 0 : bytesByCapture[held.captureName];
        if (kept.empty() || keptBytes + bytes <= limitBytes) {
            kept[held.captureName] += bytes;
            keptBytes += bytes;
        } else {
            holder->held.reset();
            holder->refusal = "kernels with more time have used up the capture's room on the disk";
        }
    }
    return kept;
}

void CaptureChoice::noteBusy(const std::string& symbol) {
    candidateFor(symbol).hasMetOtherCapture = true;
}

std::set<std::string> CaptureChoice::symbolsThatMatter() {
    double capturableNs = 0;
    for (auto& [symbol, candidate] : m_candidates) {
        for (auto& [sizes, shape] : candidate.shapes) {
            shape.offeredCalls = 0;
            weigh(candidate, shape);
        }
        capturableNs += candidate.isRefused() ? 0 : candidate.weightNs;
    }
    // It spares holding each of thousands of kernels against all the others.
    const double leastWeightNs = m_names.empty() ? capturableNs / static_cast<double>(100 + m_candidates.size()) : 0;
    std::set<std::string> symbols;
    for (const auto& [symbol, candidate] : m_candidates) {
        if (candidate.weightNs >= leastWeightNs && matters(candidate, usualReplayedKernels, leastReplayedShare)) {
            symbols.insert(symbol);
        }
    }
    return symbols;
}

std::string CaptureChoice::whyNotHeld(const Candidate& candidate, const Shape& heaviest) {
    if (!candidate.refusal.empty()) {
        return candidate.refusal;
    }
    if (candidate.hasMetOtherCapture) {
        return "it ran while another process was being captured; name it alone with --kernel";
    }
    return heaviest.imageBytes > 0 ? "it had too little of the time when it ran; name it with --kernel"
                                   : "its process did not offer it, as with a driver before 550, while it builds a "
                                     "graph, or after it has twice waited for its GPU in vain";
}

void CaptureChoice::finish(Recording& recording) {
    const std::set<std::string> chosen = symbolsThatMatter();
    for (auto& [symbol, candidate] : m_candidates) {
        const auto heaviest =
            std::ranges::max_element(candidate.shapes, {}, [](const auto& each) { return each.second.weightNs; });
        if (heaviest == candidate.shapes.end() || !heaviest->second.group || !chosen.contains(symbol)) {
            candidate.held.reset();
            continue;
        }
        const auto heldGroup = candidate.held ? candidate.shapes[candidate.held->sizes].group : std::nullopt;
        RecordedGroup& group = recording.groups.at(heldGroup.value_or(heaviest->second.group.value_or(0)));
        const std::optional<Kernel>& code = recording.kernels.at(group.kernel).code;
        Replay replay{.name = demangled(symbol)};
        replay.origin = code && code->isTriton ? KernelOrigin::Triton : originByName(replay.name);
        const std::int64_t meanNs = group.tally.totalNs / std::max<std::int64_t>(1, group.tally.timedCalls);
        replay.recordedNs = meanNs;
        if (candidate.held && heldGroup) {
            replay.captureName = candidate.held->captureName;
            replay.recordedNs = candidate.held->timeNs.value_or(meanNs);
        } else {
            candidate.held.reset();
            replay.notReplayed = whyNotHeld(candidate, heaviest->second);
        }
        group.replay = std::make_shared<const Replay>(std::move(replay));
    }
}

} // namespace warpfit
