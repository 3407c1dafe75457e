#pragma once

#include "warpfit/device/host.hpp"

#include <QWidget>

class QLabel;
class QTableView;

namespace warpfit::ui {

class TableModel;

/// A host's GPUs and their peer-access matrix. It stands in for the device's pages while the host is selected.
class HostPage : public QWidget {
    Q_OBJECT

public:
    explicit HostPage(QWidget* parent = nullptr);

    void setHost(const Host& host);
    [[nodiscard]] const Host& host() const { return m_host; }

signals:
    void deviceActivated(const warpfit::Device& device);

private:
    Host m_host;
    QLabel* m_title;
    QLabel* m_explanation;
    TableModel* m_model;
    QTableView* m_table;
};

} // namespace warpfit::ui
