#pragma once

#include <QPointer>
#include <QWidget>

namespace warpfit::ui {

class PlotView;

/// Lifts a chart out of its layout and over its whole page, for as long as the chart's fill action is checked.
class PageCover : public QWidget {
    Q_OBJECT

public:
    explicit PageCover(QWidget& page);

    void offerTo(PlotView& chart);
    void uncover();
    /// The cover starts below it.
    void leaveInSight(QWidget* top);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void cover(PlotView& chart);
    void place(PlotView& chart);

    QWidget* m_top = nullptr;
    QPointer<PlotView> m_chart;
    QWidget* m_standIn = nullptr; ///< It keeps the chart's place in the layout.
    QPointer<QWidget> m_earlierTabStop;
};

} // namespace warpfit::ui
