#include "ui/pages/page.hpp"

#include "ui/charts/page_cover.hpp"
#include "ui/charts/plot_view.hpp"
#include "ui/export/exporter.hpp"
#include "ui/widgets/banner.hpp"

namespace warpfit::ui {
namespace {

/// "shared_bytesChart" is "shared-bytes".
QString figureNameOf(const PlotView& chart) {
    return chart.objectName().remove(QStringLiteral("Chart")).replace(u'_', u'-');
}

} // namespace

Page::Page(const PageContext& context)
    : WorkbenchView(context.workbench), m_exporter(context.exporter), m_cover(new PageCover(*this)) {}

void Page::adoptCharts() {
    for (PlotView* chart : findChildren<PlotView*>()) {
        m_charts.push_back(chart);
        m_cover->offerTo(*chart);
        connect(chart, &PlotView::copyRequested, this, [this, chart] { copyPicture(figureNameOf(*chart)); });
        connect(chart, &PlotView::exportRequested, this, [this, chart] { exportPicture(figureNameOf(*chart)); });
    }
}

std::vector<Subject> Page::subjects() {
    std::vector<Subject> all{
        subjectOf(objectName(), tr("The whole page"), [this](Figure& figure) { compose(figure); })};
    for (const PlotView* chart : m_charts) {
        all.push_back(subjectOf(figureNameOf(*chart), chart->title(), [chart](Figure& figure) {
            figure.addRow({{chart->forFigure(/*standsAlone=*/true)}});
        }));
        all.back().isOffered = chart->isVisibleTo(this);
    }
    return all;
}

Subject Page::subjectOf(const QString& name, const QString& label, const std::function<void(Figure&)>& composeBody) {
    return {name, label, [this, composeBody](Figure& figure) {
                for (const FileKind kind : {FileKind::Code, FileKind::Profile}) {
                    const OpenSet& set = workbench().workload().set(kind);
                    for (const FileSetPointer& files : {set.files, set.earlier}) {
                        figure.hideFoldersOf(files ? files->workload.sources : std::vector<FileSource>());
                    }
                }
                head(figure);
                for (const Banner* banner : findChildren<Banner*>()) {
                    if (banner->isPictured() && banner->isVisibleTo(this)) {
                        figure.addWarning(banner->wholeText(), banner->isError());
                    }
                }
                composeBody(figure);
            }};
}

void Page::exportPicture(const QString& name) {
    const auto filling = std::ranges::find(m_charts, m_cover, &QObject::parent);
    m_exporter.exportPicture(subjects(), name.isEmpty() && filling != m_charts.end() ? figureNameOf(**filling) : name);
}

void Page::copyPicture(const QString& name) {
    const std::vector<Subject> all = subjects();
    if (const auto found = std::ranges::find(all, name, &Subject::name); found != all.end()) {
        m_exporter.copyPicture(*found);
    }
}

} // namespace warpfit::ui
