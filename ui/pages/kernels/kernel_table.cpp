#include "ui/pages/kernels/kernel_table.hpp"

#include "ui/export/figure.hpp"
#include "ui/pages/kernels/kernel_histogram.hpp"
#include "ui/pages/kernels/kernel_pane.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/column_chooser.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/report/kernel_report.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>
#include <QToolButton>

namespace warpfit::ui {
namespace {

struct QuickFilterText {
    const char* objectName;
    const char* label;
    const char* meaning;
};

constexpr std::array<QuickFilterText, quickFilterCount> quickFilters{{
    {"filterSpills", "May spill",
     "Kernels with spill stores, and those of a binary that have a stack frame, where spills are possible"},
    {"filterCannotLaunch", "Cannot launch", "Kernels whose block needs more than an SM has"},
    {"filterCliff", "Just past a cliff",
     "Kernels that would fit one more block per SM with up to 4 registers or 1 KiB of shared memory less"},
    {"filterChanged", "Changed", "Kernels that differ from the earlier build"},
}};

/// Enough for the first two differences of a change or a variant.
std::size_t lettersOfKernelColumn(int column) {
    if (const KernelField* field = KernelModel::fields().at(column)) {
        return std::max(field->title.size(), field->usualLetters);
    }
    return column == KernelModel::ChangeColumn ? 41 : 37;
}

int widthOfLetters(const QWidget* table, std::size_t letters) {
    return inLines(table, 1.8 + (0.42 * static_cast<double>(letters)));
}

} // namespace

KernelTable::KernelTable(QWidget* parent)
    : QWidget(parent), m_model(new KernelModel(this)),
      m_search(searchBox(QStringLiteral("kernelSearch"), tr("Filter by name, target or file"))),
      m_histogram(new KernelHistogram), m_view(gridView(QStringLiteral("kernelTable"), tr("Kernels"))),
      m_count(muted(plainLabel())), m_open(new QAction(iconOf(Icon::Occupancy), tr("&Open in Occupancy"), this)),
      m_showSource(new QAction(iconOf(Icon::Code), tr("Show So&urce"), this)),
      m_pane(new KernelPane({m_open, m_showSource})) {
    m_count->setObjectName("kernelCount");
    m_open->setToolTip(tr("Try other block sizes, registers and shared memory for this kernel (Enter)"));
    m_showSource->setToolTip(tr("See its live registers and spills, line by line (Ctrl+U)"));
    m_showSource->setObjectName("showKernelSource");
    m_showSource->setShortcut(tr("Ctrl+U"));
    m_showSource->setShortcutContext(Qt::WidgetShortcut);

    setUpView();
    setLayout(inColumn({createFilterRow(), m_histogram, {m_view, 1}, m_pane}));

    connect(m_search, &QLineEdit::textChanged, this, &KernelTable::applyFilter);
    connect(m_search, &QLineEdit::returnPressed, this, [this] {
        m_view->setFocus();
        m_awaitsFirstRow = m_model->isArranging();
        if (!m_awaitsFirstRow) {
            m_view->selectRow(0);
        }
    });
    connect(m_histogram, &KernelHistogram::choiceChanged, this, &KernelTable::applyFilter);
    connect(m_model, &KernelModel::modelReset, this, &KernelTable::showRows);
    connect(m_open, &QAction::triggered, this, [this] { openCurrent(/*showsSource=*/false); });
    connect(m_showSource, &QAction::triggered, this, [this] { openCurrent(/*showsSource=*/true); });
}

QLayout* KernelTable::createFilterRow() {
    QBoxLayout* row = inRow({{m_search, 1}, m_count});
    for (const QuickFilterText& text : quickFilters) {
        auto* button = m_quickButtons.emplace_back(new QToolButton);
        button->setObjectName(text.objectName);
        button->setToolTip(tr(text.meaning));
        button->setCheckable(true);
        connect(button, &QToolButton::toggled, this, &KernelTable::applyFilter);
        row->addWidget(button);
    }
    row->addWidget(m_columns);
    return row;
}

void KernelTable::setUpView() {
    m_view->setModel(m_model);
    m_columns = new ColumnChooser(m_view);
    QHeaderView* header = m_view->horizontalHeader();
    header->setSortIndicator(-1, Qt::AscendingOrder);
    m_view->setSortingEnabled(true);
    for (int column = 0; column < m_model->columnCount(); ++column) {
        header->resizeSection(column, widthOfLetters(this, lettersOfKernelColumn(column)));
    }
    header->moveSection(KernelModel::variantColumn(), KernelModel::ChangeColumn + 1);
    keepColumnFilling(m_view, KernelModel::NameColumn, inLines(this, 13));

    m_view->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_view->addActions({m_open, m_showSource});
    const auto addCopyAction = [this](const QString& text, std::string Kernel::* member) {
        return m_view->addAction(text, this, [this, member] {
            if (const auto* row = currentRow()) {
                QGuiApplication::clipboard()->setText(qs(row->kernel->*member));
            }
        });
    };
    QAction* copyName = addCopyAction(tr("Copy &Name"), &Kernel::name);
    copyName->setShortcut(QKeySequence::Copy);
    copyName->setShortcutContext(Qt::WidgetShortcut);
    addCopyAction(tr("Copy &Symbol"), &Kernel::symbol);
    connect(m_view, &QTableView::activated, m_open, &QAction::trigger);
    connect(m_view->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &KernelTable::showDetails);
}

void KernelTable::setRows(const KernelRowsPointer& rows) {
    const bool compares = rows && rows->diff();
    QToolButton* changed = m_quickButtons.at(static_cast<std::size_t>(QuickFilter::Changed));
    if (!compares) {
        changed->setChecked(false);
    }
    changed->setVisible(compares);
    m_model->setRows(rows);
}

void KernelTable::showColumns() {
    const KernelRowsPointer& rows = m_model->allRows();
    for (int column = 0; rows && column < m_model->columnCount(); ++column) {
        const KernelField* field = KernelModel::fields().at(column);
        if (field != nullptr) {
            m_columns->setOffered(column, rows->shows(*field));
        } else if (column == KernelModel::ChangeColumn) {
            m_columns->setOffered(column, rows->diff() != nullptr);
        } else {
            m_columns->setOffered(column, !rows->variants().groups().empty());
        }
    }
}

/// These two come before the figures, so they take no more room than their texts need.
void KernelTable::fitChangeAndVariant() {
    constexpr std::size_t mostMeasuredRows = 500;
    const KernelRows& rows = *m_model->allRows();
    const auto fit = [&](int column, const std::function<std::string(std::size_t)>& textAt) {
        int width = widthOfLetters(this, lettersOfKernelColumn(column));
        if (rows.rows().size() <= mostMeasuredRows) {
            int widest = m_view->horizontalHeader()->sectionSizeHint(column);
            for (std::size_t number = 0; number < rows.rows().size(); ++number) {
                widest = std::max(widest, fontMetrics().horizontalAdvance(qs(textAt(number))) + inLines(this, 0.8));
            }
            width = std::min(width, widest);
        }
        m_view->setColumnWidth(column, width);
    };
    fit(KernelModel::ChangeColumn, [&rows](std::size_t number) {
        const KernelChange* change = rows.rows()[number].change;
        return change != nullptr ? changeText(*change) : "";
    });
    fit(KernelModel::variantColumn(),
        [&rows](std::size_t number) { return rows.variants().textBesideColumns(number); });
}

void KernelTable::clearFilters() {
    m_model->setRows(nullptr);
    m_search->clear();
    m_histogram->choose(std::nullopt);
    for (QToolButton* button : m_quickButtons) {
        button->setChecked(false);
    }
}

QString KernelTable::filterText() const {
    if (const auto& rows = m_model->allRows(); rows && m_model->rowCount() != std::ssize(rows->rows())) {
        QStringList conditions;
        if (!m_search->text().trimmed().isEmpty()) {
            conditions << tr("“%1”").arg(m_search->text().trimmed());
        }
        for (std::size_t i = 0; i < quickFilterCount; ++i) {
            if (m_quickButtons[i]->isChecked()) {
                conditions << tr(quickFilters.at(i).label);
            }
        }
        if (m_histogram->chosenBin()) {
            conditions << tr("the marked bar");
        }
        return tr("%1, filtered by %2.").arg(m_count->text(), conditions.join(tr(" and ")));
    }
    return {};
}

void KernelTable::compose(Figure& figure) const {
    figure.addRow({{m_histogram->forFigure(/*standsAlone=*/false)}});
    QList<int> mainColumns{KernelModel::ChangeColumn, KernelModel::variantColumn()};
    for (const std::string_view key : {"occupancy", "registers", "limiters", "threads"}) {
        const auto hasKey = [key](const KernelField* field) { return field != nullptr && field->key == key; };
        mainColumns << static_cast<int>(std::ranges::find_if(KernelModel::fields(), hasKey) -
                                        KernelModel::fields().begin());
    }
    mainColumns.move(2, 0);
    TableChoice choice{mainColumns};
    if (m_model->allRows() && m_model->allRows()->diff()) {
        std::int64_t changed = 0;
        QList<int> others;
        for (int row = 0; row < m_model->rowCount(); ++row) {
            if (const KernelChange* change = m_model->rowAt(row)->change) {
                (change->losesOccupancy || change->spillsMore ? choice.leadingRows : others) << row;
                ++changed;
            }
        }
        choice.leadingRows << others;
        figure.addText(changed == 0
                           ? tr("None of these has changed.")
                           : tr("%1 changed. What got worse comes first.").arg(qs(formatCount(changed, "kernel"))));
    }
    figure.addTable(*m_view, choice);
}

void KernelTable::applyFilter() {
    KernelFilter filter{.bin = m_histogram->chosenBin()};
    const std::string text = lowerCase(m_search->text().toStdString());
    for (const std::string_view word : split(text)) {
        filter.words.emplace_back(word);
    }
    std::ranges::transform(m_quickButtons, filter.quick.begin(), &QToolButton::isChecked);
    m_model->setFilter(std::move(filter));
}

void KernelTable::showRows() {
    const FilteredKernels& filtered = m_model->filtered();
    m_histogram->setCounts(filtered);
    const bool hasJudged = m_model->allRows() && m_model->allRows()->hasJudged();
    for (std::size_t i = 0; i < quickFilterCount; ++i) {
        // A count of 0 would pass for a verdict.
        const QString label = tr(quickFilters.at(i).label);
        m_quickButtons[i]->setText(hasJudged ? tr("%1 (%2)").arg(label, qs(formatCount(filtered.quickCounts.at(i))))
                                             : label);
    }
    const std::int64_t total = m_model->allRows() ? std::ssize(m_model->allRows()->rows()) : 0;
    const QString all = qs(formatCount(total, "kernel"));
    m_count->setText(m_model->rowCount() == total ? all
                                                  : tr("%1 of %2").arg(qs(formatCount(m_model->rowCount())), all));
    showColumns();
    if (m_model->allRows() && m_model->allRows() != m_rowsOfCurrent) {
        fitChangeAndVariant();
    }
    // A pasted error has one kernel, and its details are the answer.
    if (std::exchange(m_awaitsFirstRow, false) || total == 1) {
        m_view->selectRow(0);
    } else {
        selectAgain();
    }
    showDetails();
}

void KernelTable::selectAgain() {
    const KernelRowsPointer& rows = m_model->allRows();
    if (!rows) {
        m_current.reset();
    }
    if (const KernelRowsPointer before = std::exchange(m_rowsOfCurrent, rows); rows != before) {
        // A profile has one kernel in many rows, and only their places tell them apart.
        const auto place = static_cast<std::size_t>(m_currentNumber.value_or(-1));
        if (!m_current || place >= rows->list()->fits.size() || *rows->rows()[place].kernel != *m_current) {
            m_currentNumber = m_current ? rows->rowNumberOf(*m_current, before.get()) : std::nullopt;
        }
    }
    if (!m_currentNumber) {
        return;
    }
    const std::vector<int>& shown = m_model->filtered().rows;
    const auto found = std::ranges::find(shown, *m_currentNumber);
    if (found != shown.end()) {
        m_view->setAutoScroll(false);
        m_view->selectRow(static_cast<int>(found - shown.begin()));
        m_view->setAutoScroll(true);
    }
}

const KernelRows::Row* KernelTable::currentRow() const {
    return m_model->rowAt(m_view->currentIndex().row());
}

void KernelTable::showDetails() {
    const auto* row = currentRow();
    m_open->setEnabled(row != nullptr);
    m_showSource->setEnabled(row != nullptr && !row->isRemoved());
    if (row == nullptr) {
        const bool allHidden = m_model->rowCount() == 0 && m_model->allRows() && !m_model->allRows()->rows().empty();
        m_pane->showHint(
            allHidden ? tr("No kernel matches. Clear the search, the filters or the chosen bar.")
                      : tr("Click a kernel for its details, and double-click to open it in Occupancy. Click a bar "
                           "to see only its kernels."));
        return;
    }
    const int number = m_model->filtered().rows[m_view->currentIndex().row()];
    m_current = *row->kernel;
    m_currentNumber = number;
    m_rowsOfCurrent = m_model->allRows();
    m_pane->showKernel(*m_rowsOfCurrent, number);
}

void KernelTable::openCurrent(bool showsSource) {
    if (const auto* row = currentRow()) {
        emit rowOpened(*m_model->allRows(), static_cast<int>(row - m_model->allRows()->rows().data()), showsSource);
    }
}

} // namespace warpfit::ui
