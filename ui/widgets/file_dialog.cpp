#include "ui/widgets/file_dialog.hpp"

#include "ui/support/qt_text.hpp"

namespace warpfit::ui {

void askForFiles(QWidget* parent, const QString& title, QFileDialog::FileMode mode, const QString& folder,
                 const std::function<void(const std::vector<FileSource>&)>& onChosen) {
    auto* dialog = new QFileDialog(parent, title, folder);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, [onChosen](const QStringList& names) {
        std::vector<FileSource> sources;
        for (const QString& name : names) {
            sources.push_back({toPath(name)});
        }
        onChosen(sources);
    });
    dialog->open();
}

} // namespace warpfit::ui
