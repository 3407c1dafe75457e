#include "ui/pages/occupancy/source/source_view.hpp"

#include "ui/export/figure.hpp"
#include "ui/pages/occupancy/source/source_delegate.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/report/lines_text.hpp"
#include "warpfit/support/text.hpp"

#include <QAction>
#include <QClipboard>
#include <QComboBox>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTableView>
#include <QToolButton>

#include <algorithm>
#include <array>
#include <set>

namespace warpfit::ui {
namespace {

/// Whether the site is reached through all of `path`, which runs out to the kernel.
bool isReachedThrough(const CodeSite& site, std::span<const SourcePlace> path) {
    return site.places.size() >= path.size() && std::ranges::equal(std::span(site.places).last(path.size()), path);
}

std::size_t depthInSite(const CodeSite& site, const SourcePlace& place) {
    return static_cast<std::size_t>(std::ranges::find(site.places, place) - site.places.begin());
}

} // namespace

SourceView::SourceView(QWidget* parent)
    : QWidget(parent), m_model(new SourceModel(this)),
      m_table(gridView(QStringLiteral("sourceTable"), tr("Source lines"))), m_files(new QComboBox),
      m_path(muted(plainLabel())),
      m_toPeak(addKeyAction("toPeak", tr("Peak"), tr("Go to the line of your code with the most live registers"),
                            Qt::Key_P, &SourceView::goToPeak)),
      m_toSpill(addKeyAction("toNextSpill", tr("Next Spill"), tr("Go to the next line that spills"), Qt::Key_S,
                             &SourceView::goToNextSpill)),
      m_toCaller(addKeyAction("toCaller", tr("Caller"), tr("Go to the line that inlined or called this one"),
                              Qt::Key_Backspace, &SourceView::goToCaller)),
      m_toCallee(addKeyAction("toCallee", tr("Inlined Code"),
                              tr("Go to the inlined or called code with the most live registers"), Qt::Key_Return,
                              &SourceView::goToCallee)) {
    m_files->setObjectName("sourceFiles");
    m_files->setAccessibleName(tr("Source file"));
    m_files->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_files->setMinimumContentsLength(10);
    m_path->setObjectName("sourcePath");
    m_path->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setUpTable();
    setFocusProxy(m_table);

    QBoxLayout* tools = inRow({{m_files, 1}});
    for (QAction* action : {m_toPeak, m_toSpill, m_toCaller, m_toCallee}) {
        tools->addWidget(flatButton(action));
    }
    setLayout(inColumn({tools, {m_table, 1}, m_path}, {}, 3));
    connect(m_files, &QComboBox::activated, this, &SourceView::goToFile);
    setLines(nullptr, false);
}

QAction* SourceView::addKeyAction(const char* name, const QString& text, const QString& toolTip, Qt::Key key,
                                  void (SourceView::*act)()) {
    QAction* action = m_table->addAction(text, this, act);
    action->setObjectName(name);
    action->setShortcut(key);
    action->setShortcutContext(Qt::WidgetShortcut);
    action->setToolTip(tr("%1 (%2)").arg(toolTip, action->shortcut().toString(QKeySequence::NativeText)));
    connect(action, &QAction::triggered, m_table, qOverload<>(&QWidget::setFocus));
    return action;
}

void SourceView::setUpTable() {
    QFont code = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    code.setPointSizeF(font().pointSizeF());
    m_table->setFont(code);
    m_table->setModel(m_model);
    m_table->setItemDelegate(new SourceDelegate(*m_model, this));
    m_table->setAlternatingRowColors(false);
    m_table->verticalHeader()->setDefaultSectionSize(m_table->fontMetrics().height() + 2);
    m_table->horizontalHeader()->setFont(font());
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    QAction* copy = m_table->addAction(tr("Copy File and Line"), this, [this] {
        if (m_table->currentIndex().isValid()) {
            const SourcePlace place = m_model->placeAt(m_table->currentIndex().row());
            const std::filesystem::path& found = m_shown->lines.sources.at(place.file).path;
            QGuiApplication::clipboard()->setText(
                qs((found.empty() ? place.file : found.string()) + ':' + std::to_string(place.line)));
        }
    });
    copy->setShortcut(QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    connect(m_table, &QTableView::doubleClicked, m_toCallee, &QAction::trigger);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &SourceView::followCurrentRow);
}

void SourceView::setLines(ShownLinesPointer shown, bool keepsPlace) {
    const int row = m_table->currentIndex().row();
    const SourcePlace last = row >= 0 ? m_model->placeAt(row) : SourcePlace();
    const int scrolled = m_table->verticalScrollBar()->value();
    m_site = nullptr;
    m_model->setFile(nullptr, {});
    m_shown = std::move(shown);
    m_files->clear();
    for (QAction* action : {m_toPeak, m_toSpill, m_toCaller, m_toCallee}) {
        action->setEnabled(false);
    }
    if (!m_shown || m_shown->files.empty()) {
        return;
    }
    for (const std::string& file : m_shown->files) {
        const std::filesystem::path& found = m_shown->lines.sources.at(file).path;
        const std::filesystem::path path = (found.empty() ? std::filesystem::path(file) : found).lexically_normal();
        const QString name = qs(singleLine(path.filename().string()));
        m_files->addItem(path.has_parent_path() ? tr("%1  in %2").arg(name, qs(singleLine(path.parent_path().string())))
                                                : name);
    }
    m_toPeak->setEnabled(m_shown->peak != nullptr && !m_shown->peak->places.empty());
    m_toSpill->setEnabled(
        std::ranges::any_of(m_shown->figures, [](const auto& line) { return line.second.withCallees.spills(); }));
    if (keepsPlace && m_shown->lines.sources.contains(last.file)) {
        goToLine(last);
        m_table->verticalScrollBar()->setValue(scrolled);
    } else if (m_toPeak->isEnabled()) {
        goToPeak();
    } else {
        goToFile(0);
    }
}

void SourceView::compose(Figure& figure) const {
    figure.addExcerpt(*m_table);
    figure.add(muted(plainLabel(qs(singleLine(std::filesystem::path(file()).filename().string())))));
}

void SourceView::showFile(const std::string& file) {
    if (m_model->rowCount() == 0 || m_model->file() != file) {
        m_site = nullptr;
        m_model->setFile(m_shown, file);
        m_files->setCurrentIndex(static_cast<int>(std::ranges::find(m_shown->files, file) - m_shown->files.begin()));
        fitColumnsToFile();
        emit fileChanged();
    }
}

void SourceView::fitColumnsToFile() {
    std::array<std::size_t, SourceModel::ColumnCount> letters{20, 0, 0, 6, 1};
    for (const auto& [place, line] : m_shown->figures) {
        if (place.file == m_model->file()) {
            const CodeCost& cost = line.withCallees;
            for (const auto& [column, text] :
                 {std::pair{SourceModel::SpillsColumn, accessCell(cost.spillStores, cost.spillLoads)},
                  std::pair{SourceModel::LocalColumn, accessCell(cost.localStores, cost.localLoads)},
                  std::pair{SourceModel::TextColumn, sourceLineAt(m_shown->lines, place)}}) {
                letters.at(column) = std::max(letters.at(column), characterCount(text));
            }
        }
    }
    for (int column = 0; column < SourceModel::ColumnCount; ++column) {
        const int count = static_cast<int>(letters.at(column));
        m_table->setColumnHidden(column, count == 0);
        m_table->setColumnWidth(column, (std::max(count, 5) + 2) * m_table->fontMetrics().horizontalAdvance(u'0'));
    }
}

void SourceView::goTo(const CodeSite* site, std::size_t depth) {
    const QScopedValueRollback jumping(m_isJumping, true);
    goToLine(site->places.at(depth));
    m_site = site;
    m_depth = depth;
    showPath();
}

void SourceView::goToLine(const SourcePlace& place) {
    showFile(place.file);
    const QModelIndex index = m_model->index(m_model->rowOf(place.line), 0);
    m_table->setCurrentIndex(index);
    m_table->scrollTo(index, QAbstractItemView::PositionAtCenter);
}

void SourceView::goToFile(int number) {
    const std::string& file = m_shown->files.at(number);
    const auto isInFile = [&file](const SourcePlace& place) { return place.file == file; };
    const CodeSite* site =
        m_shown->lines.heaviest([&](const CodeSite& each) { return std::ranges::any_of(each.places, isInFile); });
    goTo(site, depthInSite(*site, *std::ranges::find_if(site->places, isInFile)));
}

void SourceView::goToPeak() {
    // A peak in a library whose source is not here says less than the nearest line of the user's.
    const std::optional<SourcePlace>& nearPeak = m_shown->lines.nearPeak;
    if (nearPeak && m_shown->lines.sources.at(m_shown->peak->places.front().file).lines.empty()) {
        goToLine(*nearPeak);
    } else {
        goTo(m_shown->peak, depthInSite(*m_shown->peak, *usersPlace(*m_shown->peak)));
    }
}

void SourceView::goToNextSpill() {
    std::set<SourcePlace> spilling;
    for (const CodeSite& site : m_shown->lines.sites) {
        if (site.cost.spills() && !site.places.empty()) {
            spilling.insert(*usersPlace(site));
        }
    }
    const auto next = spilling.upper_bound(m_model->placeAt(std::max(0, m_table->currentIndex().row())));
    const SourcePlace place = next != spilling.end() ? *next : *spilling.begin();
    const CodeSite* site = m_shown->lines.heaviest([&place](const CodeSite& each) {
        return each.cost.spills() && !each.places.empty() && *usersPlace(each) == place;
    });
    goTo(site, depthInSite(*site, place));
}

std::span<const SourcePlace> SourceView::pathOut() const {
    return m_site != nullptr ? std::span(m_site->places).subspan(m_depth) : std::span<const SourcePlace>();
}

const CodeSite* SourceView::calleeSite() const {
    if (m_site == nullptr || m_depth > 0) {
        return m_site;
    }
    return m_shown->lines.heaviest([path = pathOut()](const CodeSite& site) {
        return site.places.size() > path.size() && isReachedThrough(site, path);
    });
}

void SourceView::goToCaller() {
    goTo(m_site, m_depth + 1);
}

void SourceView::goToCallee() {
    const CodeSite* site = calleeSite();
    goTo(site, site->places.size() - pathOut().size() - 1);
}

void SourceView::followCurrentRow() {
    if (m_isJumping || !m_table->currentIndex().isValid()) {
        return;
    }
    // Within a function, the way in stays the one that the user came by.
    const SourcePlace place = m_model->placeAt(m_table->currentIndex().row());
    std::vector<SourcePlace> path(pathOut().begin(), pathOut().end());
    const CodeSite* site = nullptr;
    if (!path.empty()) {
        path.front() = place;
        site = m_shown->lines.heaviest([&path](const CodeSite& each) { return isReachedThrough(each, path); });
    }
    if (site != nullptr) {
        m_site = site;
        m_depth = site->places.size() - path.size();
    } else if (m_shown->figures.contains(place)) {
        m_site = m_shown->lines.heaviest(
            [&place](const CodeSite& each) { return depthInSite(each, place) < each.places.size(); });
        m_depth = depthInSite(*m_site, place);
    }
    showPath();
}

void SourceView::showPath() {
    m_toCaller->setEnabled(pathOut().size() > 1);
    const bool hasCode = m_table->currentIndex().data(SourceModel::HasCodeRole).toBool();
    m_toCallee->setEnabled(hasCode && calleeSite() != nullptr);
    QStringList names;
    for (const SourcePlace& place : pathOut()) {
        names << qs(singleLine(shortName(place)));
    }
    QString text = hasCode ? names.join(tr("  ←  ")) : tr("This line has no code in this kernel.");
    if (hasCode && m_site != nullptr && m_depth > 0) {
        text = tr("%1   (most live registers in %2)").arg(text, qs(singleLine(shortName(m_site->places.front()))));
    }
    m_path->setText(text);
    m_path->setToolTip(plainToolTip(names.join(u'\n')));
}

} // namespace warpfit::ui
