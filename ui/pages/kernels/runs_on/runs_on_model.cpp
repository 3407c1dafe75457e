#include "ui/pages/kernels/runs_on/runs_on_model.hpp"

#include "ui/support/qt_text.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/report/runs_on_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QFont>

namespace warpfit::ui {
namespace {

// Told apart with any colour vision.
constexpr QRgb nativeTone = 0x009E73;
constexpr QRgb jitTone = 0x56B4E9;
constexpr QRgb doubtTone = 0xE69F00;
constexpr QRgb faultTone = 0xD5331A;

QColor toneOfVerdict(const GpuOutcome& outcome) {
    if (outcome.hasFault()) {
        return outcome.modulesThatLoad() > 0 ? doubtTone : faultTone;
    }
    if (outcome.isInDoubt()) {
        return doubtTone;
    }
    return outcome.jitModules > 0 ? jitTone : nativeTone;
}

} // namespace

void RunsOnModel::setRuns(RunsOnPointer runs) {
    beginResetModel();
    m_runs = std::move(runs);
    endResetModel();
}

int RunsOnModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_runs ? 0 : FirstGroupRow + static_cast<int>(m_runs->survey->groups.size());
}

int RunsOnModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_runs ? 0 : FirstGpuColumn + static_cast<int>(m_runs->outcomes.size());
}

QVariant RunsOnModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole: return cellAt(index.row(), index.column()).text;
    case Qt::ToolTipRole: {
        const QString text = cellAt(index.row(), index.column()).toolTip;
        return text.isEmpty() ? QVariant() : plainToolTip(text);
    }
    case toneRole: return cellAt(index.row(), index.column()).tone;
    case Qt::TextAlignmentRole: return index.column() >= FirstGpuColumn ? QVariant(Qt::AlignCenter) : QVariant();
    case Qt::FontRole: {
        QFont bold;
        bold.setBold(true);
        return index.row() == VerdictRow ? QVariant(bold) : QVariant();
    }
    default: return {};
    }
}

QVariant RunsOnModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    if (section < FirstGpuColumn) {
        return role == Qt::DisplayRole && section == TargetsColumn ? tr("Has code for") : QVariant();
    }
    const GpuOutcome& outcome = m_runs->outcomes[section - FirstGpuColumn];
    const Device& device = outcome.gpu.device;
    if (role == Qt::ToolTipRole) {
        return plainToolTip(qs(oneLineText(device)));
    }
    if (role != Qt::DisplayRole) {
        return {};
    }
    const auto capability = device.capability();
    const bool isNamed = capability && device.source() != DeviceSource::Architecture;
    std::string title = shortened(outcome.label(), 20) + (isNamed ? '\n' + capability->targetName() : "");
    // A fleet's columns may differ in nothing else.
    if (const auto& driver = outcome.gpu.driver; driver && !outcome.gpu.isDriverSupposed) {
        title += "\ndriver " + driver->name;
    }
    return qs(title);
}

RunsOnModel::Cell RunsOnModel::cellAt(int row, int column) const {
    if (column >= FirstGpuColumn) {
        const GpuOutcome& outcome = m_runs->outcomes[column - FirstGpuColumn];
        if (row < FirstGroupRow) {
            return summaryCell(row, outcome);
        }
        return outcome.verdict ? loadingCell(outcome.groups[row - FirstGroupRow]) : Cell{};
    }
    if (row < FirstGroupRow) {
        const QStringList labels{tr("All code"), tr("Kernels that cannot launch"), tr("Needs driver")};
        return {column == LabelColumn ? labels[row] : QString()};
    }
    const CodeGroup& group = m_runs->survey->groups[row - FirstGroupRow];
    if (column == TargetsColumn) {
        const std::string names = joined(group.imageNames(), " ");
        return {qs(replaced(replaced(names, "sm_", ""), "compute_", "PTX ")), {}, qs(names)};
    }
    const QString count = qs(formatCount(group.moduleCount, "module"));
    const bool isOnlyFile = m_runs->survey->labelOf(group) == m_runs->survey->name();
    return {isOnlyFile ? count : tr("%1, %2").arg(qs(m_runs->survey->labelOf(group)), count), {}, qs(group.file)};
}

RunsOnModel::Cell RunsOnModel::summaryCell(int row, const GpuOutcome& outcome) const {
    if (row == VerdictRow) {
        const QString word = outcome.droppedAfterBranch ? tr("no driver") : qs(codeVerdictWord(outcome));
        return {outcome.modulesTooNew > 0 ? tr("old driver") : word, toneOfVerdict(outcome),
                qs(runsOnAnswer(*m_runs, {&outcome, 1}).lines.front()).trimmed()};
    }
    if (row == LaunchRow) {
        return outcome.isLaunchChecked()
                   ? Cell{qs(formatCount(std::ssize(outcome.blocked))), outcome.blocked.empty() ? QColor() : faultTone}
                   : Cell{QStringLiteral("–"), {}, tr("Not checked")};
    }
    const auto& need = outcome.driverNeed;
    if (!need) {
        return {QStringLiteral("–")};
    }
    const auto branch = driverBranchFor(need->cuda.version);
    return {branch ? QString::number(*branch) : tr("CUDA %1").arg(qs(need->cuda.version.toString())),
            outcome.modulesTooNew > 0 ? faultTone : QColor(),
            tr("%1, for %2").arg(qs(driverNeedText(*need)), qs(need->cause))};
}

RunsOnModel::Cell RunsOnModel::loadingCell(const GroupLoading& loading) {
    if (loading.isSpare) {
        return {tr("not needed"), {}, tr("The library keeps this code for other GPUs")};
    }
    if (loading.image == nullptr) {
        return {tr("no code"), faultTone};
    }
    const QString name = qs(loading.image->name());
    if (loading.isTooNew) {
        return {tr("too new"), faultTone, tr("The driver is too old for %1").arg(name)};
    }
    if (loading.isInDoubt) {
        return {name + u'?', doubtTone, tr("A Jetson's machine code and a desktop GPU's may not run on each other")};
    }
    return loading.image->isPtx
               ? Cell{tr("JIT"), jitTone, tr("The driver compiles %1 just in time, as it is first loaded").arg(name)}
               : Cell{name, nativeTone, tr("It loads the machine code for %1").arg(name)};
}

} // namespace warpfit::ui
