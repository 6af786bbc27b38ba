// The calls on the tables of one library, added up by line. Profiles and recordings are both imported as
// these.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/base/names.h"

namespace stagescope::tally {

using Count = std::int64_t;

/// How many tables had up to 10 rows or columns, up to 100 and so on.
inline constexpr std::size_t bandCount = 7;
using Bands = std::array<Count, bandCount>;

inline constexpr std::array<std::string_view, bandCount> rowBandColumns = {
    "rows_b0", "rows_b1", "rows_b2", "rows_b3", "rows_b4", "rows_b5", "rows_b6"};
inline constexpr std::array<std::string_view, bandCount> colBandColumns = {
    "cols_b0", "cols_b1", "cols_b2", "cols_b3", "cols_b4", "cols_b5", "cols_b6"};

void addBands(Bands& sum, const Bands& bands);

/// The first band where twice the running count reaches the total; none if all are empty.
std::optional<std::size_t> medianBand(const Bands& bands);

/// The names of a row, which say what it counts.
using NameKey = KeyOf<NameId>;

template <class Value>
using NameKeyMap = tsl::robin_map<NameKey, Value, NameKey::Hash>;

/// A process that used the library.
struct ProcessRow {
    NameId stage{}, host{}, python{}, version{}, started{};
    Count pid = 0;
    double seconds = 0;
    Count namesake = 0;  // numbers workers that share stage, host, pid and start
};

/// The tables that one line made in one way.
struct TableRow {
    NameId stage{}, createdAt{}, how{};
    Count tables = 0, keyed = 0, rowsSum = 0, maxRows = 0, maxCols = 0;
    Bands rowBands{}, colBands{};

    [[nodiscard]] NameKey key() const { return {{stage, createdAt, how}}; }
    void add(const TableRow& more);
};

/// The calls of one method on those tables.
struct OpRow {
    NameId stage{}, createdAt{}, how{}, method{};
    Count calls = 0;

    [[nodiscard]] NameKey key() const { return {{stage, createdAt, how, method}}; }
    void add(const OpRow& more) { calls += more.calls; }
};

struct MethodRow {
    NameId stage{}, method{};
    Count calls = 0;
    double seconds = 0;
    Count maxRows = 0;
    Bands rowBands{};

    [[nodiscard]] NameKey key() const { return {{stage, method}}; }
    void add(const MethodRow& more);
};

struct SiteRow {
    NameId stage{}, site{}, method{};
    Count calls = 0;
    double seconds = 0;

    [[nodiscard]] NameKey key() const { return {{stage, site, method}}; }
    void add(const SiteRow& more) {
        calls += more.calls;
        seconds += more.seconds;
    }
};

/// Rows may repeat their names until they have been added up.
struct Totals {
    std::vector<ProcessRow> processes;
    std::vector<TableRow> tables;
    std::vector<OpRow> ops;
    std::vector<MethodRow> methods;
    std::vector<SiteRow> sites;
};

/// Grand totals of the figures that get added up. While these fit, no sum over any of the rows overflows.
class Magnitude {
public:
    /// Both return the name of a column whose sum overflows, or nothing.
    std::string_view add(const Totals& totals);
    std::string_view add(const Magnitude& other);

    [[nodiscard]] Count calls() const;

private:
    std::array<Count, 9> counts_{};
    double seconds_ = 0;
};

}  // namespace stagescope::tally
