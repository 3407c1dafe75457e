#include "ui/pages/occupancy/target_panel.hpp"

#include "ui/pages/occupancy/choice_row.hpp"
#include "ui/state/open_kernel.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/kernel/guidance.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/support/text.hpp"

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
      m_sizeChoices(new ChoiceRow(QStringLiteral("bestBlockSizes"), tr("threads"))),
      m_warpChoices(new ChoiceRow(QStringLiteral("bestWarpCounts"), tr("warps"))) {
    m_target->setObjectName("targetBlocks");
    m_target->setRange(1, 99);
    m_budget->setObjectName("budget");
    m_launchBounds->setObjectName("launchBounds");
    m_launchBounds->setAccessibleName(tr("Setting to paste"));
    m_launchBounds->setReadOnly(true);
    m_launchBounds->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_copy->setObjectName("copyLaunchBounds");
    QLabel* targetLabel = plainLabel(tr("Target &blocks per SM"));
    targetLabel->setBuddy(m_target);

    setLayout(inColumn({inRow({targetLabel, m_target, Space()}), m_budget, inRow({{m_launchBounds, 1}, m_copy}),
                        Space{inLines(this, 0.8)}, m_bestSizes, m_sizeChoices, m_warpChoices, Space()},
                       styleMargins));

    connect(m_target, &QSpinBox::valueChanged, this, &TargetPanel::refresh);
    connect(m_copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(m_launchBounds->text()); });
    connect(m_sizeChoices, &ChoiceRow::chosen, this, [&workbench](std::int64_t threads) {
        Launch launch = workbench.launch();
        launch.threads = threads;
        workbench.setLaunch(launch);
    });
    connect(m_warpChoices, &ChoiceRow::chosen, this,
            [&workbench](std::int64_t warps) { workbench.setLaunch(withTritonWarps(workbench.launch(), warps)); });
}

void TargetPanel::refresh() {
    const auto& limits = workbench().analysis().limits;
    const Launch& launch = workbench().launch();
    Budget budget;
    const Kernel* kernel = kernelOnBench(workbench());
    if (limits) {
        // The first target is the next step up. After that it is the user's.
        if (!std::exchange(m_hasTarget, true)) {
            const QSignalBlocker blocker(m_target);
            const int next = evaluate(*limits, launch).blocksPerSm + 1;
            m_target->setValue(budgetFor(*limits, launch, next).obstacle.empty() ? next : next - 1);
        }
        budget = budgetFor(*limits, launch, m_target->value());
    } else {
        budget.obstacle = whyNotModelled(workbench().device());
    }
    std::vector<std::string> lines = describe(budget);
    const auto setting = budgetSetting(budget, launch, kernel);
    if (setting && budget.registers < launch.registers) {
        const std::string cost = tunedCostOf(budget.registers.value_or(0), workbench().tuning().get());
        lines.push_back(cost.empty() ? spillWarningFor(kernel) : cost + '.');
    } else if (!setting && budget.obstacle.empty()) {
        lines.push_back(tr("Only the library's authors can change these.").toStdString());
    }
    m_budget->setText(qs(joined(lines, "\n")));
    m_launchBounds->setText(qs(setting.value_or("")));
    m_copy->setEnabled(setting.has_value());
    showBestSizes();
}

void TargetPanel::showBestSizes() {
    const auto& limits = workbench().analysis().limits;
    const Launch& launch = workbench().launch();
    const std::string sentence = limits ? describeBestSizes(*limits, launch, kernelOnBench(workbench())) : "";
    std::vector<int> threads;
    std::vector<int> warps;
    if (limits && !sentence.empty()) {
        if (isTritonOnBench(workbench())) {
            warps = bestTritonWarps(*limits, launch);
        } else {
            threads = bestBlockSizes(*limits, launch).threads;
        }
    }
    m_bestSizes->setText(qs(sentence));
    m_sizeChoices->setChoices({threads.begin(), threads.end()});
    m_warpChoices->setChoices({warps.begin(), warps.end()});
}

} // namespace warpfit::ui
