#pragma once

#include "warpfit/occupancy/limiter.hpp"
#include "warpfit/profile/step_summary.hpp"

#include <QPalette>
#include <QPen>

#include <cstdint>

namespace warpfit::ui {

enum class Theme : std::uint8_t { System, Light, Dark };

void applyTheme(Theme theme);
QPalette themePalette(bool isDark);

/// Qt's own style draws check boxes and pressed buttons almost invisibly on a dark palette.
void outlineDarkControls();

/// `share` of the way from one colour to the other.
QColor blend(const QColor& from, const QColor& to, double share);

QColor mutedText(const QPalette& palette);
QColor hairline(const QPalette& palette);
QColor errorColor(const QPalette& palette);

/// A pale form of a colour, for an area that text or lines lie on.
QColor tint(const QPalette& palette, const QColor& color);
/// A faint, see-through form of a colour, for a cell in either theme.
QColor wash(QColor color);
/// Under a curve where several limiters tie.
QColor tieColor(const QPalette& palette);
QColor accentColor(const QPalette& palette);
/// For measured time, everywhere.
QColor timeColor(const QPalette& palette);

/// One colour for each limiter, everywhere.
QColor limiterColor(Limiter limiter);

/// One colour for each kind of kernel, everywhere. None is grey, which stands for idle time.
QColor kindColor(KernelKind kind);
QColor partColor(const StepPart& part, const QPalette& palette);
/// Black or white, whichever reads on that fill.
QColor textColorOn(const QColor& fill);

/// From dark at 0 to light at 1, so that it also reads in grey.
QColor occupancyColor(double fraction);

/// For lines and bars that are no limiters.
QColor seriesColor(int index);

/// Pinned scenarios differ by dashes as well as by colour.
QPen scenarioPen(int index, const QPalette& palette);

} // namespace warpfit::ui
