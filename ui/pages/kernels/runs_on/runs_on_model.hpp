#pragma once

#include "warpfit/build/runs_on.hpp"

#include <QAbstractTableModel>
#include <QColor>

namespace warpfit::ui {

using RunsOnPointer = std::shared_ptr<const RunsOn>;

/// A column for each GPU. Below the rows that sum up, each group of modules has one with the code that is loaded.
class RunsOnModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { LabelColumn, TargetsColumn, FirstGpuColumn };
    enum SummaryRow : std::uint8_t { VerdictRow, LaunchRow, DriverRow, FirstGroupRow };
    /// A colour for how well it goes, or none. The text says it too.
    static constexpr int toneRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    /// Null for none.
    void setRuns(RunsOnPointer runs);
    [[nodiscard]] const RunsOnPointer& runs() const { return m_runs; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Cell {
        QString text;
        QColor tone;
        QString toolTip = text;
    };

    [[nodiscard]] Cell cellAt(int row, int column) const;
    [[nodiscard]] Cell summaryCell(int row, const GpuOutcome& outcome) const;
    static Cell loadingCell(const GroupLoading& loading);

    RunsOnPointer m_runs;
};

} // namespace warpfit::ui
