#pragma once

#include <QLabel>

namespace warpfit::ui {

/// A plain label for text that changes with every move of a slider. It lays a text out once, where QLabel does so
/// several times to find its best width. So it takes the width that it is given.
class QuickLabel : public QLabel {
public:
    enum class Lines : std::uint8_t { One, Wrapped };

    explicit QuickLabel(Lines lines);

    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override { return {1, fontMetrics().height()}; }
    [[nodiscard]] int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace warpfit::ui
