#include "model/import/daffodil/growth.h"

#include <algorithm>
#include <cmath>

namespace stagescope::daffodil {

template <class Row>
const Growth::WorkByRow& Growth::workOf(const std::vector<Row>& rows) {
    const auto [section, isNew] = sections_.try_emplace(&rows);
    for (std::size_t i = 0; isNew && i < rows.size(); ++i) {
        const Row& row = rows[i];
        Work& work = section->second[row.key()];
        // A table moves between size bands as it grows, so only the number of tables never falls.
        if constexpr (std::is_same_v<Row, TableRow>) {
            work.count += row.tables;
        } else {
            work.count += row.calls;
        }
        if constexpr (requires { row.seconds; }) work.seconds += row.seconds;
    }
    return section->second;
}

template <class Row>
bool Growth::hasGrown(const std::vector<Row>& earlier, const std::vector<Row>& later) {
    constexpr double rounding = 1e-12;  // combining adds seconds in any order
    const WorkByRow& before = workOf(earlier);
    const WorkByRow& after = workOf(later);
    return std::all_of(before.begin(), before.end(), [&](const auto& entry) {
        const auto& [key, was] = entry;
        const Work is = after.contains(key) ? after.at(key) : Work();
        const double added = is.seconds - was.seconds;
        if (is.count == was.count) return std::abs(added) <= rounding * was.seconds;
        return is.count > was.count && added >= 0;
    });
}

bool Growth::isPossible(const Part& earlier, const Part& later) {
    const Totals& before = earlier.totals;
    const Totals& after = later.totals;
    return hasGrown(before.methods, after.methods) && hasGrown(before.sites, after.sites) &&
           hasGrown(before.ops, after.ops) && hasGrown(before.tables, after.tables);
}

}  // namespace stagescope::daffodil
