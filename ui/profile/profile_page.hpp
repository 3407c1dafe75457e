#pragma once

#include "ui/profile/open_profiles.hpp"
#include "ui/workbench.hpp"

#include <QWidget>

class QLabel;
class QStackedLayout;

namespace warpfit::ui {

class Banner;
class Exporter;
class ProfileView;

/// Which kernels of a recorded run matter, and how well they fill the GPU.
class ProfilePage : public QWidget {
    Q_OBJECT

public:
    /// The empty page offers `openActions`.
    ProfilePage(Workbench& workbench, Exporter& exporter, const QList<QAction*>& openActions,
                QWidget* parent = nullptr);

    /// Unless `onSelectedDevice`, it selects the profile's GPU, and shows it as recorded until another is picked.
    void open(ProfilePointer profile, bool onSelectedDevice);
    /// The code to join it with; null for none.
    void setBuild(BuildPointer build) { m_profiles->setBuild(std::move(build)); }
    void focusSearch();

    [[nodiscard]] QAction* closeAction() const { return m_close; }
    [[nodiscard]] QList<QAction*> fileActions() const { return {m_compare, m_compareFolder, m_close}; }
    [[nodiscard]] QList<QAction*> exportActions() const { return {m_exportProfile, m_exportChanges}; }

signals:
    /// Null once it is closed.
    void profileShown(const warpfit::ui::ProfilePointer& profile);
    void launchOpened();

private:
    void createActions(Exporter& exporter);
    QWidget* createContents();
    void followDevice();
    void showAsRecorded();
    void showRows(const ProfileRowsPointer& rows);
    void showHeadings(const ProfileRows& rows);
    void showMessages(const ProfileRows& rows);
    void openLaunch(const KernelSummary& kernel, const LaunchSummary& launch);

    Workbench& m_workbench;
    OpenProfiles* m_profiles;
    ProfileRowsPointer m_rows;
    QStackedLayout* m_stack;
    QLabel* m_headline;
    QLabel* m_source;
    QLabel* m_otherDevice;
    QLabel* m_comparison;
    QLabel* m_notes;
    Banner* m_banner;
    ProfileView* m_view;
    QWidget* m_noKernels;
    QAction* m_asRecorded;
    QAction* m_compare;
    QAction* m_compareFolder;
    QAction* m_stopComparing;
    QAction* m_close;
    QAction* m_exportProfile;
    QAction* m_exportChanges;
};

} // namespace warpfit::ui
