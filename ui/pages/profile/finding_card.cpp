#include "ui/pages/profile/finding_card.hpp"

#include "ui/state/profile_rows.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/support/numbers.hpp"

#include <QGridLayout>
#include <QLabel>
#include <QPainter>

namespace warpfit::ui {
namespace {

constexpr int accentPixels = 4;

QLabel* wrappingLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setWordWrap(true);
    return label;
}

} // namespace

FindingCard::FindingCard(const Finding& finding, bool isNarrow) : m_key(findingKey(finding)) {
    setObjectName(QStringLiteral("finding_") + qs(m_key));
    setAccessibleName(qs(finding.title));
    setAccessibleDescription(qs(recoverableText(finding) + ' ' + finding.evidence + ' ' + finding.nextStep).trimmed());
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    setAttribute(Qt::WA_Hover);
    setFocusPolicy(Qt::TabFocus);
    if (!finding.kernels.empty()) {
        setCheckable(true);
        setCursor(Qt::PointingHandCursor);
        setToolTip(tr("Click to see only its %1").arg(qs(formatCount(std::ssize(finding.kernels), "kernel"))));
    }

    QLabel* gain = plainLabel(qs(finding.recoverableNs ? recoverableText(finding) : shareText(finding.share)));
    gain->setObjectName("gain");
    gain->setFont(scaledFont(font(), 1.15, true));
    QLabel* title = wrappingLabel(qs(finding.title));
    title->setFont(scaledFont(font(), 1, true));
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(accentPixels + 6, 4, 8, 4);
    layout->setHorizontalSpacing(inLines(this, 0.8));
    layout->setVerticalSpacing(1);
    layout->setColumnStretch(2, 1);
    QLabel* evidence = muted(wrappingLabel(qs(finding.evidence)));
    QLabel* nextStep = wrappingLabel(qs(finding.nextStep));
    if (isNarrow) {
        layout->setContentsMargins(accentPixels + 6, 4, 6, 5);
        layout->addWidget(gain, 0, 0);
        layout->addWidget(title, 0, 1, 1, 2);
        layout->addWidget(evidence, 1, 0, 1, 3);
        layout->addWidget(nextStep, 2, 0, 1, 3);
    } else {
        // The same in every card, so that their titles line up.
        gain->setFixedWidth(gain->fontMetrics().horizontalAdvance(QStringLiteral("up to 88.8 ms")));
        title->setFixedWidth(inLines(this, 9.5));
        layout->addWidget(gain, 0, 0, 2, 1);
        layout->addWidget(title, 0, 1, 2, 1);
        layout->addWidget(evidence, 0, 2);
        layout->addWidget(nextStep, 1, 2);
    }
    for (QLabel* label : findChildren<QLabel*>()) {
        label->setForegroundRole(QPalette::WindowText);
        label->setAttribute(Qt::WA_TransparentForMouseEvents);
    }
}

void FindingCard::paintEvent(QPaintEvent* /*event*/) {
    const QColor highlight = palette().color(QPalette::Active, QPalette::Highlight);
    const double hoverTint = isCheckable() && underMouse() ? 0.06 : 0;
    QPainter painter(this);
    paintCard(painter, *this);
    if (isChecked() || hoverTint > 0) {
        painter.fillRect(rect().adjusted(1, 1, -1, -1),
                         blend(palette().color(QPalette::Base), highlight, isChecked() ? 0.16 : hoverTint));
    }
    painter.fillRect(0, 0, accentPixels, height(), isChecked() ? highlight : QColor(0xE69F00));
}

} // namespace warpfit::ui
