#include "ui/pages/profile/finding_list.hpp"

#include "ui/pages/profile/finding_card.hpp"
#include "ui/support/window_terms.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"

#include <algorithm>

namespace warpfit::ui {
namespace {

constexpr int gapPixels = 3;

} // namespace

FindingList::FindingList(QWidget* parent) : QScrollArea(parent), m_layout(new QVBoxLayout) {
    setObjectName("findings");
    setAccessibleName(tr("Findings"));
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
    m_layout->setContentsMargins({});
    m_layout->setSpacing(gapPixels);
    setWidget(widgetOf(m_layout));
}

void FindingList::setSummary(const ProfileSummary& summary) {
    for (const FindingCard* card : std::exchange(m_cards, {})) {
        delete card;
    }
    setHidden(summary.findings.empty());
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
                [this, card](bool checked) { choose(checked ? card->key() : std::string()); });
    }
    choose(std::ranges::count(m_cards, m_chosen, &FindingCard::key) > 0 ? m_chosen : std::string());
    updateGeometry();
}

void FindingList::choose(const std::string& key) {
    for (FindingCard* card : m_cards) {
        card->setChecked(card->key() == key);
    }
    if (key != m_chosen) {
        m_chosen = key;
        emit choiceChanged();
    }
}

QSize FindingList::sizeHint() const {
    constexpr double mostLines = 10.5;
    return {0, std::min(widget()->heightForWidth(width()), inLines(this, mostLines))};
}

QSize FindingList::minimumSizeHint() const {
    return {0, std::min(sizeHint().height(), inLines(this, 3))};
}

void FindingList::resizeEvent(QResizeEvent* event) {
    QScrollArea::resizeEvent(event);
    updateGeometry();
}

} // namespace warpfit::ui
