#include "ui/export/chart_picture.hpp"

#include "ui/charts/chart_legend.hpp"
#include "ui/charts/occupancy_chart.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/sm_fill_view.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/occupancy/launch_input.hpp"

namespace warpfit::ui {
namespace {

std::unique_ptr<Figure> slideOf(const Workbench& workbench) {
    auto figure = std::make_unique<Figure>();
    figure->setFont(scaledFont(figure->font(), 1.2));
    figure->setFixedSize(960, 540);
    headWithLaunch(*figure, workbench);
    return figure;
}

} // namespace

void headWithLaunch(Figure& figure, const Workbench& workbench) {
    const Analysis& analysis = workbench.analysis();
    QString result = analysis.canRun() == true
                         ? QObject::tr("%1, limited by %2").arg(qs(headline(analysis)), qs(describeLimit(analysis)))
                         : qs(headline(analysis)).toLower();
    if (analysis.reach) {
        result = QObject::tr("%1. %2. Charts show what an SM has room for.").arg(result, qs(describe(*analysis.reach)));
    }
    const QString device = qs(labelledName(workbench.device()));
    figure.setHeading(workbench.kernel() ? QObject::tr("Occupancy of %1 on %2").arg(qs(workbench.kernelName()), device)
                                         : QObject::tr("Occupancy on %1").arg(device),
                      QObject::tr("%1: %2").arg(qs(describe(workbench.launch())), result));
}

std::unique_ptr<QWidget> chartPicture(ChartKind kind, Workbench& workbench, const ChartOptions& options) {
    auto figure = slideOf(workbench);
    OccupancyChart* chart = OccupancyChart::create(kind, workbench);
    chart->showAxisTitles();
    chart->setFocusPolicy(Qt::NoFocus);
    chart->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    auto* legend = new ChartLegend;
    figure->add(chart);
    figure->add(legend);
    chart->refresh(options);
    figure->show();
    legend->describe({chart}, workbench);
    return figure;
}

std::unique_ptr<QWidget> smPicture(const Workbench& workbench) {
    auto figure = slideOf(workbench);
    auto* sm = new SmFillView({});
    sm->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    sm->setLaunch(workbench.analysis().limits, workbench.launch());
    figure->add(sm);
    figure->show();
    return figure;
}

} // namespace warpfit::ui
