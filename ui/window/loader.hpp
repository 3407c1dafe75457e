#pragma once

#include "ui/window/window_request.hpp"
#include "warpfit/formats/open_file.hpp"

#include <QObject>

namespace warpfit::ui {

/// Asks the driver and reads files off the GUI thread, and hands over the results as values.
class Loader : public QObject {
    Q_OBJECT

public:
    Loader(std::function<LiveGpus()> enumerate, QObject* parent);

    /// Does nothing while the driver has not answered the last request.
    void refreshGpus();
    /// Files open in their order, so that the last one wins.
    void openFiles(std::vector<std::filesystem::path> paths);

    [[nodiscard]] bool isIdle() const { return !m_askingDriver && m_pendingOpens == 0; }

signals:
    void gpusFound(const warpfit::LiveGpus& gpus);
    void filesOpened(const std::vector<warpfit::OpenedFile>& files, const QStringList& errors);
    void becameIdle();

private:
    void finishOne();

    std::function<LiveGpus()> m_enumerate;
    bool m_askingDriver = false;
    int m_pendingOpens = 0;
};

} // namespace warpfit::ui
