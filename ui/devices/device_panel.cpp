#include "ui/devices/device_panel.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/gpu_names.hpp"
#include "warpfit/support/numbers.hpp"

#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QToolButton>
#include <QTreeView>

namespace warpfit::ui {
namespace {

// QTreeView's time grows with the square of the unfolded headings.
constexpr int mostHeadingsUnfoldedAtOnce = 200;

} // namespace

DevicePanel::DevicePanel(Workbench& workbench, DeviceTreeModel& model, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_model(model),
      m_search(searchBox(QStringLiteral("deviceSearch"), tr("Search devices (Ctrl+K)"))),
      m_tree(rowView(QStringLiteral("deviceTree"), tr("Devices"))), m_status(muted(paragraphLabel())),
      m_dismiss(flatButton(new QAction(iconOf(Icon::Close), tr("Dismiss"), this))) {
    m_tree->setModel(&model);
    m_tree->setHeaderHidden(true);
    m_tree->setIndentation(inLines(this, 0.8));
    m_tree->setContextMenuPolicy(Qt::CustomContextMenu);
    m_tree->header()->setStretchLastSection(false);
    m_tree->header()->setSectionResizeMode(DeviceTreeModel::NameColumn, QHeaderView::Stretch);
    m_tree->header()->resizeSection(DeviceTreeModel::CapabilityColumn, inLines(this, 2.4));
    m_status->setObjectName("gpuStatus");
    m_status->setFont(scaledFont(font(), 0.9));
    m_dismiss->setObjectName("dismissGpuStatus");
    QAction* closeFile = m_tree->addAction(tr("Close File"), QKeySequence::Delete, this, [this] {
        if (const DeviceNode& node = m_model.nodeAt(m_tree->currentIndex()); !node.path.isEmpty()) {
            emit closeRequested(node);
        }
    });
    closeFile->setShortcutContext(Qt::WidgetShortcut);

    QLayout* statusRow = inRow({{m_status, 1}, {m_dismiss, 0, Qt::AlignTop}}, {}, 0);
    setLayout(inColumn({m_search, {m_tree, 1}, statusRow}, {8, 8, 0, 8}));

    connect(m_dismiss, &QToolButton::triggered, this, [this] { dismissProblem(m_problem); });
    connect(m_tree->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &DevicePanel::pick);
    connect(m_tree, &QTreeView::clicked, this, &DevicePanel::pick);
    connect(m_tree, &QWidget::customContextMenuRequested, this, &DevicePanel::showMenu);
    connect(m_search, &QLineEdit::returnPressed, this, &DevicePanel::pickFirstMatch);
    connect(m_search, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_tree->collapseAll();
        m_model.setSearch(text);
        arrangeTree();
    });
    connect(&workbench, &Workbench::deviceChanged, this, &DevicePanel::markCurrentDevice);
    arrangeTree();
}

void DevicePanel::showLiveGpus(const LiveGpus& gpus) {
    m_problem = gpus.problem ? qs(gpus.problem->text()) : qs(gpus.nvmlProblem.value_or(""));
    m_model.setLiveGpus(gpus);
    unfold(m_model.index(0, 0), mostHeadingsUnfoldedAtOnce);
    arrangeTree();
}

void DevicePanel::addFile(const DeviceBranch& branch) {
    const bool wasCurrent = m_model.nodeAt(m_tree->currentIndex()).path == branch->path;
    m_model.addFile(branch);
    const QModelIndex heading = m_model.indexOf(branch.get());
    unfold(heading, branch->fleet ? 1 : mostHeadingsUnfoldedAtOnce);
    arrangeTree();
    if (branch->fleet) {
        m_tree->scrollTo(heading);
    }
    // A file that was read again because its row was picked keeps the keys on that row.
    if (wasCurrent) {
        const QScopedValueRollback marking(m_isMarking, true);
        m_tree->setCurrentIndex(heading);
    }
}

void DevicePanel::closeFile(const QString& path) {
    m_model.closeFile(path);
    arrangeTree();
}

void DevicePanel::setShownFile(FileKind kind, const QString& path) {
    m_model.setShownFile(kind, path);
}

void DevicePanel::leaveCurrentRow() {
    const QScopedValueRollback marking(m_isMarking, true);
    m_tree->selectionModel()->clear();
    markCurrentDevice();
}

void DevicePanel::dismissProblem(const QString& problem) {
    m_dismissedProblem = problem;
    showStatus();
}

void DevicePanel::showStatus() {
    const bool showsProblem = m_model.rowCount() > 0 && !m_problem.isEmpty() && m_problem != m_dismissedProblem;
    m_status->setText(showsProblem ? m_problem : tr("No device matches. Try a model, a family or sm_86."));
    m_status->setVisible(showsProblem || m_model.rowCount() == 0);
    m_dismiss->setVisible(showsProblem);
}

void DevicePanel::focusSearch() {
    m_search->setFocus(Qt::ShortcutFocusReason);
    m_search->selectAll();
}

void DevicePanel::pick(const QModelIndex& index) {
    if (m_isMarking) {
        return;
    }
    const DeviceNode& node = m_model.nodeAt(index);
    if (node.device) {
        m_workbench.selectDevice(*node.device);
        emit devicePicked(*node.parent);
    } else if (node.fileKind != FileKind::Devices) {
        // A file's menu can compare it with the shown one, which must stay shown.
        if (!QGuiApplication::mouseButtons().testFlag(Qt::RightButton)) {
            emit filePicked(node);
        }
    } else if (node.health || node.fleet) {
        emit hostPicked(node);
    }
}

void DevicePanel::pickFirstMatch() {
    if (!m_model.isSearching()) {
        return;
    }
    std::vector<const DeviceNode*> candidates = m_model.deviceNodes();
    // "H100" means here what it means on the command line.
    if (const Device* named = findInCatalog(m_search->text().toStdString())) {
        if (isMigSlice(*named)) {
            m_workbench.selectDevice(*named);
            return;
        }
        candidates.insert(candidates.begin(), m_model.nodeOf(*named));
    }
    for (const DeviceNode* node : candidates) {
        if (const QModelIndex shown = m_model.indexOf(node); shown.isValid()) {
            m_tree->setCurrentIndex(shown);
            m_tree->setFocus();
            return;
        }
    }
}

// The catalog's slices have no rows: they would outnumber the GPUs of their families.
void DevicePanel::addSliceMenu(QMenu& menu, const Device& board) {
    const GpuModel* model = modelOf(board);
    if (model == nullptr || model->slices.empty() || board.source() != DeviceSource::Catalog) {
        return;
    }
    QMenu* slices = menu.addMenu(tr("&MIG Slice"));
    for (const CatalogRow& row : model->slices) {
        const CatalogEntry entry{model, &row};
        QString text = qs(row.text("profile"));
        if (const auto count = entry.multiprocessors()) {
            text += u'\t' + qs(formatCount(*count, "SM"));
        }
        slices->addAction(text, this, [this, entry] { m_workbench.selectDevice(deviceOf(entry)); });
    }
}

void DevicePanel::arrangeTree() {
    for (int row = 0; row < m_model.rowCount(); ++row) {
        if (m_model.isSearching()) {
            unfold(m_model.index(row, 0), mostHeadingsUnfoldedAtOnce);
        } else if (row < m_model.rowCount() - 1) {
            // The last section, of bare architectures, starts folded.
            m_tree->expand(m_model.index(row, 0));
        }
    }
    for (const DeviceBranch& file : m_model.files()) {
        if (const QModelIndex row = m_model.indexOf(file.get()); row.isValid()) {
            m_tree->setFirstColumnSpanned(row.row(), row.parent(), true);
        }
    }
    showStatus();
    markCurrentDevice();
}

int DevicePanel::unfold(const QModelIndex& index, int mostHeadings) {
    if (mostHeadings == 0 || !index.isValid() || !m_model.hasChildren(index)) {
        return mostHeadings;
    }
    m_tree->expand(index);
    int left = mostHeadings - 1;
    for (int row = 0; row < m_model.rowCount(index); ++row) {
        left = unfold(m_model.index(row, 0, index), left);
    }
    return left;
}

void DevicePanel::markCurrentDevice() {
    const QScopedValueRollback marking(m_isMarking, true);
    QModelIndex index = m_tree->currentIndex();
    if (m_tree->hasFocus() && m_model.nodeAt(index).fileKind != FileKind::Devices) {
        return;
    }
    const DeviceNode& current = m_model.nodeAt(index);
    // Profiles of one machine all have its GPU. Unless the user is at it, the mark belongs under the shown one.
    const bool isUnderOtherFile = current.device && current.parent->fileKind == FileKind::Profile &&
                                  !m_model.isShown(*current.parent) && !m_tree->hasFocus();
    if (current.device != m_workbench.device() || isUnderOtherFile) {
        index = m_model.indexOf(m_model.nodeOf(m_workbench.device()));
    }
    m_tree->selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    m_tree->scrollTo(index);
}

void DevicePanel::showMenu(const QPoint& position) {
    const DeviceNode& node = m_model.nodeAt(m_tree->indexAt(position));
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (node.device) {
        menu->addAction(tr("&Add to Comparison"), this,
                        [this, chosen = *node.device] { m_workbench.addChosenDevice(chosen); });
        addSliceMenu(*menu, *node.device);
    } else if (!node.path.isEmpty()) {
        if (node.fileKind != FileKind::Devices && !m_model.isShown(node) &&
            m_workbench.workload().set(node.fileKind).files) {
            menu->addAction(tr("Compare with This as the &Earlier"), this,
                            [this, file = DeviceNode{.fileKind = node.fileKind, .sources = node.sources}] {
                                emit comparisonRequested(file);
                            });
        }
        menu->addAction(
            tr("&Close File"), this,
            [this, file = DeviceNode{.path = node.path, .fileKind = node.fileKind}] { emit closeRequested(file); });
    } else {
        menu->addAction(tr("&Expand All"), m_tree, &QTreeView::expandAll);
    }
    menu->popup(m_tree->viewport()->mapToGlobal(position));
}

} // namespace warpfit::ui
