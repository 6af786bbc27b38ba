// Habits of file I/O.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "model/advice/rules/rule.h"
#include "model/base/text.h"
#include "model/import/dftracer/call_tables.h"
#include "model/import/dftracer/traces.h"
#include "model/table/units.h"

namespace stagescope::advice {
namespace {

struct Use : dftracer::Traffic {
    std::int64_t opens = 0;
    std::set<std::string_view> processes;
};
using Uses = std::map<std::string_view, Use>;

Uses usesBy(
    const dftracer::Traces& stage,
    const std::function<std::string_view(const dftracer::StagedTrace&, const dftracer::Cost&)>& groupOf) {
    Uses uses;
    stage.forEachCost([&](const dftracer::StagedTrace& part, const dftracer::Cost& cost) {
        const dftracer::Operation& operation = part.catalogue().operations[cost.operation];
        if (!dftracer::isIo(operation.kind) || cost.nested || cost.otherEnd || cost.figures.uncounted > 0)
            return;
        Use& use = uses[groupOf(part, cost)];
        use.add(operation.kind, cost);
        use.processes.insert(part.processKeys[cost.process]);
        if (operation.name.find("open") != std::string::npos && !operation.name.ends_with("dir"))
            use.opens += cost.figures.calls - cost.figures.failures;
    });
    return uses;
}

Uses usesByFile(const dftracer::Traces& stage) {
    return usesBy(stage, [](const dftracer::StagedTrace& part, const dftracer::Cost& cost) {
        return part.fileName(cost.file);
    });
}

/// How many processes did I/O at once, on average. Their times add up to that many times the elapsed time.
double sideBySide(const dftracer::Traces& stage) {
    std::map<std::string_view, Interval> lives;
    stage.forEachProcess([&](const dftracer::StagedTrace& part, dftracer::Id id) {
        lives[part.processKeys[id]].cover(part.catalogue().processes[id].span);
    });
    double sum = 0;
    for (const auto& [key, life] : lives) sum += life.seconds();
    return std::max(1.0, numberOf(quotient(sum, stage.span().seconds())));
}

/// One sighting for all the files that have the habit, named after the one that it costs most.
std::vector<Sighting> acrossFiles(
    const dftracer::Traces& stage, const Uses& uses, const std::function<double(const Use&)>& savingOf,
    const std::function<std::string(const Use& all, const std::string& files)>& describe) {
    Sighting sighting{.saving = 0};
    Use all;
    double most = 0;
    std::int64_t files = 0;
    for (const auto& [file, use] : uses) {
        const double saving = savingOf(use);
        if (saving <= 0) continue;
        if (saving > most) sighting.place = file;
        most = std::max(most, saving);
        *sighting.saving += saving;
        all += use;
        all.opens += use.opens;
        all.processes.insert(use.processes.begin(), use.processes.end());
        ++files;
    }
    if (files == 0) return {};
    const double processes = std::min(sideBySide(stage), static_cast<double>(all.processes.size()));
    sighting.spent = inSeconds(all.all.time) / processes;
    *sighting.saving /= processes;
    sighting.evidence =
        describe(all, files == 1 ? "this file" : "this file and " + counted(files - 1, "other"));
    return {sighting};
}

std::vector<Sighting> smallTransfers(const dftracer::Traces& stage) {
    constexpr std::int64_t fewestCalls = 100;
    constexpr double small = 4 << 10;
    const auto savingOf = [](const Use& use) {
        const std::int64_t calls = use.reads.calls + use.writes.calls;
        if (use.all.sizesLost + use.all.sizesNeverTraced > 0) return 0.0;
        const double mean = numberOf(quotient(use.all.bytes, calls));
        // Moving 4 KiB costs about as much as making a call.
        return calls >= fewestCalls && mean > 0 && mean <= small
                   ? inSeconds(use.all.time - use.metadataTime) * small / (small + mean)
                   : 0;
    };
    return acrossFiles(stage, usesByFile(stage), savingOf, [](const Use& all, const std::string& files) {
        return fmt::format("{} and {} of {} moved {} each on average, and took {}.",
                           counted(all.reads.calls, "read"), counted(all.writes.calls, "write"), files,
                           formatBytes(numberOf(quotient(all.all.bytes, all.reads.calls + all.writes.calls))),
                           formatSeconds(inSeconds(all.all.time - all.metadataTime)));
    });
}

std::vector<Sighting> rereadFiles(const dftracer::Traces& stage) {
    const auto savingOf = [](const Use& use) {
        const double opensEach = numberOf(quotient(use.opens, std::ssize(use.processes)));
        return opensEach >= 3 && use.writes.calls == 0 && use.reads.calls >= use.opens
                   ? savedBy(opensEach, inSeconds(use.all.time))
                   : 0;
    };
    Uses uses = usesByFile(stage);
    uses.erase(dftracer::StagedTrace().fileName(dftracer::none));
    return acrossFiles(stage, uses, savingOf, [](const Use& all, const std::string& files) {
        return fmt::format("{} of {} read {} in all, and took {}.", counted(all.opens, "opening"), files,
                           all.reads.bytesAreKnown() ? formatBytes(all.reads.bytes) : "an unknown amount",
                           formatSeconds(inSeconds(all.all.time)));
    });
}

std::vector<Sighting> metadataHeavy(const dftracer::Traces& stage) {
    constexpr std::int64_t fewestCalls = 100;
    const Uses uses = usesByFile(stage);
    dftracer::Traffic whole;
    for (const auto& [file, use] : uses) whole += use;
    const std::int64_t calls = whole.all.calls - whole.reads.calls - whole.writes.calls;
    if (calls < fewestCalls || 2 * whole.metadataTime <= whole.all.time) return {};
    return acrossFiles(
        stage, uses, [](const Use& use) { return savedBy(2, inSeconds(use.metadataTime)); },
        [&](const Use&, const std::string& files) {
            return fmt::format("{} that move no data, on {}, took {}: {} of the stage's time in I/O.",
                               counted(calls, "call"), files, formatSeconds(inSeconds(whole.metadataTime)),
                               formatShare(numberOf(quotient(whole.metadataTime, whole.all.time))));
        });
}

std::vector<Sighting> straggler(const dftracer::Traces& stage) {
    std::map<std::string_view, std::int64_t> pids;
    stage.forEachProcess([&](const dftracer::StagedTrace& part, dftracer::Id id) {
        pids[part.processKeys[id]] = part.catalogue().processes[id].pid;
    });
    std::vector<std::pair<double, std::string_view>> times;
    for (const auto& [key, use] :
         usesBy(stage, [](const dftracer::StagedTrace& part, const dftracer::Cost& cost) -> std::string_view {
             return part.processKeys[cost.process];
         })) {
        times.emplace_back(inSeconds(use.all.time), key);
    }
    if (times.size() < 3) return {};
    std::sort(times.begin(), times.end());
    const auto& [slowest, key] = times.back();
    const double next = times[times.size() - 2].first;
    if (slowest < 2 * next) return {};
    const double mean = std::accumulate(times.begin(), times.end(), 0.0,
                                        [](double sum, const auto& one) { return sum + one.first; }) /
                        std::ssize(times);
    return {{.place = fmt::format("process {}", pids[key]),
             .spent = slowest,
             .saving = slowest - mean,
             .evidence = fmt::format("It spent {} in I/O; none of the other {} spent more than {}.",
                                     formatSeconds(slowest), times.size() - 1, formatSeconds(next))}};
}

}  // namespace

const std::vector<Rule> traceRules = {
    {.name = "small-io",
     .habit = "Files are read or written in small pieces",
     .cheaper = "open(path, 'wb', buffering=1 << 20)  # and no flush() after each piece",
     .equalWhen = "The pieces follow one another, and nothing has to see each as soon as it is written.",
     .inStage = [](const Subject& stage) { return smallTransfers(stage.traces); }},
    {.name = "reread-file",
     .habit = "A file is read again and again",
     .cheaper = "@functools.cache\ndef contents(path): ...",
     .equalWhen = "Each opening reads the same part, the file does not change meanwhile, and no caller "
                  "changes the result.",
     .inStage = [](const Subject& stage) { return rereadFiles(stage.traces); }},
    {.name = "metadata-heavy",
     .habit = "Most of the I/O time goes on opening, seeking and asking about files",
     .cheaper =
         "for entry in os.scandir(folder): ...  # list once, keep files open, use fewer and larger ones",
     .equalWhen = "The files do not change while the stage runs.",
     .inStage = [](const Subject& stage) { return metadataHeavy(stage.traces); }},
    {.name = "straggler",
     .habit = "One process spends far longer in I/O than the rest",
     .cheaper = "pool.imap_unordered(work, largest_first, chunksize=1)",
     .equalWhen = "The work can be cut into smaller pieces and done in any order.",
     .inStage = [](const Subject& stage) { return straggler(stage.traces); }},
};

}  // namespace stagescope::advice
