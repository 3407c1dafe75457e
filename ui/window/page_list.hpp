#pragma once

#include "ui/pages/page.hpp"
#include "ui/widgets/icons.hpp"

namespace warpfit::ui {

struct PageKind {
    const char* name; ///< For --page and the settings.
    const char* title;
    Icon icon;
    Page* (*create)(const PageContext& context);
};

/// In the order of the tabs.
std::span<const PageKind> pageKinds();

} // namespace warpfit::ui
