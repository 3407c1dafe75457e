#include "ui/export/chart_picture.hpp"

#include "ui/charts/chart_legend.hpp"
#include "ui/charts/occupancy_chart.hpp"
#include "ui/common/qt_text.hpp"
#include "ui/common/widgets.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/occupancy/launch_input.hpp"

#include <QCoreApplication>
#include <QLabel>
#include <QVBoxLayout>

namespace warpfit::ui {

std::unique_ptr<QWidget> chartPicture(ChartKind kind, Workbench& workbench, const ChartOptions& options) {
    auto picture = std::make_unique<QWidget>();
    picture->setAttribute(Qt::WA_DontShowOnScreen);
    picture->setBackgroundRole(QPalette::Base);
    picture->setAutoFillBackground(true);
    picture->setFont(scaledFont(picture->font(), 1.25));

    const Analysis& analysis = workbench.analysis();
    QLabel* heading = paragraphLabel(QObject::tr("Occupancy on %1").arg(qs(labelledName(workbench.device()))));
    heading->setFont(scaledFont(picture->font(), 1.3, true));
    QString result = analysis.canRun() == true
                         ? QObject::tr("%1, limited by %2").arg(qs(headline(analysis)), qs(describeLimit(analysis)))
                         : qs(headline(analysis)).toLower();
    if (analysis.reach) {
        result =
            QObject::tr("%1. %2. The chart shows what an SM has room for.").arg(result, qs(describe(*analysis.reach)));
    }
    QLabel* caption = paragraphLabel(QObject::tr("%1: %2").arg(qs(describe(workbench.launch())), result));
    OccupancyChart* chart = OccupancyChart::create(kind, workbench);
    chart->setFocusPolicy(Qt::NoFocus);
    auto* legend = new ChartLegend;

    auto* layout = new QVBoxLayout(picture.get());
    layout->setContentsMargins(20, 16, 20, 12);
    layout->addWidget(heading);
    layout->addWidget(caption);
    layout->addWidget(chart, 1);
    layout->addWidget(legend);
    chart->refresh(options);
    legend->setEntries(chart->shownLimiters(), workbench.pinned());
    picture->setFixedSize(960, 540);
    picture->show();
    return picture;
}

} // namespace warpfit::ui
