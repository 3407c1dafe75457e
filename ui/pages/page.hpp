#pragma once

#include "ui/state/window_request.hpp"
#include "ui/widgets/workbench_view.hpp"

namespace warpfit::ui {

class DeviceTreeModel;
class Exporter;
class Figure;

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
    /// The page as a picture, without controls.
    [[nodiscard]] std::shared_ptr<QWidget> asFigure();

signals:
    void wanted();
    void sourcesChanged();

protected:
    explicit Page(const PageContext& context);

    virtual void compose(Figure& figure) = 0;
    void refresh() override {}
};

} // namespace warpfit::ui
