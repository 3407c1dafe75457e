#include "ui/charts/page_cover.hpp"

#include "ui/charts/plot_view.hpp"

#include <QAction>
#include <QApplication>
#include <QLayout>

namespace warpfit::ui {

PageCover::PageCover(QWidget& page) : QWidget(&page) {
    setAutoFillBackground(true);
    hide();
    page.installEventFilter(this);
    // What takes the keys must be in sight.
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*former*/, const QWidget* now) {
        if (now != nullptr && parentWidget()->isAncestorOf(now) && !isAncestorOf(now)) {
            uncover();
        }
    });
}

void PageCover::offerTo(PlotView& chart) {
    connect(chart.fillAction(), &QAction::toggled, this, [this, &chart](bool fills) {
        if (fills) {
            uncover();
            cover(chart);
        } else if (m_chart == &chart) {
            uncover();
        }
    });
}

void PageCover::leaveInSight(QWidget* top) {
    m_top = top;
    top->installEventFilter(this);
}

void PageCover::place(PlotView& chart) {
    const int top = m_top != nullptr && !m_top->isHidden() ? m_top->geometry().bottom() + 1 : 0;
    setGeometry(parentWidget()->rect().adjusted(0, top, 0, 0));
    chart.setGeometry(rect().adjusted(2, 6, 0, 0));
}

void PageCover::cover(PlotView& chart) {
    m_earlierTabStop = chart.previousInFocusChain();
    while (m_earlierTabStop != &chart && (m_earlierTabStop->focusPolicy() & Qt::TabFocus) == 0) {
        m_earlierTabStop = m_earlierTabStop->previousInFocusChain();
    }
    m_standIn = new QWidget;
    m_standIn->setSizePolicy(chart.sizePolicy());
    delete chart.parentWidget()->layout()->replaceWidget(&chart, m_standIn);
    m_standIn->show();
    chart.setParent(this);
    place(chart);
    raise();
    show();
    chart.show();
    chart.setFocus();
    m_chart = &chart;
    m_standIn->installEventFilter(this);
    chart.installEventFilter(this);
}

void PageCover::uncover() {
    PlotView* chart = std::exchange(m_chart, nullptr);
    if (chart == nullptr) {
        return;
    }
    const bool hadFocus = chart->hasFocus();
    const bool wasHidden = chart->isHidden();
    chart->removeEventFilter(this);
    chart->clearFocus();
    delete m_standIn->parentWidget()->layout()->replaceWidget(m_standIn, chart);
    delete std::exchange(m_standIn, nullptr);
    chart->fillAction()->setChecked(false);
    chart->setHidden(wasHidden);
    hide();
    if (m_earlierTabStop != nullptr) {
        setTabOrder(m_earlierTabStop, chart);
    }
    if (hadFocus) {
        chart->setFocus();
    }
}

bool PageCover::eventFilter(QObject* watched, QEvent* event) {
    if (m_chart == nullptr) {
        return false;
    }
    const QEvent::Type type = event->type();
    if (watched == m_top ? type == QEvent::Resize || type == QEvent::ShowToParent || type == QEvent::HideToParent
                         : watched == parent() && type == QEvent::Resize) {
        place(*m_chart);
    } else if (watched != m_top && type == QEvent::Hide && !event->spontaneous()) {
        // The page has no more use for the chart, or has gone to the back.
        QMetaObject::invokeMethod(this, &PageCover::uncover, Qt::QueuedConnection);
    }
    return false;
}

} // namespace warpfit::ui
