#include "ui/devices/device_tree_model.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/widgets/icons.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/device/gpu_names.hpp"

#include <QFont>

namespace warpfit::ui {
namespace {

void collectDevices(const DeviceNode& node, std::vector<const DeviceNode*>& found) {
    if (node.device) {
        found.push_back(&node);
    }
    for (const DeviceBranch& child : node.children) {
        collectDevices(*child, found);
    }
}

QVariant iconOfFile(FileKind kind) {
    return iconOf(std::array{Icon::File, Icon::Code, Icon::Profile}.at(static_cast<std::size_t>(kind)));
}

QVariant capabilityData(const DeviceNode& node, int role) {
    const auto capability = node.device ? node.device->capability() : std::nullopt;
    switch (role) {
    case Qt::DisplayRole: return capability ? qs(capability->toString()) : QString();
    case Qt::TextAlignmentRole: return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    default: return {};
    }
}

} // namespace

DeviceTreeModel::DeviceTreeModel(QObject* parent)
    : QAbstractItemModel(parent), m_computer(m_root.addHeading(tr("This computer"))),
      m_files(m_root.addHeading(tr("Opened files"))) {
    m_computer.addHint(tr("Looking for GPUs…"));
    DeviceNode& catalog = m_root.addHeading(tr("Catalog"));
    fillWithCatalog(catalog, m_root.addHeading(tr("Architectures")));
    applySearch(m_root);
}

void DeviceTreeModel::setLiveGpus(const LiveGpus& gpus) {
    rearrange([&] { fillWithLiveGpus(m_computer, gpus); });
    emit devicesChanged();
}

void DeviceTreeModel::addFile(const DeviceBranch& branch) {
    rearrange([&] {
        const auto former = std::ranges::find(m_files.children, branch->path, &DeviceNode::path);
        if (former == m_files.children.end()) {
            m_files.add(branch);
        } else {
            branch->parent = &m_files;
            *former = branch;
        }
    });
    emit devicesChanged();
}

void DeviceTreeModel::closeFile(const QString& path) {
    rearrange(
        [&] { std::erase_if(m_files.children, [&path](const DeviceBranch& file) { return file->path == path; }); });
    emit devicesChanged();
}

void DeviceTreeModel::setShownFile(FileKind kind, const QString& path) {
    (kind == FileKind::Code ? m_shownBuildPath : m_shownProfilePath) = path;
    if (const QModelIndex section = indexOf(&m_files); section.isValid()) {
        emit dataChanged(index(0, NameColumn, section), index(rowCount(section) - 1, NameColumn, section));
    }
}

bool DeviceTreeModel::isShown(const DeviceNode& file) const {
    return file.fileKind != FileKind::Devices &&
           file.path == (file.fileKind == FileKind::Code ? m_shownBuildPath : m_shownProfilePath);
}

void DeviceTreeModel::setSearch(const QString& text) {
    m_namedBoards.clear();
    for (const CatalogEntry& entry : entriesNamed(text.toStdString())) {
        m_namedBoards.push_back(deviceOf({entry.model}));
    }
    rearrange([&] { m_words = text.simplified().toLower().split(u' ', Qt::SkipEmptyParts); });
}

// One change of layout, not a reset, so that views keep what is unfolded and where they are scrolled to.
void DeviceTreeModel::rearrange(const std::function<void()>& edit) {
    emit layoutAboutToBeChanged();
    // Held, and hidden unless they stay, since indexes still point into them.
    const std::array former{m_computer.children, m_files.children};
    for (const auto& branches : former) {
        for (const DeviceBranch& branch : branches) {
            branch->shownRow = -1;
        }
    }
    edit();
    applySearch(m_root);
    const QModelIndexList before = persistentIndexList();
    QModelIndexList after;
    for (const QModelIndex& index : before) {
        after << indexOf(&nodeAt(index), index.column());
    }
    changePersistentIndexList(before, after);
    emit layoutChanged();
}

bool DeviceTreeModel::applySearch(DeviceNode& node) const {
    node.shownChildren.clear();
    for (const DeviceBranch& child : node.children) {
        child->shownRow = -1;
        if (applySearch(*child)) {
            child->shownRow = static_cast<int>(node.shownChildren.size());
            node.shownChildren.push_back(child.get());
        }
    }
    const auto isHeld = [&node](const QString& word) { return node.searchText.contains(word); };
    const bool isNamed = node.device && std::ranges::count(m_namedBoards, *node.device) > 0;
    return !node.shownChildren.empty() || isNamed || (&node != &m_files && std::ranges::all_of(m_words, isHeld));
}

const DeviceNode& DeviceTreeModel::nodeAt(const QModelIndex& index) const {
    return index.isValid() ? *static_cast<const DeviceNode*>(index.internalPointer()) : m_root;
}

QModelIndex DeviceTreeModel::indexOf(const DeviceNode* node, int column) const {
    if (node == nullptr || node == &m_root) {
        return {};
    }
    for (const DeviceNode* each = node; each != &m_root; each = each->parent) {
        if (each->shownRow < 0) {
            return {};
        }
    }
    return createIndex(node->shownRow, column, node);
}

const DeviceNode* DeviceTreeModel::nodeOf(const Device& device) const {
    const DeviceNode* found = nullptr;
    for (const DeviceNode* node : deviceNodes()) {
        if ((found == nullptr || isShown(*node->parent)) && node->device == device) {
            found = node;
        }
    }
    return found;
}

std::vector<const DeviceNode*> DeviceTreeModel::deviceNodes() const {
    std::vector<const DeviceNode*> found;
    collectDevices(m_root, found);
    return found;
}

const DeviceNode* DeviceTreeModel::hostNodeOf(const Device& device) const {
    for (const DeviceNode* node = nodeOf(device); node != nullptr; node = node->parent) {
        if (node->health) {
            return node;
        }
    }
    return nullptr;
}

QModelIndex DeviceTreeModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, nodeAt(parent).shownChildren[row]) : QModelIndex();
}

QModelIndex DeviceTreeModel::parent(const QModelIndex& child) const {
    return indexOf(nodeAt(child).parent);
}

int DeviceTreeModel::rowCount(const QModelIndex& parent) const {
    return parent.column() > NameColumn ? 0 : static_cast<int>(nodeAt(parent).shownChildren.size());
}

QVariant DeviceTreeModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const DeviceNode& node = nodeAt(index);
    if (index.column() == CapabilityColumn) {
        return capabilityData(node, role);
    }
    if (node.fileKind != FileKind::Devices && (role == Qt::ToolTipRole || role == Qt::FontRole)) {
        return fileData(node, role);
    }
    switch (role) {
    case Qt::DisplayRole: return node.text;
    case Qt::ToolTipRole: {
        const QString text = node.device ? qs(oneLineText(*node.device)) : node.toolTip;
        return text.isEmpty() ? QVariant() : plainToolTip(text);
    }
    case Qt::DecorationRole:
        if (node.hasProblem) {
            return iconOf(Icon::Problem);
        }
        return node.parent == &m_files ? iconOfFile(node.fileKind) : QVariant();
    case Qt::FontRole: {
        QFont font;
        font.setBold(node.parent == &m_root);
        font.setItalic(node.isHint);
        return font;
    }
    default: return {};
    }
}

QVariant DeviceTreeModel::fileData(const DeviceNode& file, int role) const {
    if (role == Qt::FontRole) {
        QFont font;
        font.setBold(isShown(file));
        return font;
    }
    const QString page = file.fileKind == FileKind::Code ? tr("Kernels") : tr("Profile");
    const QString state = isShown(file) ? tr("Shown on the %1 page") : tr("Click to show it on the %1 page");
    return plainToolTip(file.toolTip + u'\n' + state.arg(page));
}

Qt::ItemFlags DeviceTreeModel::flags(const QModelIndex& index) const {
    const DeviceNode& node = nodeAt(index);
    return QAbstractItemModel::flags(index).setFlag(Qt::ItemIsSelectable, node.device || node.health || node.fleet ||
                                                                              node.fileKind != FileKind::Devices);
}

} // namespace warpfit::ui
