#pragma once

#include "ui/pages/kernels/kernel_model.hpp"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTableView;
class QToolButton;

namespace warpfit::ui {

class ColumnChooser;
class Figure;
class KernelHistogram;
class KernelPane;

/// Kernels under their search box, quick filters and histogram, with the details of the current one.
class KernelTable : public QWidget {
    Q_OBJECT

public:
    explicit KernelTable(QWidget* parent = nullptr);

    void setRows(const KernelRowsPointer& rows);
    void clearFilters();
    /// Empty while every kernel shows.
    [[nodiscard]] QString filterText() const;
    void compose(Figure& figure) const;
    [[nodiscard]] const KernelModel& model() const { return *m_model; }

signals:
    void rowOpened(const warpfit::ui::KernelRows& rows, int rowNumber, bool showsSource);

private:
    QLayout* createFilterRow();
    void setUpView();
    void applyFilter();
    void showRows();
    void showColumns();
    void fitChangeAndVariant();
    void selectAgain();
    void showDetails();
    void openCurrent(bool showsSource);
    [[nodiscard]] const KernelRows::Row* currentRow() const;

    KernelModel* m_model;
    QLineEdit* m_search;
    std::vector<QToolButton*> m_quickButtons;
    KernelHistogram* m_histogram;
    QTableView* m_view;
    QLabel* m_count;
    QAction* m_open;
    QAction* m_showSource;
    KernelPane* m_pane;
    ColumnChooser* m_columns = nullptr;
    // The kernel that stays selected through sorting, filtering and reloading.
    std::optional<Kernel> m_current;
    std::optional<int> m_currentNumber; ///< Absent while `m_rowsOfCurrent` lack it.
    KernelRowsPointer m_rowsOfCurrent;
    /// Enter was pressed in the search box before its rows were there.
    bool m_awaitsFirstRow = false;
};

} // namespace warpfit::ui
