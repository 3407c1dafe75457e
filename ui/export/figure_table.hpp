#pragma once

#include <QStyleOptionViewItem>
#include <QWidget>

class QTableView;

#include <functional>

namespace warpfit::ui {

class RowRange;

struct TableChoice {
    /// Where not all columns fit, the first and then these come before the others, and those that say the
    /// same in every row come last.
    QList<int> mainColumns;
    /// Cells wrap to that end, and columns that still do not fit follow below, beside the first again.
    bool keepsAllColumns = false;
    bool hasEqualColumns = false; ///< After the first, so that their bars have one scale.
    bool isExcerpt = false;
    bool takesHiddenColumns = false; ///< For a table that hides them only for lack of room.
    int mostRows = 15;
    QList<int> leadingRows;
};

/// Some rows of a table, set for the width of a figure and in its colours.
class FigureTable : public QWidget {
public:
    using TextFilter = std::function<QString(const QString&)>;

    /// All its text goes through `withoutFolders`.
    FigureTable(const QTableView& shown, TextFilter withoutFolders, QWidget* figure);

    void arrange(const TableChoice& choice, int widthPixels);
    [[nodiscard]] QSize sizeHint() const override { return {0, maximumHeight()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Column {
        int number = 0;
        int widthPixels = 0;
        bool isConstant = false;
        int wantedPixels = 0; ///< With its heading on one line, and its bars if it has any.
    };
    using Block = std::vector<Column>;

    [[nodiscard]] QStyleOptionViewItem cellOption() const;
    [[nodiscard]] QFont headingFont() const;
    [[nodiscard]] std::vector<Column> measureColumns(bool takesHidden) const;
    void shareOutColumns(const std::vector<Column>& columns, const TableChoice& choice);
    /// Only plain text, which stands on the left.
    [[nodiscard]] bool wrapsColumn(int column) const { return m_wrapsCells && !sideOf(column); }
    [[nodiscard]] int cellWidth(const QModelIndex& index) const;
    /// Between a column that is set to the right and one that is set to the left.
    [[nodiscard]] int indentOf(int column) const;
    [[nodiscard]] Qt::Alignment sideOf(int column) const;
    void fillWidth(Block& block, int widthPixels) const;
    [[nodiscard]] int headingHeight(const Block& block) const;
    /// Then the table sets its text, and not the view's delegate.
    [[nodiscard]] bool isWrapped(const Block& block, const Column& column, int row) const;
    [[nodiscard]] int rowHeight(const Block& block, int row) const;
    [[nodiscard]] int heightOfRows(int count) const;
    [[nodiscard]] int firstOfRows(int count) const;
    [[nodiscard]] QString footnote(int rowCount) const;
    void paintHeadings(QPainter& painter, const Block& block, int top) const;
    void paintCell(QPainter& painter, QStyleOptionViewItem option, const QModelIndex& index) const;
    void paintRow(QPainter& painter, const Block& block, int row, int top) const;

    const QTableView& m_shown;
    TextFilter m_withoutFolders;
    RowRange* m_rows = nullptr;
    std::vector<Block> m_blocks;
    QStringList m_leftOut;
    int m_markedRow = -1;
    int m_widthPixels = 0;
    bool m_wrapsCells = false;
};

} // namespace warpfit::ui
