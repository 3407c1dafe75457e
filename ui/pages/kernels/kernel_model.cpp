#include "ui/pages/kernels/kernel_model.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/swatch.hpp"
#include "warpfit/report/kernel_report.hpp"
#include "warpfit/support/text.hpp"

#include <QFont>
#include <QGuiApplication>

#include <algorithm>
#include <numeric>

namespace warpfit::ui {
namespace {

using Row = KernelRows::Row;

constexpr std::size_t longestShownNameBytes = 1000;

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

/// Spills that are only possible come between none and the fewest that are known.
double spillRank(const Row& row) {
    const std::optional<int> bytes = row.kernel->allSpillBytes();
    return bytes.value_or(0) + (row.kernel->maySpill() ? 0.5 : 0);
}

double limiterRank(const Row& row) {
    return row.fit->occupancy ? static_cast<int>(row.limiters.first()) : -1.0;
}

std::function<double(const Row&)> sortKeyOf(const KernelField* field) {
    static const std::map<std::string_view, double (*)(const Row&)> ranks{
        {"Target", targetRank}, {"Spills", spillRank}, {"Limited by", limiterRank}};
    if (field == nullptr) {
        return changeRank;
    }
    if (const auto found = ranks.find(field->title); found != ranks.end()) {
        return found->second;
    }
    return [field](const Row& row) {
        const auto asNumber = []<typename Held>(const Held& held) {
            if constexpr (std::is_arithmetic_v<Held>) {
                return static_cast<double>(held);
            }
            return -1.0;
        };
        return std::visit(asNumber, field->value(*row.kernel, *row.fit));
    };
}

std::vector<int> sortedRows(const std::vector<Row>& rows, int column, Qt::SortOrder order) {
    std::vector<int> numbers(rows.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    if (column < 0 || column >= std::ssize(KernelModel::fields())) {
        return numbers;
    }
    const KernelField* field = KernelModel::fields()[column];
    const std::string_view key = field != nullptr ? field->key : "";
    if (key == "name" || key == "file") {
        for (std::size_t number = 0; number < rows.size(); ++number) {
            numbers[key == "name" ? rows[number].nameRank : rows[number].fileRank] = static_cast<int>(number);
        }
    } else if (column != KernelModel::variantColumn()) {
        // A column has few different values, so gathering by value is several times faster than comparing rows.
        const auto sortKey = sortKeyOf(field);
        std::map<double, std::vector<int>> byValue;
        for (const int number : numbers) {
            byValue[(order == Qt::AscendingOrder ? 1 : -1) * sortKey(rows[number])].push_back(number);
        }
        numbers.clear();
        for (const auto& [value, alike] : byValue) {
            numbers.insert(numbers.end(), alike.begin(), alike.end());
        }
        return numbers;
    }
    // The build's own order has the variants together.
    if (order == Qt::DescendingOrder) {
        std::ranges::reverse(numbers);
    }
    return numbers;
}

} // namespace

const std::vector<const KernelField*>& KernelModel::fields() {
    static const auto columns = [] {
        std::vector<const KernelField*> titled;
        for (const KernelField& field : kernelFields()) {
            if (!field.title.empty()) {
                titled.push_back(&field);
            }
        }
        titled.insert(titled.begin() + ChangeColumn, nullptr);
        titled.push_back(nullptr);
        return titled;
    }();
    return columns;
}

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
    return parent.isValid() ? 0 : static_cast<int>(fields().size());
}

QString KernelModel::textAt(const QModelIndex& index) const {
    const int number = m_filtered.rows[index.row()];
    const Row& row = m_all->rows()[number];
    if (index.column() == NameColumn) {
        return qs(singleLine(shortened(row.shownName, longestShownNameBytes)));
    }
    if (const KernelField* field = fields().at(index.column())) {
        return qs(singleLine(shortened(field->cellText(*row.kernel, *row.fit), longestShownNameBytes)));
    }
    if (index.column() == variantColumn()) {
        return qs(m_all->variants().textBesideColumns(number));
    }
    return row.change != nullptr ? qs(changeText(*row.change)) : QString();
}

QVariant KernelModel::fontAt(const QModelIndex& index) const {
    const int number = m_filtered.rows[index.row()];
    const KernelField* field = fields().at(index.column());
    const VariantGroup* group = m_all->variants().groupOf(number);
    QFont font;
    if (m_all->rows()[number].isRemoved()) {
        font.setStrikeOut(true);
    } else if (group != nullptr && field != nullptr &&
               std::ranges::count(group->differences, field->title, &VariantTrait::column) > 0) {
        font.setBold(true);
    } else {
        return {};
    }
    return font;
}

QVariant KernelModel::backgroundAt(int row) const {
    const int number = m_filtered.rows[row];
    const QPalette palette = QGuiApplication::palette();
    if (const Row& shown = m_all->rows()[number]; shown.change != nullptr) {
        const QColor accent = changeRank(shown) == 0 ? errorColor(palette) : palette.color(QPalette::Highlight);
        return QBrush(wash(accent));
    }
    // Variants share one stripe.
    if (const VariantGroup* group = m_all->variants().groupOf(number)) {
        const bool isOdd = (group - m_all->variants().groups().data()) % 2 != 0;
        return palette.brush(isOdd ? QPalette::AlternateBase : QPalette::Base);
    }
    return {};
}

QVariant KernelModel::data(const QModelIndex& index, int role) const {
    const Row* row = rowAt(index.row());
    if (row == nullptr) {
        return {};
    }
    const KernelField* field = fields().at(index.column());
    const bool isNumber = field != nullptr && field->isNumber;
    const std::string_view key = field != nullptr ? field->key : "";
    switch (role) {
    case Qt::DisplayRole:
        return key == "file" ? qs(singleLine(allRows()->list()->build->withoutOuterFolders(row->kernel->file)))
                             : textAt(index);
    case Qt::ToolTipRole: return isNumber ? qs(field->meaning) : plainToolTip(textAt(index));
    case Qt::TextAlignmentRole:
        return QVariant::fromValue(Qt::AlignVCenter | (isNumber ? Qt::AlignRight : Qt::AlignLeft));
    case Qt::DecorationRole:
        return key == "limiters" && row->fit->occupancy ? swatchOf(limiterColor(row->limiters.first())) : QVariant();
    case Qt::ForegroundRole:
        return key == "occupancy" && row->fit->cannotLaunch() ? QBrush(errorColor(QGuiApplication::palette()))
                                                              : QVariant();
    case Qt::BackgroundRole: return backgroundAt(index.row());
    case Qt::FontRole: return fontAt(index);
    default: return {};
    }
}

QVariant KernelModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    const KernelField* field = fields().at(section);
    std::pair text{tr("Change"), tr("How it differs from the earlier build, with what got worse first")};
    if (field != nullptr) {
        text = {qs(field->title), qs(field->meaning)};
    } else if (section == variantColumn()) {
        text = {
            tr("Variant"),
            tr("Which autotuning configuration of a Triton kernel this is. Values that differ between them are bold")};
    }
    switch (role) {
    case Qt::DisplayRole: return text.first;
    case Qt::ToolTipRole: return text.second;
    case Qt::TextAlignmentRole:
        return QVariant::fromValue(Qt::AlignVCenter |
                                   (field != nullptr && field->isNumber ? Qt::AlignRight : Qt::AlignLeft));
    default: return {};
    }
}

} // namespace warpfit::ui
