#pragma once

#include "ui/pages/kernels/kernel_filter.hpp"

#include <QWidget>

namespace warpfit::ui {

/// How many kernels reach each occupancy, coloured by limiter. Choosing a bar filters the table.
class KernelHistogram : public QWidget {
    Q_OBJECT

public:
    explicit KernelHistogram(QWidget* parent = nullptr);

    void setCounts(const FilteredKernels& filtered);
    [[nodiscard]] int count(int bin) const;
    [[nodiscard]] QRect barSlot(int bin) const;
    [[nodiscard]] std::optional<int> chosenBin() const { return m_chosen; }
    void choose(std::optional<int> bin);

signals:
    void choiceChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] int binAt(QPoint position) const;
    [[nodiscard]] QString describeBin(int bin) const;

    decltype(FilteredKernels::histogram) m_counts{};
    std::optional<int> m_chosen;
};

} // namespace warpfit::ui
