#pragma once

#include "ui/state/replays.hpp"
#include "ui/support/file_watch.hpp"
#include "ui/support/task.hpp"

class QTimer;

namespace warpfit::ui {

/// Times the launch that the user sets, and the code that they save, on the open kernel's capture.
class LiveMeasurer : public QObject {
    Q_OBJECT

public:
    LiveMeasurer(Workbench& workbench, std::filesystem::path cliProgram, QObject* parent);

    /// By itself only for a capture that this window made.
    [[nodiscard]] bool isOn() const;
    void setOn(bool isOn);
    /// Now, and whenever it or a file that it includes is saved. It turns measuring on.
    void measureCode(const std::filesystem::path& file, std::vector<std::string> nvccFlags);
    [[nodiscard]] Task& task() const { return *m_task; }
    /// Why the present launch could not be measured. Empty unless that was tried.
    [[nodiscard]] QString failure() const;

signals:
    void changed();
    /// Another capture is open, or none.
    void startedOver();
    void codeMeasured();
    void codeFailed(const QString& message, const QString& compilerOutput);

private:
    struct Bench;

    /// Absent if the launch has been measured, or cannot be.
    [[nodiscard]] std::optional<VariantChange> wantedChange() const;
    std::shared_ptr<Bench> bench();
    void followKernel();
    void startNext();
    void startNow();
    void startLaunch(const VariantChange& change);
    void startCode();
    void chooseCode(const Replay& measured);

    Workbench& m_workbench;
    std::filesystem::path m_cliProgram;
    Task* m_task;
    FileWatch* m_watch;
    QTimer* m_idleTimer;
    ReplayPointer m_saved; ///< Null unless it can be measured.
    std::shared_ptr<Bench> m_bench;
    std::map<std::filesystem::path, bool> m_isOnByCapture;
    std::optional<VariantChange> m_tried; ///< It is not tried again until the launch has been another.
    QString m_failure;
    std::filesystem::path m_codeFile;
    std::vector<std::string> m_nvccFlags;
    bool m_isCodeDue = false;
    bool m_isStartQueued = false;
};

} // namespace warpfit::ui
