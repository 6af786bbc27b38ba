#include "model/run/tally/totals.h"

#include <algorithm>
#include <numeric>

namespace stagescope::tally {
namespace {

enum Sum : std::size_t { Calls, SiteCalls, OpCalls, Tables, Keyed, Rows, RowBands, ColBands, CallBands };
constexpr std::array<std::string_view, 9> sumColumns = {"calls",    "calls",  "calls",  "tables", "keyed",
                                                        "rows_sum", "rows_b", "cols_b", "rows_b"};

// Leaves room to show any sum of seconds in nanoseconds.
constexpr double mostSeconds = 1e290;

}  // namespace

std::string_view Magnitude::add(const Totals& totals) {
    std::string_view overflow;
    const auto count = [&](Sum sum, Count value) {
        if (__builtin_add_overflow(counts_[sum], value, &counts_[sum])) overflow = sumColumns[sum];
    };
    for (const ProcessRow& process : totals.processes) seconds_ += process.seconds;
    for (const TableRow& row : totals.tables) {
        count(Tables, row.tables);
        count(Keyed, row.keyed);
        count(Rows, row.rowsSum);
        for (const Count tables : row.rowBands) count(RowBands, tables);
        for (const Count tables : row.colBands) count(ColBands, tables);
    }
    for (const OpRow& row : totals.ops) count(OpCalls, row.calls);
    for (const MethodRow& row : totals.methods) {
        count(Calls, row.calls);
        for (const Count calls : row.rowBands) count(CallBands, calls);
        seconds_ += row.seconds;
    }
    for (const SiteRow& row : totals.sites) {
        count(SiteCalls, row.calls);
        seconds_ += row.seconds;
    }
    return seconds_ > mostSeconds ? "seconds" : overflow;
}

std::string_view Magnitude::add(const Magnitude& other) {
    for (std::size_t i = 0; i < counts_.size(); ++i) {
        if (__builtin_add_overflow(counts_[i], other.counts_[i], &counts_[i])) return sumColumns[i];
    }
    seconds_ += other.seconds_;
    return seconds_ > mostSeconds ? "seconds" : "";
}

Count Magnitude::calls() const {
    return counts_[Calls];
}

void addBands(Bands& sum, const Bands& bands) {
    for (std::size_t band = 0; band < bandCount; ++band) sum[band] += bands[band];
}

std::optional<std::size_t> medianBand(const Bands& bands) {
    const Count total = std::accumulate(bands.begin(), bands.end(), Count{0});
    Count running = 0;
    for (std::size_t band = 0; total > 0 && band < bands.size(); ++band) {
        running += bands[band];
        if (running >= total - running) return band;
    }
    return {};
}

void TableRow::add(const TableRow& more) {
    tables += more.tables;
    keyed += more.keyed;
    rowsSum += more.rowsSum;
    maxRows = std::max(maxRows, more.maxRows);
    maxCols = std::max(maxCols, more.maxCols);
    addBands(rowBands, more.rowBands);
    addBands(colBands, more.colBands);
}

void MethodRow::add(const MethodRow& more) {
    calls += more.calls;
    seconds += more.seconds;
    maxRows = std::max(maxRows, more.maxRows);
    addBands(rowBands, more.rowBands);
}

}  // namespace stagescope::tally
