#pragma once

#include "ui/common/read_files.hpp"
#include "warpfit/gpu/enumerate.hpp"

#include <QStandardItemModel>

#include <vector>

namespace warpfit::ui {

/// Every device the window knows: this computer's, those of opened files, the catalog and the architectures.
class DeviceTreeModel : public QStandardItemModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { NameColumn, CapabilityColumn };

    explicit DeviceTreeModel(QObject* parent = nullptr);

    void setLiveGpus(const LiveGpus& gpus);
    /// Replaces what the same path held before.
    QModelIndex addFile(const OpenedFile& file);
    QModelIndex addFleet(const FleetPointer& fleet);
    void closeFile(const QModelIndex& index);

    // These also take the indexes of a proxy.
    /// Null for a heading.
    static const Device* deviceAt(const QModelIndex& index);
    static const Host* hostAt(const QModelIndex& index);
    static FleetPointer fleetAt(const QModelIndex& index);
    static bool isFile(const QModelIndex& index);

    /// Invalid if the tree lacks the device.
    [[nodiscard]] QModelIndex indexOf(const Device& device) const;
    /// Null for a device of the catalog, or one that the tree lacks.
    [[nodiscard]] const Host* hostOf(const Device& device) const;
    /// Null if it has no GPU.
    [[nodiscard]] const Host* thisComputer() const { return hostAt(m_computer->index()); }
    /// In the tree's order.
    [[nodiscard]] QModelIndexList deviceIndexes() const;

private:
    QStandardItem* addSection(const QString& title);
    void addCatalog();
    /// `row` replaces whatever had the same path.
    QModelIndex addFileRow(const QString& path, const QList<QStandardItem*>& row);

    QStandardItem* m_computer;
    QStandardItem* m_files;
};

} // namespace warpfit::ui
