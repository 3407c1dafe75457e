#pragma once

#include <QStringList>

#include <string>
#include <vector>

namespace warpfit::ui {

/// A message of the library's, with the window's own controls in place of warpfit-cli's flags and commands.
QString inWindowTerms(std::string_view message);
QStringList inWindowTerms(const std::vector<std::string>& messages);

} // namespace warpfit::ui
