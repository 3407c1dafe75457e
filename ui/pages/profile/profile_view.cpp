#include "ui/pages/profile/profile_view.hpp"

#include "ui/export/figure.hpp"
#include "ui/pages/profile/bar_delegate.hpp"
#include "ui/pages/profile/finding_card.hpp"
#include "ui/pages/profile/finding_list.hpp"
#include "ui/pages/profile/kernel_details.hpp"
#include "ui/pages/profile/peak_chart.hpp"
#include "ui/pages/profile/profile_model.hpp"
#include "ui/pages/profile/time_picture.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/window_terms.hpp"
#include "ui/widgets/column_chooser.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QSplitter>
#include <QStandardItemModel>
#include <QTableView>
#include <QToolButton>

namespace warpfit::ui {
namespace {

constexpr double linesPerLetter = 0.5;

bool areSameFiles(const FileSet& one, const FileSet& other) {
    return one.workload.build.roots == other.workload.build.roots;
}

} // namespace

ProfileView::ProfileView(QWidget* parent)
    : QWidget(parent), m_model(new ProfileModel(this)), m_findings(new FindingList), m_judged(paragraphLabel()),
      m_picture(new TimePicture), m_roofline(new PeakChart), m_details(new KernelDetails), m_groupBy(new QComboBox),
      m_search(searchBox(QStringLiteral("profileSearch"), tr("Filter by name or operator"))),
      m_count(muted(plainLabel())), m_showAll(new QAction(tr("Show All"), this)),
      m_table(gridView(QStringLiteral("profileTable"), tr("Kernels by time"))) {
    setUpTable();
    createLayout();
    connect(m_model, &ProfileModel::modelReset, this, &ProfileView::showRows);
    connect(m_findings, &FindingList::choiceChanged, this, &ProfileView::applyFilter);
    connect(m_search, &QLineEdit::textChanged, this, &ProfileView::applyFilter);
    connect(m_search, &QLineEdit::returnPressed, m_table, qOverload<>(&QWidget::setFocus));
    connect(m_showAll, &QAction::triggered, this, &ProfileView::clearFilter);
    connect(m_groupBy, &QComboBox::currentIndexChanged, this,
            [this] { arrangeTable(m_model->allRows(), /*startsAfresh=*/true); });
    connect(m_picture, &TimePicture::rowPicked, this, &ProfileView::pick);
    connect(m_picture, &TimePicture::rowActivated, this, &ProfileView::activate);
    connect(m_roofline, &PeakChart::rowPicked, this, &ProfileView::pick);
    connect(m_details->mainKernelAction(), &QAction::triggered, this, &ProfileView::showMainKernel);
    connect(m_details, &KernelDetails::sourceRequested, this, &ProfileView::sourceRequested);
    connect(m_details, &KernelDetails::timingRequested, this, &ProfileView::timingRequested);
    connect(m_details, &KernelDetails::launchOpened, this, &ProfileView::launchOpened);
}

void ProfileView::createLayout() {
    m_judged->setObjectName("judgedText");
    m_judged->setMinimumWidth(1);
    m_count->setObjectName("profileCount");
    m_search->setMaximumWidth(inLines(this, 22));
    QToolButton* showAll = raisedButton(m_showAll);
    connect(m_showAll, &QAction::enabledChanged, showAll, &QWidget::setVisible);
    m_groupBy->setObjectName("profileGrouping");
    m_groupBy->addItem(ProfileModel::titleOf({}));
    for (const Grouping grouping : groupings) {
        m_groupBy->addItem(ProfileModel::titleOf(grouping));
    }
    QLayout* filterRow =
        inRow({labelFor(m_groupBy, tr("&Group by")), m_groupBy, {m_search, 1}, m_count, showAll, Space(), m_columns});
    QWidget* lower = widgetOf(inColumn({filterRow, {m_table, 1}}, {}, 4));

    QWidget* charts = widgetOf(inRow({{m_picture, 3}, {m_roofline, 2}}));
    QSplitter* upper = splitterOf(Qt::Horizontal, "profileDetailsSplitter", charts, m_details);
    upper->setSizes({inLines(this, 46), inLines(this, 25)});
    QSplitter* both = splitterOf(Qt::Vertical, "profileTableSplitter", upper, lower);
    both->setSizes({inLines(this, 46), inLines(this, 54)});
    setLayout(inColumn({m_findings, m_judged, {both, 1}}, {}, 4));
}

void ProfileView::setUpTable() {
    m_table->setModel(m_model);
    m_columns = new ColumnChooser(m_table);
    m_table->setItemDelegate(new BarDelegate(m_table));
    m_table->setTextElideMode(Qt::ElideMiddle);
    m_table->setSortingEnabled(true);
    for (int column = 0; column < m_model->columnCount(); ++column) {
        m_table->setColumnWidth(
            column,
            inLines(this, linesPerLetter * static_cast<double>(ProfileModel::columns().at(column)->usualLetters)));
    }
    m_table->setColumnWidth(ProfileModel::columnOf("step_ns"), inLines(this, 6.2));
    keepColumnFilling(m_table, ProfileModel::columnOf("short_name"),
                      m_table->columnWidth(ProfileModel::columnOf("short_name")));

    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_table->addActions(
        {m_details->whatIfAction(), m_details->sourceAction(), m_details->timeAction(), m_details->mainKernelAction()});
    QAction* copyName = m_table->addAction(tr("Copy &Name"), this,
                                           [this] { QGuiApplication::clipboard()->setText(qs(m_currentName)); });
    copyName->setShortcut(QKeySequence::Copy);
    copyName->setShortcutContext(Qt::WidgetShortcut);
    connect(m_table, &QTableView::activated, this, &ProfileView::activate);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ProfileView::showCurrent);
}

void ProfileView::setRows(const ProfileRowsPointer& rows) {
    const ProfileRowsPointer before = m_model->allRows();
    const bool keepsPlace = rows && before && areSameFiles(*rows->inputs().profile, *before->inputs().profile) &&
                            rows->inputs().earlier == before->inputs().earlier;
    const int scrolledBy = keepsPlace ? m_table->verticalScrollBar()->value() : 0;
    if (!keepsPlace) {
        m_model->setRows(nullptr);
        clearFilter();
        m_groupBy->setCurrentIndex(0);
    }
    if (rows) {
        offerGroupings(*rows);
        m_roofline->setVisible(rows->hasPeaks());
    }
    arrangeTable(rows, !keepsPlace);
    if (rows) {
        const ProfileSummary& summary = *rows->summary();
        m_findings->setSummary(summary);
        m_judged->setText(inWindowTerms(judgedText(summary) + ' ' + whyNoRates(summary)).trimmed());
    }
    m_table->verticalScrollBar()->setValue(scrolledBy);
}

void ProfileView::offerGroupings(const ProfileRows& rows) {
    const auto* items = qobject_cast<QStandardItemModel*>(m_groupBy->model());
    for (const Grouping grouping : groupings) {
        const bool hasRows = !rows.rows(grouping).empty();
        items->item(static_cast<int>(grouping) + 1)->setEnabled(hasRows);
        if (!hasRows && chosenGrouping() == grouping) {
            m_groupBy->setCurrentIndex(0);
        }
    }
}

std::optional<Grouping> ProfileView::chosenGrouping() const {
    const int index = m_groupBy->currentIndex();
    return index > 0 ? std::optional(groupings.at(index - 1)) : std::nullopt;
}

void ProfileView::arrangeTable(const ProfileRowsPointer& rows, bool startsAfresh) {
    m_model->setRows(rows, chosenGrouping());
    if (!rows) {
        return;
    }
    for (int column = 0; column < m_model->columnCount(); ++column) {
        m_columns->setOffered(column, m_model->isOfUse(column));
    }
    // Groups give it a longer heading.
    m_table->setColumnWidth(ProfileModel::columnOf("calls"), inLines(this, m_model->grouping() ? 7.5 : 5.5));
    for (const char* key : {"change", "total_ns", "step_ns"}) {
        if (const int column = ProfileModel::columnOf(key); startsAfresh && m_model->isOfUse(column)) {
            m_table->sortByColumn(column, Qt::DescendingOrder);
            m_currentName.clear();
            showRows();
            return;
        }
    }
}

void ProfileView::activate() {
    QAction* mainKernel = m_details->mainKernelAction();
    (mainKernel->isEnabled() ? mainKernel : m_details->whatIfAction())->trigger();
}

void ProfileView::showMainKernel() {
    const ProfileRows::Row* row = m_model->rowAt(m_table->currentIndex().row());
    const auto number = static_cast<int>(row->group->kernels.front());
    m_groupBy->setCurrentIndex(0);
    pick(number);
}

void ProfileView::compose(Figure& figure) const {
    constexpr std::size_t mostFindings = 3;
    const std::vector<Finding>& findings = m_model->allRows()->summary()->findings;
    for (const Finding& finding : std::span(findings).first(std::min(findings.size(), mostFindings))) {
        figure.add(new FindingCard(finding, figure.isNarrow()));
    }
    if (findings.size() > mostFindings) {
        figure.addText(
            tr("Not shown: %1.")
                .arg(qs(formatCount(static_cast<std::int64_t>(findings.size() - mostFindings), "more finding"))));
    }
    figure.addNote(m_judged->text());
    figure.addRow({{m_picture->forFigure(/*standsAlone=*/false), 1, {22, figure.isNarrow() ? 16.0 : 8.0}}});
    QList<int> mainColumns;
    for (const char* key : {"change", "step_ns", "total_ns", "fastest_variant", "share_of_peak", "operands", "share",
                            "rate", "gpu_fill", "before", "calls", "limit"}) {
        mainColumns << ProfileModel::columnOf(key);
    }
    figure.addTable(*m_table, {mainColumns});
}

QString ProfileView::filterText() const {
    return m_showAll->isEnabled() ? tr("Filtered to %1. The other tiles are faded.").arg(m_count->text()) : QString();
}

void ProfileView::applyFilter() {
    const std::string text = lowerCase(m_search->text().toStdString());
    const auto words = split(text);
    m_model->setFilter(std::vector<std::string>(words.begin(), words.end()), m_findings->chosen());
}

void ProfileView::clearFilter() {
    m_search->clear();
    m_findings->choose({});
}

void ProfileView::showRows() {
    const ProfileRowsPointer& rows = m_model->allRows();
    const std::vector<int>& shown = m_model->shownNumbers();
    const std::optional<Grouping> grouping = m_model->grouping();
    m_picture->setRows(rows, grouping, shown);
    const std::int64_t total = rows ? std::ssize(rows->rows(grouping)) : 0;
    const QString all = qs(formatCount(total, grouping ? groupingKey(*grouping) : "kernel"));
    m_count->setText(std::ssize(shown) == total ? all : tr("%1 of %2").arg(qs(formatCount(std::ssize(shown))), all));
    m_showAll->setEnabled(std::ssize(shown) != total);

    const auto found =
        std::ranges::find(shown, m_currentName, [&](int number) { return rows->rows(grouping)[number].name; });
    const int row = found != shown.end() ? static_cast<int>(found - shown.begin()) : 0;
    // A new order is read from its top.
    m_table->setAutoScroll(false);
    m_table->setCurrentIndex(m_model->index(row, ProfileModel::columnOf("short_name")));
    m_table->setAutoScroll(true);
    m_table->scrollToTop();
    showCurrent();
}

void ProfileView::showCurrent() {
    const int row = m_table->currentIndex().row();
    int number = -1;
    const ProfileRows::Row* current = m_model->rowAt(row);
    if (current != nullptr) {
        m_currentName = current->name;
        number = m_model->shownNumbers().at(row);
    }
    m_picture->setCurrent(number);
    m_roofline->setRow(m_model->allRows(), m_model->grouping(), number);
    m_details->setRow(m_model->allRows(), current);
}

void ProfileView::pick(int number) {
    if (m_picture->isFaded(number)) {
        clearFilter();
    }
    const std::vector<int>& shown = m_model->shownNumbers();
    const auto row = static_cast<int>(std::ranges::find(shown, number) - shown.begin());
    m_table->setCurrentIndex(m_model->index(row, ProfileModel::columnOf("short_name")));
    m_table->scrollTo(m_table->currentIndex());
    m_table->setFocus(Qt::MouseFocusReason);
}

} // namespace warpfit::ui
