#include "ui/kernels/kernel_model.hpp"

#include "ui/common/qt_text.hpp"
#include "ui/common/theme.hpp"
#include "warpfit/formats/kernel_report.hpp"
#include "warpfit/support/text.hpp"

#include <QFont>
#include <QGuiApplication>

#include <algorithm>

namespace warpfit::ui {
namespace {

using Row = KernelRows::Row;

constexpr std::size_t longestShownNameBytes = 1000;

struct ColumnInfo {
    const char* title;
    const char* meaning;
    bool isNumber;
    std::string (*text)(const Row&);
    double (*sortKey)(const Row&);
};

double changeRank(const Row& row) {
    if (row.change == nullptr) {
        return 2;
    }
    return row.change->losesOccupancy || row.change->spillsMore ? 0 : 1;
}

double targetRank(const Row& row) {
    const Target target = row.kernel->target.value_or(Target{});
    return (100.0 * target.capability.major) + (10.0 * target.capability.minor) + static_cast<int>(target.variant);
}

// clang-format off
constexpr std::array<ColumnInfo, KernelModel::ColumnCount> columns{{
    {"Kernel", "The demangled name", false,
     [](const Row& row) { return shortened(row.kernel->name, longestShownNameBytes); },
     [](const Row& row) -> double { return row.nameRank; }},
    {"Change", "How it differs from the earlier build", false,
     [](const Row& row) { return row.change != nullptr ? changeText(*row.change) : ""; }, changeRank},
    {"Target", "The architecture that it was compiled for", false,
     [](const Row& row) { return row.kernel->target ? row.kernel->target->toString() : "-"; }, targetRank},
    {"Registers", "Registers per thread", true,
     [](const Row& row) { return numberCell(row.kernel->registers); },
     [](const Row& row) -> double { return row.kernel->registers; }},
    {"Shared", "Bytes per block: static, plus dynamic where the file records it. ≈ marks a rounded value", true,
     [](const Row& row) { return sharedText(*row.kernel); },
     [](const Row& row) -> double {
         return row.kernel->staticSharedBytes + row.kernel->dynamicSharedBytes.value_or(0);
     }},
    {"Stack", "Bytes of local memory per thread, spills included", true,
     [](const Row& row) { return numberCell(row.kernel->stackBytes, "-"); },
     [](const Row& row) -> double { return row.kernel->stackBytes.value_or(-1); }},
    {"Spills", "Bytes of spill stores. Only build logs record them; in binaries, see the stack", true,
     [](const Row& row) { return numberCell(row.kernel->spillStoreBytes, "-"); },
     [](const Row& row) -> double { return row.kernel->spillStoreBytes.value_or(-1); }},
    {"Threads", "The block size: recorded in the file, the kernel's launch bound, or yours", true,
     [](const Row& row) { return threadsText(*row.fit); },
     [](const Row& row) -> double { return row.fit->threads; }},
    {"Grid", "Blocks in the profiled launch", true,
     [](const Row& row) { return row.kernel->grid ? row.kernel->grid->toString() : "-"; },
     [](const Row& row) { return static_cast<double>(row.kernel->grid.value_or(0).count()); }},
    {"Occupancy", "Resident warps over the SM's most, by Warpfit's model", true,
     [](const Row& row) { return occupancyText(*row.fit); },
     [](const Row& row) { return row.fit->fraction().value_or(-1); }},
    {"Profiler's", "The profiler's own theoretical occupancy", true,
     [](const Row& row) { return percentOrDash(row.kernel->profilerOccupancy); },
     [](const Row& row) { return row.kernel->profilerOccupancy.value_or(-1); }},
    {"Achieved", "The occupancy that the profiler measured", true,
     [](const Row& row) { return percentOrDash(row.kernel->achievedOccupancy); },
     [](const Row& row) { return row.kernel->achievedOccupancy.value_or(-1); }},
    {"Limited by", "What stops another block from fitting", false,
     [](const Row& row) { return limiterNames(row.limiters); },
     [](const Row& row) { return row.fit->occupancy ? static_cast<int>(row.limiters.first()) : -1.0; }},
    {"File", "Where the kernel was found", false,
     [](const Row& row) { return row.kernel->file; },
     [](const Row& row) -> double { return row.fileRank; }},
}};
// clang-format on

QVariant alignmentOf(const ColumnInfo& column) {
    return QVariant::fromValue(Qt::AlignVCenter | (column.isNumber ? Qt::AlignRight : Qt::AlignLeft));
}

QVariant changeStyle(const Row& row, int role) {
    const QPalette palette = QGuiApplication::palette();
    if (role == Qt::BackgroundRole) {
        const QColor accent = changeRank(row) == 0 ? errorColor(palette) : palette.color(QPalette::Highlight);
        return QBrush(blend(palette.color(QPalette::Base), accent, 0.18));
    }
    QFont font;
    font.setStrikeOut(row.isRemoved());
    return font;
}

std::vector<int> sortedRows(const std::vector<Row>& rows, int column, Qt::SortOrder order) {
    const bool sorts = column >= 0 && column < KernelModel::ColumnCount;
    const double sign = order == Qt::AscendingOrder ? 1 : -1;
    std::vector<std::pair<double, int>> keyed(rows.size());
    for (std::size_t i = 0; i < keyed.size(); ++i) {
        keyed[i] = {sorts ? sign * columns.at(column).sortKey(rows[i]) : 0, static_cast<int>(i)};
    }
    std::ranges::stable_sort(keyed, {}, &std::pair<double, int>::first);
    std::vector<int> numbers(keyed.size());
    std::ranges::transform(keyed, numbers.begin(), &std::pair<double, int>::second);
    return numbers;
}

} // namespace

void KernelModel::setRows(KernelRowsPointer rows) {
    m_wanted.rows = std::move(rows);
    m_wanted.sorted.reset();
    arrange();
}

void KernelModel::setFilter(KernelFilter filter) {
    m_wanted.filter = std::move(filter);
    arrange();
}

void KernelModel::sort(int column, Qt::SortOrder order) {
    m_wanted.sortColumn = column;
    m_wanted.sortOrder = order;
    m_wanted.sorted.reset();
    arrange();
}

FilteredKernels KernelModel::Request::carryOut() {
    if (!rows) {
        return {};
    }
    if (!sorted) {
        sorted = std::make_shared<const std::vector<int>>(sortedRows(rows->rows(), sortColumn, sortOrder));
    }
    return filterKernels(*rows, *sorted, filter);
}

void KernelModel::arrange() {
    if (!m_wanted.rows || m_wanted.rows->rows().size() <= mostRowsArrangedAtOnce) {
        show(m_wanted.carryOut());
        m_task->cancel();
        return;
    }
    m_task->start({}, [this, wanted = m_wanted](const Task::Control&) -> Continuation {
        Request request = wanted;
        FilteredKernels filtered = request.carryOut();
        return [this, sorted = request.sorted, filtered = std::move(filtered)] {
            m_wanted.sorted = sorted;
            show(filtered);
        };
    });
}

void KernelModel::show(FilteredKernels filtered) {
    beginResetModel();
    m_all = m_wanted.rows;
    m_filtered = std::move(filtered);
    endResetModel();
}

const KernelRows::Row* KernelModel::rowAt(int row) const {
    return row >= 0 && row < rowCount() ? &m_all->rows()[m_filtered.rows[row]] : nullptr;
}

int KernelModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_filtered.rows.size());
}

int KernelModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant KernelModel::data(const QModelIndex& index, int role) const {
    const Row* row = rowAt(index.row());
    if (row == nullptr) {
        return {};
    }
    const ColumnInfo& column = columns.at(index.column());
    switch (role) {
    case Qt::DisplayRole: return qs(singleLine(column.text(*row)));
    case Qt::ToolTipRole: return column.isNumber ? QVariant() : plainToolTip(qs(singleLine(column.text(*row))));
    case Qt::TextAlignmentRole: return alignmentOf(column);
    case Qt::DecorationRole:
        return index.column() == LimiterColumn && row->fit->occupancy ? limiterColor(row->limiters.first())
                                                                      : QVariant();
    case Qt::ForegroundRole:
        return index.column() == OccupancyColumn && row->fit->cannotLaunch()
                   ? QBrush(errorColor(QGuiApplication::palette()))
                   : QVariant();
    case Qt::BackgroundRole:
    case Qt::FontRole: return row->change != nullptr ? changeStyle(*row, role) : QVariant();
    default: return {};
    }
}

QVariant KernelModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole: return qs(columns.at(section).title);
    case Qt::ToolTipRole: return qs(columns.at(section).meaning);
    default: return {};
    }
}

} // namespace warpfit::ui
