#pragma once

#include <QDeadlineTimer>
#include <QObject>

#include <filesystem>
#include <functional>
#include <map>
#include <stop_token>

class QTimer;

namespace warpfit::ui {

/// Tells when files or folders have been written again. It polls, off the GUI thread, because change notices miss
/// network and WSL mounts, and end when a build removes its folder.
class FileWatch : public QObject {
    Q_OBJECT

public:
    /// The changeStamp() of each file, from before it was read.
    using Stamps = std::map<std::filesystem::path, std::size_t>;

    /// The same files, as they are now.
    static Stamps renewed(Stamps stamps, const std::stop_token& stop);
    /// A file that is there already keeps its earlier stamp, so that an edit since then is still seen.
    static void addFile(Stamps& stamps, const std::filesystem::path& file, const std::stop_token& stop);

    /// It looks only while `isWanted`, or always without that.
    explicit FileWatch(QObject* parent, std::function<bool()> isWanted = {});
    ~FileWatch() override { m_stop.request_stop(); }

    /// Drops a look that is under way, and a retry. With none, it rests.
    void watch(Stamps stamps);
    void markSeen() { m_stamps = m_lastSeen; }
    /// Signals once more even without a change, after a longer wait each time. A file can become readable with no
    /// new date or size, as when a mount returns.
    void retryLater();
    [[nodiscard]] const Stamps& stamps() const { return m_stamps; }

signals:
    /// After each look once the writer has finished, until it has new stamps or the change is marked as seen.
    void changed();

private:
    [[nodiscard]] bool isWanted() const { return !m_isWanted || m_isWanted(); }
    void look();
    void takeLook(const Stamps& seen);

    std::function<bool()> m_isWanted;
    QTimer* m_timer;
    std::stop_source m_stop;
    Stamps m_stamps;
    Stamps m_lastSeen;
    std::chrono::milliseconds m_retryWait{};
    QDeadlineTimer m_retry{QDeadlineTimer::Forever};
};

} // namespace warpfit::ui
