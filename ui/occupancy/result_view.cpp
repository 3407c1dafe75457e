#include "ui/occupancy/result_view.hpp"

#include "ui/common/qt_text.hpp"
#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"
#include "ui/occupancy/resource_bars.hpp"

#include <QBoxLayout>
#include <QLabel>

namespace warpfit::ui {

ResultView::ResultView(Workbench& workbench, QWidget* parent)
    : WorkbenchView(workbench, parent), m_headline(plainLabel()), m_residency(plainLabel()), m_limiters(plainLabel()),
      m_bars(new ResourceBars) {
    m_headline->setObjectName("headline");
    m_residency->setObjectName("residency");
    m_limiters->setObjectName("limiters");
    m_headline->setFont(scaledFont(font(), 2, true));
    m_headline->setToolTip(tr("Occupancy: the warps resident on an SM, as a share of the most it can hold"));
    m_limiters->setFont(scaledFont(font(), 1, true));
    m_residency->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (QLabel* label : {m_residency, m_limiters}) {
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    auto* top = new QHBoxLayout;
    top->addWidget(m_headline);
    top->addWidget(m_residency, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(top);
    layout->addWidget(m_limiters);
    layout->addWidget(m_bars);
}

void ResultView::refresh() {
    const Analysis& analysis = workbench().analysis();
    m_headline->setText(qs(headline(analysis)));
    QPalette colors;
    if (analysis.canRun() == false) {
        colors.setColor(QPalette::WindowText, errorColor(palette()));
    }
    m_headline->setPalette(colors);

    const auto& result = analysis.occupancy;
    const bool runs = result && analysis.canRun() == true;
    m_residency->setText(runs ? qs(describeResidency(*result)) : QString());
    QString cause;
    if (result && (runs || result->blocksPerSm == 0)) {
        cause = (runs ? tr("Limited by %1") : tr("Over the limit on %1")).arg(qs(limiterNames(result->limiters())));
    } else if (result) {
        cause = tr("The grid is not valid");
    }
    m_limiters->setText(cause);
    m_limiters->setToolTip(cause);
    m_bars->setUses(analysis.limits ? resourceUse(*analysis.limits, analysis.launch) : std::vector<ResourceUse>(),
                    result ? result->limiters() : LimiterSet());
}

} // namespace warpfit::ui
