#pragma once

#include "ui/charts/plot_view.hpp"
#include "warpfit/device/comparison.hpp"
#include "warpfit/device/key_figure.hpp"

namespace warpfit::ui {

/// The peak rate of each GPU by arithmetic intensity. Both axes hold powers of ten.
class RooflineChart : public PlotView {
    Q_OBJECT

public:
    explicit RooflineChart(const QString& objectName = QStringLiteral("rooflineChart")) : PlotView(objectName) {}

    /// In the scales' units.
    static QPointF valueOf(double operationsPerByte, double operationsPerSecond);

    void setColumns(std::span<const DeviceGroup> columns, const QStringList& names, const RateKind& rate);
    [[nodiscard]] QString title() const override;

protected:
    struct Roof {
        QString name;
        QColor color;
        Roofline line;
    };
    struct Roofs {
        RateKind rate;
        std::vector<Roof> drawn;
        QStringList leftOut;
    };

    void setRoofs(Roofs roofs);
    [[nodiscard]] const Roofs& roofs() const { return m_roofs; }
    /// The roofs over these exponents of the intensity, which must take in their ridges.
    [[nodiscard]] Plot plotAcross(Span across) const;

    [[nodiscard]] QString placeholder() const override;
    [[nodiscard]] PlotView* twin() const override;
    [[nodiscard]] Plot plot() const override;
    void paintMarks(QPainter& painter) const override;
    [[nodiscard]] QString readoutAt(QPointF value) const override;
    [[nodiscard]] std::optional<QPointF> pointNear(QPointF value) const override;

private:
    /// "FLOP" or "OP".
    [[nodiscard]] QString operations() const;

    Roofs m_roofs;
};

} // namespace warpfit::ui
