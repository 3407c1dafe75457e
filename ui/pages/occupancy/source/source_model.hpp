#pragma once

#include "warpfit/kernel/kernel_lines.hpp"

#include <QAbstractTableModel>

#include <memory>

namespace warpfit::ui {

/// A kernel's lines, with all that takes time worked out. It points into itself, so it is never copied.
struct ShownLines {
    explicit ShownLines(KernelLines found) : lines(std::move(found)) {}
    ShownLines(const ShownLines&) = delete;
    ShownLines& operator=(const ShownLines&) = delete;

    KernelLines lines;
    FiguresByLine figures = figuresByLine(lines);
    std::vector<std::string> files = filesByWeight(figures);
    const CodeSite* peak = lines.peak();
};

using ShownLinesPointer = std::shared_ptr<const ShownLines>;

/// The lines of one file. Of a file that is missing, it has only those with code.
class SourceModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { LiveColumn, SpillsColumn, LocalColumn, NumberColumn, TextColumn, ColumnCount };
    enum Role : std::uint16_t { IsPeakRole = Qt::UserRole, HasCodeRole, HasCalleesRole };

    using QAbstractTableModel::QAbstractTableModel;

    void setFile(ShownLinesPointer shown, std::string file);
    void setCliff(std::optional<int> registers);

    [[nodiscard]] const std::string& file() const { return m_file; }
    [[nodiscard]] int registers() const { return m_shown ? m_shown->lines.kernel.registers : 0; }
    [[nodiscard]] std::optional<int> cliff() const { return m_cliff; }
    [[nodiscard]] SourcePlace placeAt(int row) const { return {m_file, m_numbers.at(row)}; }
    /// Or that of the next line that it has.
    [[nodiscard]] int rowOf(int line) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QVariant cell(const SourcePlace& place, const CodeCost& cost, int column) const;
    [[nodiscard]] static QString explanation(const LineFigures& line);

    ShownLinesPointer m_shown;
    std::string m_file;
    std::vector<int> m_numbers;
    std::optional<int> m_cliff;
};

} // namespace warpfit::ui
