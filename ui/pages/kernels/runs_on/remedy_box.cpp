#include "ui/pages/kernels/runs_on/remedy_box.hpp"

#include "ui/export/exporter.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/report/runs_on_text.hpp"

#include <QAction>
#include <QFontDatabase>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace warpfit::ui {

RemedyBox::RemedyBox(Exporter& exporter, QWidget* parent) : QWidget(parent), m_sentences(paragraphLabel()) {
    m_sentences->setObjectName("remedyText");
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->addWidget(m_sentences, 0, 0, 1, 3);
    for (const auto& [label, words] : remedyFlags({})) {
        auto* flags = m_flags.emplace_back(new QLineEdit);
        flags->setObjectName(QStringLiteral("remedy") + qs(label));
        flags->setReadOnly(true);
        flags->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        auto* copy = new QAction(tr("Copy"), this);
        connect(copy, &QAction::triggered, this,
                [flags, &exporter] { exporter.copyText(flags->text().toStdString()); });
        QToolButton* button = raisedButton(copy);
        button->setObjectName(QStringLiteral("copyRemedy") + qs(label));
        button->setAccessibleName(tr("Copy the flags for %1").arg(qs(label)));
        const int row = grid->rowCount();
        grid->addWidget(labelFor(flags, qs(label)), row, 0);
        grid->addWidget(flags, row, 1);
        grid->addWidget(button, row, 2);
    }
    grid->setRowStretch(grid->rowCount(), 1);
    hide();
}

void RemedyBox::setRuns(const RunsOn* runs) {
    setVisible(runs != nullptr && runs->remedy);
    if (runs == nullptr || !runs->remedy) {
        return;
    }
    m_sentences->setText(qs(remedySentences(*runs->survey, *runs->remedy)).join(u' '));
    auto box = m_flags.begin();
    for (const auto& [label, words] : remedyFlags(*runs->remedy)) {
        (*box)->setText(qs(words));
        (*box)->setCursorPosition(0);
        ++box;
    }
}

} // namespace warpfit::ui
