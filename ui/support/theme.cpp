#include "ui/support/theme.hpp"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

#include <algorithm>
#include <array>

namespace warpfit::ui {
namespace {

bool isDark(const QPalette& palette) {
    return palette.color(QPalette::Base).lightness() < palette.color(QPalette::Text).lightness();
}

QPalette paletteOf(const QColor& window, const QColor& base, const QColor& button, const QColor& text) {
    QPalette palette(button, window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(text, window, 0.6));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::AlternateBase, blend(base, text, 0.035));
    palette.setColor(QPalette::PlaceholderText, blend(text, base, 0.45));
    palette.setColor(QPalette::Highlight, QColor(0x2F6FD0));
    palette.setColor(QPalette::Link, blend(palette.color(QPalette::Highlight), text, 0.35));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    return palette;
}

class OutliningStyle : public QProxyStyle {
public:
    // Or a right-aligned heading runs into the left-aligned one after it.
    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        return metric == PM_HeaderMargin ? 4 : QProxyStyle::pixelMetric(metric, option, widget);
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        const bool isPressedButton = element == PE_PanelButtonTool && option->state.testFlag(State_On);
        if (isDark(option->palette) && (isPressedButton || element == PE_IndicatorCheckBox)) {
            painter->save();
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(isPressedButton ? option->palette.color(QPalette::Link) : mutedText(option->palette));
            painter->setBrush(Qt::NoBrush);
            painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), 2, 2);
            painter->restore();
        }
    }
};

} // namespace

void outlineDarkControls() {
    QApplication::setStyle(new OutliningStyle);
}

QPalette themePalette(bool isDark) {
    return isDark ? paletteOf(0x2A2D32, 0x1D1F23, 0x3A3E45, 0xE6E8EB)
                  : paletteOf(0xF3F4F6, 0xFFFFFF, 0xF3F4F6, 0x1B1F24);
}

void applyTheme(Theme theme) {
    QApplication::setPalette(theme == Theme::System ? QPalette() : themePalette(theme == Theme::Dark));
}

QColor blend(const QColor& from, const QColor& to, double share) {
    const auto mix = [share](int first, int second) { return qRound(first + ((second - first) * share)); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor mutedText(const QPalette& palette) {
    return blend(palette.color(QPalette::Active, QPalette::Text), palette.color(QPalette::Base), 0.35);
}

QColor hairline(const QPalette& palette) {
    return blend(palette.color(QPalette::Base), palette.color(QPalette::Active, QPalette::Text), 0.14);
}

QColor errorColor(const QPalette& palette) {
    return isDark(palette) ? QColor(0xFF8A80) : QColor(0xB3261E);
}

QColor tint(const QPalette& palette, const QColor& color) {
    return blend(palette.color(QPalette::Base), color, 0.32);
}

QColor wash(QColor color) {
    color.setAlphaF(0.17F);
    return color;
}

QColor tieColor(const QPalette& palette) {
    return blend(palette.color(QPalette::Base), mutedText(palette), 0.3);
}

QColor accentColor(const QPalette& palette) {
    return palette.color(QPalette::Active, QPalette::Highlight);
}

QColor timeColor(const QPalette& palette) {
    return isDark(palette) ? QColor(0xDDA8FF) : QColor(0x7B1FA2);
}

QColor limiterColor(Limiter limiter) {
    return limiterRgb(limiter);
}

QColor kindColor(KernelKind kind) {
    constexpr std::array<QRgb, kernelKindCount> colors{0x3B6BD6, 0x0E8088, 0x8455CF, 0xF0962E, 0xA9BA3A,
                                                       0xCC2277, 0x96592F, 0x7CC7F0, 0x74C9A0};
    return colors.at(static_cast<std::size_t>(kind));
}

QColor partColor(const StepPart& part, const QPalette& palette) {
    switch (part.category) {
    case StepPart::Category::Kernels: return kindColor(part.kind);
    case StepPart::Category::Communication: return kindColor(KernelKind::Communication);
    case StepPart::Category::Copies: return 0xF0D84A;
    case StepPart::Category::Idle: break;
    }
    // In the order of IdleCause. What the user can do nothing about is faintest.
    constexpr std::array shades{0.62, 0.36, 0.7, 0.78, 0.86, 0.27, 0.19, 0.11};
    return blend(palette.color(QPalette::Base), palette.color(QPalette::Active, QPalette::Text),
                 0.03 + shades.at(static_cast<std::size_t>(part.cause)));
}

QColor textColorOn(const QColor& fill) {
    return qGray(fill.rgb()) > 140 ? QColor(0x14181C) : QColor(Qt::white);
}

QColor occupancyColor(double fraction) {
    // Five stops of the viridis scale.
    constexpr std::array<QRgb, 5> stops{0x440154, 0x3B528B, 0x21918C, 0x5EC962, 0xFDE725};
    const double position = std::clamp(fraction, 0.0, 1.0) * (stops.size() - 1);
    const auto below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    return blend(stops.at(below), stops.at(below + 1), position - static_cast<double>(below));
}

QColor seriesColor(int index) {
    constexpr std::array<QRgb, 8> colors{0x4C7BE8, 0xDC267F, 0x8A9A1B, 0xE8871E,
                                         0x17A2A8, 0x9061D9, 0xA5673F, 0x7C8798};
    return colors.at(static_cast<std::size_t>(index) % colors.size());
}

QPen scenarioPen(int index, const QPalette& palette) {
    constexpr std::array<QRgb, 4> onLight{0x4527A0, 0xB71C4A, 0x33691E, 0x5D4037};
    constexpr std::array<QRgb, 4> onDark{0xC5B3FF, 0xFF8FB1, 0xC5E86C, 0xE8C9A8};
    constexpr std::array styles{Qt::DashLine, Qt::DotLine, Qt::DashDotLine};
    const auto position = static_cast<std::size_t>(index);
    return {QColor((isDark(palette) ? onDark : onLight).at(position % onLight.size())), 2,
            styles.at(position % styles.size()), Qt::FlatCap, Qt::MiterJoin};
}

} // namespace warpfit::ui
