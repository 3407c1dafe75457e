#include "ui/pages/occupancy/result_view.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/quick_label.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpfit::ui {
namespace {

QLabel* resultLine() {
    return new QuickLabel(QuickLabel::Lines::One);
}

} // namespace

ResultView::ResultView(Workbench& workbench, QWidget* parent)
    : WorkbenchView(workbench, parent), m_reach(muted(resultLine())), m_headline(resultLine()),
      m_noun(muted(resultLine())), m_residency(resultLine()), m_limiters(resultLine()), m_room(muted(resultLine())) {
    m_reach->setObjectName("reach");
    m_reach->setFont(scaledFont(font(), 0.88));
    m_room->setObjectName("roomOnSm");
    m_room->setFont(scaledFont(font(), 0.88));
    m_headline->setObjectName("headline");
    m_residency->setObjectName("residency");
    m_limiters->setObjectName("limiters");
    m_headline->setFont(scaledFont(font(), 2.5, true));
    m_headline->setToolTip(tr("Occupancy: the warps resident on an SM, as a share of the most it can hold"));
    m_limiters->setFont(scaledFont(font(), 1.1, true));
    for (QLabel* label : {m_headline, m_noun, m_limiters, m_residency, m_reach, m_room}) {
        label->setParent(this);
    }
}

// Without a layout, since a new text would have the whole window laid out again.
void ResultView::placeLines() {
    int top = 0;
    for (QLabel* label : {m_headline, m_limiters, m_residency, m_reach, m_room}) {
        label->setGeometry(0, top, width(), label->fontMetrics().height() + 1);
        top += label->height();
    }
    const int left =
        static_cast<int>(laidOut(m_headline->text(), m_headline->font()).size().width()) + inLines(this, 0.5);
    m_noun->setGeometry(left, m_headline->fontMetrics().ascent() - fontMetrics().ascent(), width() - left,
                        fontMetrics().height());
}

void ResultView::refresh() {
    const Analysis& analysis = workbench().analysis();
    m_reach->setText(analysis.reach ? qs(describe(*analysis.reach)) : QString());
    m_reach->setToolTip(m_reach->text());
    const bool leavesRoom = analysis.reach && analysis.reach->isLimitedByGrid;
    m_room->setText(leavesRoom && analysis.occupancy
                        ? tr("An SM has room for %1").arg(qs(percentText(*analysis.occupancy)))
                        : QString());
    m_headline->setText(qs(headline(analysis)));
    QPalette colors;
    if (analysis.canRun() == false) {
        colors.setColor(QPalette::WindowText, errorColor(palette()));
    }
    m_headline->setPalette(colors);

    const auto& result = analysis.occupancy;
    const bool runs = result && analysis.canRun() == true;
    m_residency->setText(runs ? qs(describeResidency(analysis)) : QString());
    m_residency->setToolTip(m_residency->text());
    m_noun->setText(runs ? tr("occupancy") : QString());
    placeLines();
    QString cause;
    if (runs) {
        cause = tr("Limited by %1").arg(qs(describeLimit(analysis)));
    } else if (result && result->blocksPerSm == 0) {
        cause = tr("Over the limit on %1").arg(qs(limiterNames(result->limiters())));
    } else if (result) {
        cause = tr("The grid is not valid");
    }
    m_limiters->setText(cause);
    m_limiters->setToolTip(cause);
}

} // namespace warpfit::ui
