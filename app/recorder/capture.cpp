#include "app/recorder/capture.hpp"

#include "app/recorder/describe_work.hpp"
#include "app/recorder/memory_server.hpp"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <span>
#include <utility>

namespace warpfit::recorder {
namespace {

using Request = messages::Request;

// A full disk or a slow one can hold the collector up between two requests.
constexpr int requestPatienceSeconds = 30;
constexpr int mostVainWaits = 2;

/// Counts the launches of each function and shape, or graph. Where two meet in the table, the newer stays.
struct LaunchCount {
    std::uint64_t key;
    std::uint64_t launches;
    std::uint64_t nextOffered;
};

class Capturing {
public:
    void start(const cupti::Library& tools, void* subscriber, Channel& records) {
        const char* address = std::getenv(messages::captureVariable);
        if (address == nullptr || !driver::load(m_cuda) || !m_requests.connect(address, requestPatienceSeconds)) {
            return;
        }
        m_tools = &tools;
        m_records = &records;
        m_isOn = true;
        using Calls = std::span<const std::uint32_t>;
        for (const Calls calls :
             {Calls(cupti::launchCalls), Calls(cupti::cooperativeLaunchCalls), Calls(cupti::configuredLaunchCalls),
              Calls(cupti::graphLaunchCalls), Calls(cupti::instantiateCalls), Calls(cupti::graphUpdateCalls),
              Calls(cupti::nodeUpdateCalls), Calls(cupti::beginGraphCalls), Calls(cupti::endGraphCalls),
              Calls(cupti::moduleLoadCalls)}) {
            for (const std::uint32_t id : calls) {
                tools.enableCallback(1, subscriber, cupti::driverDomain, id);
            }
        }
    }

    void stop() { m_isOn = false; }
    void abandon() {
        stop();
        m_requests.abandon();
    }

    void onCall(std::uint32_t id, const cupti::DriverCall& call) {
        if (isWatching) {
            // Whatever the driver calls on the way is not the program's.
            if (call.site == cupti::callReturns && id == m_watchedCall) {
                finishWatching();
            }
        } else if (m_isOn && !std::exchange(isInside, true)) {
            if (isLaunch(id)) {
                // It could write to what another thread is capturing, so it waits. Failing that, it goes uncounted.
                if (call.site != cupti::callReturns && m_graphsInTheMaking == 0 &&
                    (m_isTakingLong ? pthread_mutex_trylock(&m_mutex) == 0 : lock())) {
                    onLaunchCall(id, call);
                    unlockUnlessWatching();
                }
            } else if (call.site == cupti::callReturns) {
                onReturn(id, call);
            } else if (isOneOf(cupti::beginGraphCalls, id)) {
                ++m_graphsInTheMaking;
                // A wait for the GPU would spoil the graph, so one that is under way ends first.
                if (lock()) {
                    unlockUnlessWatching();
                }
            } else {
                lastLoadedNs = 0;
            }
            isInside = false;
        }
    }

    static inline thread_local std::uint64_t lastLoadedNs = 0;

private:
    static inline thread_local bool isInside = false;
    static inline thread_local bool isWatching = false;

    static bool isOneOf(std::span<const std::uint32_t> calls, std::uint32_t id) {
        return std::ranges::count(calls, id) > 0;
    }

    /// The second form of each call means the thread's own stream by the default one.
    static driver::Handle streamMeant(driver::Handle stream, std::span<const std::uint32_t> calls, std::uint32_t id) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        return stream == nullptr && id == calls.back() ? reinterpret_cast<driver::Handle>(driver::threadStream)
                                                       : stream;
    }

    static bool isLaunch(std::uint32_t id) {
        return isOneOf(cupti::launchCalls, id) || isOneOf(cupti::cooperativeLaunchCalls, id) ||
               isOneOf(cupti::configuredLaunchCalls, id) || isOneOf(cupti::graphLaunchCalls, id);
    }

    /// Never for ever, and only a second while the capturing thread waits for the GPU, whose work may need this
    /// thread's next launch.
    bool lock() {
        bool isLocked = false;
        for (int seconds = 0; !isLocked && seconds < requestPatienceSeconds; ++seconds) {
            const bool wasWaitingForGpu = m_isWaitingForGpu;
            timespec until{};
            clock_gettime(CLOCK_REALTIME, &until);
            ++until.tv_sec;
            isLocked = pthread_mutex_timedlock(&m_mutex, &until) == 0;
            if (wasWaitingForGpu && m_isWaitingForGpu) {
                break;
            }
        }
        m_isTakingLong = !isLocked;
        return isLocked;
    }

    void unlockUnlessWatching() {
        if (!isWatching) {
            m_isTakingLong = false;
            pthread_mutex_unlock(&m_mutex);
        }
    }

    void onLaunchCall(std::uint32_t id, const cupti::DriverCall& call) {
        const bool isCooperative = isOneOf(cupti::cooperativeLaunchCalls, id);
        if (m_graphsInTheMaking > 0) {
            // Nothing may wait for the GPU then, and most launches only become nodes.
        } else if (isCooperative || isOneOf(cupti::launchCalls, id)) {
            const auto& launch = *static_cast<const driver::LaunchCall*>(call.parameters);
            m_stream =
                streamMeant(launch.stream, isCooperative ? cupti::cooperativeLaunchCalls : cupti::launchCalls, id);
            onLaunch(id, {launch.function,
                          {launch.grid, launch.threads, launch.sharedBytes},
                          launch.parameters,
                          isCooperative ? nullptr : launch.extra,
                          isCooperative});
        } else if (isOneOf(cupti::configuredLaunchCalls, id)) {
            if (const auto& launch = *static_cast<const driver::ConfiguredLaunchCall*>(call.parameters);
                launch.config != nullptr) {
                m_stream = streamMeant(launch.config->stream, cupti::configuredLaunchCalls, id);
                onLaunch(id, {launch.function, *launch.config, launch.parameters, launch.extra});
            }
        } else {
            const auto* arguments = static_cast<const driver::Handle*>(call.parameters);
            m_stream = streamMeant(arguments[1], cupti::graphLaunchCalls, id);
            if (const auto instance = reinterpret_cast<std::uintptr_t>(arguments[0]); countAndIsDue(instance)) {
                offer(id, instance);
            }
        }
    }

    void onReturn(std::uint32_t id, const cupti::DriverCall& call) {
        const auto* arguments = static_cast<const driver::Handle*>(call.parameters);
        const bool hasSucceeded = *call.result == driver::success;
        if (isOneOf(cupti::endGraphCalls, id) || (isOneOf(cupti::beginGraphCalls, id) && !hasSucceeded)) {
            m_graphsInTheMaking -= m_graphsInTheMaking > 0 ? 1 : 0;
        } else if (!hasSucceeded || isOneOf(cupti::beginGraphCalls, id)) {
            // There is nothing to tell.
        } else if (isOneOf(cupti::moduleLoadCalls, id)) {
            const auto module = reinterpret_cast<std::uintptr_t>(*static_cast<driver::Handle*>(arguments[0]));
            Channel::Batch(*m_records).putValue(messages::Kind::Module, messages::Module{module, lastLoadedNs});
        } else if (lock()) {
            describeGraphCall(id, arguments);
            unlockUnlessWatching();
        }
    }

    void describeGraphCall(std::uint32_t id, const driver::Handle* arguments) {
        if (isOneOf(cupti::instantiateCalls, id)) {
            driver::Handle instance = *static_cast<driver::Handle*>(arguments[0]);
            // An earlier graph may have had that handle.
            countOf(reinterpret_cast<std::uintptr_t>(instance)) = {};
            describeGraph(m_cuda, instance, arguments[1], *m_records);
        } else if (isOneOf(cupti::graphUpdateCalls, id)) {
            describeGraph(m_cuda, arguments[0], arguments[1], *m_records);
        } else {
            describeNodeUpdate(m_cuda, arguments[0], arguments[1],
                               *static_cast<const driver::KernelNode*>(arguments[2]), *m_records);
        }
    }

    void onLaunch(std::uint32_t id, const KernelLaunch& launch) {
        auto key = reinterpret_cast<std::uintptr_t>(launch.function);
        const auto& [grid, threads, sharedBytes, stream, options, optionCount] = launch.config;
        for (const std::uint32_t size : {grid[0], grid[1], grid[2], threads[0], threads[1], threads[2], sharedBytes}) {
            key = (key * mixer) + size;
        }
        if (countAndIsDue(key)) {
            describeLaunch(m_cuda, launch, *m_records);
            offer(id, 0);
        }
    }

    LaunchCount& countOf(std::uint64_t key) { return m_counts[(key * mixer >> 32U) % m_counts.size()]; }

    bool countAndIsDue(std::uint64_t key) {
        m_count = &countOf(key);
        if (m_count->key != key) {
            *m_count = {key, 0, 1};
        }
        if (++m_count->launches < m_count->nextOffered) {
            return false;
        }
        m_heldSinceNs = nowNs();
        return true;
    }

    void offer(std::uint32_t id, std::uint64_t work) {
        int ordinal = 0;
        m_cuda.ctxGetDevice(&ordinal);
        Channel::Batch(*m_records)
            .putValue(messages::Kind::Offer,
                      messages::Offer{work, m_count->launches, static_cast<std::uint64_t>(ordinal)});
        m_watchedCall = id;
        isWatching = serve(m_records->isWanted());
    }

    void finishWatching() {
        isWatching = false;
        isInside = true;
        m_heldSinceNs = m_resumedNs;
        const bool hasEnded = waitAndPause();
        // The collector goes by its time.
        m_tools->activityFlushAll(0);
        Channel::Batch(*m_records)
            .putValue(messages::Kind::Ran, messages::Interval{m_resumedNs, hasEnded ? nowNs() : 0});
        serve(true);
        isInside = false;
        unlockUnlessWatching();
    }

    /// Returns whether the collector wants the launch watched.
    bool serve(bool isHeard) {
        Request request{};
        while (isHeard && (isHeard = m_requests.receive(&request, sizeof request)) &&
               request.kind != Request::Kind::Done && request.kind != Request::Kind::Watch) {
            if (request.kind == Request::Kind::Wait) {
                m_requests.send(bytesOf(std::uint64_t{waitAndPause() ? 1U : 0U}));
            } else {
                m_server.answer(request);
            }
        }
        const bool isToWatch = isHeard && request.kind == Request::Kind::Watch;
        if (!isToWatch) {
            m_count->nextOffered = m_count->launches + request.count;
            m_server.release(m_isPaused);
        }
        if (!isHeard || (!isToWatch && m_vainWaits >= mostVainWaits)) {
            abandon();
        }
        if (std::exchange(m_isPaused, false)) {
            m_resumedNs = nowNs();
            Channel::Batch(*m_records).putValue(messages::Kind::Paused, messages::Interval{m_heldSinceNs, m_resumedNs});
        }
        return isToWatch;
    }

    bool waitAndPause() {
        m_isWaitingForGpu = true;
        m_isPaused = m_server.waitForGpu(m_stream);
        m_isWaitingForGpu = false;
        m_vainWaits += m_isPaused ? 0 : 1;
        if (m_isPaused) {
            Channel::Batch(*m_records).putValue(messages::Kind::Paused, messages::Interval{nowNs(), 0});
        }
        return m_isPaused;
    }

    [[nodiscard]] std::uint64_t nowNs() const {
        std::uint64_t ns = 0;
        m_tools->getTimestamp(&ns);
        return ns;
    }

    static constexpr std::uint64_t mixer = 0x9E3779B97F4A7C15;

    const cupti::Library* m_tools = nullptr;
    Channel* m_records = nullptr;
    driver::Library m_cuda{};
    Channel m_requests;
    MemoryServer m_server{m_cuda, m_requests};
    std::atomic<bool> m_isOn = false;
    std::atomic<bool> m_isWaitingForGpu = false;
    std::atomic<bool> m_isTakingLong = false;
    std::atomic<int> m_graphsInTheMaking = 0;
    pthread_mutex_t m_mutex = PTHREAD_MUTEX_INITIALIZER; ///< It guards all that follows.
    std::array<LaunchCount, 16384> m_counts{};
    LaunchCount* m_count = nullptr;
    int m_vainWaits = 0;
    driver::Handle m_stream = nullptr;
    std::uint32_t m_watchedCall = 0;
    bool m_isPaused = false;
    std::uint64_t m_heldSinceNs = 0;
    std::uint64_t m_resumedNs = 0;
};

// Made on demand, so that its tables take no room in the library's file. It is never destroyed.
std::atomic<Capturing*> capturing;

} // namespace

void startCapturing(const cupti::Library& tools, void* subscriber, Channel& records) {
    void* room = std::getenv(messages::captureVariable) != nullptr ? std::malloc(sizeof(Capturing)) : nullptr;
    if (room != nullptr) {
        capturing = new (room) Capturing;
        pthread_atfork(nullptr, nullptr, [] { capturing.load()->abandon(); });
        capturing.load()->start(tools, subscriber, records);
    }
}

void stopCapturing() {
    if (Capturing* state = capturing) {
        state->stop();
    }
}

void onCallWhileCapturing(std::uint32_t id, const cupti::DriverCall& call) {
    if (Capturing* state = capturing) {
        state->onCall(id, call);
    }
}

void noteLoadedCode(std::uint64_t loadedNs) {
    Capturing::lastLoadedNs = loadedNs;
}

} // namespace warpfit::recorder
