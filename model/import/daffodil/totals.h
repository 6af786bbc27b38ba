// The rows of a Daffodil profile, as the file has them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "model/base/names.h"

// The five tables of a Daffodil profile. Each row type lists its fields once, in Daffodil's order and under
// Daffodil's names; the reader, the writer and the combiner all work from that list.
namespace stagescope::daffodil {

using Count = std::int64_t;
inline constexpr std::size_t bandCount = 7;
using Bands = std::array<Count, bandCount>;

inline constexpr std::array<std::string_view, bandCount> rowBandColumns = {
    "rows_b0", "rows_b1", "rows_b2", "rows_b3", "rows_b4", "rows_b5", "rows_b6"};
inline constexpr std::array<std::string_view, bandCount> colBandColumns = {
    "cols_b0", "cols_b1", "cols_b2", "cols_b3", "cols_b4", "cols_b5", "cols_b6"};

/// A count that combines by taking the larger, where the others add.
struct Largest {
    Count value = 0;
};

// fields(visit, rows...) calls visit(name, row.field...) for each field.

struct ProcessRow {
    static constexpr std::string_view section = "info";
    NameId stage{}, host{}, python{}, daffodil{}, started{};
    Largest pid;
    double seconds = 0;
    Count namesake = 0;  // numbers workers that share stage, host, pid and start; not stored

    static void fields(auto&& visit, auto&... row) {
        visit("stage", row.stage...);
        visit("host", row.host...);
        visit("pid", row.pid...);
        visit("python", row.python...);
        visit("daffodil", row.daffodil...);
        visit("started", row.started...);
        visit("seconds", row.seconds...);
    }
};

struct TableRow {
    static constexpr std::string_view section = "tables";
    NameId stage{}, createdAt{}, how{};
    Count tables = 0, keyed = 0, rowsSum = 0;
    Largest maxRows, maxCols;
    Bands rowBands{}, colBands{};

    static void fields(auto&& visit, auto&... row) {
        visit("stage", row.stage...);
        visit("created_at", row.createdAt...);
        visit("how", row.how...);
        visit("tables", row.tables...);
        visit("keyed", row.keyed...);
        visit("rows_sum", row.rowsSum...);
        visit("max_rows", row.maxRows...);
        visit("max_cols", row.maxCols...);
        for (std::size_t i = 0; i < bandCount; ++i) visit(rowBandColumns[i], row.rowBands[i]...);
        for (std::size_t i = 0; i < bandCount; ++i) visit(colBandColumns[i], row.colBands[i]...);
    }
};

struct OpRow {
    static constexpr std::string_view section = "ops";
    NameId stage{}, createdAt{}, how{}, method{};
    Count calls = 0;

    static void fields(auto&& visit, auto&... row) {
        visit("stage", row.stage...);
        visit("created_at", row.createdAt...);
        visit("how", row.how...);
        visit("method", row.method...);
        visit("calls", row.calls...);
    }
};

struct MethodRow {
    static constexpr std::string_view section = "methods";
    NameId stage{}, method{};
    Count calls = 0;
    double seconds = 0;
    Largest maxRows;
    Bands rowBands{};

    static void fields(auto&& visit, auto&... row) {
        visit("stage", row.stage...);
        visit("method", row.method...);
        visit("calls", row.calls...);
        visit("seconds", row.seconds...);
        visit("max_rows", row.maxRows...);
        for (std::size_t i = 0; i < bandCount; ++i) visit(rowBandColumns[i], row.rowBands[i]...);
    }
};

struct SiteRow {
    static constexpr std::string_view section = "sites";
    NameId stage{}, site{}, method{};
    Count calls = 0;
    double seconds = 0;

    static void fields(auto&& visit, auto&... row) {
        visit("stage", row.stage...);
        visit("site", row.site...);
        visit("method", row.method...);
        visit("calls", row.calls...);
        visit("seconds", row.seconds...);
    }
};

struct Totals {
    std::vector<ProcessRow> processes;
    std::vector<TableRow> tables;
    std::vector<OpRow> ops;
    std::vector<MethodRow> methods;
    std::vector<SiteRow> sites;

    /// Calls visit(totals.section...) for each of the five, in a file's order.
    static void sections(auto&& visit, auto&... totals) {
        visit(totals.processes...);
        visit(totals.tables...);
        visit(totals.ops...);
        visit(totals.methods...);
        visit(totals.sites...);
    }
};

template <class Rows>
using RowOf = typename std::remove_cvref_t<Rows>::value_type;

template <class Field, class Wanted>
concept FieldOf = std::same_as<std::remove_cvref_t<Field>, Wanted>;

using NameKey = KeyOf<NameId>;

template <class Value>
using NameKeyMap = tsl::robin_map<NameKey, Value, NameKey::Hash>;

/// The names of a row, which say what it counts.
template <class Row>
NameKey keyOf(const Row& row) {
    NameKey key;
    std::size_t next = 0;
    Row::fields(
        [&](std::string_view, const auto& field) {
            if constexpr (FieldOf<decltype(field), NameId>) key.names[next++] = field;
        },
        row);
    return key;
}

}  // namespace stagescope::daffodil
