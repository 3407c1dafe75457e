#include "ui/pages/profile/timed_summary.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QAction>
#include <QLabel>

namespace warpfit::ui {
namespace {

/// "relax: 1.37× with 128 threads", for each kernel that has a faster variant.
QStringList gainPhrases(const ProfileRows& rows) {
    constexpr std::size_t longestPhraseBytes = 60;
    const auto cut = [](const std::string& text) { return qs(singleLine(shortened(text, longestPhraseBytes))); };
    QStringList phrases;
    for (const auto& [kernel, launch] : rows.timed()) {
        if (const auto best = launch->replay->best()) {
            const TimedVariant& variant = launch->replay->variants[*best];
            phrases << TimedSummary::tr("%1: %2 as fast with %3.")
                           .arg(cut(kernel->shortName),
                                qs(speedupText(variant.timing.value_or(VariantTiming()).speedup())),
                                cut(changeText(variant.change)));
        }
    }
    return phrases;
}

} // namespace

TimedSummary::TimedSummary()
    : m_count(paragraphLabel()), m_gains(paragraphLabel()), m_show(new QAction(tr("Show the Curves"), this)) {
    setObjectName("timedSummary");
    m_count->setObjectName("timedCount");
    m_count->setFont(scaledFont(font(), 1, true));
    m_gains->setObjectName("timedGains");
    for (QLabel* label : {m_count, m_gains}) {
        label->setMinimumWidth(1);
    }
    m_show->setToolTip(tr("Open the kernel with the most to gain on the Occupancy page"));
    setLayout(inRow({{inColumn({m_count, m_gains}, {}, 1), 1}, m_show}, {12, 5, 6, 5}));
    connect(m_show, &QAction::triggered, this, &TimedSummary::curvesRequested);
    hide();
}

void TimedSummary::setRows(const ProfileRowsPointer& rows) {
    constexpr qsizetype mostNamedGains = 3;
    const std::int64_t chosenCount = rows ? std::ssize(replayedLaunches(*rows->summary())) : 0;
    setVisible(chosenCount > 0);
    if (chosenCount == 0) {
        return;
    }
    const std::int64_t timedCount = std::ssize(rows->timed());
    const QStringList gains = gainPhrases(*rows);
    QStringList sentences;
    if (timedCount > 0) {
        sentences << tr("Measured: variants of %1, and %2 a faster one to adopt.")
                         .arg(qs(formatCount(timedCount, "kernel")), gains.isEmpty() ? tr("none has")
                                                                     : gains.size() > 1
                                                                         ? tr("%1 have").arg(gains.size())
                                                                         : tr("1 has"));
    }
    if (chosenCount > timedCount) {
        sentences << tr("%1 could not be replayed; select one for the reason.")
                         .arg(qs(formatCount(chosenCount - timedCount, "kernel")));
    }
    m_count->setText(sentences.join(u' '));
    m_gains->setText(gains.mid(0, mostNamedGains).join(QStringLiteral("  ")));
    m_gains->setVisible(!gains.isEmpty());
    m_show->setEnabled(timedCount > 0);
}

QString TimedSummary::text() const {
    return isHidden() ? QString() : (m_count->text() + u' ' + m_gains->text()).trimmed();
}

void TimedSummary::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintStripedCard(painter, *this, timeColor(palette()));
}

} // namespace warpfit::ui
