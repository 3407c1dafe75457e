#include "warpfit/replay/launch_bench.hpp"

#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

using namespace std::chrono_literals;
using Request = WorkerRequest;
using Status = WorkerReply::Status;

constexpr int mostOpenAttempts = 6;
// More are probed while there is time.
constexpr std::size_t surelyProbedPointers = 32;
constexpr auto probingTime = 1s;
constexpr int mostFailedProbes = 3;
// A variant that takes longer than this many times the launch, and a second, counts as one that never ends.
constexpr int slowestVariantFactor = 50;

/// The median, and the range between the quartiles.
std::pair<std::int64_t, std::int64_t> middleAndSpread(std::vector<std::int64_t> timesNs) {
    std::ranges::sort(timesNs);
    const std::size_t quarter = timesNs.size() / 4;
    return {timesNs.at(timesNs.size() / 2), timesNs[timesNs.size() - 1 - quarter] - timesNs[quarter]};
}

std::size_t repeatsFor(std::int64_t bothNs) {
    constexpr std::int64_t pointNs = 25'000'000;
    // Emptying L2 and restoring memory, twice.
    constexpr std::int64_t preparationNs = 300'000;
    const std::int64_t fewest = bothNs < 4 * pointNs ? 7 : 3;
    return std::clamp<std::int64_t>(pointNs / (bothNs + preparationNs), fewest, 25) | 1;
}

} // namespace

LaunchBench::LaunchBench(std::filesystem::path cliProgram, std::filesystem::path folder, const CapturedWork& work,
                         std::size_t step, std::int64_t recordedNs)
    : m_cliProgram(std::move(cliProgram)), m_folder(std::move(folder)), m_work(work), m_step(step),
      m_asRunNs(recordedNs) {}

void LaunchBench::note(std::string sentence) {
    if (std::ranges::count(m_notes, sentence) == 0) {
        m_notes.push_back(std::move(sentence));
    }
}

WorkerReply LaunchBench::ask(const Request& request, std::chrono::nanoseconds patience, const std::stop_token& stop) {
    // It is dropped unless it answers well.
    std::unique_ptr<WorkerProcess> worker = std::move(m_worker);
    WorkerReply reply = worker->ask(request, patience, stop);
    if (reply.status == Status::Unavailable) {
        throw UnavailableError(reply.detail);
    }
    if (reply.status == Status::Done || reply.status == Status::Refused) {
        m_worker = std::move(worker);
    }
    for (const std::string& sentence : reply.notes) {
        note(sentence);
    }
    return reply;
}

std::chrono::nanoseconds LaunchBench::patienceForOneRun() const {
    // Restoring and comparing memory take less than a nanosecond for a byte, on any GPU.
    return 1s + std::chrono::nanoseconds((slowestVariantFactor * m_asRunNs) + (m_work.memory.imageBytes / 2));
}

void LaunchBench::open(const std::stop_token& stop) {
    WorkerReply reply{Status::AddressTaken};
    for (int attempt = 0; attempt < mostOpenAttempts && reply.status == Status::AddressTaken; ++attempt) {
        m_worker = std::make_unique<WorkerProcess>(m_cliProgram);
        // The GPU's utilisation still shows an earlier process of ours.
        reply = ask({.kind = Request::Kind::Open, .path = m_folder, .number = m_step, .looksAtLoad = !m_hasOpened},
                    5min, stop);
    }
    m_hasOpened = true;
    if (reply.status != Status::Done) {
        m_worker.reset();
        throw NotReplayedError(reply.detail);
    }
}

std::string LaunchBench::whatMayBeMissing() const {
    if (m_work.memory.isCut) {
        return "its allocations were too large to capture whole";
    }
    if (m_work.steps.size() > 1 && !m_work.memory.pointsToHost) {
        return "its graph may use textures, or have had copies or fills changed or nodes switched off";
    }
    return m_work.memory.pointsToHost ? "it points to pinned host memory, which is not captured"
                                      : "it may use textures, or memory that none of its pointers leads to";
}

void LaunchBench::runAsRun(const std::stop_token& stop) {
    const WorkerReply reply =
        ask({Request::Kind::RunAsRun}, (m_work.steps.size() > 1 ? 60s : 5s) + patienceForOneRun(), stop);
    if (reply.status != Status::Done || reply.output == VariantOutput::Differs) {
        m_worker.reset();
    }
    switch (reply.status) {
    case Status::Done: break;
    case Status::Timeout:
        throw NotReplayedError("it does not end by itself, so it may wait for another kernel, a GPU or the host");
    case Status::Fault:
        throw NotReplayedError(fmt::format("its replay faults ({}): {}", reply.detail, whatMayBeMissing()));
    default: throw NotReplayedError(reply.detail);
    }
    if (reply.output == VariantOutput::Differs) {
        throw NotReplayedError(fmt::format("its replay does not give the program's output ({}): {}, or other work "
                                           "wrote to its memory meanwhile",
                                           reply.detail, whatMayBeMissing()));
    }
    if (reply.output == VariantOutput::Unstable) {
        m_instability = reply.detail;
    }
    m_asRunNs = reply.timesNs.at(0);
    m_pointerCount = reply.count;
    m_hasEffect = reply.hasEffect;
}

void LaunchBench::probe(const std::stop_token& stop) {
    const auto send = [&](const Request& request) {
        const WorkerReply reply = ask(request, patienceForOneRun(), stop);
        m_hasEffect = m_hasEffect || reply.hasEffect;
        m_failedProbes += reply.status == Status::Done ? 0 : 1;
        return reply.count > 0;
    };
    for (const Request& useful : m_usefulProbes) {
        if (m_worker) {
            send(useful);
        }
    }
    const std::size_t count = m_pointerCount;
    const auto deadline = std::chrono::steady_clock::now() + probingTime;
    while (m_worker && !m_isProbed) {
        m_isProbed = m_failedProbes >= mostFailedProbes || m_probeCount >= 2 * count ||
                     (m_probeCount >= 2 * surelyProbedPointers && std::chrono::steady_clock::now() > deadline);
        if (m_isProbed) {
            break;
        }
        const Request request{
            .kind = Request::Kind::Probe, .number = m_probeCount % count, .spoilsAll = m_probeCount >= count};
        ++m_probeCount;
        if (send(request)) {
            m_usefulProbes.push_back(request);
        }
    }
    if (m_failedProbes > 2 * mostFailedProbes) {
        throw NotReplayedError("it faults now and then");
    }
    if (m_worker && m_probeCount < m_pointerCount) {
        note(fmt::format("Behind {} of its {} pointers, a write that changes nothing could be left out unnoticed.",
                         formatCount(static_cast<std::int64_t>(m_pointerCount - m_probeCount)),
                         formatCount(static_cast<std::int64_t>(m_pointerCount))));
    }
}

void LaunchBench::prepare(const std::stop_token& stop) {
    while (!m_worker) {
        open(stop);
        runAsRun(stop);
        if (!m_instability) {
            probe(stop);
        }
    }
}

LaunchBench::Result LaunchBench::run(const std::filesystem::path& cubin, const LaunchSizes& sizes, bool isCareful,
                                     const std::stop_token& stop) {
    prepare(stop);
    const auto failure = [](const WorkerReply& reply) {
        return Result{.output = reply.status == Status::Timeout ? VariantOutput::Timeout : VariantOutput::Fault,
                      .detail = reply.detail,
                      .isRefused = reply.status == Status::Refused};
    };
    const WorkerReply checked = ask({Request::Kind::Check, cubin, 0, sizes}, patienceForOneRun(), stop);
    if (checked.status != Status::Done) {
        return failure(checked);
    }
    const std::int64_t bothNs = m_asRunNs + checked.timesNs.at(0);
    const std::size_t repeats = repeatsFor(bothNs) * (isCareful ? 3 : 1);
    const WorkerReply timed = ask({.kind = Request::Kind::Time, .number = repeats, .looksAtLoad = isCareful},
                                  patienceForOneRun() + (4 * repeats * std::chrono::nanoseconds(bothNs)) + 2s, stop);
    if (timed.status != Status::Done) {
        return failure(timed);
    }
    const auto [timeNs, spreadNs] = middleAndSpread(timed.timesNs);
    const auto [asRunNs, asRunSpreadNs] = middleAndSpread(timed.asRunTimesNs);
    m_asRunNs = asRunNs;
    Result result{VariantTiming{timeNs, spreadNs, asRunNs, asRunSpreadNs}, checked.output, checked.detail,
                  static_cast<int>(checked.count)};
    if (result.output == VariantOutput::Same && !timed.detail.empty()) {
        result.output = VariantOutput::Differs;
        result.detail = "in a later run, " + timed.detail;
    }
    if (m_instability) {
        result.output = VariantOutput::Unstable;
        result.detail = checked.detail.empty() ? *m_instability : checked.detail;
    } else if (!m_hasEffect && checked.output == VariantOutput::Same) {
        result.output = VariantOutput::Unchecked;
    }
    return result;
}

} // namespace warpfit
