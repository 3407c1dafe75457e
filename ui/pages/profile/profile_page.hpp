#pragma once

#include "ui/pages/page.hpp"

class QLabel;
class QStackedLayout;

namespace warpfit::ui {

class Banner;
class ProfileView;
class StepBar;
class TimedSummary;

/// Where a recorded run's time goes, why, and how near its kernels come to the GPU's limits.
class ProfilePage : public Page {
    Q_OBJECT

public:
    explicit ProfilePage(const PageContext& context);

    [[nodiscard]] QList<QAction*> menuActions(Menu menu) const override;
    [[nodiscard]] std::vector<FileSource> sources() const override;
    [[nodiscard]] QAction* closeAction() const override { return m_close; }
    void head(Figure& figure) override;
    void compose(Figure& figure) override;

private:
    [[nodiscard]] QList<QAction*> fileActions() const { return {m_compare, m_compareFolder, m_close}; }
    [[nodiscard]] OpenWorkload& workload() const { return workbench().workload(); }

    void createActions(Exporter& exporter);
    QWidget* createContents();
    void showRows();
    void showHeadings(const ProfileRows& rows);
    void showMessages(const ProfileRows& rows);

    QStackedLayout* m_stack;
    QLabel* m_headline;
    QLabel* m_source;
    QLabel* m_otherDevice;
    QLabel* m_comparison;
    StepBar* m_stepBar;
    QLabel* m_notes;
    Banner* m_banner;
    TimedSummary* m_timed;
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
