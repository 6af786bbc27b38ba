// The facts of a stage's recordings, whose processes are added together by call path.
#include <algorithm>

#include "model/advice/facts/facts.h"
#include "model/queries/stacks/frame_groups.h"
#include "model/run/recorded/queueing.h"

namespace stagescope::advice {
namespace {

using recording::RecordedProcess;
using Kind = Costs::FrameKind;

/// Time that several processes may have spent side by side.
class SharedTime {
public:
    void add(const RecordedProcess& process, double seconds) { seconds_[&process] += seconds; }

    /// The sum, divided by how many of the processes were alive at once on average. Threads cannot make it
    /// longer than those lives.
    [[nodiscard]] double elapsed() const {
        std::vector<Interval> lives;
        double sum = 0;
        double allLives = 0;
        for (const auto& [process, seconds] : seconds_) {
            lives.push_back(process->life);
            sum += std::clamp(seconds, 0.0, process->seconds);
            allLives += process->life.seconds();
        }
        std::ranges::sort(lives, {}, &Interval::begin);
        double anyLife = 0;
        std::int64_t end = 0;
        for (const Interval& life : lives) {
            anyLife += Interval{std::max(end, life.begin), life.end}.seconds();
            end = std::max(end, life.end);
        }
        return allLives > 0 ? sum * anyLife / allLives : sum;
    }

private:
    std::map<const RecordedProcess*, double> seconds_;
};

/// A call that a library made keeps that library's line as its first step.
LinePath pathOf(const Costs& costs, Costs::Id id) {
    LinePath path;
    const Costs::Frame* inner = nullptr;
    for (; id != Costs::none; id = costs.paths()[id].caller) {
        const Costs::Frame& frame = costs.frameOf(id);
        if (inner && frame.kind != Kind::OwnCode) continue;
        const bool holdsInner = inner && inner->isNameless() && inner->module == frame.module &&
                                (functionAround(inner->function) == functionAround(frame.function) ||
                                 inner->function.starts_with('<'));
        if (!holdsInner) path.push_back({std::string(frame.module), frame.line});
        inner = &frame;
    }
    return path;
}

bool isWaitForOtherWorkers(std::string_view module) {
    return module.starts_with("concurrent.futures") || module.starts_with("multiprocessing") ||
           module == "threading" || module == "queue" || module.starts_with("joblib") ||
           module.starts_with("distributed") || module.starts_with("dask");
}

void addOnce(auto& list, const auto* item) {
    if (std::ranges::count(list, item) == 0) list.push_back(item);
}

class Builder {
public:
    Builder(Facts& facts, double ownShareOfQueue) : facts_(facts), ownShareOfQueue_(ownShareOfQueue) {}

    void add(const RecordedProcess& process, std::size_t number, bool hasPeak) {
        sitesOfMethods_.clear();
        std::vector<Tables*> origins;
        origins.reserve(process.origins.size());
        for (const RecordedProcess::Origin& origin : process.origins)
            origins.push_back(&addTables(process, origin));
        for (const RecordedProcess::Calls& calls : process.calls) addCalls(process, number, calls, origins);
        addWork(process);
        if (hasPeak) addPeak(process, origins);
    }

    void finish() {
        for (auto& [site, time] : timeOfSites_) site->elapsed = time.elapsed();
        for (const auto& [key, time] : timeOfWork_)
            facts_.work[key.first].push_back({key.second, time.elapsed()});
        for (const auto& [path, time] : timeInCallbacks_) facts_.workInCallbacks[path] = time.elapsed();
    }

private:
    using Key = std::pair<LinePath, std::string>;

    Tables& addTables(const RecordedProcess& process, const RecordedProcess::Origin& origin) {
        const Key key(pathOf(process.paths, origin.path), origin.how.label());
        Tables*& tables = tables_[key];
        if (!tables) {
            tables = &facts_.tables.emplace_back(Tables{
                .path = key.first, .library = origin.how.library, .how = origin.how.name, .processes = 0});
        }
        if (std::exchange(latestProcess_[tables], &process) != &process) ++tables->processes;
        tables->tables += origin.tables;
        tables->rows += origin.rows;
        tables->mostRows = std::max(tables->mostRows, origin.mostRows);
        tables->mostColumns = std::max(tables->mostColumns, origin.mostColumns);
        return *tables;
    }

    void addCalls(const RecordedProcess& process, std::size_t number, const RecordedProcess::Calls& calls,
                  const std::vector<Tables*>& origins) {
        const Key key(pathOf(process.paths, calls.path), calls.method.label());
        Site*& site = sites_[key];
        if (!site)
            site = &facts_.sites.emplace_back(Site{key.first, calls.method.library, calls.method.name});
        sitesOfMethods_[calls.pathToMethod] = site;
        site->calls += calls.calls;
        site->raised += calls.raised;
        site->rows += calls.rows;
        site->mostRows = std::max(site->mostRows, calls.mostRows);
        site->seconds += calls.seconds;
        // Threads that take turns are all timed while they wait for one another.
        timeOfSites_[site].add(
            process,
            calls.period ? std::min(calls.seconds, calls.period->last - calls.period->first) : calls.seconds);
        if (calls.period) addPeriod(*site, {number, calls.period->first, calls.period->last});
        if (!calls.wrote.empty()) site->filesWritten.insert(calls.wrote);
        if (calls.types) {
            const Site::Types known = site->types.value_or(Site::Types());
            site->types = {known.noText || calls.types->noText, known.times || calls.types->times,
                           known.extension || calls.types->extension,
                           known.repeatedKeys || calls.types->repeatedKeys};
        }
        if (calls.made) {
            site->made = origins[*calls.made];
            origins[*calls.made]->maker = site;
        }
        if (calls.on && calls.method.name != "__init__") {
            addOnce(site->on, origins[*calls.on]);
            // A table that an earlier stage made has no figures of its own here.
            if (Count& mostRows = origins[*calls.on]->mostRows; process.origins[*calls.on].tables == 0)
                mostRows = std::max(mostRows, calls.mostRows);
            addOnce(origins[*calls.on]->uses, site);
            origins[*calls.on]->ops[calls.method.name] += calls.calls;
        }
        for (const std::size_t taken : calls.took) {
            addOnce(site->took, origins[taken]);
            addOnce(origins[taken]->takers, site);
        }
    }

    static void addPeriod(Site& site, const Site::Period& period) {
        if (site.periods.empty() || site.periods.back().process != period.process)
            return site.periods.push_back(period);
        site.periods.back().first = std::min(site.periods.back().first, period.first);
        site.periods.back().last = std::max(site.periods.back().last, period.last);
    }

    void addWork(const RecordedProcess& process) {
        std::map<std::pair<Costs::Id, TimeKind>, double> sums;
        for (const RecordedProcess::Sample& sample : process.samples) {
            if (sample.kind != TimeKind::Overhead) sums[{sample.path, sample.kind}] += sample.seconds;
        }
        for (const auto& [sampled, seconds] : sums) {
            const auto [path, kind] = sampled;
            const double lost = kind == TimeKind::Queued ? (1 - ownShareOfQueue_) * seconds : 0;
            if (lost > 0) takeFromSiteAbove(process, path, lost);
            addWork(process, path, kind, seconds - lost);
        }
    }

    /// The exact time of a call includes what it lost to other programs.
    void takeFromSiteAbove(const RecordedProcess& process, Costs::Id path, double seconds) {
        while (path != Costs::none && !sitesOfMethods_.contains(path))
            path = process.paths.paths()[path].caller;
        if (path != Costs::none) timeOfSites_[sitesOfMethods_[path]].add(process, -seconds);
    }

    void addWork(const RecordedProcess& process, Costs::Id path, TimeKind kind, double seconds) {
        const Costs& costs = process.paths;
        Costs::Id line = Costs::none;
        const Costs::Frame* called = nullptr;
        for (Costs::Id id = path; id != Costs::none; id = costs.paths()[id].caller) {
            const Costs::Frame& frame = costs.frameOf(id);
            if (frame.kind == Kind::TableMethod) {
                // The function that `apply` is given runs whatever replaces that call, so its work is its
                // own.
                const bool isCallbacksOwn =
                    line != Costs::none && !(called && called->module.starts_with("pandas"));
                if (isCallbacksOwn && sitesOfMethods_.contains(id) && sitesOfMethods_[id]->isOfPandas()) {
                    takeFromSite(*sitesOfMethods_[id], process, seconds);
                    break;
                }
                // Such time is also in the exact time of a site.
                if (line == path) timeInCallbacks_[pathOf(costs, line)].add(process, seconds);
                return;
            }
            if (line != Costs::none) continue;
            if (frame.kind == Kind::OwnCode) {
                line = id;
            } else {
                called = &frame;
            }
        }
        if (line == Costs::none ||
            (kind == TimeKind::Waiting && called && isWaitForOtherWorkers(called->module)))
            return;
        std::string what = called ? std::string(called->module) + "." + std::string(called->function) : "";
        if (kind == TimeKind::Imports || (called && called->isImportMachinery())) what = "imports";
        if (kind == TimeKind::Collector) what = "the garbage collector";
        if (kind == TimeKind::Waiting) what = called ? "waiting in " + what : "waiting";
        timeOfWork_[{pathOf(costs, line), what}].add(process, seconds);
    }

    void takeFromSite(Site& site, const RecordedProcess& process, double seconds) {
        site.secondsInCallbacks += seconds;
        timeOfSites_[&site].add(process, -seconds);
    }

    void addPeak(const RecordedProcess& process, const std::vector<Tables*>& origins) {
        facts_.peakBytes = static_cast<double>(process.peakBytes.value_or(0));
        std::map<const Tables*, double> lastUse;
        for (const RecordedProcess::Calls& calls : process.calls) {
            std::vector<std::size_t> used = calls.took;
            if (calls.on) used.push_back(*calls.on);
            if (calls.made) used.push_back(*calls.made);
            // A loop over a Daf is one call as it begins, and the end of the loop is not seen.
            const bool hasEnd = calls.period && calls.method.name != "__iter__";
            const double last = hasEnd ? calls.period->last : std::numeric_limits<double>::infinity();
            for (const std::size_t origin : used)
                lastUse[origins[origin]] = std::max(lastUse[origins[origin]], last);
        }
        for (const RecordedProcess::AliveTables& alive : process.aliveAtPeak) {
            Tables& tables = *origins[alive.origin];
            tables.bytesAtPeak += static_cast<double>(alive.bytes);
            if (lastUse.contains(&tables) && lastUse[&tables] < process.secondsToPeak.value_or(0))
                tables.secondsIdleAtPeak = *process.secondsToPeak - lastUse[&tables];
        }
    }

    Facts& facts_;
    double ownShareOfQueue_;
    std::map<Key, Tables*> tables_;
    std::map<const Tables*, const RecordedProcess*> latestProcess_;
    std::map<Key, Site*> sites_;
    std::map<Costs::Id, Site*>
        sitesOfMethods_;  // of the process that is being added, by the path to the method
    std::map<Site*, SharedTime> timeOfSites_;
    std::map<Key, SharedTime> timeOfWork_;
    std::map<LinePath, SharedTime> timeInCallbacks_;
};

void markFilesReadBack(Facts& facts, const RunPtr& run) {
    const auto writesCsv = [](const Site& site) {
        return site.method == "to_csv" && !site.filesWritten.empty();
    };
    if (std::ranges::none_of(facts.sites, writesCsv)) return;
    const Scope whole = Scope::of(run);
    std::set<std::string_view> read;
    for (const recording::Listed* listed : recording::recordingsOf(whole).listed) {
        for (const RecordedProcess::Calls& calls : listed->process->calls) {
            if (calls.method.name == "read_csv") read.insert(calls.read);
        }
    }
    for (Site& site : facts.sites)
        site.isReadBack = std::ranges::any_of(site.filesWritten,
                                              [&](const std::string& file) { return read.contains(file); });
}

}  // namespace

double secondsLostToOthers(const Scope& stage, double elapsed) {
    const std::vector<const recording::Listed*>& processes = recording::recordingsOf(stage).listed;
    const auto [queued, running, ownShare] = recording::Queueing::of(processes);
    if (queued <= 0) return 0;
    SharedTime lost;
    for (const recording::Listed* listed : processes)
        lost.add(*listed->process, recording::Queueing::of({listed}).queued);
    // Threads that are queued side by side lose that time only once.
    const double seconds = (1 - ownShare) * std::min(lost.elapsed(), elapsed * queued / (queued + running));
    return recording::isMuchQueued(seconds, elapsed) ? seconds : 0;
}

void addRecordings(Facts& facts, const Scope& stage) {
    const recording::SelectedRecordings& recordings = recording::recordingsOf(stage);
    const std::vector<const RecordedProcess*> largest = recordings.largestOfEachStage();
    Builder builder(facts, recording::Queueing::of(recordings.listed).ownShare);
    std::size_t number = 0;
    for (const recording::Listed* listed : recordings.listed) {
        Progress::stopIfCancelled();
        builder.add(*listed->process, number++, std::ranges::count(largest, listed->process.get()) > 0);
    }
    builder.finish();
    markFilesReadBack(facts, stage.run);
}

}  // namespace stagescope::advice
