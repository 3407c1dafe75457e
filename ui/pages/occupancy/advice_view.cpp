#include "ui/pages/occupancy/advice_view.hpp"

#include "ui/state/open_kernel.hpp"
#include "ui/state/replays.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/window_terms.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/quick_label.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QPushButton>

namespace warpfit::ui {

namespace {

QLabel* wrappingLabel() {
    return new QuickLabel(QuickLabel::Lines::Wrapped);
}

} // namespace

AdviceView::AdviceView(Workbench& workbench, QWidget* parent)
    : WorkbenchView(workbench, parent), m_findings(wrappingLabel()), m_conclusions(wrappingLabel()),
      m_caveat(muted(wrappingLabel())), m_rowLayout(new QGridLayout), m_remarks(muted(wrappingLabel())) {
    m_findings->setObjectName("notes");
    m_conclusions->setObjectName("replayConclusions");
    m_caveat->setObjectName("adviceCaveat");
    m_remarks->setObjectName("remarks");
    m_rowLayout->setColumnStretch(0, 1);
    setLayout(inColumn({m_findings, m_conclusions, m_caveat, m_rowLayout, m_remarks, Space()}, {}, 3));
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
    row.button->setFixedSize(inLines(this, 3.4), inLines(this, 1.45));
    connect(row.button, &QPushButton::clicked, this, [this, index] { apply(index); });
    m_rowLayout->addWidget(row.label, static_cast<int>(index), 0);
    m_rowLayout->addWidget(row.button, static_cast<int>(index), 1);
}

void AdviceView::apply(std::size_t index) {
    if (index < m_guidance.suggestions.size() && isVisible()) {
        workbench().setLaunch(Launch(m_guidance.suggestions[index].advice.launch));
    }
}

QStringList AdviceView::remarks(const std::vector<Note>& notes) const {
    QStringList lines;
    if (!workbench().analysis().limits) {
        return lines;
    }
    if (!m_guidance.spillWarning.empty()) {
        const Kernel* kernel = kernelOnBench(workbench());
        const int spillBytes = kernel != nullptr ? kernel->allSpillBytes().value_or(0) : 0;
        lines << (spillBytes > 0 ? tr("It already spills %1, and fewer registers can add to that.")
                                       .arg(qs(formatCount(spillBytes, "byte")))
                                 : tr("Fewer registers can spill, and run slower."));
    }
    lines << qs(m_guidance.caveats).mid(1) << qs(m_guidance.whereItWouldFit) << qs(m_guidance.remarks)
          << qs(m_guidance.headroom);
    for (const Note& note : notes) {
        if (!note.preventsLaunch) {
            lines << qs(note.message);
        }
    }
    lines.removeAll(QString());
    return lines;
}

QString AdviceView::howToTime() {
    return tr(" Variants (Alt+5) can time it.");
}

QString AdviceView::conclusions() const {
    return m_conclusions->text().remove(u'•').simplified();
}

void AdviceView::showConclusions() {
    QStringList sentences;
    if (const PlacedReplayPointer placed = workbench().replays().shown()) {
        // A note can say that the times are not to be trusted, so it must not scroll out of sight.
        sentences = inWindowTerms(placed->replay().notes) + inWindowTerms(replayConclusions(placed->replay()));
    }
    for (QString& sentence : sentences) {
        sentence = QStringLiteral("• ") + qs(singleLine(sentence.toStdString()));
    }
    m_conclusions->setText(sentences.join(u'\n'));
    m_conclusions->setVisible(!sentences.isEmpty());
}

void AdviceView::refresh() {
    const Analysis& analysis = workbench().analysis();
    const Kernel* kernel = kernelOnBench(workbench());
    const std::vector<Note> notes = notesToTell(analysis, kernel);
    QStringList findings;
    for (const Note& note : notes) {
        if (note.preventsLaunch || !analysis.limits) {
            findings << qs(note.message);
        }
    }
    if (analysis.clusters && analysis.canRun() == true) {
        findings << qs(describe(*analysis.clusters));
    }
    m_findings->setText(findings.join(u'\n'));
    m_findings->setVisible(!findings.isEmpty());

    const PlacedReplayPointer placed = workbench().replays().shown();
    m_guidance = analysis.limits ? guidanceFor(*analysis.limits, analysis.launch, kernel, workbench().tuning().get(),
                                               placed ? &placed->replay() : nullptr)
                                 : Guidance();
    showConclusions();
    // It comes first, so that no suggestion reads as a gain.
    m_caveat->setText(qs(m_guidance.caveats).value(0) + howToTime());
    m_caveat->setVisible(!m_guidance.caveats.empty());
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        const auto& [label, button] = m_rows[i];
        const bool isUsed = i < m_guidance.suggestions.size();
        if (isUsed) {
            const Suggestion& suggestion = m_guidance.suggestions[i];
            label->setText(qs(suggestion.sentence));
            button->setAccessibleName(tr("Apply %1").arg(qs(suggestion.change)));
            const bool warns = suggestion.advice.maySpill && !m_guidance.spillWarning.empty();
            button->setToolTip(plainToolTip(warns ? qs(m_guidance.spillWarning) : button->accessibleName()));
        }
        label->setVisible(isUsed);
        button->setVisible(isUsed);
    }
    m_remarks->setText(remarks(notes).join(u'\n'));
}

} // namespace warpfit::ui
