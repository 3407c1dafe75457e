#include "warpfit/gpu/replay_worker.hpp"

#include "warpfit/documents/snapshot.hpp"
#include "warpfit/gpu/monitor.hpp"
#include "warpfit/gpu/replay_runner.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/json_fields.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace warpfit {
namespace {

/// The GPU that it was captured on, or else one of that model.
Device gpuForReplay(const Device& captured) {
    const LiveGpus gpus = enumerateGpus({.nvmlLibrary = ""});
    if (gpus.devices.empty()) {
        return gpus.withOrdinal(0);
    }
    const auto likeness = [&captured](const Device& device) {
        return std::pair(device.name() == captured.name() && device.capability() == captured.capability() &&
                             device.number("multiprocessors") == captured.number("multiprocessors"),
                         device.text("uuid") == captured.text("uuid"));
    };
    const Device& nearest = *std::ranges::max_element(gpus.devices, {}, likeness);
    if (!likeness(nearest).first) {
        throw UnavailableError(fmt::format("it was captured on {}, and this computer has {}; capture it again here",
                                           captured.name(), nearest.name()));
    }
    return nearest;
}

class ReplayWorker {
public:
    WorkerReply answer(const WorkerRequest& request) {
        using Status = WorkerReply::Status;
        try {
            return request.kind == WorkerRequest::Kind::Open ? open(request) : run(request);
        } catch (const AddressTakenError& error) {
            return {Status::AddressTaken, error.what()};
        } catch (const Error& error) {
            // A fault shows in whichever call comes next, and in all later ones.
            const CUresult state =
                m_context ? WARPFIT_CU(*m_context, cuStreamSynchronize).attempt(nullptr) : CUDA_SUCCESS;
            if (m_context && state != CUDA_SUCCESS) {
                return {Status::Fault, m_context->errorText(state)};
            }
            return {dynamic_cast<const InputError*>(&error) != nullptr ? Status::Refused : Status::Unavailable,
                    error.what()};
        }
    }

private:
    WorkerReply open(const WorkerRequest& request) {
        CapturedWork work = readCapturedWork(request.path);
        m_device = gpuForReplay(readSnapshot(work.snapshot).devices.at(0));
        WorkerReply reply;
        if (const auto busy = request.looksAtLoad ? whyBusy(m_device, {}) : std::nullopt) {
            reply.notes.push_back(*busy + " The times are not to be trusted.");
        }
        m_context = std::make_unique<GpuContext>(m_device, ProbeOptions());
        m_runner = std::make_unique<ReplayRunner>(*m_context, m_device, std::move(work), request.path, request.number);
        return reply;
    }

    WorkerReply run(const WorkerRequest& request) {
        using enum WorkerRequest::Kind;
        if (!m_runner) {
            throw UnavailableError("no capture is open");
        }
        switch (request.kind) {
        case RunAsRun: return m_runner->runAsRun();
        case Probe: return m_runner->probe(request.number, request.spoilsAll);
        case Check: return m_runner->check(request.path, request.sizes);
        default: break;
        }
        WorkerReply reply = m_runner->time(request.number);
        if (request.looksAtLoad) {
            noteSlowClocks(reply);
        }
        return reply;
    }

    /// At once after the runs, while the clocks are still as they were.
    void noteSlowClocks(WorkerReply& reply) {
        try {
            if (!m_monitor) {
                m_monitor.emplace(m_device);
            }
            const Reading reading = m_monitor->read();
            const auto clockMhz = reading[Sensor::SmClock].value;
            const double peakMhz = static_cast<double>(m_device.number("clock_khz").value_or(0)) / 1e3;
            // As nvbench has it.
            constexpr double leastShareOfPeak = 0.75;
            if (clockMhz && *clockMhz < leastShareOfPeak * peakMhz) {
                const auto reasons = throttleReasons(reading.throttleMask.value.value_or(0));
                reply.notes.push_back(fmt::format(
                    "The GPU was throttled to under three quarters of its clock{}, so the times are longer than usual.",
                    reasons.empty() ? "" : ", by " + listInWords(reasons)));
            }
        } catch (const UnavailableError&) { // NOLINT(bugprone-empty-catch): without NVML, only the spread can tell
        }
    }

    Device m_device;
    std::optional<GpuMonitor> m_monitor;
    std::unique_ptr<GpuContext> m_context;
    std::unique_ptr<ReplayRunner> m_runner;
};

} // namespace

void serveReplay(int socket) {
    // A kernel that never ends must not outlive whoever waits for it.
    std::thread([socket] {
        for (pollfd end{socket, POLLRDHUP, 0}; poll(&end, 1, -1) <= 0;) {
        }
        _exit(0);
    }).detach();
    ReplayWorker worker;
    std::string line;
    for (char letter = 0; read(socket, &letter, 1) == 1;) {
        line += letter;
        if (letter == '\n') {
            const WorkerReply reply = worker.answer(JsonValue::parse(std::exchange(line, {})).get<WorkerRequest>());
            writeAll(socket, compactText(reply) + '\n');
        }
    }
    // The driver frees everything faster than destructors would.
    _exit(0);
}

} // namespace warpfit
