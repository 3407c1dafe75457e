#include "ui/pages/occupancy/whole_gpu_panel.hpp"

#include "ui/pages/occupancy/choice_row.hpp"
#include "ui/pages/occupancy/fill_picture.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/report/results_report.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QLabel>

namespace warpfit::ui {
namespace {

QLabel* heading(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setFont(scaledFont(label->font(), 1, true));
    return label;
}

} // namespace

WholeGpuPanel::WholeGpuPanel(Workbench& workbench, QWidget* parent)
    : WorkbenchView(workbench, parent), m_waves(paragraphLabel()),
      m_gridsLabel(plainLabel(tr("Grid sizes with no partial wave"))),
      m_gridChoices(new ChoiceRow(QStringLiteral("wholeWaveGrids"), tr("blocks"))), m_cooperative(paragraphLabel()),
      m_clusters(paragraphLabel()), m_groupPicture(new FillPicture(QStringLiteral("groupPicture"))) {
    m_waves->setObjectName("waves");
    m_cooperative->setObjectName("cooperative");
    m_clusters->setObjectName("clusters");
    m_groupPicture->setAccessibleName(tr("How full each group of SMs is"));
    setLayout(inColumn({heading(tr("Grid")), m_waves, inRow({m_gridsLabel, {m_gridChoices, 1}}), m_cooperative,
                        heading(tr("Clusters")), m_clusters, m_groupPicture, Space()},
                       styleMargins));
    connect(m_gridChoices, &ChoiceRow::chosen, this, [&workbench](std::int64_t blocks) {
        Launch launch = workbench.launch();
        launch.grid = std::min(blocks, infoOf(Input::Grid).maximum);
        workbench.setLaunch(launch);
    });
}

void WholeGpuPanel::refresh() {
    showWaves(workbench().analysis());
    showClusters(workbench().analysis());
}

void WholeGpuPanel::showWaves(const Analysis& analysis) {
    std::vector<std::int64_t> grids;
    const std::int64_t resident = analysis.limits ? residentBlocks(*analysis.limits, analysis.launch).value_or(0) : 0;
    if (const auto& waves = analysis.waves) {
        m_waves->setText(qs(describe(*waves)));
        if (const auto below = waves->wholeGridBelow(); below && *below != waves->gridBlocks) {
            grids.push_back(*below);
        }
        grids.push_back(waves->wholeGridAbove());
    } else if (analysis.canRun() != true) {
        m_waves->setText(qs(limitText(analysis)));
    } else if (resident > 0) {
        m_waves->setText(tr("Enter a grid size above to see its waves."));
        grids.push_back(resident);
    } else {
        m_waves->setText(tr("This device has no SM count. Enter one above, or choose a GPU from the catalog."));
    }
    m_gridsLabel->setVisible(!grids.empty());
    m_gridChoices->setChoices(std::move(grids));
    const auto cooperative = analysis.canRun() == true ? analysis.largestCooperativeGrid : std::nullopt;
    m_cooperative->setText(
        cooperative ? tr("A cooperative launch can have at most %1.").arg(qs(formatCount(*cooperative, "block")))
                    : QString());
}

void WholeGpuPanel::showClusters(const Analysis& analysis) {
    QStringList lines;
    std::vector<FillPicture::Bar> bars;
    if (!analysis.limits || analysis.limits->maxClusterBlocks == 0) {
        lines << tr("Clusters are modelled on capability 9.0 and later.");
    } else if (!analysis.launch.cluster) {
        lines << tr("Enter a cluster size above to see how clusters fill the GPU.");
    } else if (analysis.clusters && analysis.canRun() == true) {
        lines << qs(describe(*analysis.clusters));
        for (const SmGroupUse& group : analysis.clusters->groups) {
            bars.push_back(
                {QString::number(group.multiprocessors), group.fill, static_cast<double>(group.multiprocessors) + 3});
        }
    }
    for (const Note& note : analysis.notes) {
        if (contains(note.code, "cluster") || (analysis.launch.cluster && note.code == "multiprocessors_unknown")) {
            lines << qs(note.message);
        }
    }
    if (!bars.empty()) {
        lines << tr("The groups of SMs, by size, and how full each is:");
    }
    m_clusters->setText(lines.join(u'\n'));
    m_groupPicture->setBars(std::move(bars));
}

} // namespace warpfit::ui
