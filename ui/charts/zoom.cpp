#include "ui/charts/zoom.hpp"

#include <algorithm>

namespace warpfit::ui {

void Zoom::setScale(const Scale& scale) {
    m_whole = scale.whole;
    m_narrowest = scale.narrowest;
    const bool hasOtherTicks = std::exchange(m_interval, scale.interval) != scale.interval;
    if (std::exchange(m_kind, scale.kind) != scale.kind || hasOtherTicks) {
        fit();
    } else if (m_part) {
        show(*m_part);
    }
}

void Zoom::show(Span part) {
    if (m_kind == Scale::Kind::Lengths) {
        part.least = m_whole.least;
    }
    // Zooming in and out again comes back to the whole only within rounding.
    constexpr double nearlyAll = 0.999;
    const double length = std::max(part.length(), m_narrowest);
    if (m_narrowest <= 0 || length >= nearlyAll * m_whole.length()) {
        fit();
        return;
    }
    const double least = std::clamp(part.least - ((length - part.length()) / 2), m_whole.least, m_whole.most - length);
    m_part = Span{least, least + length};
}

void Zoom::magnify(double factor, double anchor) {
    const Span now = shown();
    const double length = std::max(now.length() / factor, m_narrowest);
    const double at = m_kind == Scale::Kind::Lengths ? now.least : std::clamp(anchor, now.least, now.most);
    const double least = at - ((at - now.least) * length / now.length());
    show({least, least + length});
}

void Zoom::pan(double share) {
    if (m_kind == Scale::Kind::Lengths) {
        return;
    }
    const Span now = shown();
    show({now.least + (share * now.length()), now.most + (share * now.length())});
}

void Zoom::reveal(double value) {
    if (const Span now = shown(); value < now.least || value > now.most) {
        show({value - (now.length() / 2), value + (now.length() / 2)});
    }
}

} // namespace warpfit::ui
