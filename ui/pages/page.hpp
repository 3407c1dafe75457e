#pragma once

#include "ui/export/figure.hpp"
#include "ui/state/window_request.hpp"
#include "ui/widgets/workbench_view.hpp"

namespace warpfit::ui {

class DeviceTreeModel;
class Exporter;
class PageCover;
class PlotView;

/// All that a page is made from.
struct PageContext {
    Workbench& workbench;
    const DeviceTreeModel& devices;
    Exporter& exporter;
    const WindowRequest& request;
    /// For an empty page to offer.
    QList<QAction*> openActions;
    QAction* recordAction;
};

/// One tab of the window. The window knows no more of a page than this.
class Page : public WorkbenchView {
    Q_OBJECT

public:
    enum class Menu : std::uint8_t { File, Export, Copy, Edit, View };

    [[nodiscard]] virtual QList<QAction*> menuActions(Menu /*menu*/) const { return {}; }
    /// The files that it shows.
    [[nodiscard]] virtual std::vector<FileSource> sources() const { return {}; }
    /// Closes them; null for a page that holds none.
    [[nodiscard]] virtual QAction* closeAction() const { return nullptr; }
    /// What the window's header names in place of the selected device; empty for a page that is about that.
    [[nodiscard]] virtual QString ownHeader() const { return {}; }

    /// The page as a picture, under its own name, and then each of its parts.
    [[nodiscard]] virtual std::vector<Subject> subjects();
    /// Opens the panel that has the subject of that name, if it is in one.
    virtual void reveal(const QString& /*name*/) {}
    /// With no name, the dialog opens on the page, or on the chart that fills it.
    void exportPicture(const QString& name);
    void copyPicture(const QString& name);

    /// Or a new text on one page would have the wrapped labels of every page measured again.
    [[nodiscard]] bool hasHeightForWidth() const override { return false; }

signals:
    void wanted();
    void sourcesChanged();

protected:
    explicit Page(const PageContext& context);

    /// Lets its charts fill the page and be exported. Call it once, when they are all there.
    void adoptCharts();
    [[nodiscard]] PageCover& cover() const { return *m_cover; }
    /// With the page's heading and warnings.
    Subject subjectOf(const QString& name, const QString& label, const std::function<void(Figure&)>& composeBody);
    /// Gives the heading of the page's picture, and of each of its parts'.
    virtual void head(Figure& figure) = 0;
    virtual void compose(Figure& figure) = 0;
    void refresh() override {}

private:
    Exporter& m_exporter;
    PageCover* m_cover;
    std::vector<PlotView*> m_charts;
};

} // namespace warpfit::ui
