#include "model/import/recording/tallies.h"

#include <fmt/core.h>

#include "model/run/recorded/naming.h"

namespace stagescope::recording {
namespace {

tally::Totals totalsOf(const RecordedProcess& process, const TableLibrary& library, Names& names) {
    tally::Totals totals;
    const NameId stage = names.intern(process.stage);
    const auto siteAt = [&](Costs::Id path) { return names.intern(siteOf(process, path)); };
    std::set<std::size_t> used;
    for (const RecordedProcess::Calls& calls : process.calls) {
        if (calls.method.library != &library || (calls.calls == 0 && calls.seconds == 0)) continue;
        const NameId method = names.intern(calls.method.name);
        totals.sites.push_back({stage, siteAt(calls.path), method, calls.calls, calls.seconds});
        totals.methods.push_back({stage, method, calls.calls, calls.seconds, calls.mostRows});
        if (!calls.on) continue;
        const RecordedProcess::Origin& origin = process.origins[*calls.on];
        totals.ops.push_back(
            {stage, siteAt(origin.path), names.intern(origin.how.name), method, calls.calls});
        used.insert(*calls.on);
    }
    for (const auto& [method, bands] : process.rowsAtCalls) {
        if (method.library == &library)
            totals.methods.push_back(
                {.stage = stage, .method = names.intern(method.name), .rowBands = bands});
    }
    for (std::size_t place = 0; place < process.origins.size(); ++place) {
        const RecordedProcess::Origin& origin = process.origins[place];
        if (origin.how.library != &library || (origin.tables == 0 && !used.contains(place))) continue;
        totals.tables.push_back({stage, siteAt(origin.path), names.intern(origin.how.name), origin.tables,
                                 origin.keyed, origin.rows, origin.mostRows, origin.mostColumns,
                                 origin.byRows, origin.byColumns});
    }
    return totals;
}

}  // namespace

std::optional<tally::Source> tallyOf(const Listed& listed, const TableLibrary& library, Names& names) {
    const RecordedProcess& process = *listed.process;
    const auto totals = std::make_shared<tally::Totals>(totalsOf(process, library, names));
    if (totals->methods.empty() && totals->tables.empty()) return {};
    const NameId stage = names.intern(process.stage);
    totals->processes.push_back({stage, names.intern(process.host), names.intern(process.python),
                                 names.intern(library.hasProfiler ? process.daffodil.value_or("") : ""),
                                 names.intern(startText(process)), process.pid, process.seconds});
    tally::Source source{&library, totals, {listed.key}, {}, process.file};
    if (process.state == RecordedProcess::State::Running) source.caveats.emplace(stage, Caveat::Partial);
    if (const auto column = source.magnitude.add(*totals); !column.empty())
        throw Failure(process.file, fmt::format("the sum of its '{}' overflows", column));
    return source;
}

}  // namespace stagescope::recording
