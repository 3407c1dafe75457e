#pragma once

#include "warpfit/device/key_figure.hpp"

#include <QWidget>

namespace warpfit::ui {

/// Memory, bandwidth, one rate and shared memory, with a bar for each GPU.
class FigureBars : public QWidget {
    Q_OBJECT

public:
    explicit FigureBars(QWidget* parent = nullptr);

    void setDevices(const std::vector<Device>& devices, const RateKind& rate);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Group {
        QString title;
        std::vector<std::optional<KeyFigure>> figures; ///< By device.
    };

    void paintGroup(QPainter& painter, const Group& group, const QRectF& area) const;

    QStringList m_names;
    std::vector<Group> m_groups;
};

} // namespace warpfit::ui
