#pragma once

#include "ui/state/device_nodes.hpp"

#include <QAbstractItemModel>

namespace warpfit::ui {

/// Every device the window knows: this computer's, those of opened files, the catalog and the architectures.
/// It does its own searching, since a proxy takes seconds for thousands of hosts.
class DeviceTreeModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { NameColumn, CapabilityColumn, ColumnCount };

    explicit DeviceTreeModel(QObject* parent = nullptr);

    void setLiveGpus(const LiveGpus& gpus);
    /// Takes the place of what the same path held before.
    void addFile(const DeviceBranch& branch);
    void closeFile(const QString& path);
    [[nodiscard]] const std::vector<DeviceBranch>& files() const { return m_files.children; }
    /// The build or the profile that the pages hold. An empty `path` says that there is none.
    void setShownFile(FileKind kind, const QString& path);
    [[nodiscard]] bool isShown(const DeviceNode& file) const;

    /// Leaves rows only for the devices that hold every word or that the text is a name of, and their parents.
    void setSearch(const QString& text);
    [[nodiscard]] bool isSearching() const { return !m_words.isEmpty(); }

    /// For an invalid index, the root.
    [[nodiscard]] const DeviceNode& nodeAt(const QModelIndex& index) const;
    /// Invalid for null, and for a node that the search hides.
    [[nodiscard]] QModelIndex indexOf(const DeviceNode* node, int column = NameColumn) const;

    // These see the whole tree, whatever the search.
    /// Null if the tree lacks the device. Of several files that have it, the shown profile comes first.
    [[nodiscard]] const DeviceNode* nodeOf(const Device& device) const;
    /// In the tree's order, and valid until devicesChanged().
    [[nodiscard]] std::vector<const DeviceNode*> deviceNodes() const;
    /// Null for a device of the catalog, or one that the tree lacks.
    [[nodiscard]] const DeviceNode* hostNodeOf(const Device& device) const;
    /// It has no health if it has no GPU.
    [[nodiscard]] const DeviceNode& thisComputer() const { return m_computer; }

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/ = {}) const override { return ColumnCount; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;

signals:
    void devicesChanged();

private:
    /// `edit` may change the search, and the children of this computer and of the opened files.
    void rearrange(const std::function<void()>& edit);
    /// Whether the node has a row.
    bool applySearch(DeviceNode& node) const;

    [[nodiscard]] QVariant fileData(const DeviceNode& file, int role) const;

    DeviceNode m_root;
    DeviceNode& m_computer;
    DeviceNode& m_files;
    QString m_shownBuildPath;
    QString m_shownProfilePath;
    QStringList m_words;               ///< In lower case.
    std::vector<Device> m_namedBoards; ///< For the name of a MIG slice, its board.
};

} // namespace warpfit::ui
