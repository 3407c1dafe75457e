#pragma once

#include "ui/pages/page.hpp"
#include "warpfit/report/report.hpp"
#include "warpfit/report/table.hpp"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QStackedLayout;
class QTableView;

namespace warpfit::ui {

class ComparisonCharts;
class ComparisonModel;
class SearchProxy;

/// The chosen devices side by side, or the configurations of a folder of snapshots.
class ComparePage : public Page {
    Q_OBJECT

public:
    explicit ComparePage(const PageContext& context);

    [[nodiscard]] QList<QAction*> menuActions(Menu menu) const override;
    [[nodiscard]] QString ownHeader() const override;
    [[nodiscard]] std::vector<Subject> subjects() override;
    void head(Figure& figure) override;
    void compose(Figure& figure) override;

protected:
    void refresh() override;
    void resizeEvent(QResizeEvent* /*event*/) override { shareWidth(); }

private:
    QLayout* createToolRow();
    QWidget* createEmptyPage();
    QWidget* createContents();
    void composeTable(Figure& figure) const;
    void showCharts();
    void shareWidth();
    /// Of the rows that the table shows. It may run on another thread.
    [[nodiscard]] std::function<Report()> report() const;
    void createActions(Exporter& exporter);
    void updateActions();
    [[nodiscard]] ComparisonPointer compareChosen() const;
    [[nodiscard]] const std::vector<DeviceGroup>& columns() const;
    void editChosen(const std::function<void(std::vector<Device>&, std::vector<Device>::iterator)>& edit);

    const DeviceTreeModel& m_devices;
    bool m_isStale = true;
    ComparisonModel* m_model;
    SearchProxy* m_proxy;
    QLineEdit* m_search;
    QCheckBox* m_differencesOnly;
    QComboBox* m_rate;
    ComparisonCharts* m_charts;
    QStackedLayout* m_stack;
    QTableView* m_table;
    QLabel* m_summary;
    QAction* m_addSelected;
    QAction* m_makeFirst;
    QAction* m_remove;
    QAction* m_clear;
    QAction* m_export;
};

} // namespace warpfit::ui
