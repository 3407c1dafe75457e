#pragma once

#include "ui/state/replays.hpp"
#include "ui/widgets/workbench_view.hpp"

class QCheckBox;
class QLabel;

namespace warpfit::ui {

class LiveMeasurer;

/// The measured time of the launch and the fastest variant, or why there are none. Hidden for a kernel that was not
/// chosen for replay.
class MeasuredBar : public WorkbenchView {
    Q_OBJECT

public:
    /// `showVariants` opens their table.
    MeasuredBar(Workbench& workbench, LiveMeasurer& measurer, QAction* showVariants);

    /// Enabled where a variant is faster.
    [[nodiscard]] QAction* applyAction() const { return m_apply; }
    /// For a picture: the launch's time, the fastest variant and its code, as sentences. Empty while it is hidden.
    [[nodiscard]] QStringList sentences() const;

signals:
    void copyRequested(const std::string& text);

protected:
    void refresh() override;
    void paintEvent(QPaintEvent* event) override;

private:
    QWidget* createTimePart();
    QWidget* createButtons(QAction* showVariants);
    void connectActions();
    void showTime(const PlacedReplay& placed);
    void showTime(const QString& time, const QString& launch, const QString& outcome, const QColor& color);
    [[nodiscard]] QString whyNotMeasured(const PlacedReplay& placed) const;
    [[nodiscard]] QString headlineText(const Replay& replay) const;

    LiveMeasurer& m_measurer;
    QLabel* m_time;
    QLabel* m_launch;
    QLabel* m_outcome;
    QLabel* m_headline;
    QLabel* m_code;
    QAction* m_apply;
    QAction* m_copy;
    QAction* m_showOnOwnGpu;
    QCheckBox* m_isLive;
    QWidget* m_timePart;
    QWidget* m_buttons;
    QStringList m_linesToPaste;
};

} // namespace warpfit::ui
