#include "model/import/other_libraries.h"

#include <fmt/core.h>

#include "model/import/daffodil/figures.h"
#include "model/import/daffodil/importer.h"
#include "model/import/daffodil/process_tables.h"
#include "model/import/recording/figures.h"
#include "model/import/recording/naming.h"

namespace stagescope {
namespace {

using recording::RecordedProcess;

/// Its rows repeat their names, as those of several files would, and are added up with them.
daffodil::Totals totalsOf(const RecordedProcess& process, Names& names) {
    daffodil::Totals totals;
    const NameId stage = names.intern(process.stage);
    const auto siteAt = [&](Costs::Id path) { return names.intern(siteOf(process, path)); };
    std::set<std::size_t> used;
    for (const RecordedProcess::Calls& calls : process.calls) {
        if (calls.library == daffodilLibrary || (calls.calls == 0 && calls.seconds == 0)) continue;
        const NameId method = names.intern(calls.qualifiedMethod());
        totals.sites.push_back({stage, siteAt(calls.path), method, calls.calls, calls.seconds});
        totals.methods.push_back({stage, method, calls.calls, calls.seconds, {calls.mostRows}});
        if (!calls.on) continue;
        const RecordedProcess::Origin& origin = process.origins[*calls.on];
        totals.ops.push_back({stage, siteAt(origin.path), names.intern(origin.how), method, calls.calls});
        used.insert(*calls.on);
    }
    for (const auto& [method, bands] : process.rowsAtCalls)
        totals.methods.push_back({.stage = stage, .method = names.intern(method), .rowBands = bands});
    for (std::size_t place = 0; place < process.origins.size(); ++place) {
        const RecordedProcess::Origin& origin = process.origins[place];
        if (MethodName::parse(origin.how).library == daffodilLibrary ||
            (origin.tables == 0 && !used.contains(place)))
            continue;
        totals.tables.push_back({stage,
                                 siteAt(origin.path),
                                 names.intern(origin.how),
                                 origin.tables,
                                 0,
                                 origin.rows,
                                 {origin.mostRows},
                                 {origin.mostColumns},
                                 origin.byRows,
                                 origin.byColumns});
    }
    return totals;
}

void listProcess(daffodil::Part& part, const RecordedProcess& process, Names& names) {
    const NameId stage = names.intern(process.stage);
    part.totals.processes.push_back({stage,
                                     names.intern(process.host),
                                     names.intern(process.python),
                                     names.intern(""),
                                     names.intern(recording::startText(process)),
                                     {process.pid},
                                     process.seconds});
    if (process.state == RecordedProcess::State::Running) part.caveats.emplace(stage, Caveat::Partial);
}

}  // namespace

void addCallsOfOtherLibraries(Run& run) {
    const recording::ImportedRecordings* recordings = nullptr;
    for (const auto& figures : run.figures) {
        if (!recordings) recordings = dynamic_cast<const recording::ImportedRecordings*>(figures.get());
    }
    if (!recordings) return;
    std::set<std::string> inProfiles;
    if (const daffodil::ImportedProfiles* profiles = daffodil::profilesOf(run)) {
        for (const auto& entry : profiles->processes)
            inProfiles.insert(processKey(*entry.process, run.names));
    }
    std::vector<daffodil::OtherCalls> others;
    for (const auto& [process, key] : recordings->processes) {
        const auto part =
            std::make_shared<daffodil::Part>(daffodil::Part{process->file, totalsOf(*process, run.names)});
        if (part->totals.methods.empty() && part->totals.tables.empty()) continue;
        if (!inProfiles.contains(key)) listProcess(*part, *process, run.names);
        if (const auto column = part->magnitude.add(part->totals); !column.empty())
            throw Failure(process->file, fmt::format("the sum of its '{}' overflows", column));
        others.push_back({part, key});
    }
    daffodil::addOtherCalls(run, std::move(others));
}

}  // namespace stagescope
