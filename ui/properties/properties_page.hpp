#pragma once

#include "ui/workbench.hpp"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTreeView;

namespace warpfit::ui {

class PropertyModel;
class SearchProxy;

/// The selected device's properties, grouped and searchable.
class PropertiesPage : public QWidget {
    Q_OBJECT

public:
    explicit PropertiesPage(const Workbench& workbench, QWidget* parent = nullptr);

    void focusSearch();

private:
    void setUpGrid();
    void addCopyActions();
    void refresh();
    void showDetails();
    void copyRows() const;

    PropertyModel* m_model;
    SearchProxy* m_proxy;
    QLineEdit* m_search;
    QTreeView* m_grid;
    QLabel* m_details;
};

} // namespace warpfit::ui
