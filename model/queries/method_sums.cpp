#include "model/queries/method_sums.h"

#include "model/run/tally/method_table.h"

namespace stagescope {

void MethodSums::add(const std::string& site, const Method& method, std::int64_t calls, double seconds) {
    Sum& sum = sums_.try_emplace({site, method.label()}, Sum{method}).first->second;
    sum.calls += static_cast<double>(calls);
    sum.seconds += seconds;
}

Table MethodSums::build(std::vector<Column> heading, bool isOfDaffodilAlone, std::string whyEmpty) const {
    tally::MethodTable rows(std::move(heading), isOfDaffodilAlone, tally::MethodTable::Place::Detail);
    for (const auto& [key, sum] : sums_) {
        rows.add(rowKey({key.first, key.second}), sum.method.library,
                 {key.first, sum.method.name, cellOf(sum.calls, Unit::Count), sum.seconds});
    }
    rows.table.sortByDefault("seconds");
    rows.table.linkView = "sites";
    rows.table.whyEmpty = std::move(whyEmpty);
    return std::move(rows.table);
}

}  // namespace stagescope
