#include "ui/occupancy/advice_view.hpp"

#include "ui/common/qt_text.hpp"
#include "ui/common/widgets.hpp"
#include "warpfit/occupancy/budget.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include <algorithm>

namespace warpfit::ui {

namespace {

/// Not selectable, since a selectable label lays out a whole document on each move of a slider.
QLabel* wrappingLabel() {
    QLabel* label = plainLabel();
    label->setWordWrap(true);
    return label;
}

QString whyNoAdvice(const Analysis& analysis) {
    const bool isFull = analysis.occupancy && analysis.occupancy->fraction() >= 1;
    const bool leavesRoom = !isFull || (analysis.reach && analysis.reach->gpuFill < 1);
    if (analysis.waves && analysis.waves->count() == 1 && leavesRoom) {
        return QObject::tr("The whole grid is resident already, so only more blocks or more work can fill the GPU.");
    }
    return isFull ? QObject::tr("Every warp slot is in use.") : QObject::tr("No change raises occupancy.");
}

} // namespace

AdviceView::AdviceView(Workbench& workbench, QWidget* parent)
    : WorkbenchView(workbench, parent), m_findings(wrappingLabel()), m_rowLayout(new QGridLayout),
      m_remarks(muted(wrappingLabel())) {
    m_findings->setObjectName("notes");
    m_remarks->setObjectName("remarks");
    m_rowLayout->setColumnStretch(0, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 2, 0);
    layout->setSpacing(3);
    layout->addWidget(m_findings);
    layout->addLayout(m_rowLayout);
    layout->addWidget(m_remarks);
    layout->addStretch();
    // Made now, so that they stand in the page's tab order.
    for (std::size_t i = 0; i < launchInputs().size(); ++i) {
        addRow();
    }
}

void AdviceView::addRow() {
    const std::size_t index = m_rows.size();
    const Row& row = m_rows.emplace_back(Row{wrappingLabel(), new QPushButton(tr("Apply"))});
    row.label->setObjectName(QStringLiteral("advice%1").arg(index));
    row.button->setObjectName(QStringLiteral("applyAdvice%1").arg(index));
    row.button->setFixedSize(inLines(this, 3.8), inLines(this, 1.45));
    connect(row.button, &QPushButton::clicked, this, [this, index] { apply(index); });
    m_rowLayout->addWidget(row.label, static_cast<int>(index), 0);
    m_rowLayout->addWidget(row.button, static_cast<int>(index), 1);
}

void AdviceView::apply(std::size_t index) {
    if (index < m_advice.size() && isVisible()) {
        workbench().setLaunch(Launch(m_advice[index].launch));
    }
}

QStringList AdviceView::remarks() const {
    const Analysis& analysis = workbench().analysis();
    QStringList lines;
    if (!analysis.limits || !analysis.occupancy) {
        return lines;
    }
    if (std::ranges::any_of(m_advice, &Advice::maySpill)) {
        lines << tr("Fewer registers can spill, and run slower.");
    }
    if (m_advice.empty() && analysis.canRun() == true) {
        lines << whyNoAdvice(analysis);
    }
    const bool hasSpareRoom = analysis.reach && analysis.reach->isLimitedByGrid;
    if (const auto headroom = headroomOf(*analysis.limits, analysis.launch); headroom && !hasSpareRoom) {
        lines << qs(describe(*headroom, analysis.launch));
    }
    for (const Note& note : analysis.notes) {
        if (!note.preventsLaunch) {
            lines << qs(note.message);
        }
    }
    return lines;
}

void AdviceView::refresh() {
    const Analysis& analysis = workbench().analysis();
    QStringList findings;
    for (const Note& note : analysis.notes) {
        if (note.preventsLaunch || !analysis.limits) {
            findings << qs(note.message);
        }
    }
    if (analysis.clusters && analysis.canRun() == true) {
        findings << qs(describe(*analysis.clusters));
    }
    if (analysis.waves) {
        findings << qs(describe(*analysis.waves));
    }
    m_findings->setText(findings.join(u'\n'));
    m_findings->setVisible(!findings.isEmpty());

    m_advice = analysis.limits ? adviceFor(*analysis.limits, analysis.launch) : std::vector<Advice>();
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        const auto& [label, button] = m_rows[i];
        if (i < m_advice.size()) {
            label->setText(qs(describe(m_advice[i])));
            button->setAccessibleName(tr("Apply %1").arg(qs(describeChange(m_advice[i]))));
            button->setToolTip(plainToolTip(m_advice[i].maySpill ? qs(spillWarning) : button->accessibleName()));
        }
        label->setVisible(i < m_advice.size());
        button->setVisible(i < m_advice.size());
    }
    m_remarks->setText(remarks().join(u'\n'));
}

} // namespace warpfit::ui
