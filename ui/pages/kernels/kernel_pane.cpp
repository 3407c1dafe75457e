#include "ui/pages/kernels/kernel_pane.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/sm_fill_view.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QLabel>
#include <QToolButton>

namespace warpfit::ui {

KernelPane::KernelPane(const QList<QAction*>& actions)
    : m_text(paragraphLabel()), m_fullName(plainLabel()), m_sm(new SmFillView(QStringLiteral("kernelSmFill"))) {
    m_text->setObjectName("kernelDetails");
    m_fullName->setObjectName("kernelName");
    m_fullName->setFont(scaledFont(font(), 1, true));
    m_fullName->setWordWrap(true);
    m_fullName->setMinimumWidth(1);
    m_text->setMinimumWidth(1);
    QWidget* scrolled = scrolling(widgetOf(inColumn({m_fullName, m_text, Space()}, {}, 3)));
    scrolled->setAccessibleName(tr("Details of the kernel"));
    auto* buttons = new QVBoxLayout;
    for (QAction* action : actions) {
        QToolButton* button = raisedButton(action);
        button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    QWidget* words = card();
    words->setLayout(inRow({{scrolled, 1}, buttons}, {9, 6, 6, 6}));
    setLayout(inRow({{words, 62}, {m_sm, 38}}));
    setFixedHeight(inLines(this, 7.4));
}

void KernelPane::showHint(const QString& hint) {
    m_fullName->hide();
    m_text->setText(hint);
    m_sm->hide();
}

void KernelPane::showKernel(const KernelRows& rows, int number) {
    // More would push the figures out of sight.
    constexpr std::size_t longestNameBytes = 160;
    constexpr std::size_t longestToolTipBytes = 2000;
    const KernelRows::Row& row = rows.rows().at(number);
    const Kernel& kernel = *row.kernel;
    const Launch launch = launchOf(kernel, rows.inputs().choice, row.fit->run.get());
    std::vector<std::string> sentences;
    if (row.change != nullptr) {
        sentences.push_back("Change: " + changeText(*row.change) + '.');
    }
    if (const std::string variant = rows.variants().text(number); !variant.empty()) {
        sentences.push_back("Variant " + variant + '.');
    }
    sentences.push_back(describe(launch) + '.');
    if (kernel.maySpill() && !kernel.allSpillBytes()) {
        sentences.push_back(tr("Its stack frame of %1 may hold spilled registers; Show Source tells.")
                                .arg(qs(formatExactBytes(kernel.stackBytes.value_or(0))))
                                .toStdString());
    }
    const auto limits = row.fit->device ? limitsOf(*row.fit->device) : std::nullopt;
    if (limits && !row.fit->cannotLaunch()) {
        sentences.push_back(whyNoMoreBlocks(*limits, launch));
    }
    if (!kernel.refusal) {
        std::ranges::move(whyItCannotLaunch(kernel, *row.fit, rows.inputs().choice), std::back_inserter(sentences));
    }
    std::ranges::move(remarksOn(kernel, row.fit->run.get()), std::back_inserter(sentences));
    m_fullName->setText(breakable(qs(singleLine(shortened(kernel.name, longestNameBytes)))));
    m_fullName->setToolTip(plainToolTip(qs(singleLine(shortened(kernel.name, longestToolTipBytes)))));
    m_fullName->show();
    m_text->setText(qs(joined(sentences, " ")));
    m_sm->setLaunch(limits, launch);
    m_sm->setVisible(limits.has_value());
}

} // namespace warpfit::ui
