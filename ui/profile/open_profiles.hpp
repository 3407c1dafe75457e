#pragma once

#include "ui/profile/profile_rows.hpp"

namespace warpfit::ui {

/// The profile on the Profile page, with the device, build and earlier profile that it is seen against. It works
/// out the rows again when one of them changes.
class OpenProfiles : public QObject {
    Q_OBJECT

public:
    explicit OpenProfiles(QObject* parent);

    void open(ProfilePointer profile, std::optional<Device> device);
    void close();
    /// With none, each launch is judged on the GPU that it ran on.
    void setDevice(std::optional<Device> device);
    void setBuild(BuildPointer build);
    void compareWith(std::vector<FileSource> earlier);
    void stopComparing();

    [[nodiscard]] Task& task() const { return *m_task; }
    /// Ahead of the rows while the task runs.
    [[nodiscard]] const ProfileRows::Inputs& wanted() const { return m_wanted; }

signals:
    /// Null once the profile is closed.
    void rowsChanged(const warpfit::ui::ProfileRowsPointer& rows);

private:
    void update();
    void fallBackToShown();

    ProfileRows::Inputs m_shown;
    ProfileRows::Inputs m_wanted;
    std::vector<FileSource> m_unreadEarlier;
    Task* m_task;
};

} // namespace warpfit::ui
