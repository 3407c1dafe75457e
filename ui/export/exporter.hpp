#pragma once

#include "ui/export/figure.hpp"
#include "warpfit/report/report.hpp"

#include <QDialog>
#include <QList>

#include <functional>
#include <memory>
#include <string>

namespace warpfit::ui {

class ExportDialog;

/// Asks where to save, writes off the GUI thread, and reports how it went.
class Exporter : public QObject {
    Q_OBJECT

public:
    struct FileType {
        QString description;
        QString suffix;
        std::function<std::string()> contents;
        bool ownsItsValues = false; ///< Then `contents` runs off the GUI thread.
    };

    Exporter(QWidget* window, bool usesSettings);

    /// A suffix that the user types picks its type, whatever type the dialog shows. Returns that dialog.
    QDialog* save(const QString& title, const QString& baseName, const QList<FileType>& types);
    /// Opens the dialog on the one of that name.
    void exportPicture(std::vector<Subject> subjects, const QString& name);
    void saveWindow();
    /// `report` runs on another thread, so it must use only values that it owns.
    void saveReport(const QString& title, const QString& baseName, const std::function<Report()>& report);
    /// In the style that the dialog was left with.
    void copyPicture(const Subject& subject);
    void copyFigure(Figure& figure);
    void copyWindow();
    void copyText(const std::string& text);

signals:
    void succeeded(const QString& message);
    void failed(const QString& message);

private:
    void write(const QString& path, const FileType& type);
    void copyImage(const QImage& image);
    ExportDialog& dialog();

    QWidget* m_window;
    bool m_usesSettings;
    ExportDialog* m_dialog = nullptr;
    QString m_lastFolder;
};

} // namespace warpfit::ui
