#include "ui/pages/occupancy/answer_row.hpp"

#include "ui/pages/occupancy/advice_view.hpp"
#include "ui/pages/occupancy/result_view.hpp"
#include "ui/state/replays.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/quick_label.hpp"
#include "ui/widgets/sm_fill_view.hpp"
#include "ui/widgets/widgets.hpp"

#include <QGridLayout>
#include <QResizeEvent>

namespace warpfit::ui {

AnswerRow::AnswerRow(Workbench& workbench, QWidget* inputs)
    : WorkbenchView(workbench), m_sm(new SmFillView(QStringLiteral("smFill"))), m_advice(new AdviceView(workbench)),
      m_adviceArea(scrolling(m_advice)) {
    QWidget* answer = widgetOf(inColumn({{new ResultView(workbench), 1}, inputs}, {0, 0, 4, 0}, 2));

    m_adviceArea->setObjectName("adviceArea");
    m_adviceArea->setAccessibleName(tr("Advice"));
    QLabel* heading = plainLabel(tr("What to change"));
    heading->setFont(scaledFont(font(), 1, true));
    QWidget* advice = card();
    advice->setLayout(inColumn({heading, {m_adviceArea, 1}}, {9, 6, 6, 4}, 4));

    QLabel* why = muted(new QuickLabel(QuickLabel::Lines::Wrapped));
    why->setText(qs(whyWarpsMatter));
    why->setObjectName("whyWarpsMatter");
    why->setFont(scaledFont(font(), 0.88));
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(2);
    grid->setRowStretch(0, 1);
    int column = 0;
    // Fixed shares, so that no control moves when a text changes.
    for (const auto& [widget, share] : {std::pair<QWidget*, int>{answer, 27}, {m_sm, 43}, {advice, 30}}) {
        widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        widget->setMinimumWidth(inLines(this, 13.5));
        grid->addWidget(widget, 0, column, column == 0 ? 2 : 1, 1);
        grid->setColumnStretch(column++, share);
    }
    grid->addWidget(why, 1, 1, 1, 2);

    connect(&workbench, &Workbench::gestureEnded, this, &AnswerRow::fitAdvice);
    connect(&workbench, &Workbench::kernelChanged, this, [this] { m_neededPixels = 0; });
    fitAdvice();
}

QString AnswerRow::adviceText() const {
    QList<QLabel*> labels = m_advice->findChildren<QLabel*>();
    std::ranges::stable_sort(labels, {}, &QWidget::y);
    QStringList sentences;
    for (const QLabel* label : labels) {
        if (!label->isHidden() && !label->text().isEmpty()) {
            sentences << label->text().simplified() + (label->text().endsWith(u'.') ? QString() : QStringLiteral("."));
        }
    }
    return sentences.join(u' ').remove(AdviceView::howToTime());
}

void AnswerRow::setPageHeight(int pixels) {
    m_pageHeightPixels = pixels;
    fitAdvice();
}

void AnswerRow::refresh() {
    m_sm->setLaunch(workbench().analysis().limits, workbench().launch());
    if (!workbench().inGesture()) {
        // The advice refreshes after this.
        QMetaObject::invokeMethod(this, &AnswerRow::fitAdvice, Qt::QueuedConnection);
    }
}

void AnswerRow::resizeEvent(QResizeEvent* event) {
    if (event->size().width() != event->oldSize().width()) {
        m_neededPixels = 0;
        refresh();
    }
}

void AnswerRow::fitAdvice() {
    if (isVisible()) {
        const int around = height() - m_adviceArea->height();
        m_neededPixels = std::max(m_neededPixels, around + m_advice->heightForWidth(m_adviceArea->width()));
    }
    const int usual = std::max(inLines(this, 14.6), m_pageHeightPixels * 3 / 10);
    const int most = m_pageHeightPixels > 0 ? std::max(usual, m_pageHeightPixels * 11 / 20) : QWIDGETSIZE_MAX;
    // The time curves need the room more, so there the advice scrolls.
    setFixedHeight(workbench().replays().shown() ? usual : std::clamp(m_neededPixels, usual, most));
}

} // namespace warpfit::ui
