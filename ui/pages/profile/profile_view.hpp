#pragma once

#include "ui/state/profile_rows.hpp"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QTableView;

namespace warpfit::ui {

class ColumnChooser;
class Figure;
class FindingList;
class KernelDetails;
class PeakChart;
class ProfileModel;
class TimePicture;

/// A profile's findings, charts, details and table, which share one grouping, one filter and one current row.
class ProfileView : public QWidget {
    Q_OBJECT

public:
    explicit ProfileView(QWidget* parent = nullptr);

    /// Another profile starts afresh. The same one keeps its grouping, filter and current row.
    void setRows(const ProfileRowsPointer& rows);
    void compose(Figure& figure) const;
    /// Empty while every row shows.
    [[nodiscard]] QString filterText() const;

signals:
    void launchOpened(const warpfit::KernelSummary& kernel, const warpfit::LaunchSummary& launch);
    void sourceRequested();
    void timingRequested(const QString& kernelName);

private:
    void createLayout();
    void setUpTable();
    void offerGroupings(const ProfileRows& rows);
    [[nodiscard]] std::optional<Grouping> chosenGrouping() const;
    void arrangeTable(const ProfileRowsPointer& rows, bool startsAfresh);
    void showMainKernel();
    void activate();
    void applyFilter();
    void clearFilter();
    void showRows();
    void showCurrent();
    void pick(int number);

    ProfileModel* m_model;
    FindingList* m_findings;
    QLabel* m_judged;
    TimePicture* m_picture;
    PeakChart* m_roofline;
    KernelDetails* m_details;
    QComboBox* m_groupBy;
    QLineEdit* m_search;
    QLabel* m_count;
    QAction* m_showAll;
    QTableView* m_table;
    ColumnChooser* m_columns = nullptr;
    /// Stays selected through sorting, filtering and a change of device.
    std::string m_currentName;
};

} // namespace warpfit::ui
