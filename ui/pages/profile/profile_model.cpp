#include "ui/pages/profile/profile_model.hpp"

#include "ui/pages/profile/bar_delegate.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/swatch.hpp"
#include "warpfit/kernel/placed_replay.hpp"
#include "warpfit/kernel/replay_coverage.hpp"
#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QGuiApplication>

#include <algorithm>
#include <map>

namespace warpfit::ui {
namespace {

using Row = ProfileRows::Row;

constexpr std::size_t longestShownNameBytes = 1000;

constexpr ProfileField beforeColumn{
    .key = "before", .title = "Before", .meaning = "Its time in the earlier profile", .usualLetters = 13};
constexpr ProfileField changeColumn{
    .key = "change",
    .title = "Change",
    .meaning = "How its time differs from the earlier profile. It sorts by size, in either direction",
    .usualLetters = 16};

constexpr ProfileField operandsColumn{.key = "operands",
                                      .title = "Shapes",
                                      .meaning = "The sizes and the type of its operands",
                                      .isNumber = false,
                                      .usualLetters = 40};
constexpr ProfileField sourceColumn{.key = "source",
                                    .title = "Called from",
                                    .meaning = "Your function that asked for most of it",
                                    .isNumber = false,
                                    .usualLetters = 26};

struct Cell {
    std::string text;
    double number = 0; ///< What a column of numbers is sorted by.
};

/// Absent in a column that only kernels have.
std::optional<Cell> cellOfGroup(const WorkGroup& group, std::string_view column) {
    if (column == "short_name") {
        return Cell{group.name};
    }
    if (column == "operands") {
        return Cell{group.shapes};
    }
    if (column == "source") {
        return Cell{group.source.empty() ? "" : sourceText(group.source)};
    }
    if (column == "step_ns") {
        return Cell{formatDuration(group.stepNs), static_cast<double>(group.stepNs)};
    }
    if (column == "share") {
        return Cell{shareText(group.share), group.share};
    }
    if (column == "calls") {
        return Cell{callsText(group.stepCalls), group.stepCalls};
    }
    if (column == "rate") {
        return Cell{rateText(group.rate), group.rate ? group.rate->boundPerSecond() : -1};
    }
    if (column == "share_of_peak") {
        return Cell{peakText(group.rate), group.rate ? group.rate->shareOfPeak.value_or(-1) : -1};
    }
    return {};
}

/// A group's figures are those of one step, which may be the whole run.
QString groupHeading(const ProfileField& column, Grouping grouping, const ProfileSummary& summary) {
    if (column.key == "short_name") {
        return ProfileModel::titleOf(grouping);
    }
    if (column.key == "calls") {
        return qs(std::string(column.title) + perStepWords(summary));
    }
    return column.key == "step_ns" && !hasSteps(summary) ? QObject::tr("Time") : qs(column.title);
}

/// Beside a step's figures, those of the whole run must say so.
QString kernelHeading(const ProfileField& column, const ProfileSummary& summary) {
    static const std::map<std::string_view, const char*> ofWholeRun{
        {"total_ns", "Total"}, {"before", "Total before"}, {"share", "Of total"}, {"calls", "All calls"}};
    const auto found = ofWholeRun.find(column.key);
    return hasSteps(summary) && found != ofWholeRun.end() ? QObject::tr(found->second) : qs(column.title);
}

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
    if (row.group != nullptr) {
        return cellOfGroup(*row.group, column.key).value_or(Cell()).text;
    }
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
    return &column == &beforeColumn && row.change->before.calls > 0 ? timeText(row.change->before) : "";
}

/// Unknown figures come first.
std::pair<double, std::string> sortKey(const Row& row, const ProfileField& column) {
    if (!column.isNumber) {
        return {0, textOf(row, column)};
    }
    if (row.group != nullptr) {
        return {cellOfGroup(*row.group, column.key).value_or(Cell()).number, ""};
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
    if ((row.kernel == nullptr && row.group == nullptr) || column == "operator" || column == "source") {
        return QBrush(mutedText(palette));
    }
    if (column != "gpu_fill" || row.kernel == nullptr) {
        return {};
    }
    if (cannotLaunch(*row.kernel)) {
        return QBrush(errorColor(palette));
    }
    return row.kernel->gpuFill ? QVariant() : QBrush(mutedText(palette));
}

QVariant barOf(const Row& row, std::string_view column, int role) {
    std::optional<double> fraction;
    if (column == "share") {
        fraction = row.share;
    } else if (column == "share_of_peak") {
        fraction = row.shareOfPeak();
    } else if (column == "gpu_fill" && row.kernel != nullptr && !cannotLaunch(*row.kernel)) {
        fraction = row.kernel->gpuFill;
    }
    if (!fraction) {
        return {};
    }
    if (role == BarDelegate::FractionRole) {
        return *fraction;
    }
    return column == "share" ? kindColor(row.kind) : occupancyColor(*fraction);
}

/// By their place in the summary. Empty if it has no such finding.
std::vector<bool> kernelsWithFinding(const ProfileSummary& summary, const std::string& key) {
    const auto finding = std::ranges::find(summary.findings, key, findingKey);
    if (finding == summary.findings.end()) {
        return {};
    }
    std::vector<bool> hasFinding(summary.kernels.size());
    for (const std::size_t kernel : finding->kernels) {
        hasFinding.at(kernel) = true;
    }
    return hasFinding;
}

} // namespace

const std::vector<const ProfileField*>& ProfileModel::columns() {
    static const auto all = [] {
        std::vector<const ProfileField*> shown = profileColumns();
        const auto time = shown.insert(std::ranges::find(shown, "total_ns", &ProfileField::key), &beforeColumn) + 1;
        shown.insert(time + 1, &changeColumn);
        shown.insert(shown.begin() + 1, &operandsColumn);
        shown.insert(shown.end(), {&measuredColumn, &sourceColumn});
        return shown;
    }();
    return all;
}

int ProfileModel::columnOf(std::string_view key) {
    return static_cast<int>(std::ranges::find(columns(), key, &ProfileField::key) - columns().begin());
}

QString ProfileModel::titleOf(std::optional<Grouping> grouping) {
    return grouping ? std::array{tr("Operator"), tr("Phase"), tr("Annotation")}.at(static_cast<std::size_t>(*grouping))
                    : tr("Kernel");
}

void ProfileModel::setRows(ProfileRowsPointer rows, std::optional<Grouping> grouping) {
    arrange(std::move(rows), grouping);
}

bool ProfileModel::isOfUse(int column) const {
    const ProfileField& field = *columns().at(column);
    if (m_grouping) {
        return std::ranges::any_of(m_all->rows(m_grouping), [&field](const Row& row) {
            const std::string text = textOf(row, field);
            return !text.empty() && text != "-";
        });
    }
    if (&field == &beforeColumn || &field == &changeColumn) {
        return m_all->diff() != nullptr;
    }
    if (&field == &measuredColumn) {
        return !replayedLaunches(*m_all->summary()).empty();
    }
    // The two columns of a comparison take the room of these.
    if (field.text == nullptr || ((field.key == "shapes" || field.key == "step_ns") && m_all->diff())) {
        return false;
    }
    return field.isOfUse == nullptr || field.isOfUse(*m_all->summary());
}

void ProfileModel::setFilter(std::vector<std::string> words, std::string finding) {
    m_words = std::move(words);
    m_finding = std::move(finding);
    arrange(m_all, m_grouping);
}

void ProfileModel::sort(int column, Qt::SortOrder order) {
    m_sortColumn = column;
    m_sortOrder = order;
    arrange(m_all, m_grouping);
}

std::vector<int> ProfileModel::matchingNumbers(const ProfileRows& rows, std::optional<Grouping> grouping) const {
    const std::vector<bool> chosen = kernelsWithFinding(*rows.summary(), m_finding);
    const auto isChosen = [&chosen](std::size_t kernel) { return kernel < chosen.size() && chosen[kernel]; };
    std::vector<int> numbers;
    for (int number = 0; number < std::ssize(rows.rows(grouping)); ++number) {
        const Row& row = rows.rows(grouping)[number];
        const auto hasWord = [&row](const std::string& word) { return row.searchText.find(word) != std::string::npos; };
        const bool hasFinding =
            row.group != nullptr ? std::ranges::any_of(row.group->kernels, isChosen) : isChosen(number);
        if ((chosen.empty() || hasFinding) && std::ranges::all_of(m_words, hasWord)) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

void ProfileModel::arrange(ProfileRowsPointer rows, std::optional<Grouping> grouping) {
    using Keyed = std::pair<std::pair<double, std::string>, int>;
    std::vector<Keyed> keyed;
    for (const int number : rows ? matchingNumbers(*rows, grouping) : std::vector<int>()) {
        keyed.emplace_back(sortKey(rows->rows(grouping)[number], *columns().at(std::max(0, m_sortColumn))), number);
    }
    std::ranges::stable_sort(keyed, [this](const Keyed& one, const Keyed& other) {
        return m_sortOrder == Qt::AscendingOrder ? one.first < other.first : other.first < one.first;
    });
    beginResetModel();
    m_all = std::move(rows);
    m_grouping = grouping;
    m_shown.resize(keyed.size());
    std::ranges::transform(keyed, m_shown.begin(), &Keyed::second);
    endResetModel();
}

const ProfileRows::Row* ProfileModel::rowAt(int row) const {
    return row >= 0 && row < rowCount() ? &m_all->rows(m_grouping)[m_shown[row]] : nullptr;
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
    case Qt::DisplayRole:
        if (!m_all) {
            return qs(column.title);
        }
        return m_grouping ? groupHeading(column, *m_grouping, *m_all->summary())
                          : kernelHeading(column, *m_all->summary());
    case Qt::ToolTipRole: return section == 0 && m_grouping ? QVariant() : qs(column.meaning);
    case Qt::TextAlignmentRole: return (Qt::AlignVCenter | (column.isNumber ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    case Qt::InitialSortOrderRole: return column.isNumber ? Qt::DescendingOrder : Qt::AscendingOrder;
    default: return {};
    }
}

} // namespace warpfit::ui
