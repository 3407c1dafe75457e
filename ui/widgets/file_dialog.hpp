#pragma once

#include "warpfit/read/open_file.hpp"

#include <QFileDialog>

namespace warpfit::ui {

/// Shows a file dialog without waiting for it.
void askForFiles(QWidget* parent, const QString& title, QFileDialog::FileMode mode, const QString& folder,
                 const std::function<void(const std::vector<FileSource>&)>& onChosen);

} // namespace warpfit::ui
