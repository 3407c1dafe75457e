#pragma once

#include "ui/state/workbench.hpp"

#include <QWidget>

namespace warpfit::ui {

/// The selected device's name and key figures, with a badge that says whether it is live.
class DeviceHeader : public QWidget {
    Q_OBJECT

public:
    explicit DeviceHeader(const Workbench& workbench, QWidget* parent = nullptr);

    /// For a page that is not about the selected device. With an empty one, the device is named again.
    void showInstead(const QString& subject);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    [[nodiscard]] QString badgeText() const;

    const Workbench& m_workbench;
    QString m_subject;
};

} // namespace warpfit::ui
