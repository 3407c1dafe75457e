#include "ui/devices/device_panel.hpp"

#include "ui/common/qt_text.hpp"
#include "ui/common/search_proxy.hpp"
#include "ui/common/widgets.hpp"
#include "warpfit/device/catalog.hpp"

#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QTreeView>
#include <QVBoxLayout>

namespace warpfit::ui {

DevicePanel::DevicePanel(Workbench& workbench, DeviceTreeModel& model, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_model(model), m_proxy(new SearchProxy(&model, this)),
      m_search(m_proxy->createSearchBox(QStringLiteral("deviceSearch"), tr("Search devices"))),
      m_tree(rowView(QStringLiteral("deviceTree"), tr("Devices"))), m_status(muted(paragraphLabel())) {
    m_tree->setModel(m_proxy);
    m_tree->setHeaderHidden(true);
    m_tree->setIndentation(inLines(this, 0.8));
    m_tree->setContextMenuPolicy(Qt::CustomContextMenu);
    m_tree->header()->setStretchLastSection(false);
    m_tree->header()->setSectionResizeMode(DeviceTreeModel::NameColumn, QHeaderView::Stretch);
    m_tree->header()->resizeSection(DeviceTreeModel::CapabilityColumn, inLines(this, 2.6));
    m_status->setObjectName("gpuStatus");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 8, 0, 8);
    layout->addWidget(m_search);
    layout->addWidget(m_tree, 1);
    layout->addWidget(m_status);

    connect(m_tree->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &DevicePanel::pick);
    connect(m_tree, &QTreeView::clicked, this, &DevicePanel::pick);
    connect(m_tree, &QWidget::customContextMenuRequested, this, &DevicePanel::showMenu);
    connect(m_search, &QLineEdit::returnPressed, this, &DevicePanel::pickFirstMatch);
    connect(m_proxy, &SearchProxy::filterAboutToChange, this, [this] { m_rowsAreChanging = true; });
    connect(m_proxy, &SearchProxy::filterChanged, this, [this] {
        m_rowsAreChanging = false;
        m_tree->collapseAll();
        arrangeTree();
    });
    connect(&workbench, &Workbench::deviceChanged, this, &DevicePanel::markCurrentDevice);
    arrangeTree();
}

void DevicePanel::showLiveGpus(const LiveGpus& gpus) {
    const QScopedValueRollback changing(m_rowsAreChanging, true);
    m_problem = gpus.problem ? qs(gpus.problem->text()) : qs(gpus.nvmlProblem.value_or(""));
    m_model.setLiveGpus(gpus);
    m_tree->expandRecursively(m_proxy->mapFromSource(m_model.index(0, 0)));
    arrangeTree();
}

void DevicePanel::addFile(const OpenedFile& file) {
    const QScopedValueRollback changing(m_rowsAreChanging, true);
    m_tree->expandRecursively(m_proxy->mapFromSource(m_model.addFile(file)));
    arrangeTree();
}

void DevicePanel::addFleet(const FleetPointer& fleet) {
    const QScopedValueRollback changing(m_rowsAreChanging, true);
    const QModelIndex heading = m_proxy->mapFromSource(m_model.addFleet(fleet));
    arrangeTree();
    m_tree->expand(heading);
    m_tree->scrollTo(heading);
}

void DevicePanel::focusSearch() {
    m_search->setFocus(Qt::ShortcutFocusReason);
    m_search->selectAll();
}

void DevicePanel::pick(const QModelIndex& index) {
    if (m_rowsAreChanging) {
        return;
    }
    if (const Device* device = DeviceTreeModel::deviceAt(index)) {
        m_workbench.selectDevice(*device);
        emit devicePicked();
    } else if (const Host* host = DeviceTreeModel::hostAt(index)) {
        emit hostPicked(*host);
    } else if (const FleetPointer fleet = DeviceTreeModel::fleetAt(index)) {
        emit fleetPicked(fleet);
    }
}

void DevicePanel::pickFirstMatch() {
    QModelIndexList candidates = m_model.deviceIndexes();
    // "H100" means here what it means on the command line.
    if (const Device* named = findInCatalog(m_search->text().toStdString())) {
        candidates.prepend(m_model.indexOf(*named));
    }
    for (const QModelIndex& source : std::as_const(candidates)) {
        if (const QModelIndex shown = m_proxy->mapFromSource(source); shown.isValid() && m_proxy->isSearching()) {
            m_tree->setCurrentIndex(shown);
            m_tree->setFocus();
            return;
        }
    }
}

void DevicePanel::arrangeTree() {
    if (m_proxy->isSearching()) {
        m_tree->expandAll();
    }
    // The last section, of bare architectures, starts folded.
    for (int row = 0; row < m_model.rowCount() - 1; ++row) {
        m_tree->expand(m_proxy->mapFromSource(m_model.index(row, 0)));
    }
    m_status->setText(m_proxy->rowCount() == 0 ? tr("No device matches. Try a model, a family or sm_86.") : m_problem);
    m_status->setVisible(!m_status->text().isEmpty());
    markCurrentDevice();
}

void DevicePanel::markCurrentDevice() {
    const QScopedValueRollback changing(m_rowsAreChanging, true);
    QModelIndex index = m_tree->currentIndex();
    const Device* marked = DeviceTreeModel::deviceAt(index);
    if (marked == nullptr || *marked != m_workbench.device()) {
        index = m_proxy->mapFromSource(m_model.indexOf(m_workbench.device()));
    }
    m_tree->selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    m_tree->scrollTo(index);
}

void DevicePanel::showMenu(const QPoint& position) {
    const QPersistentModelIndex index = m_proxy->mapToSource(m_tree->indexAt(position));
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const Device* device = DeviceTreeModel::deviceAt(index)) {
        menu->addAction(tr("&Add to Comparison"), this,
                        [this, chosen = *device] { m_workbench.addChosenDevice(chosen); });
    } else if (DeviceTreeModel::isFile(index)) {
        menu->addAction(tr("&Close File"), this, [this, index] {
            const QScopedValueRollback changing(m_rowsAreChanging, true);
            m_model.closeFile(index);
            markCurrentDevice();
        });
    } else {
        menu->addAction(tr("&Expand All"), m_tree, &QTreeView::expandAll);
    }
    menu->popup(m_tree->viewport()->mapToGlobal(position));
}

} // namespace warpfit::ui
