#pragma once

#include "ui/state/profile_rows.hpp"

#include <QWidget>

class QComboBox;
class QLabel;

namespace warpfit::ui {

/// One kernel of a profile: its names, its rate, its shapes and how they fit, and its findings. Or a group of kernels.
class KernelDetails : public QWidget {
    Q_OBJECT

public:
    explicit KernelDetails(QWidget* parent = nullptr);

    /// `row` is one of `rows`, or null for none. The same kernel keeps its chosen shape.
    void setRow(ProfileRowsPointer rows, const ProfileRows::Row* row);
    /// Enabled where the chosen shape has all the figures of a launch.
    [[nodiscard]] QAction* whatIfAction() const { return m_whatIf; }
    [[nodiscard]] QAction* sourceAction() const { return m_source; }
    [[nodiscard]] QAction* timeAction() const { return m_time; }
    /// Enabled for a group.
    [[nodiscard]] QAction* mainKernelAction() const { return m_mainKernel; }

signals:
    void launchOpened(const warpfit::KernelSummary& kernel, const warpfit::LaunchSummary& launch);
    /// Of the launch that was just opened.
    void sourceRequested();
    void timingRequested(const QString& kernelName);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] const KernelSummary* kernel() const { return m_row != nullptr ? m_row->kernel : nullptr; }
    [[nodiscard]] const LaunchSummary* chosenLaunch() const;
    void listShapes();
    [[nodiscard]] QString textWithoutLaunch() const;
    void showTitle();
    void showLaunch();

    ProfileRowsPointer m_rows;
    const ProfileRows::Row* m_row = nullptr;
    QAction* m_whatIf;
    QAction* m_source;
    QAction* m_time;
    QAction* m_mainKernel;
    QLabel* m_title;
    QLabel* m_origin;
    QLabel* m_rate;
    QComboBox* m_shapes;
    QLabel* m_replay;
    QLabel* m_fit;
    QLabel* m_findings;
    QLabel* m_fullName;
};

} // namespace warpfit::ui
