#include "ui/pages/occupancy/variants/live_measurer.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/window_terms.hpp"
#include "warpfit/replay/replay_session.hpp"
#include "warpfit/toolkit/compiler_error.hpp"

#include <QTimer>

#include <mutex>

namespace warpfit::ui {

/// A measurement that was cancelled may still be ending as the next begins, so they take turns.
struct LiveMeasurer::Bench {
    Bench(Replay replay, ReplayOptions options) : session(std::move(replay), std::move(options)) {}

    std::mutex turn;
    ReplaySession session;
};

LiveMeasurer::LiveMeasurer(Workbench& workbench, std::filesystem::path cliProgram, QObject* parent)
    : QObject(parent), m_workbench(workbench), m_cliProgram(std::move(cliProgram)), m_task(new Task(this)),
      m_watch(new FileWatch(this, [this] { return isOn() && !m_task->isRunning(); })), m_idleTimer(new QTimer(this)) {
    // A session holds the capture in the GPU's memory.
    m_idleTimer->setObjectName("replayIdleTimer");
    m_idleTimer->setInterval(std::chrono::minutes(1));
    m_idleTimer->setSingleShot(true);
    connect(m_idleTimer, &QTimer::timeout, this, [this] { m_bench.reset(); });
    connect(m_task, &Task::failed, this, [this](const QString& message) { m_failure = message; });
    connect(m_task, &Task::cancelled, this, [this] { m_failure = tr("it was cancelled"); });
    connect(m_task, &Task::runningChanged, this, [this] {
        if (m_task->isRunning()) {
            m_idleTimer->stop();
        } else {
            m_idleTimer->start();
            startNext();
        }
        emit changed();
    });
    connect(m_watch, &FileWatch::changed, this, [this] {
        m_watch->markSeen();
        m_isCodeDue = true;
        startNext();
    });
    connect(&workbench, &Workbench::changed, this, &LiveMeasurer::followKernel);
    connect(&workbench, &Workbench::changed, this, &LiveMeasurer::startNext);
    connect(&workbench, &Workbench::gestureEnded, this, &LiveMeasurer::startNext);
}

bool LiveMeasurer::isOn() const {
    if (!m_saved) {
        return false;
    }
    const auto choice = m_isOnByCapture.find(m_saved->captureFolder);
    return choice != m_isOnByCapture.end() ? choice->second : m_workbench.replays().isOwnCapture();
}

void LiveMeasurer::setOn(bool isOn) {
    if (!m_saved) {
        return;
    }
    m_isOnByCapture[m_saved->captureFolder] = isOn;
    if (!isOn) {
        m_task->cancel();
        m_bench.reset();
    }
    m_tried.reset();
    startNext();
    emit changed();
}

void LiveMeasurer::measureCode(const std::filesystem::path& file, std::vector<std::string> nvccFlags) {
    if (nvccFlags != m_nvccFlags) {
        m_nvccFlags = std::move(nvccFlags);
        m_bench.reset();
    }
    m_codeFile = file;
    m_watch->watch({});
    m_isCodeDue = true;
    setOn(true);
}

QString LiveMeasurer::failure() const {
    return m_tried && m_tried == wantedChange() ? m_failure : QString();
}

std::optional<VariantChange> LiveMeasurer::wantedChange() const {
    const PlacedReplayPointer placed = m_workbench.replays().shown();
    if (!placed || m_workbench.replays().chosen()) {
        return std::nullopt;
    }
    std::string whyNot;
    const auto change = placed->changeTo(m_workbench.launch(), whyNot);
    return change && placed->replay().find(*change) == nullptr ? change : std::nullopt;
}

std::shared_ptr<LiveMeasurer::Bench> LiveMeasurer::bench() {
    if (!m_bench) {
        m_bench = makeFreedInBackground<Bench>(*m_workbench.replays().latest(),
                                               ReplayOptions{.cliProgram = m_cliProgram, .nvccFlags = m_nvccFlags});
    }
    return m_bench;
}

void LiveMeasurer::followKernel() {
    const Replays& replays = m_workbench.replays();
    const ReplayPointer saved = replays.canMeasure() ? replays.saved() : nullptr;
    if (std::exchange(m_saved, saved) == saved) {
        return;
    }
    m_bench.reset();
    m_isCodeDue = false;
    m_watch->watch({});
    m_tried.reset();
    m_task->cancel();
    emit startedOver();
}

void LiveMeasurer::startNext() {
    if (!isOn() || m_task->isRunning() || m_workbench.inGesture() || m_isStartQueued) {
        return;
    }
    if (!m_isCodeDue && wantedChange() == m_tried) {
        return;
    }
    // Setting a launch and choosing its variant are two changes, and only the last counts.
    m_isStartQueued = true;
    QMetaObject::invokeMethod(this, &LiveMeasurer::startNow, Qt::QueuedConnection);
}

void LiveMeasurer::startNow() {
    m_isStartQueued = false;
    if (!isOn() || m_task->isRunning() || m_workbench.inGesture()) {
        return;
    }
    const auto change = wantedChange();
    if (std::exchange(m_isCodeDue, false)) {
        m_tried.reset();
        startCode();
    } else if (std::exchange(m_tried, change) != change && change) {
        startLaunch(*change);
    }
}

void LiveMeasurer::startLaunch(const VariantChange& change) {
    m_failure.clear();
    m_task->start(tr("Measuring"), [this, change, held = bench()](const Task::Control& control) -> Continuation {
        const std::scoped_lock lock(held->turn);
        held->session.measure(change, control.stop);
        return [this, measured = std::make_shared<const Replay>(held->session.replay())] {
            m_workbench.replays().takeMeasured(m_saved, measured);
        };
    });
}

void LiveMeasurer::startCode() {
    const auto work = [this, file = m_codeFile, held = bench(),
                       watched = m_watch->stamps()](const Task::Control& control) -> Continuation {
        FileWatch::Stamps stamps = FileWatch::renewed(watched, control.stop);
        FileWatch::addFile(stamps, file, control.stop);
        const auto failed = [&](const Error& error, const QString& output) -> Continuation {
            return [this, file, stamps, output, message = inWindowTerms(error.what())] {
                if (file == m_codeFile) {
                    m_watch->watch(stamps);
                    emit codeFailed(tr("Not timed as it is now: %1").arg(message), output);
                }
            };
        };
        const std::scoped_lock lock(held->turn);
        try {
            for (const std::filesystem::path& source : held->session.measureCode(file, control.stop)) {
                FileWatch::addFile(stamps, source, control.stop);
            }
        } catch (const CompilerError& error) {
            return failed(error, qs(error.output()));
        } catch (const Error& error) {
            return failed(error, {});
        }
        return [this, file, stamps, measured = std::make_shared<const Replay>(held->session.replay())] {
            m_workbench.replays().takeMeasured(m_saved, measured);
            if (file == m_codeFile) {
                m_watch->watch(stamps);
                chooseCode(*measured);
            }
        };
    };
    m_task->start(tr("Compiling and measuring"), work);
}

void LiveMeasurer::chooseCode(const Replay& measured) {
    const TimedVariant* variant = measured.find({.code = m_codeFile.filename().string()});
    if (variant != nullptr && !m_workbench.inGesture()) {
        m_workbench.replays().choose(static_cast<std::size_t>(variant - measured.variants.data()));
    }
    emit codeMeasured();
}

} // namespace warpfit::ui
