#pragma once

#include "ui/widgets/table_model.hpp"
#include "warpfit/kernel/replay.hpp"

namespace warpfit::ui {

/// The core's table of a replay's variants, in their order, with the figures to sort it by.
class VariantModel : public TableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Variant, Registers, Spills, Blocks, OccupancyShare, Time, Speedup, Output };
    static constexpr int SortRole = Qt::UserRole;

    using TableModel::TableModel;

    /// It may be null.
    void setReplay(ReplayPointer replay);
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    ReplayPointer m_replay;
    std::optional<std::size_t> m_best;
};

} // namespace warpfit::ui
