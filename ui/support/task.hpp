#pragma once

#include "ui/support/background.hpp"

#include <atomic>
#include <memory>
#include <stop_token>

namespace warpfit::ui {

/// One piece of background work at a time. Starting the next stops the last and drops its result.
class Task : public QObject {
    Q_OBJECT

public:
    struct Control {
        std::stop_token stop;
        std::function<void(double share)> report;
    };
    /// It runs on another thread, so it must use only values that it owns.
    using Work = std::function<Continuation(const Control&)>;

    explicit Task(QObject* parent) : QObject(parent) {}
    ~Task() override { m_stop.request_stop(); }

    void start(const QString& title, Work work);
    void cancel();

    [[nodiscard]] bool isRunning() const { return m_share != nullptr; }
    [[nodiscard]] const QString& title() const { return m_title; }
    /// Negative until the work reports some.
    [[nodiscard]] double share() const { return m_share ? m_share->load() : -1; }

signals:
    /// Also after a result has been handed over.
    void runningChanged();
    void failed(const QString& message);
    void cancelled();

private:
    QString m_title;
    std::stop_source m_stop;
    std::shared_ptr<std::atomic<double>> m_share;
};

} // namespace warpfit::ui
