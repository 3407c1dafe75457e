#include "ui/pages/occupancy/variants/variant_model.hpp"

#include "ui/support/theme.hpp"
#include "warpfit/report/replay_report.hpp"

#include <QFont>
#include <QGuiApplication>

namespace warpfit::ui {
namespace {

double sortFigureOf(const TimedVariant& variant, const QModelIndex& index) {
    const auto& timing = variant.timing;
    switch (index.column()) {
    case VariantModel::Registers: return variant.shape.registers.value_or(-1);
    case VariantModel::Spills: return variant.spillStoreBytes.value_or(-1);
    case VariantModel::Blocks: return variant.blocksPerSm;
    case VariantModel::OccupancyShare: return variant.occupancy;
    case VariantModel::Time: return timing ? static_cast<double>(timing->timeNs) : qInf();
    case VariantModel::Speedup: return timing ? timing->speedup() : 0;
    case VariantModel::Output: return static_cast<int>(variant.output);
    default: return index.row();
    }
}

} // namespace

void VariantModel::setReplay(ReplayPointer replay) {
    setTable({});
    m_replay = std::move(replay);
    m_best = m_replay ? m_replay->best() : std::nullopt;
    setTable(replayTable(m_replay ? *m_replay : Replay()));
}

QVariant VariantModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const auto place = static_cast<std::size_t>(index.row());
    const TimedVariant& variant = m_replay->variants.at(place);
    if (role == SortRole) {
        return sortFigureOf(variant, index);
    }
    if (role == Qt::ForegroundRole && (!variant.timing || variant.output == VariantOutput::Differs)) {
        return QBrush(errorColor(QGuiApplication::palette()));
    }
    if (role == Qt::FontRole && place == m_best) {
        QFont bold;
        bold.setBold(true);
        return bold;
    }
    return TableModel::data(index, role);
}

} // namespace warpfit::ui
