#pragma once

#include "ui/charts/plot_view.hpp"
#include "ui/pages/kernels/kernel_filter.hpp"

namespace warpfit::ui {

/// How many kernels reach each occupancy, coloured by limiter. Choosing a bar filters the table.
class KernelHistogram : public PlotView {
    Q_OBJECT

public:
    KernelHistogram();

    void setCounts(const FilteredKernels& filtered);
    [[nodiscard]] int count(int bin) const;
    [[nodiscard]] QString title() const override { return tr("Kernels by occupancy"); }
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] std::optional<int> chosenBin() const { return m_chosen; }
    void choose(std::optional<int> bin);

signals:
    void choiceChanged();

protected:
    [[nodiscard]] PlotView* twin() const override;
    [[nodiscard]] Plot plot() const override;
    void paintAreas(QPainter& painter) const override;
    void paintMarks(QPainter& painter) const override;
    [[nodiscard]] QString readoutAt(QPointF value) const override;
    void click(QPointF value) override;
    bool step(QPoint direction) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QString describeBin(int bin) const;

    decltype(FilteredKernels::histogram) m_counts{};
    std::optional<int> m_chosen;
};

} // namespace warpfit::ui
