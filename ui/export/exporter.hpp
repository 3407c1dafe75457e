#pragma once

#include "warpfit/report/report.hpp"

#include <QList>
#include <QObject>

#include <functional>
#include <memory>
#include <string>

class QWidget;

namespace warpfit::ui {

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
    /// Gives the widget to picture: one on screen, or one made for the purpose.
    using Subject = std::function<std::shared_ptr<QWidget>()>;

    explicit Exporter(QWidget* window);

    static Subject onScreen(QWidget* widget);

    /// A suffix that the user types picks its type, whatever type the dialog shows.
    void save(const QString& title, const QString& baseName, const QList<FileType>& types);
    void savePicture(const QString& baseName, const Subject& subject);
    /// `report` runs on another thread, so it must use only values that it owns.
    void saveReport(const QString& title, const QString& baseName, const std::function<Report()>& report);
    void copyPicture(const Subject& subject);
    void copyText(const std::string& text);

signals:
    void succeeded(const QString& message);
    void failed(const QString& message);

private:
    void write(const QString& path, const FileType& type);

    QWidget* m_window;
    QString m_lastFolder;
};

} // namespace warpfit::ui
