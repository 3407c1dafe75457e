#include "ui/pages/host/host_findings.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/support/window_terms.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/text.hpp"

#include <QLabel>

namespace warpfit::ui {
namespace {

constexpr QMargins cardMargins(12, 4, 8, 5);

class TroubleCard : public QWidget {
protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        paintStripedCard(painter, *this, errorColor(palette()));
    }
};

/// A window has no Markdown, so a command gets quotation marks.
QLabel* sentenceLabel(const std::string& text) {
    QString words =
        inWindowTerms(text).replace(QStringLiteral("add the output of"), QStringLiteral("paste the output of"));
    bool opens = true;
    for (QChar& each : words) {
        if (each == u'`') {
            each = std::exchange(opens, !opens) ? u'“' : u'”';
        }
    }
    return paragraphLabel(words);
}

QLabel* strongLabel(const std::string& text) {
    QLabel* label = sentenceLabel(text);
    label->setFont(scaledFont(label->font(), 1, true));
    return label;
}

QLayout* titledRow(const QString& title, QLabel* text, bool isNarrow) {
    QLabel* heading = muted(plainLabel(title));
    if (isNarrow) {
        return inColumn({heading, text}, {}, 0);
    }
    heading->setFixedWidth(heading->fontMetrics().horizontalAdvance(QObject::tr("Worth knowing")) +
                           inLines(heading, 0.8));
    return inRow({{heading, 0, Qt::AlignTop}, {text, 1}}, {cardMargins.left(), 0, 0, 0}, 0);
}

QWidget* problemCardOf(const ProblemGroup& group) {
    auto* card = new TroubleCard;
    card->setObjectName(QStringLiteral("problem_") + qs(group.code));
    card->setAccessibleName(qs(problemLabel(group.code)));
    card->setLayout(inColumn(
        {strongLabel(joined(group.evidence, "\n")), sentenceLabel(group.cost + ' ' + group.remedy)}, cardMargins, 1));
    return card;
}

} // namespace

QWidget* findingsOf(const Health& health, bool isNarrow) {
    QBoxLayout* column = inColumn({}, {}, 3);
    for (const ProblemGroup& group : health.problemGroups()) {
        column->addWidget(problemCardOf(group));
    }
    std::vector<std::string> differences;
    std::vector<std::string> notes;
    for (const HostNote& note : health.notes) {
        (note.isDifference ? differences : notes).push_back(note.message());
    }
    std::vector<std::string> skipped(health.notChecked.size());
    std::ranges::transform(health.notChecked, skipped.begin(), &SkippedCheck::message);
    const std::string checked = health.checked.empty() ? "" : capitalized(listInWords(health.checked)) + '.';
    for (const auto& [name, title, text] :
         {std::tuple{"hostDifferences", QObject::tr("Differs"), joined(differences, "\n")},
          std::tuple{"hostChecked", QObject::tr("Checked"), checked},
          std::tuple{"hostNotChecked", QObject::tr("Not checked"), joined(skipped, "\n")},
          std::tuple{"hostNotes", QObject::tr("Worth knowing"), joined(notes, "\n")}}) {
        if (!text.empty()) {
            QLabel* label = sentenceLabel(text);
            label->setObjectName(name);
            column->addLayout(titledRow(title, label, isNarrow));
        }
    }
    return widgetOf(column);
}

QWidget* errorCardOf(const ErrorExplanation& explanation) {
    auto* card = new TroubleCard;
    card->setObjectName("cudaError");
    QBoxLayout* column = inColumn({strongLabel(explanation.title)},
                                  {0, cardMargins.top(), cardMargins.right(), cardMargins.bottom()}, 3);
    column->itemAt(0)->widget()->setContentsMargins(cardMargins.left(), 0, 0, 0);
    for (const auto& [name, title, text] :
         {std::tuple{"errorChecks", QObject::tr("Checked"), joined(explanation.checks, " ")},
          std::tuple{"errorCauses",
                     explanation.causes.size() > 1 ? QObject::tr("Likely causes") : QObject::tr("The cause"),
                     joined(explanation.causes, "\n")},
          std::tuple{"errorNextStep", QObject::tr("Next"), explanation.nextStep}}) {
        if (!text.empty()) {
            QLabel* label = sentenceLabel(text);
            label->setObjectName(name);
            column->addLayout(titledRow(title, label, /*isNarrow=*/false));
        }
    }
    card->setLayout(column);
    return card;
}

} // namespace warpfit::ui
