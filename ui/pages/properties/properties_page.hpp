#pragma once

#include "ui/pages/page.hpp"

class QLabel;
class QLineEdit;
class QTreeView;

namespace warpfit::ui {

class Banner;
class GpuOverview;
struct LinkState;
class PropertyModel;
class SearchProxy;

/// A picture of the selected device, over its properties, grouped and searchable.
class PropertiesPage : public Page {
    Q_OBJECT

public:
    explicit PropertiesPage(const PageContext& context);

    [[nodiscard]] QList<QAction*> menuActions(Menu menu) const override;
    void head(Figure& figure) override;
    void compose(Figure& figure) override;

private:
    [[nodiscard]] LinkState linkState() const;
    void showOverview();
    void setUpGrid();
    void addCopyActions();
    void showRows();
    void showProperty(std::string_view key);
    void showDetails();
    void copyRows() const;

    const DeviceTreeModel& m_devices;
    Banner* m_problems;
    QAction* m_export;
    GpuOverview* m_overview;
    PropertyModel* m_model;
    SearchProxy* m_proxy;
    QLineEdit* m_search;
    QTreeView* m_grid;
    QLabel* m_details;
};

} // namespace warpfit::ui
