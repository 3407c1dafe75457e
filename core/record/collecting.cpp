#include "warpfit/record/collecting.hpp"

#include "warpfit/record/socket_address.hpp"
#include "warpfit/record/unseen_children.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <random>
#include <span>
#include <utility>

namespace warpfit {
namespace {

class CollectingLoop {
public:
    using Clock = std::chrono::steady_clock;

    CollectingLoop(Collector& collector, const RecordingSocket& listener, int endOfProgram,
                   const std::function<void(Recording)>& save)
        : m_collector(collector), m_listener(listener), m_save(save),
          m_watched{{listener.descriptor, POLLIN, 0}, {endOfProgram, POLLIN, 0}} {
        if (const Recording settings = collector.recording(); settings.durationNs) {
            m_span = std::chrono::nanoseconds(settings.skipNs + *settings.durationNs);
        }
    }

    Recording run() && {
        for (bool isDone = false; !isDone;) {
            const bool isQuiet = m_endsAt && m_watched.size() == firstProcess && !mayStillConnect(m_listener.name);
            const int readyCount = poll(m_watched.data(), m_watched.size(), isQuiet ? 0 : tick.count());
            isDone = m_endsAt && ((isQuiet && readyCount <= 0) || Clock::now() > *m_endsAt);
            readProcesses();
            if (m_watched[0].revents != 0) {
                acceptProcess();
            }
            if (m_watched[1].revents != 0) {
                readEndOfProgram();
            }
            keepToSpan();
            lookForUnseen();
            saveNowAndThen();
        }
        Recording recording = recordingSoFar();
        for (const pollfd& process : std::span(m_watched).subspan(firstProcess)) {
            close(process.fd);
        }
        return recording;
    }

private:
    static constexpr std::size_t firstProcess = 2;
    static constexpr std::chrono::duration<int, std::milli> tick{50};
    static constexpr std::chrono::seconds savePeriod{2};
    /// For the processes that outlive the command.
    static constexpr std::chrono::seconds endPatience{2};

    static std::int64_t unixTimeMs() {
        return duration_cast<std::chrono::milliseconds>(std::chrono::system_clock::now().time_since_epoch()).count();
    }

    Recording recordingSoFar() {
        Recording recording = m_collector.recording();
        recording.end = m_end;
        recording.fromToUnixMs = {m_startUnixMs, unixTimeMs()};
        recording.processes.unseen = m_unseen.count();
        return recording;
    }

    void lookForUnseen() {
        if (Clock::now() >= m_looksAt) {
            const Clock::time_point start = Clock::now();
            m_unseen.look();
            // Among many processes a look takes long, and reading comes first.
            constexpr int restPerLook = 20;
            m_looksAt = start + std::max<Clock::duration>(tick, (Clock::now() - start) * restPerLook);
        }
    }

    void acceptProcess() {
        const int process = accept4(m_watched[0].fd, nullptr, nullptr, SOCK_CLOEXEC);
        if (hasTrustedPeer(process)) {
            m_watched.push_back({process, POLLIN, 0});
        } else {
            close(process);
        }
    }

    void readProcesses() {
        for (pollfd& process : std::span(m_watched).subspan(firstProcess)) {
            if (process.revents == 0) {
                continue;
            }
            const ssize_t count = read(process.fd, m_buffer.data(), m_buffer.size());
            m_hasNews = true;
            if (count <= 0 || !m_collector.take(process.fd, std::string_view(m_buffer).substr(0, count))) {
                m_collector.close(process.fd);
                close(std::exchange(process.fd, -1));
            }
        }
        m_watched.erase(std::remove_if(m_watched.begin() + firstProcess, m_watched.end(),
                                       [](const pollfd& process) { return process.fd < 0; }),
                        m_watched.end());
    }

    void readEndOfProgram() {
        if (ProgramEnd end; read(std::exchange(m_watched[1].fd, -1), &end, sizeof end) == sizeof end) {
            m_end = end;
        }
        m_endsAt = Clock::now() + endPatience;
    }

    /// The processes switch CUPTI off when they find that nothing more can come from this side.
    void keepToSpan() {
        if (m_span && m_collector.hasSeenLaunch() && !m_spanEndsAt) {
            m_spanEndsAt = Clock::now() + *m_span;
        }
        if (m_spanEndsAt && Clock::now() > *m_spanEndsAt) {
            for (const pollfd& process : std::span(m_watched).subspan(firstProcess)) {
                m_collector.markSpanOver();
                shutdown(process.fd, SHUT_WR);
            }
        }
    }

    /// A slow disk must not hold up the reading, and through that the program.
    void saveNowAndThen() {
        const bool isSaving = m_saving.valid() && m_saving.wait_for(Clock::duration()) != std::future_status::ready;
        if (isSaving || !m_collector.hasSeenLaunch()) {
            m_savedAt = Clock::now();
        } else if (m_hasNews && !m_endsAt && Clock::now() - m_savedAt > savePeriod) {
            m_hasNews = false;
            m_savedAt = Clock::now();
            m_saving = std::async(std::launch::async, m_save, recordingSoFar());
        }
    }

    Collector& m_collector;
    const RecordingSocket& m_listener;
    const std::function<void(Recording)>& m_save;
    std::vector<pollfd> m_watched; ///< The listener, the end of the program, and then the processes.
    std::string m_buffer = std::string(256 * kibibyte, '\0');
    std::optional<Clock::duration> m_span;
    std::optional<Clock::time_point> m_spanEndsAt;
    std::optional<Clock::time_point> m_endsAt;
    std::optional<ProgramEnd> m_end;
    std::int64_t m_startUnixMs = unixTimeMs();
    UnseenChildren m_unseen{getppid()};
    Clock::time_point m_looksAt = Clock::now() + tick;
    bool m_hasNews = false;
    Clock::time_point m_savedAt = Clock::now();
    std::future<void> m_saving;
};

} // namespace

RecordingSocket listenForRecorders() {
    std::random_device random;
    RecordingSocket listener{fmt::format("warpfit-{:08x}{:08x}", random(), random()),
                             socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    const sockaddr_un address = abstractAddress(listener.name.c_str());
    if (bind(listener.descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        listen(listener.descriptor, SOMAXCONN) != 0) {
        throw UnavailableError("cannot open a local socket: " + std::generic_category().message(errno));
    }
    return listener;
}

Recording collectUntilEnd(Collector& collector, const RecordingSocket& listener, int endOfProgram,
                          const std::function<void(Recording)>& save) {
    return CollectingLoop(collector, listener, endOfProgram, save).run();
}

} // namespace warpfit
