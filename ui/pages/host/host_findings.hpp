#pragma once

#include "warpfit/kernel/cuda_error.hpp"

#include <QWidget>

// The words of the Host page, made anew for the window and for each picture.
namespace warpfit::ui {

/// A card for each kind of problem, and then what was checked, what was not, and what is worth knowing.
QWidget* findingsOf(const Health& health, bool isNarrow = false);

QWidget* errorCardOf(const ErrorExplanation& explanation);

} // namespace warpfit::ui
