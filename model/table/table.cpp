#include "model/table/table.h"

#include <cassert>
#include <cmath>

#include "model/base/problem.h"
#include "model/base/progress.h"
#include "model/base/text.h"

namespace stagescope {
namespace {
constexpr char keySeparator = '\n';  // no name read from a line of a file can hold it
}

double numberOf(const Cell& cell) {
    if (const auto* integer = std::get_if<std::int64_t>(&cell)) return static_cast<double>(*integer);
    const auto* real = std::get_if<double>(&cell);
    return real ? *real : 0;
}

std::string_view textOf(const Cell& cell) {
    const auto* text = std::get_if<std::string_view>(&cell);
    return text ? *text : "";
}

Cell cellOf(const std::optional<double>& sum, Unit unit) {
    if (!sum) return {};
    return unit == Unit::Count || unit == Unit::Bytes ? Cell(std::int64_t{std::llround(*sum)}) : Cell(*sum);
}

Cell quotient(double part, double whole) {
    return whole != 0 && std::isfinite(part / whole) ? Cell(part / whole) : Cell();
}

Cell difference(const Cell& first, const Cell& second) {
    if (isAbsent(first) && isAbsent(second)) return {};
    if (std::holds_alternative<double>(first) || std::holds_alternative<double>(second)) {
        return numberOf(second) - numberOf(first);
    }
    const auto count = [](const Cell& cell) { return isAbsent(cell) ? 0 : std::get<std::int64_t>(cell); };
    return count(second) - count(first);
}

std::string rowKey(std::initializer_list<std::string_view> names) {
    std::string key;
    for (const std::string_view name : names) key.append(name).push_back(keySeparator);
    key.pop_back();
    return key;
}

std::vector<std::string_view> keyNames(std::string_view key) {
    return split(key, keySeparator);
}

RowIndex Table::addRow(std::string_view key, std::span<const Cell> cells, std::optional<RowIndex> parent) {
    assert(cells.size() <= denseWidth_);
    constexpr std::size_t rowsBetweenChecks = 1024;
    if (rows_.size() % rowsBetweenChecks == 0) Progress::stopIfCancelled();
    Row row{.key = text_.keep(key)};
    if (parent) {
        row.parent = *parent;
        row.depth = rows_[*parent].depth + 1;
        rows_[*parent].hasChildren = isTree_ = true;
    }
    rows_.push_back(row);
    for (const Cell& cell : cells) {
        const auto* text = std::get_if<std::string_view>(&cell);
        cells_.push_back(text ? Cell(text_.keep(*text)) : cell);
    }
    cells_.resize(rows_.size() * denseWidth_);
    if (denseWidth_ < columns_.size()) sparseEnds_.push_back(sparseCells_.size());
    return rowCount() - 1;
}

Table Table::sparse(std::vector<Column> columns, std::size_t denseWidth) {
    Table table(std::move(columns));
    table.denseWidth_ = denseWidth;
    return table;
}

void Table::addCell(std::size_t column, const Cell& figure) {
    assert(column >= denseWidth_ && column < columns_.size());
    sparseCells_.emplace_back(column, figure);
    sparseEnds_.back() = sparseCells_.size();
}

std::span<const Table::SparseCell> Table::sparseCellsOf(RowIndex row) const {
    if (sparseEnds_.empty()) return {};
    const std::size_t begin = row == 0 ? 0 : sparseEnds_[row - 1];
    return std::span(sparseCells_).subspan(begin, sparseEnds_[row] - begin);
}

const Cell& Table::sparseAt(RowIndex row, std::size_t column) const {
    static const Cell absent;
    const std::span<const SparseCell> cells = sparseCellsOf(row);
    const auto found = std::ranges::lower_bound(cells, column, {}, &SparseCell::first);
    return found != cells.end() && found->first == column ? found->second : absent;
}

void Table::reserve(std::size_t rows) {
    rows_.reserve(rows);
    cells_.reserve(rows * denseWidth_);
}

std::optional<std::size_t> Table::findColumn(std::string_view name) const {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        if (columns_[i].name == name) return i;
    }
    return {};
}

std::size_t Table::column(std::string_view name) const {
    if (const auto index = findColumn(name)) return *index;
    std::vector<std::string> names;
    names.reserve(columns_.size());
    for (const Column& known : columns_) names.push_back(known.name);
    throw UsageError("There is no column " + excerpt(name) + "; the columns are " + listed(names, 40) + ".");
}

std::optional<RowIndex> Table::findRow(std::string_view key) const {
    for (RowIndex row = 0; row < rowCount(); ++row) {
        if (rows_[row].key == key) return row;
    }
    return {};
}

std::optional<RowIndex> Table::parent(RowIndex row) const {
    return rows_[row].depth > 0 ? std::optional(rows_[row].parent) : std::nullopt;
}

}  // namespace stagescope
