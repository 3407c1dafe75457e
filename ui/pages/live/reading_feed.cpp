#include "ui/pages/live/reading_feed.hpp"

#include "ui/support/qt_text.hpp"

#include <QTimer>

namespace warpfit::ui {
namespace {

auto identityOf(const Device& device) {
    return std::tuple(device.source(), device.ordinal(), device.text("uuid"));
}

} // namespace

ReadingFeed::ReadingFeed(DriverLocation location, QObject* parent)
    : QObject(parent), m_location(std::move(location)), m_task(new Task(this)), m_timer(new QTimer(this)) {
    m_timer->setInterval(periodMilliseconds);
    connect(m_timer, &QTimer::timeout, this, &ReadingFeed::poll);
    connect(m_task, &Task::failed, this, [this](const QString& message) {
        take(std::vector(m_histories.size(), HostMonitor::Answer{.trouble = message.toStdString()}));
    });
}

const GpuHistory* ReadingFeed::historyOf(const Device& device) const {
    const auto found = std::ranges::find(m_histories, identityOf(device),
                                         [](const GpuHistory& each) { return identityOf(each.device); });
    return found != m_histories.end() ? &*found : nullptr;
}

void ReadingFeed::setDevices(const std::vector<Device>& devices) {
    if (std::ranges::equal(devices, m_histories, {}, identityOf,
                           [](const GpuHistory& each) { return identityOf(each.device); })) {
        return;
    }
    setPolling(false);
    m_task->cancel();
    std::vector<GpuHistory> histories;
    for (const Device& device : devices) {
        const GpuHistory* earlier = historyOf(device);
        histories.push_back(earlier != nullptr ? *earlier : GpuHistory{device});
    }
    m_histories = std::move(histories);
}

void ReadingFeed::setPolling(bool polling) {
    if (!polling) {
        m_timer->stop();
        // Lets a laptop's GPU sleep again.
        m_monitor.reset();
    } else if (!m_timer->isActive()) {
        m_timer->start();
        poll();
    }
}

void ReadingFeed::poll() {
    if (m_task->isRunning()) {
        return;
    }
    if (!m_monitor) {
        std::vector<Device> devices(m_histories.size());
        std::ranges::transform(m_histories, devices.begin(), &GpuHistory::device);
        // Its end calls nvmlShutdown, which can wait for the driver.
        m_monitor = makeFreedInBackground<HostMonitor>(devices, m_location);
    }
    m_task->start({}, [this, monitor = m_monitor](const Task::Control&) -> Continuation {
        constexpr std::chrono::milliseconds patience(periodMilliseconds * 9 / 10);
        return [this, answers = monitor->read(patience)] { take(answers); };
    });
}

void ReadingFeed::take(std::vector<HostMonitor::Answer> answers) {
    for (std::size_t place = 0; place < answers.size() && m_timer->isActive(); ++place) {
        auto& [device, readings, trouble] = m_histories.at(place);
        trouble = qs(answers[place].trouble);
        if (std::optional<Reading>& reading = answers[place].reading) {
            // Only the latest list of processes is ever shown.
            if (!readings.empty()) {
                readings.back().processes = {};
            }
            readings.push_back(std::move(*reading));
        }
        if (readings.size() > mostReadings) {
            readings.pop_front();
        }
    }
    emit changed();
}

} // namespace warpfit::ui
