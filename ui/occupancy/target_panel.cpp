#include "ui/occupancy/target_panel.hpp"

#include "ui/common/qt_text.hpp"
#include "ui/common/widgets.hpp"
#include "ui/occupancy/choice_row.hpp"
#include "warpfit/occupancy/advice.hpp"
#include "warpfit/occupancy/budget.hpp"
#include "warpfit/support/text.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace warpfit::ui {

TargetPanel::TargetPanel(Workbench& workbench, QWidget* parent)
    : WorkbenchView(workbench, parent), m_target(new QSpinBox), m_budget(paragraphLabel()),
      m_launchBounds(new QLineEdit), m_copy(new QPushButton(tr("&Copy"))), m_bestSizes(paragraphLabel()),
      m_sizeChoices(new ChoiceRow(QStringLiteral("bestBlockSizes"), tr("threads"))) {
    m_target->setObjectName("targetBlocks");
    m_target->setRange(1, 99);
    m_budget->setObjectName("budget");
    m_launchBounds->setObjectName("launchBounds");
    m_launchBounds->setAccessibleName(tr("Launch bounds"));
    m_launchBounds->setReadOnly(true);
    m_launchBounds->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_copy->setObjectName("copyLaunchBounds");
    QLabel* targetLabel = plainLabel(tr("&Blocks per SM to reach"));
    targetLabel->setBuddy(m_target);

    auto* targetRow = new QHBoxLayout;
    targetRow->addWidget(targetLabel);
    targetRow->addWidget(m_target);
    targetRow->addStretch();
    auto* boundsRow = new QHBoxLayout;
    boundsRow->addWidget(m_launchBounds, 1);
    boundsRow->addWidget(m_copy);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(targetRow);
    layout->addWidget(m_budget);
    layout->addLayout(boundsRow);
    layout->addSpacing(inLines(this, 0.8));
    layout->addWidget(m_bestSizes);
    layout->addWidget(m_sizeChoices);
    layout->addStretch();

    connect(m_target, &QSpinBox::valueChanged, this, &TargetPanel::refresh);
    connect(m_copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(m_launchBounds->text()); });
    connect(m_sizeChoices, &ChoiceRow::chosen, this, [&workbench](std::int64_t threads) {
        Launch launch = workbench.launch();
        launch.threads = threads;
        workbench.setLaunch(launch);
    });
}

void TargetPanel::refresh() {
    const auto& limits = workbench().analysis().limits;
    const Launch& launch = workbench().launch();
    Budget budget;
    BestBlockSizes best;
    if (limits) {
        // The first target is the next step up. After that it is the user's.
        if (!std::exchange(m_hasTarget, true)) {
            const QSignalBlocker blocker(m_target);
            const int next = evaluate(*limits, launch).blocksPerSm + 1;
            m_target->setValue(budgetFor(*limits, launch, next).obstacle.empty() ? next : next - 1);
        }
        budget = budgetFor(*limits, launch, m_target->value());
        best = bestBlockSizes(*limits, launch);
    } else {
        budget.obstacle = whyNotModelled(workbench().device());
    }
    std::vector<std::string> lines = describe(budget);
    if (budget.registers && *budget.registers < launch.registers) {
        lines.emplace_back(spillWarning);
    }
    m_budget->setText(qs(joined(lines, "\n")));
    m_launchBounds->setText(qs(budget.launchBounds.value_or("")));
    m_copy->setEnabled(budget.launchBounds.has_value());
    m_bestSizes->setText(limits ? qs(describe(best)) : QString());
    m_sizeChoices->setChoices({best.threads.begin(), best.threads.end()});
}

} // namespace warpfit::ui
