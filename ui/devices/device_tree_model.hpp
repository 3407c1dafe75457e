#pragma once

#include "warpfit/formats/open_file.hpp"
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
    void addFile(const OpenedFile& file);
    void closeFile(const QModelIndex& index);

    // These also take the indexes of a proxy.
    /// Null for a heading.
    static const Device* deviceAt(const QModelIndex& index);
    static bool isFile(const QModelIndex& index);

    /// Invalid if the tree lacks the device.
    [[nodiscard]] QModelIndex indexOf(const Device& device) const;
    /// In the tree's order.
    [[nodiscard]] QModelIndexList deviceIndexes() const;

private:
    QStandardItem* addSection(const QString& title);
    void addCatalog();

    QStandardItem* m_computer;
    QStandardItem* m_files;
};

} // namespace warpfit::ui
