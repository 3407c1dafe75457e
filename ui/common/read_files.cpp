#include "ui/common/read_files.hpp"

#include "ui/common/qt_text.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/toolkit/ncu.hpp"

namespace warpfit::ui {

ReadFiles readFiles(const std::vector<FileSource>& sources, std::optional<ComputeCapability> device,
                    const Task::Control& control) {
    ReadFiles read{.readFor = device};
    double done = 0;
    const OpenOptions options{
        device, [&](double share) { control.report((done + share) / static_cast<double>(sources.size())); },
        control.stop, importNsightReport};
    for (const FileSource& source : sources) {
        try {
            const std::size_t stamp = source.contents ? 0 : changeStamp(source.path, control.stop);
            read.files.push_back(openFile(source, options));
            read.stamps.push_back(stamp);
        } catch (const Error& error) {
            read.failures << qs(error.what());
        }
        ++done;
    }
    return read;
}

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

QString sourcesName(const std::vector<FileSource>& sources) {
    if (sources.empty()) {
        return {};
    }
    const auto& path = sources.front().path;
    const QString first = qs(displayName((path.has_filename() ? path : path.parent_path()).filename()));
    return sources.size() == 1 ? first : QObject::tr("%1 and %2 more").arg(first, QString::number(sources.size() - 1));
}

} // namespace warpfit::ui
