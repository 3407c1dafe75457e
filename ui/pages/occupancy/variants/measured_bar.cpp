#include "ui/pages/occupancy/variants/measured_bar.hpp"

#include "ui/pages/occupancy/variants/live_measurer.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/support/window_terms.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/quick_label.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/replay_coverage.hpp"
#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QAction>
#include <QCheckBox>
#include <QFontDatabase>
#include <QToolButton>

namespace warpfit::ui {
namespace {

constexpr std::size_t longestHeadlineBytes = 400;

/// It is there only while its action is enabled.
QToolButton* offeredButton(QAction* action) {
    QToolButton* button = raisedButton(action);
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
    return button;
}

void setLineText(QLabel* label, const QString& text) {
    if (label->text() != text) {
        label->setText(text);
        label->setToolTip(plainToolTip(text));
    }
}

QString withFullStop(const QString& text) {
    return text.endsWith(u'.') || text.endsWith(u'…') ? text : text + u'.';
}

} // namespace

MeasuredBar::MeasuredBar(Workbench& workbench, LiveMeasurer& measurer, QAction* showVariants)
    : WorkbenchView(workbench), m_measurer(measurer), m_time(new QuickLabel(QuickLabel::Lines::One)),
      m_launch(new QuickLabel(QuickLabel::Lines::One)), m_outcome(muted(new QuickLabel(QuickLabel::Lines::Wrapped))),
      m_headline(paragraphLabel()), m_code(new QuickLabel(QuickLabel::Lines::One)),
      m_apply(new QAction(tr("Apply"), this)), m_copy(new QAction(tr("Copy Code"), this)),
      m_showOnOwnGpu(new QAction(tr("Show the Times"), this)), m_isLive(new QCheckBox(tr("Measure what I set"))),
      m_timePart(createTimePart()), m_buttons(createButtons(showVariants)) {
    setObjectName("measuredBar");
    m_headline->setObjectName("replayHeadline");
    m_headline->setFont(scaledFont(font(), 1, true));
    m_headline->setMinimumWidth(1);
    m_code->setObjectName("linesToPaste");
    m_code->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    QLayout* verdict = inColumn({Space(), m_headline, m_code, Space()}, {}, 1);
    setLayout(
        inRow({m_timePart, {verdict, 1}, m_buttons, offeredButton(m_showOnOwnGpu)}, {12, 4, 6, 4}, inLines(this, 0.8)));
    connectActions();
    connect(&workbench, &Workbench::changed, this,
            [this, &workbench] { setVisible(workbench.replays().saved() != nullptr); });
    connect(&measurer, &LiveMeasurer::changed, this, &MeasuredBar::refreshIfVisible);
    connect(&workbench, &Workbench::gestureEnded, this, &MeasuredBar::refreshIfVisible);
    m_apply->setEnabled(false);
    hide();
}

QWidget* MeasuredBar::createTimePart() {
    m_time->setObjectName("measuredTime");
    m_time->setFont(scaledFont(font(), 2.2, true));
    m_time->setToolTip(tr("The median time of one launch, from its captured inputs and with a cold L2 cache"));
    m_launch->setObjectName("measuredLaunch");
    m_launch->setFont(scaledFont(font(), 1, true));
    m_outcome->setObjectName("measuredOutcome");
    m_outcome->setFont(scaledFont(font(), 0.88));
    // Without a layout and of one size, so that nothing moves under a drag.
    auto* part = new QWidget;
    const int line = inLines(this, 1);
    const int left = m_time->fontMetrics().horizontalAdvance(QStringLiteral("88.8 ms")) + (line / 2);
    const int textWidth = inLines(this, 18);
    part->setFixedSize(left + textWidth, line + (2 * m_outcome->fontMetrics().height()) + 2);
    for (QLabel* label : {m_time, m_launch, m_outcome}) {
        label->setParent(part);
    }
    m_time->setGeometry(0, 0, left, part->height());
    m_launch->setGeometry(left, 0, textWidth, line + 1);
    m_outcome->setGeometry(left, line + 1, textWidth, part->height() - line - 1);
    return part;
}

QWidget* MeasuredBar::createButtons(QAction* showVariants) {
    m_apply->setToolTip(tr("Set the sliders to the fastest variant (Ctrl+Enter)"));
    m_copy->setToolTip(tr("Copy what to write in your source to get the fastest variant"));
    m_isLive->setObjectName("measureLive");
    m_isLive->setToolTip(tr("Run the captured launch on this computer's GPU, each time that you let go of a slider"));
    auto* all = new QAction(tr("All Variants"), this);
    connect(all, &QAction::triggered, showVariants, [showVariants] { showVariants->setChecked(true); });
    return widgetOf(inColumn(
        {Space(), inRow({Space(), offeredButton(m_apply), offeredButton(m_copy), all}), m_isLive, Space()}, {}, 2));
}

void MeasuredBar::connectActions() {
    Replays& replays = workbench().replays();
    connect(m_apply, &QAction::triggered, this, [&replays] {
        const PlacedReplayPointer placed = replays.shown();
        if (const auto best = placed ? placed->replay().best() : std::nullopt) {
            replays.choose(*best);
        }
    });
    connect(m_copy, &QAction::triggered, this,
            [this] { emit copyRequested(m_linesToPaste.join(u'\n').toStdString()); });
    connect(m_showOnOwnGpu, &QAction::triggered, this, [this, &replays] {
        if (const Device* gpu = replays.otherGpu()) {
            workbench().selectDevice(Device(*gpu));
        }
    });
    connect(m_isLive, &QCheckBox::clicked, &m_measurer, &LiveMeasurer::setOn);
}

QString MeasuredBar::headlineText(const Replay& replay) const {
    const Replays& replays = workbench().replays();
    if (replays.shown() || !wasReplayed(replay)) {
        return inWindowTerms(singleLine(shortened(replayHeadline(replay), longestHeadlineBytes)));
    }
    if (const Device* gpu = replays.otherGpu()) {
        return tr("Not measured on this GPU. Its times are from %1.").arg(qs(shortName(singleLine(gpu->name()))));
    }
    const auto& open = workbench().kernel();
    return open && open->run->gpu ? tr("Not measured: its times are of another build of this kernel.")
                                  : tr("Its times are not shown, since its file does not say which GPU they are from.");
}

void MeasuredBar::refresh() {
    const Replays& replays = workbench().replays();
    const ReplayPointer replay = replays.latest();
    const PlacedReplayPointer placed = replays.shown();
    const auto best = placed ? replay->best() : std::nullopt;
    m_linesToPaste = best ? qs(linesToPaste(*replay, replay->variants[*best])) : QStringList();
    m_headline->setText(replay ? headlineText(*replay) : QString());
    setLineText(m_code, qs(singleLine(m_linesToPaste.join(QStringLiteral("   ")).toStdString())));
    m_code->setVisible(!m_linesToPaste.isEmpty());
    m_apply->setEnabled(best.has_value());
    m_copy->setEnabled(!m_linesToPaste.isEmpty());
    m_showOnOwnGpu->setEnabled(replays.otherGpu() != nullptr);
    m_isLive->setVisible(replays.canMeasure());
    m_isLive->setChecked(m_measurer.isOn());
    m_timePart->setVisible(placed != nullptr);
    m_buttons->setVisible(placed != nullptr);
    if (placed) {
        showTime(*placed);
    }
}

QString MeasuredBar::whyNotMeasured(const PlacedReplay& placed) const {
    if (std::string whyNot; !placed.changeTo(workbench().launch(), whyNot)) {
        return qs(whyNot);
    }
    if (const QString failure = m_measurer.failure(); !failure.isEmpty()) {
        return inWindowTerms(capitalized(singleLine(failure.toStdString())));
    }
    if (m_measurer.isOn()) {
        return workbench().inGesture() ? tr("Let go to measure it.") : tr("Measuring…");
    }
    return workbench().replays().canMeasure() ? tr("Tick Measure what I set to time it on this GPU.")
                                              : tr("Click a point of a time curve for a launch that was.");
}

void MeasuredBar::showTime(const PlacedReplay& placed) {
    const auto place = workbench().replays().current();
    if (!place) {
        showTime(QStringLiteral("—"), tr("Not measured"), whyNotMeasured(placed), mutedText(palette()));
        return;
    }
    TimedVariant variant = placed.variant(*place);
    if (variant.timing) {
        // There is no room here for how its output differs, which the chart and the table have.
        variant.detail.clear();
    }
    const QString launch = *place == 0 ? tr("As the program ran it") : qs(singleLine(changeText(variant.change)));
    const QString outcome = tr("Measured: %1").arg(qs(singleLine(variantOutcome(variant))));
    if (const auto& timing = variant.timing) {
        showTime(qs(formatDuration(timing->timeNs)), launch,
                 tr("%1. Spread %2").arg(outcome, qs(formatDuration(timing->spreadNs))),
                 variant.output == VariantOutput::Differs ? errorColor(palette()) : timeColor(palette()));
    } else {
        showTime(tr("Fails"), launch, outcome, errorColor(palette()));
    }
}

void MeasuredBar::showTime(const QString& time, const QString& launch, const QString& outcome, const QColor& color) {
    m_time->setText(time);
    if (m_time->palette().color(QPalette::WindowText) != color) {
        QPalette colors;
        colors.setColor(QPalette::WindowText, color);
        m_time->setPalette(colors);
    }
    setLineText(m_launch, launch);
    setLineText(m_outcome, withFullStop(outcome));
}

QStringList MeasuredBar::sentences() const {
    if (isHidden()) {
        return {};
    }
    QStringList all;
    if (workbench().replays().current()) {
        all << tr("%1: %2. %3").arg(m_launch->text(), m_time->text(), m_outcome->text());
    } else if (workbench().replays().shown()) {
        all << tr("This launch was not measured.");
    }
    all << m_headline->text() << m_code->text();
    all.removeAll(QString());
    return all;
}

void MeasuredBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintStripedCard(painter, *this, m_timePart->isHidden() ? mutedText(palette()) : timeColor(palette()));
}

} // namespace warpfit::ui
