// The five tables of a Daffodil profile. Each lists its columns once, in Daffodil's order and under
// Daffodil's names, for the reader and the writer.
#pragma once

#include "model/run/tally/totals.h"

namespace stagescope::daffodil {

using namespace tally;

template <class Rows>
using RowOf = typename std::remove_cvref_t<Rows>::value_type;

template <class Field, class Wanted>
concept FieldOf = std::same_as<std::remove_cvref_t<Field>, Wanted>;

template <class Row>
inline constexpr std::string_view sectionOf{};

// forEachField calls visit(column, field).

template <>
inline constexpr std::string_view sectionOf<ProcessRow> = "info";

void forEachField(auto&& visit, FieldOf<ProcessRow> auto& row) {
    visit("stage", row.stage);
    visit("host", row.host);
    visit("pid", row.pid);
    visit("python", row.python);
    visit("daffodil", row.version);
    visit("started", row.started);
    visit("seconds", row.seconds);
}

template <>
inline constexpr std::string_view sectionOf<TableRow> = "tables";

void forEachField(auto&& visit, FieldOf<TableRow> auto& row) {
    visit("stage", row.stage);
    visit("created_at", row.createdAt);
    visit("how", row.how);
    visit("tables", row.tables);
    visit("keyed", row.keyed);
    visit("rows_sum", row.rowsSum);
    visit("max_rows", row.maxRows);
    visit("max_cols", row.maxCols);
    for (std::size_t i = 0; i < bandCount; ++i) visit(rowBandColumns[i], row.rowBands[i]);
    for (std::size_t i = 0; i < bandCount; ++i) visit(colBandColumns[i], row.colBands[i]);
}

template <>
inline constexpr std::string_view sectionOf<OpRow> = "ops";

void forEachField(auto&& visit, FieldOf<OpRow> auto& row) {
    visit("stage", row.stage);
    visit("created_at", row.createdAt);
    visit("how", row.how);
    visit("method", row.method);
    visit("calls", row.calls);
}

template <>
inline constexpr std::string_view sectionOf<MethodRow> = "methods";

void forEachField(auto&& visit, FieldOf<MethodRow> auto& row) {
    visit("stage", row.stage);
    visit("method", row.method);
    visit("calls", row.calls);
    visit("seconds", row.seconds);
    visit("max_rows", row.maxRows);
    for (std::size_t i = 0; i < bandCount; ++i) visit(rowBandColumns[i], row.rowBands[i]);
}

template <>
inline constexpr std::string_view sectionOf<SiteRow> = "sites";

void forEachField(auto&& visit, FieldOf<SiteRow> auto& row) {
    visit("stage", row.stage);
    visit("site", row.site);
    visit("method", row.method);
    visit("calls", row.calls);
    visit("seconds", row.seconds);
}

/// In a file's order.
void forEachSection(auto&& visit, FieldOf<Totals> auto& totals) {
    visit(totals.processes);
    visit(totals.tables);
    visit(totals.ops);
    visit(totals.methods);
    visit(totals.sites);
}

}  // namespace stagescope::daffodil
