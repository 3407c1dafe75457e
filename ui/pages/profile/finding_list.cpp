#include "ui/pages/profile/finding_list.hpp"

#include "ui/pages/profile/finding_card.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/window_terms.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/profile/profile_text.hpp"

#include <QLabel>
#include <QStyle>

#include <algorithm>

namespace warpfit::ui {
namespace {

constexpr std::size_t visibleFindings = 3;
constexpr int gapPixels = 3;

} // namespace

FindingList::FindingList(QWidget* parent) : QScrollArea(parent), m_layout(new QVBoxLayout), m_none(paragraphLabel()) {
    setObjectName("findings");
    setAccessibleName(tr("Findings"));
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
    m_none->setObjectName("noFindings");
    m_layout->setContentsMargins({});
    m_layout->setSpacing(gapPixels);
    m_layout->addWidget(m_none);
    setWidget(widgetOf(m_layout));
}

void FindingList::setSummary(const ProfileSummary& summary) {
    for (const FindingCard* card : std::exchange(m_cards, {})) {
        delete card;
    }
    m_none->setText(summary.findings.empty() ? qs(judgedText(summary)) : QString());
    m_none->setVisible(summary.findings.empty());
    QWidget* previous = this;
    for (Finding finding : summary.findings) {
        finding.nextStep = inWindowTerms(finding.nextStep).toStdString();
        if (!finding.measureWith.empty()) {
            finding.nextStep += tr(" Time Variants measures the kernel.").toStdString();
        }
        FindingCard* card = m_cards.emplace_back(new FindingCard(finding));
        m_layout->addWidget(card);
        card->show();
        setTabOrder(std::exchange(previous, card), card);
        connect(card, &QAbstractButton::clicked, this,
                [this, card](bool checked) { choose(checked ? card->code() : std::string()); });
    }
    choose(std::ranges::count(m_cards, m_chosen, &FindingCard::code) > 0 ? m_chosen : std::string());
    updateGeometry();
}

void FindingList::choose(const std::string& code) {
    for (FindingCard* card : m_cards) {
        card->setChecked(card->code() == code);
    }
    if (code != m_chosen) {
        m_chosen = code;
        emit choiceChanged();
    }
}

QSize FindingList::sizeHint() const {
    if (m_cards.empty()) {
        return {0, m_none->heightForWidth(width())};
    }
    // The top of a fourth shows that there are more.
    const bool hasMore = m_cards.size() > visibleFindings;
    const int cardWidth = width() - (hasMore ? style()->pixelMetric(QStyle::PM_ScrollBarExtent) : 0);
    int height = hasMore ? inLines(this, 0.9) : -gapPixels;
    for (const FindingCard* card : std::span(m_cards).first(std::min(visibleFindings, m_cards.size()))) {
        height += card->heightForWidth(cardWidth) + gapPixels;
    }
    return {0, std::min(height, inLines(this, 14))};
}

QSize FindingList::minimumSizeHint() const {
    return {0, std::min(sizeHint().height(), inLines(this, 3))};
}

void FindingList::resizeEvent(QResizeEvent* event) {
    QScrollArea::resizeEvent(event);
    updateGeometry();
}

} // namespace warpfit::ui
