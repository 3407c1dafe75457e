#include "ui/pages/occupancy/source/source_model.hpp"

#include "ui/support/qt_text.hpp"
#include "warpfit/report/lines_text.hpp"
#include "warpfit/support/numbers.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace warpfit::ui {

void SourceModel::setFile(ShownLinesPointer shown, std::string file) {
    beginResetModel();
    m_shown = std::move(shown);
    m_file = std::move(file);
    m_numbers.clear();
    if (m_shown && m_shown->lines.sources.contains(m_file)) {
        m_numbers.resize(m_shown->lines.sources.at(m_file).lines.size());
        std::iota(m_numbers.begin(), m_numbers.end(), 1);
        const SourcePlace pastText{m_file, static_cast<int>(m_numbers.size()) + 1};
        for (auto at = m_shown->figures.lower_bound(pastText); at != m_shown->figures.end() && at->first.file == m_file;
             ++at) {
            m_numbers.push_back(at->first.line);
        }
    }
    endResetModel();
}

void SourceModel::setCliff(std::optional<int> registers) {
    if (std::exchange(m_cliff, registers) == registers) {
        return;
    }
    emit headerDataChanged(Qt::Horizontal, LiveColumn, LiveColumn);
    if (rowCount() > 0) {
        emit dataChanged(index(0, LiveColumn), index(rowCount() - 1, LiveColumn));
    }
}

int SourceModel::rowOf(int line) const {
    return std::min(static_cast<int>(std::ranges::lower_bound(m_numbers, line) - m_numbers.begin()), rowCount() - 1);
}

int SourceModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_numbers.size());
}

int SourceModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(ColumnCount);
}

QVariant SourceModel::cell(const SourcePlace& place, const CodeCost& cost, int column) const {
    switch (column) {
    case LiveColumn: return cost.liveRegisters ? QVariant(*cost.liveRegisters) : QVariant();
    case SpillsColumn: return qs(accessCell(cost.spillStores, cost.spillLoads));
    case LocalColumn: return qs(accessCell(cost.localStores, cost.localLoads));
    case NumberColumn: return place.line;
    default: return qs(sourceLineAt(m_shown->lines, place));
    }
}

QString SourceModel::explanation(const LineFigures& line) {
    const auto summary = [](const CodeCost& cost) {
        const QString instructions = qs(formatCount(cost.instructions, "instruction"));
        return cost.liveRegisters ? tr("%1, with up to %2 live").arg(instructions).arg(*cost.liveRegisters)
                                  : instructions;
    };
    if (!line.hasCallees()) {
        return summary(line.own);
    }
    return tr("This line alone: %1\nWith the code that it inlines or calls: %2")
        .arg(summary(line.own), summary(line.withCallees));
}

QVariant SourceModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const SourcePlace place = placeAt(index.row());
    const auto found = m_shown->figures.find(place);
    const bool hasCode = found != m_shown->figures.end();
    const LineFigures line = hasCode ? found->second : LineFigures();
    switch (role) {
    case Qt::DisplayRole: return cell(place, line.withCallees, index.column());
    case Qt::ToolTipRole:
        return hasCode && index.column() != TextColumn ? QVariant(plainToolTip(explanation(line))) : QVariant();
    case IsPeakRole: return m_shown->peak != nullptr && std::ranges::count(m_shown->peak->places, place) > 0;
    case HasCodeRole: return hasCode;
    case HasCalleesRole: return line.hasCallees();
    default: return {};
    }
}

QVariant SourceModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) {
        return {};
    }
    if (role == Qt::DisplayRole) {
        const QString live = m_cliff ? tr("Registers · cliff %1").arg(*m_cliff) : tr("Live registers");
        return QStringList{live, tr("Spills"), tr("Local"), tr("Line"), tr("Source")}.value(section);
    }
    if (role == Qt::ToolTipRole) {
        return QStringList{tr("The most registers that hold a value at any instruction of the line"),
                           tr("Spill stores and loads: instructions that move a register to or from local memory"),
                           tr("Instructions that store or load arrays and arguments in local memory"),
                           tr("An arrow marks a line that inlines or calls other code")}
            .value(section);
    }
    return {};
}

} // namespace warpfit::ui
