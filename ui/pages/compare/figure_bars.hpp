#pragma once

#include "ui/charts/plot_view.hpp"
#include "warpfit/device/key_figure.hpp"

namespace warpfit::ui {

/// One figure, such as the memory, with a bar for each GPU.
class FigureBars : public PlotView {
    Q_OBJECT

public:
    struct Bar {
        QString name;
        std::optional<KeyFigure> figure;
    };

    explicit FigureBars(const QString& objectName) : PlotView(objectName) {}

    void setBars(const QString& title, std::vector<Bar> bars);
    [[nodiscard]] QString title() const override { return m_title; }

protected:
    [[nodiscard]] PlotView* twin() const override;
    [[nodiscard]] QString placeholder() const override;
    [[nodiscard]] Plot plot() const override;
    void paintMarks(QPainter& painter) const override;
    [[nodiscard]] QString readoutAt(QPointF value) const override;

private:
    /// Where the names would leave the bars no room, a legend gives them.
    [[nodiscard]] bool hasRoomForNames() const;
    /// In lines of text.
    [[nodiscard]] double widest(QString (*text)(const Bar&)) const;
    /// The first is on top.
    [[nodiscard]] int placeOf(int bar) const { return static_cast<int>(m_bars.size()) - 1 - bar; }

    QString m_title;
    std::vector<Bar> m_bars;
};

} // namespace warpfit::ui
