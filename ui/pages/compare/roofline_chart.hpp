#pragma once

#include "ui/charts/plot_view.hpp"
#include "warpfit/device/comparison.hpp"
#include "warpfit/device/key_figure.hpp"

namespace warpfit::ui {

/// The peak rate of each GPU by arithmetic intensity. Both axes hold powers of ten.
class RooflineChart : public PlotView {
    Q_OBJECT

public:
    RooflineChart() : PlotView(QStringLiteral("rooflineChart")) {}

    void setColumns(std::span<const DeviceGroup> columns, const QStringList& names, const RateKind& rate);
    [[nodiscard]] QString title() const override { return tr("Roofline: %1").arg(m_rateName); }

protected:
    [[nodiscard]] QString placeholder() const override;
    [[nodiscard]] PlotView* twin() const override;
    [[nodiscard]] Plot plot() const override;
    void paintMarks(QPainter& painter) const override;
    [[nodiscard]] QString readoutAt(QPointF value) const override;
    [[nodiscard]] std::optional<QPointF> pointNear(QPointF value) const override;

private:
    struct Roof {
        QString name;
        QColor color;
        Roofline line;
    };

    QString m_rateName;
    QString m_operations; ///< "FLOP" or "OP".
    std::vector<Roof> m_roofs;
    QStringList m_leftOut;
};

} // namespace warpfit::ui
