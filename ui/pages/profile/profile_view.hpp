#pragma once

#include "ui/state/profile_rows.hpp"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTableView;

namespace warpfit::ui {

class ColumnChooser;
class Figure;
class FindingList;
class KernelDetails;
class ProfileModel;
class TimePicture;

/// A profile's findings, picture, details and table, which share one filter and one current kernel.
class ProfileView : public QWidget {
    Q_OBJECT

public:
    explicit ProfileView(QWidget* parent = nullptr);

    /// Another profile starts afresh. The same one keeps its filter and current kernel.
    void setRows(const ProfileRowsPointer& rows);
    void compose(Figure& figure) const;
    /// Empty while every kernel shows.
    [[nodiscard]] QString filterText() const;

signals:
    void launchOpened(const warpfit::KernelSummary& kernel, const warpfit::LaunchSummary& launch);
    void sourceRequested();
    void timingRequested(const QString& kernelName);

private:
    void createLayout();
    void setUpTable();
    void applyFilter();
    void clearFilter();
    void showRows();
    void showCurrent();
    void pick(int number);

    ProfileModel* m_model;
    FindingList* m_findings;
    TimePicture* m_picture;
    KernelDetails* m_details;
    QLineEdit* m_search;
    QLabel* m_count;
    QAction* m_showAll;
    QTableView* m_table;
    ColumnChooser* m_columns = nullptr;
    /// Stays selected through sorting, filtering and a change of device.
    std::string m_currentName;
};

} // namespace warpfit::ui
