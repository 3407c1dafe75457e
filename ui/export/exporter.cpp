#include "ui/export/exporter.hpp"

#include "ui/export/export_dialog.hpp"
#include "ui/support/background.hpp"
#include "ui/support/qt_text.hpp"
#include "warpfit/report/report.hpp"
#include "warpfit/support/files.hpp"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>

namespace warpfit::ui {

Exporter::Exporter(QWidget* window, bool usesSettings)
    : QObject(window), m_window(window), m_usesSettings(usesSettings) {}

ExportDialog& Exporter::dialog() {
    if (m_dialog == nullptr) {
        m_dialog = new ExportDialog(*this, m_window);
        if (m_usesSettings) {
            m_dialog->restoreChoices();
            connect(m_dialog, &QDialog::finished, m_dialog, &ExportDialog::saveChoices);
        }
    }
    return *m_dialog;
}

QDialog* Exporter::save(const QString& title, const QString& baseName, const QList<FileType>& types) {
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
    return dialog;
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

void Exporter::exportPicture(std::vector<Subject> subjects, const QString& name) {
    dialog().offer(std::move(subjects), name);
}

void Exporter::saveWindow() {
    const auto as = [this](PictureFormat format, double density = 1) {
        return [this, format, density] { return renderPicture(*m_window, format, {m_window->size(), density}); };
    };
    save(tr("Save the Window"), QStringLiteral("warpfit"),
         {{tr("PNG"), QStringLiteral("png"), as(PictureFormat::Png)},
          {tr("PNG at 2x"), QStringLiteral("png"), as(PictureFormat::Png, 2)},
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
    copyFigure(*Figure::of(subject, dialog().chosenStyle()));
}

void Exporter::copyFigure(Figure& figure) {
    copyImage(renderImage(figure, figure.paper()));
}

void Exporter::copyWindow() {
    copyImage(renderImage(*m_window, {m_window->size(), 2}));
}

void Exporter::copyImage(const QImage& image) {
    QGuiApplication::clipboard()->setImage(image);
    emit succeeded(tr("Picture copied"));
}

void Exporter::copyText(const std::string& text) {
    QGuiApplication::clipboard()->setText(qs(text));
    emit succeeded(tr("Copied"));
}

} // namespace warpfit::ui
