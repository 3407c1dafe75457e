#pragma once

#include "ui/charts/plot_view.hpp"
#include "warpfit/device/key_figure.hpp"

namespace warpfit::ui {

/// The peak rate of each GPU by arithmetic intensity. Both axes hold powers of ten.
class RooflineChart : public PlotView {
    Q_OBJECT

public:
    explicit RooflineChart(QWidget* parent = nullptr);

    void setDevices(const std::vector<Device>& devices, const RateKind& rate);
    [[nodiscard]] QString title() const override { return tr("Roofline: %1").arg(m_rateName); }

protected:
    [[nodiscard]] QString placeholder() const override;
    void paintMarks(QPainter& painter) const override;
    [[nodiscard]] QString readoutAt(QPointF value) const override;
    [[nodiscard]] QPointF pointNear(QPointF value) const override;

private:
    struct Roof {
        QString name;
        QColor color;
        Roofline line;
    };

    void paintLegend(QPainter& painter) const;

    QString m_rateName;
    QString m_operations; ///< "FLOP" or "OP".
    std::vector<Roof> m_roofs;
    QStringList m_leftOut;
};

} // namespace warpfit::ui
