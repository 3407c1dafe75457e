#include "ui/pages/profile/profile_model.hpp"

#include "ui/pages/profile/bar_delegate.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/swatch.hpp"
#include "warpfit/kernel/placed_replay.hpp"
#include "warpfit/kernel/replay_coverage.hpp"
#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/support/text.hpp"

#include <QGuiApplication>

#include <algorithm>

namespace warpfit::ui {
namespace {

using Row = ProfileRows::Row;

constexpr std::size_t longestShownNameBytes = 1000;

constexpr ProfileField beforeColumn{
    .key = "before", .title = "Before", .meaning = "Its time in the earlier profile", .usualLetters = 9};
constexpr ProfileField changeColumn{
    .key = "change",
    .title = "Change",
    .meaning = "How its time differs from the earlier profile. It sorts by size, in either direction",
    .usualLetters = 16};

/// Null unless one of its shapes was chosen for replay.
const Replay* replayOfKernel(const KernelSummary& kernel) {
    const auto found =
        std::ranges::find_if(kernel.launches, [](const LaunchSummary& each) { return each.replay != nullptr; });
    return found != kernel.launches.end() ? found->replay.get() : nullptr;
}

ProfileValue measuredSpeedup(const KernelSummary& kernel, const LaunchSummary& /*launch*/) {
    const Replay* replay = replayOfKernel(kernel);
    if (replay == nullptr) {
        return nullptr;
    }
    return wasReplayed(*replay) ? bestSpeedup(*replay).value_or(1) : 0.0;
}

std::string measuredText(const KernelSummary& kernel) {
    const Replay* replay = replayOfKernel(kernel);
    if (replay == nullptr) {
        return "";
    }
    if (const auto speedup = bestSpeedup(*replay)) {
        return speedupText(*speedup) + " as fast";
    }
    return wasReplayed(*replay) ? "none to adopt" : "not replayed";
}

constexpr ProfileField measuredColumn{
    .key = "fastest_variant",
    .value = measuredSpeedup,
    .title = "Best variant",
    .meaning = "The fastest measured variant that has the same output, and that you can adopt",
    .text = measuredText,
    .usualLetters = 15};

std::string textOf(const Row& row, const ProfileField& column) {
    if (column.key == "short_name") {
        return std::string(row.shortName);
    }
    if (column.text != nullptr) {
        return row.kernel != nullptr ? column.text(*row.kernel) : "";
    }
    if (row.change == nullptr) {
        return "";
    }
    if (&column == &changeColumn) {
        return changeText(*row.change);
    }
    return row.change->before.calls > 0 ? timeText(row.change->before) : "";
}

/// Unknown figures come first.
std::pair<double, std::string> sortKey(const Row& row, const ProfileField& column) {
    if (!column.isNumber) {
        return {0, textOf(row, column)};
    }
    if (column.value == nullptr) {
        if (row.change == nullptr) {
            return {};
        }
        return {static_cast<double>(&column == &changeColumn ? std::abs(row.change->growthNs())
                                                             : row.change->before.totalNs),
                ""};
    }
    const auto asNumber = []<typename Held>(const Held& held) {
        if constexpr (std::is_arithmetic_v<Held>) {
            return static_cast<double>(held);
        }
        return -1.0;
    };
    return {row.kernel != nullptr ? std::visit(asNumber, column.value(*row.kernel, row.kernel->launches.front())) : -2,
            ""};
}

QVariant toolTipOf(const Row& row, const ProfileField& column) {
    std::string text = column.isNumber ? "" : textOf(row, column);
    if (column.key == "short_name") {
        text = row.name;
    } else if (column.key == "operator" && row.kernel != nullptr) {
        text = joined(row.kernel->operators, "\n");
    }
    return text.empty() ? QVariant() : plainToolTip(qs(shortened(text, longestShownNameBytes)));
}

bool cannotLaunch(const KernelSummary& kernel) {
    return std::ranges::count(kernel.launches, Verdict::CannotLaunch, &LaunchSummary::verdict) > 0;
}

QVariant limitSwatch(const Row& row) {
    if (row.kernel == nullptr || limitText(*row.kernel) == "-") {
        return {};
    }
    if (cannotLaunch(*row.kernel)) {
        return swatchOf(errorColor(QGuiApplication::palette()));
    }
    const LaunchSummary& longest = row.kernel->launches.front();
    if (longest.reach && longest.reach->isLimitedByGrid) {
        return swatchOf(mutedText(QGuiApplication::palette()));
    }
    return longest.occupancy ? swatchOf(limiterColor(longest.occupancy->limiters().first())) : QVariant();
}

QVariant foregroundOf(const Row& row, std::string_view column) {
    const QPalette palette = QGuiApplication::palette();
    if (column == "change") {
        return row.change != nullptr && row.change->growthNs() > 0 ? QBrush(errorColor(palette)) : QVariant();
    }
    if (row.kernel == nullptr || column == "operator") {
        return QBrush(mutedText(palette));
    }
    if (column == "gpu_fill" && cannotLaunch(*row.kernel)) {
        return QBrush(errorColor(palette));
    }
    return column == "gpu_fill" && !row.kernel->gpuFill ? QBrush(mutedText(palette)) : QVariant();
}

QVariant barOf(const Row& row, std::string_view column, int role) {
    if (row.kernel == nullptr || (column != "share" && column != "gpu_fill")) {
        return {};
    }
    const std::optional<double> fraction = column == "share" ? row.kernel->share : row.kernel->gpuFill;
    if (!fraction || (column == "gpu_fill" && cannotLaunch(*row.kernel))) {
        return {};
    }
    if (role == BarDelegate::FractionRole) {
        return *fraction;
    }
    return column == "share" ? seriesColor(0) : occupancyColor(*fraction);
}

} // namespace

const std::vector<const ProfileField*>& ProfileModel::columns() {
    static const auto all = [] {
        std::vector<const ProfileField*> shown = profileColumns();
        const auto time = shown.insert(std::ranges::find(shown, "total_ns", &ProfileField::key), &beforeColumn) + 1;
        shown.insert(time + 1, &changeColumn);
        shown.push_back(&measuredColumn);
        return shown;
    }();
    return all;
}

int ProfileModel::columnOf(std::string_view key) {
    return static_cast<int>(std::ranges::find(columns(), key, &ProfileField::key) - columns().begin());
}

void ProfileModel::setRows(ProfileRowsPointer rows) {
    arrange(std::move(rows));
}

void ProfileModel::setFilter(std::vector<std::string> words, std::string finding) {
    m_words = std::move(words);
    m_finding = std::move(finding);
    arrange(m_all);
}

void ProfileModel::sort(int column, Qt::SortOrder order) {
    m_sortColumn = column;
    m_sortOrder = order;
    arrange(m_all);
}

std::vector<int> ProfileModel::matchingNumbers(const ProfileRows& rows) const {
    std::vector<int> numbers;
    for (int number = 0; number < std::ssize(rows.rows()); ++number) {
        const Row& row = rows.rows()[number];
        const auto hasWord = [&row](const std::string& word) { return row.searchText.find(word) != std::string::npos; };
        const bool hasFinding = row.kernel != nullptr && std::ranges::count(row.kernel->findings, m_finding) > 0;
        if ((m_finding.empty() || hasFinding) && std::ranges::all_of(m_words, hasWord)) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

void ProfileModel::arrange(ProfileRowsPointer rows) {
    using Keyed = std::pair<std::pair<double, std::string>, int>;
    std::vector<Keyed> keyed;
    for (const int number : rows ? matchingNumbers(*rows) : std::vector<int>()) {
        keyed.emplace_back(sortKey(rows->rows()[number], *columns().at(std::max(0, m_sortColumn))), number);
    }
    std::ranges::stable_sort(keyed, [this](const Keyed& one, const Keyed& other) {
        return m_sortOrder == Qt::AscendingOrder ? one.first < other.first : other.first < one.first;
    });
    beginResetModel();
    m_all = std::move(rows);
    m_shown.resize(keyed.size());
    std::ranges::transform(keyed, m_shown.begin(), &Keyed::second);
    endResetModel();
}

const ProfileRows::Row* ProfileModel::rowAt(int row) const {
    return row >= 0 && row < rowCount() ? &m_all->rows()[m_shown[row]] : nullptr;
}

int ProfileModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_shown.size());
}

int ProfileModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns().size());
}

QVariant ProfileModel::data(const QModelIndex& index, int role) const {
    const Row* row = rowAt(index.row());
    if (row == nullptr) {
        return {};
    }
    const ProfileField& column = *columns().at(index.column());
    switch (role) {
    case Qt::DisplayRole: return qs(singleLine(shortened(textOf(*row, column), longestShownNameBytes)));
    case Qt::ToolTipRole: return toolTipOf(*row, column);
    case Qt::TextAlignmentRole: return headerData(index.column(), Qt::Horizontal, role);
    case Qt::DecorationRole: return column.key == "limit" ? limitSwatch(*row) : QVariant();
    case Qt::ForegroundRole: return foregroundOf(*row, column.key);
    case BarDelegate::FractionRole:
    case BarDelegate::ColorRole: return barOf(*row, column.key, role);
    default: return {};
    }
}

QVariant ProfileModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    const ProfileField& column = *columns().at(section);
    switch (role) {
    case Qt::DisplayRole: return qs(column.title);
    case Qt::ToolTipRole: return qs(column.meaning);
    case Qt::TextAlignmentRole: return (Qt::AlignVCenter | (column.isNumber ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    case Qt::InitialSortOrderRole: return column.isNumber ? Qt::DescendingOrder : Qt::AscendingOrder;
    default: return {};
    }
}

} // namespace warpfit::ui
