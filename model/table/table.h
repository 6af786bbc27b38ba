// The table of typed cells that every page, command and export is made from.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "model/base/text_store.h"

namespace stagescope {

/// Of the sizes of Daf tables.
inline constexpr std::array<std::string_view, 7> bandNames = {"≤10",   "≤100", "≤1k", "≤10k",
                                                              "≤100k", "≤1M",  ">1M"};

enum class Unit {
    Text,
    Stage,    // text that names a stage: it has a colour, and an empty one is shown as "(none)"
    Id,       // an integer that is a name, such as a pid
    Count,    // an integer
    Decimal,  // a mean of counts
    Seconds,
    Instant,  // seconds on a clock, to the microsecond
    Share,    // a fraction of 1, shown as a percentage
    Percent,
    Ratio,
    Bytes,
    BytesPerSecond,
    Band,  // an index into the column's `bands`
};

struct Column {
    std::string name;  // for machines: JSON keys, CSV headers and --sort
    std::string title;
    Unit unit = Unit::Text;
    std::string meaning;
    bool key = false;                  // says what the row is, rather than measuring it
    bool additive = false;             // its sum over the rows means something
    bool bar = false;                  // drawn with a bar behind the figure
    bool change = false;               // a difference: shown with its sign
    bool detail = false;               // only in CSV and JSON
    bool sampled = false;              // an estimate from samples, rather than an exact figure
    bool varies = false;               // it differs from run to run, as a time does
    std::optional<std::string> stage;  // the stage that the whole column is about

    std::span<const std::string_view> bands = bandNames;

    [[nodiscard]] bool isText() const { return unit == Unit::Text || unit == Unit::Stage; }
};

/// Absent (which is not zero), an integer, a real number, or text.
using Cell = std::variant<std::monostate, std::int64_t, double, std::string_view>;

inline bool isAbsent(const Cell& cell) {
    return std::holds_alternative<std::monostate>(cell);
}

/// The cell as a real number; 0 if it is absent or text.
double numberOf(const Cell& cell);

/// The cell's text; empty if it is absent or a number.
std::string_view textOf(const Cell& cell);

/// A sum in the type that its unit has, or an absent cell.
Cell cellOf(const std::optional<double>& sum, Unit unit);

/// part / whole, absent where the whole is zero.
Cell quotient(double part, double whole);

/// second - first, exact for integers. One absent cell counts as nothing; two give an absent one.
Cell difference(const Cell& first, const Cell& second);

/// Joins the names that identify a row.
std::string rowKey(std::initializer_list<std::string_view> names);
std::vector<std::string_view> keyNames(std::string_view key);

using RowIndex = std::uint32_t;

struct Sort {
    std::optional<std::size_t> column;  // none keeps the rows as they were added
    bool descending = false;

    bool operator==(const Sort&) const = default;
};

/// What every page, command and export shows. Built once, then shared as a TablePtr.
class Table {
public:
    explicit Table(std::vector<Column> columns)
        : columns_(std::move(columns)), denseWidth_(columns_.size()) {}

    /// For columns that are mostly absent: those from `denseWidth` on take room only where addCell() fills
    /// them.
    static Table sparse(std::vector<Column> columns, std::size_t denseWidth);

    /// Gives the last row a figure in a sparse column. Add them from left to right.
    void addCell(std::size_t column, const Cell& figure);

    /// Calls visit(column, cell) for the cells of a row that take room.
    void forEachCell(RowIndex row, const auto& visit) const {
        for (std::size_t i = 0; i < denseWidth_; ++i) visit(i, at(row, i));
        for (const auto& [column, cell] : sparseCellsOf(row)) visit(column, cell);
    }

    /// Copies the key and any text. Cells left off the end are absent. A parent precedes its children.
    /// Throws Cancelled, so that building a table stops when it is overtaken.
    RowIndex addRow(std::string_view key, std::span<const Cell> cells, std::optional<RowIndex> parent = {});
    RowIndex addRow(std::string_view key, std::initializer_list<Cell> cells,
                    std::optional<RowIndex> parent = {}) {
        return addRow(key, std::span(cells.begin(), cells.size()), parent);
    }
    void reserve(std::size_t rows);

    [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
    [[nodiscard]] std::optional<std::size_t> findColumn(std::string_view name) const;
    /// Throws UsageError, naming the columns there are.
    [[nodiscard]] std::size_t column(std::string_view name) const;

    [[nodiscard]] RowIndex rowCount() const { return rows_.size(); }
    [[nodiscard]] std::optional<RowIndex> findRow(std::string_view key) const;
    [[nodiscard]] std::string_view key(RowIndex row) const { return rows_[row].key; }
    [[nodiscard]] std::optional<RowIndex> parent(RowIndex row) const;
    [[nodiscard]] bool hasChildren(RowIndex row) const { return rows_[row].hasChildren; }
    [[nodiscard]] int depth(RowIndex row) const { return rows_[row].depth; }
    [[nodiscard]] bool isTree() const { return isTree_; }

    /// Text cells end in a NUL.
    [[nodiscard]] const Cell& at(RowIndex row, std::size_t column) const {
        return column < denseWidth_ ? cells_[row * denseWidth_ + column] : sparseAt(row, column);
    }
    [[nodiscard]] const Cell& at(RowIndex row, std::string_view name) const { return at(row, column(name)); }

    void sortByDefault(std::string_view column) { defaultSort = {this->column(column), true}; }

    Sort defaultSort;
    std::string linkView;  // the view in which each row's key finds the row it leads to
    std::string whyEmpty = "Nothing was recorded.";

private:
    struct Row {
        std::string_view key;
        RowIndex parent = 0;
        std::uint16_t depth = 0;
        bool hasChildren = false;
    };

    using SparseCell = std::pair<std::size_t, Cell>;

    [[nodiscard]] std::span<const SparseCell> sparseCellsOf(RowIndex row) const;
    [[nodiscard]] const Cell& sparseAt(RowIndex row, std::size_t column) const;

    std::vector<Column> columns_;
    std::size_t denseWidth_;
    std::vector<Row> rows_;
    std::vector<Cell> cells_;
    std::vector<SparseCell> sparseCells_;
    std::vector<std::size_t> sparseEnds_;  // of each row's cells, in a sparse table
    TextStore text_;
    bool isTree_ = false;
};

using TablePtr = std::shared_ptr<const Table>;

}  // namespace stagescope
