#include "ui/pages/properties/properties_page.hpp"

#include "ui/devices/device_tree_model.hpp"
#include "ui/export/exporter.hpp"
#include "ui/export/figure.hpp"
#include "ui/pages/properties/gpu_overview.hpp"
#include "ui/pages/properties/property_model.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/search_proxy.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/api_names.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/report/device_report.hpp"

#include <QAction>
#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QSplitter>
#include <QTreeView>

namespace warpfit::ui {

PropertiesPage::PropertiesPage(const PageContext& context)
    : Page(context), m_devices(context.devices), m_problems(new Banner),
      m_export(new QAction(tr("P&roperties…"), this)), m_overview(new GpuOverview), m_model(new PropertyModel(this)),
      m_proxy(new SearchProxy(m_model, this)),
      m_search(m_proxy->createSearchBox(QStringLiteral("propertySearch"),
                                        tr("Search properties, values and API names, such as multiProcessorCount"))),
      m_grid(rowView(QStringLiteral("propertyGrid"), tr("Properties"))), m_details(paragraphLabel()) {
    auto* showUnknown = new QCheckBox(tr("Show &unknown"));
    showUnknown->setObjectName("showUnknown");
    QLabel* doubts = paragraphLabel();
    doubts->setObjectName("implausibleValues");
    m_details->setObjectName("propertyDetails");
    m_details->setFixedHeight(inLines(this, 2.3));
    m_details->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_details->setAlignment(Qt::AlignTop);

    QSplitter* both = splitterOf(Qt::Vertical, "overviewSplitter", m_overview, m_grid);
    both->setSizes({inLines(this, 52), inLines(this, 48)});
    both->setCollapsible(0, true);
    setLayout(inColumn({inRow({{m_search, 1}, showUnknown}), m_problems, doubts, {both, 1}, m_details}, {2, 8, 0, 0}));

    setUpGrid();
    addCopyActions();
    const auto showDevice = [this, doubts] {
        showOverview();
        m_model->setDevice(workbench().device());
        doubts->setText(qs(implausibleSummary(m_model->doubts())));
        doubts->setVisible(!m_model->doubts().empty());
        showRows();
    };
    connect(showUnknown, &QCheckBox::toggled, m_proxy, &SearchProxy::setShowsAll);
    connect(m_proxy, &SearchProxy::filterChanged, this, &PropertiesPage::showRows);
    connect(&workbench(), &Workbench::deviceChanged, this, showDevice);
    m_problems->setObjectName("gpuProblems");
    connect(&m_devices, &DeviceTreeModel::devicesChanged, this, &PropertiesPage::showOverview);
    connect(m_overview, &GpuOverview::propertyChosen, this, &PropertiesPage::showProperty);
    m_export->setObjectName("exportProperties");
    connect(m_export, &QAction::triggered, this, [this, &exporter = context.exporter] {
        exporter.saveReport(tr("Export Properties"), QStringLiteral("properties"),
                            [device = workbench().device()] { return propertiesReport(device); });
    });
    showDevice();
}

QList<QAction*> PropertiesPage::menuActions(Menu menu) const {
    return menu == Menu::Export ? QList{m_export} : QList<QAction*>();
}

void PropertiesPage::head(Figure& figure) {
    figure.setHeading(qs(labelledName(workbench().device())), qs(keyFigures(workbench().device())));
    if (!m_model->doubts().empty()) {
        figure.addWarning(qs(implausibleSummary(m_model->doubts())));
    }
}

void PropertiesPage::compose(Figure& figure) {
    auto* overview = new GpuOverview;
    overview->setDevice(workbench().device(), linkState());
    figure.addRow({{overview, 1, figure.isNarrow() ? QSizeF(22, 56) : QSizeF(62, 22)}});
}

LinkState PropertiesPage::linkState() const {
    const Device& device = workbench().device();
    const bool hasHost = device.source() == DeviceSource::Live || device.source() == DeviceSource::File;
    const DeviceNode* node = hasHost ? m_devices.hostNodeOf(device) : nullptr;
    const Board* board = node != nullptr ? node->health->host.boardHolding(device) : nullptr;
    return board != nullptr ? LinkState{*board, node->health->problemsOf(board->ordinal)} : LinkState{boardOf(device)};
}

void PropertiesPage::showOverview() {
    const LinkState links = linkState();
    m_overview->setDevice(workbench().device(), links);
    QStringList messages;
    for (const HostProblem& problem : links.problems) {
        messages << qs(problem.message()).remove(u'`');
    }
    m_problems->showMessages(messages, {});
}

void PropertiesPage::setUpGrid() {
    m_grid->setModel(m_proxy);
    m_grid->setAlternatingRowColors(true);
    m_grid->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_grid->setIndentation(inLines(this, 1));
    m_grid->header()->setObjectName("propertyGridColumns");
    int column = 0;
    for (const double lines : {20.0, 12.0, 7.5}) {
        m_grid->header()->resizeSection(column++, inLines(this, lines));
    }
    connect(m_grid->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &PropertiesPage::showDetails);
}

void PropertiesPage::addCopyActions() {
    m_grid->setContextMenuPolicy(Qt::ActionsContextMenu);
    QAction* rows = m_grid->addAction(tr("&Copy Rows"), QKeySequence::Copy, this, &PropertiesPage::copyRows);
    rows->setShortcutContext(Qt::WidgetShortcut);
    const auto addCellAction = [this](const QString& text, int role) {
        m_grid->addAction(text, this, [this, role] {
            QGuiApplication::clipboard()->setText(
                m_grid->currentIndex().siblingAtColumn(PropertyModel::ValueColumn).data(role).toString());
        });
    };
    addCellAction(tr("Copy &Value"), Qt::DisplayRole);
    addCellAction(tr("Copy &Raw Value"), PropertyModel::RawRole);
    m_grid->addAction(tr("Copy &API Name"), this, [this] {
        if (const Property* property = PropertyModel::propertyAt(m_grid->currentIndex())) {
            const auto names = apiNamesOf(*property);
            QGuiApplication::clipboard()->setText(qs(names.empty() ? property->key : names.front()));
        }
    });
}

void PropertiesPage::showProperty(std::string_view key) {
    const QModelIndexList found =
        m_proxy->match(m_proxy->index(0, 0), PropertyModel::KeyRole, qs(key), 1, Qt::MatchExactly | Qt::MatchRecursive);
    if (!found.isEmpty()) {
        m_grid->setCurrentIndex(found.front());
        m_grid->scrollTo(found.front(), QAbstractItemView::PositionAtCenter);
    }
}

void PropertiesPage::showRows() {
    m_overview->setHidden(m_proxy->isSearching());
    m_grid->expandAll();
    const QModelIndex first = m_proxy->index(0, 0, m_proxy->index(0, 0));
    if (m_proxy->isSearching() && PropertyModel::propertyAt(m_grid->currentIndex()) == nullptr) {
        m_grid->setCurrentIndex(first);
    }
    showDetails();
}

void PropertiesPage::showDetails() {
    if (const Property* property = PropertyModel::propertyAt(m_grid->currentIndex())) {
        const QModelIndex value = m_grid->currentIndex().siblingAtColumn(PropertyModel::ValueColumn);
        const QString raw = value.data(PropertyModel::RawRole).toString();
        const QString label =
            raw.isEmpty() || raw == value.data() ? qs(property->label) : tr("%1 = %2").arg(qs(property->label), raw);
        m_details->setText(
            tr("%1. %2\n%3").arg(label, m_model->explanation(*property), PropertyModel::namesText(*property)));
        m_details->setToolTip(plainToolTip(m_details->text()));
    } else {
        m_details->setToolTip({});
        m_details->setText(
            m_proxy->rowCount() == 0
                ? tr("No property matches. Try fewer words, or press Escape to see them all.")
                : tr("Click the picture or a row for the raw value and API names. Right-click a row to copy."));
    }
}

void PropertiesPage::copyRows() const {
    QString text;
    const QItemSelectionModel* selection = m_grid->selectionModel();
    for (int groupRow = 0; groupRow < m_proxy->rowCount(); ++groupRow) {
        const QModelIndex group = m_proxy->index(groupRow, 0);
        for (int row = 0; row < m_proxy->rowCount(group); ++row) {
            if (!selection->isSelected(group) && !selection->isRowSelected(row, group)) {
                continue;
            }
            const auto cell = [&](int column, int role = Qt::DisplayRole) {
                return m_proxy->index(row, column, group).data(role).toString();
            };
            text +=
                QStringList{cell(PropertyModel::LabelColumn), cell(PropertyModel::ValueColumn),
                            cell(PropertyModel::ValueColumn, PropertyModel::RawRole), cell(PropertyModel::OriginColumn)}
                    .join(u'\t') +
                u'\n';
        }
    }
    QGuiApplication::clipboard()->setText(text);
}

} // namespace warpfit::ui
