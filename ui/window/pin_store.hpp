#pragma once

#include "ui/state/workbench.hpp"

#include <QStringList>

namespace warpfit::ui {

/// Saves the pinned scenarios as they change. Each has a settings key of its own, and a window writes only those that
/// it changed, so it neither erases another window's pins nor brings back what that one unpinned.
class PinStore : public QObject {
    Q_OBJECT

public:
    /// Gives the workbench every saved pin, even if several windows together left more than one can pin.
    PinStore(Workbench& workbench, QObject* parent);

signals:
    void failed(const QString& message);

private:
    struct Pin {
        Scenario scenario;
        QStringList keys; ///< Several, if several windows pinned the same.
    };

    void load();
    void save(const std::vector<Scenario>& pinned);
    QString keyFor(const Scenario& scenario);

    std::vector<Pin> m_pins;
    std::vector<Pin> m_unpinned; ///< The latest first.
    qint64 m_lastKeyMilliseconds = 0;
};

} // namespace warpfit::ui
