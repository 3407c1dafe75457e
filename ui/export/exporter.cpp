#include "ui/export/exporter.hpp"

#include "ui/export/picture.hpp"
#include "ui/support/background.hpp"
#include "ui/support/qt_text.hpp"
#include "warpfit/report/report.hpp"
#include "warpfit/support/files.hpp"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>

namespace warpfit::ui {

Exporter::Exporter(QWidget* window) : QObject(window), m_window(window) {}

Exporter::Subject Exporter::onScreen(QWidget* widget) {
    return [widget] { return std::shared_ptr<QWidget>(widget, [](QWidget*) {}); };
}

void Exporter::save(const QString& title, const QString& baseName, const QList<FileType>& types) {
    QStringList filters;
    for (const FileType& type : types) {
        filters << QStringLiteral("%1 (*.%2)").arg(type.description, type.suffix);
    }
    auto* dialog = new QFileDialog(m_window, title, m_lastFolder);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    dialog->setDefaultSuffix(types.front().suffix);
    dialog->selectFile(baseName + u'.' + types.front().suffix);
    const auto shownType = [=] { return types.value(filters.indexOf(dialog->selectedNameFilter()), types.front()); };
    connect(dialog, &QFileDialog::filterSelected, dialog, [=] { dialog->setDefaultSuffix(shownType().suffix); });
    connect(dialog, &QFileDialog::fileSelected, this, [=, this](const QString& path) {
        const QString suffix = QFileInfo(path).suffix().toLower();
        const auto typed = std::ranges::find(types, suffix, &FileType::suffix);
        write(path, suffix == shownType().suffix || typed == types.end() ? shownType() : *typed);
    });
    dialog->open();
}

void Exporter::write(const QString& path, const FileType& type) {
    m_lastFolder = QFileInfo(path).absolutePath();
    runInBackground(
        this,
        [this, path, type, bytes = type.ownsItsValues ? std::string() : type.contents()]() -> Continuation {
            writeFile(toPath(path), type.ownsItsValues ? type.contents() : bytes);
            return [this, path] { emit succeeded(tr("Saved %1").arg(path)); };
        },
        [this](const QString& message) { emit failed(message); }, Lane::Saving);
}

void Exporter::savePicture(const QString& baseName, const Subject& subject) {
    const auto as = [&subject](PictureFormat format) {
        return [subject, format] { return renderPicture(*subject(), format); };
    };
    save(tr("Export Picture"), baseName,
         {{tr("PNG"), QStringLiteral("png"), as(PictureFormat::Png)},
          {tr("PNG at 2x"), QStringLiteral("png"), as(PictureFormat::DoublePng)},
          {tr("SVG"), QStringLiteral("svg"), as(PictureFormat::Svg)},
          {tr("PDF"), QStringLiteral("pdf"), as(PictureFormat::Pdf)}});
}

void Exporter::saveReport(const QString& title, const QString& baseName, const std::function<Report()>& report) {
    QList<FileType> types;
    for (const Renderer& renderer : renderers()) {
        types.append({qs(renderer.label), qs(renderer.extension),
                      [report, &renderer] { return reportText(report(), renderer.format); }, true});
    }
    save(title, baseName, types);
}

void Exporter::copyPicture(const Subject& subject) {
    QGuiApplication::clipboard()->setImage(renderImage(*subject(), 2));
    emit succeeded(tr("Picture copied"));
}

void Exporter::copyText(const std::string& text) {
    QGuiApplication::clipboard()->setText(qs(text));
    emit succeeded(tr("Copied"));
}

} // namespace warpfit::ui
