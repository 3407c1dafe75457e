#include "ui/pages/occupancy/scenarios_panel.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/table_model.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/report/results_report.hpp"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QInputDialog>
#include <QLabel>
#include <QTableView>
#include <QToolButton>

namespace warpfit::ui {
namespace {

// After the labels and the current launch.
constexpr int firstPinnedColumn = 2;

} // namespace

ScenariosPanel::ScenariosPanel(Workbench& workbench, QWidget* parent)
    : WorkbenchView(workbench, parent), m_model(new TableModel(this)), m_table(new QTableView),
      m_hint(muted(paragraphLabel(tr("Pin this device and launch (Ctrl+P), then change something. Pinned scenarios "
                                     "stay on the charts, and this table shows how they differ.")))) {
    m_table->setObjectName("scenarioTable");
    m_table->setAccessibleName(tr("Differences between scenarios"));
    m_table->setModel(m_model);
    m_table->setSelectionBehavior(QAbstractItemView::SelectColumns);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setTabKeyNavigation(false);
    m_table->setShowGrid(false);
    m_table->setAlternatingRowColors(true);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(inLines(this, 2.2));
    QHeaderView* header = m_table->horizontalHeader();
    header->setSectionResizeMode(QHeaderView::Stretch);
    header->setMinimumSectionSize(inLines(this, 5));
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter | Qt::Alignment::fromInt(Qt::TextWordWrap));
    header->setFixedHeight(inLines(this, 4.4));
    header->setHighlightSections(false);

    auto* buttons = new QHBoxLayout;
    QAction* recall = addScenarioAction(QStringLiteral("recallScenario"), tr("Restore"), Qt::Key_Return,
                                        [&workbench](std::size_t index) { workbench.recall(index); });
    addScenarioAction(QStringLiteral("renameScenario"), tr("Rename…"), Qt::Key_F2,
                      [this](std::size_t index) { askForName(index); });
    addScenarioAction(QStringLiteral("unpinScenario"), tr("Unpin"), QKeySequence::Delete,
                      [&workbench](std::size_t index) { workbench.unpin(index); });
    m_table->addAction(tr("Copy Table"), QKeySequence::Copy, this, [this] {
        QGuiApplication::clipboard()->setText(qs(formatTable(m_model->table(), Format::Markdown)));
    });
    for (QAction* action : m_table->actions()) {
        action->setShortcutContext(Qt::WidgetShortcut);
        buttons->addWidget(flatButton(action));
    }
    buttons->addStretch();
    setLayout(inColumn({m_hint, {m_table, 1}, buttons}));

    connect(m_table, &QTableView::doubleClicked, recall, &QAction::trigger);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentColumnChanged, this,
            [this](const QModelIndex& index) {
                if (index.isValid()) {
                    m_selectedColumn = index.column();
                }
                enableActions();
            });
}

QAction* ScenariosPanel::addScenarioAction(const QString& name, const QString& text, const QKeySequence& key,
                                           const std::function<void(std::size_t)>& perform) {
    QAction* action = m_table->addAction(text, key, this, [this, perform] {
        if (const auto index = selectedScenario()) {
            perform(*index);
        }
    });
    action->setObjectName(name);
    return action;
}

std::optional<std::size_t> ScenariosPanel::selectedScenario() const {
    const int index = m_selectedColumn - firstPinnedColumn;
    return index >= 0 && index < std::ssize(workbench().pinned()) ? std::optional<std::size_t>(index) : std::nullopt;
}

void ScenariosPanel::enableActions() {
    for (QAction* action : m_table->actions()) {
        action->setEnabled(action->objectName().isEmpty() || selectedScenario());
    }
}

void ScenariosPanel::askForName(std::size_t index) {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Rename Scenario"));
    dialog->setLabelText(tr("&Name:"));
    dialog->setTextValue(qs(workbench().pinned().at(index).name));
    connect(dialog, &QInputDialog::textValueSelected, this, [this, index](const QString& name) {
        if (!name.trimmed().isEmpty() && index < workbench().pinned().size()) {
            workbench().rename(index, name.trimmed().toStdString());
        }
    });
    dialog->open();
}

void ScenariosPanel::refresh() {
    m_hint->setVisible(workbench().pinned().empty());
    m_model->setTable(scenarioDifferences(workbench().scenarios()));
    if (!m_table->currentIndex().isValid() && selectedScenario()) {
        m_table->selectColumn(m_selectedColumn);
    }
    enableActions();
}

} // namespace warpfit::ui
