#include "model/run/traces.h"

#include <algorithm>
#include <utility>

#include "model/base/text.h"
#include "model/daffodil/process_tables.h"
#include "model/io/overlap.h"
#include "model/run/find_files.h"

namespace stagescope {
namespace {

/// Loads traces, taking over those of the previous load whose files have not changed.
class TraceSource {
public:
    TraceSource(const Run& run, const Run* previous, Progress& progress, bool keepCalls)
        : progress_(progress), keepCalls_(keepCalls) {
        const auto isUnchanged = [&](const Path& file) {
            return run.watched.contains(file) && previous->watched.contains(file) &&
                   run.watched.at(file) == previous->watched.at(file);
        };
        for (std::size_t i = 0; previous && i < previous->traces.size(); ++i) {
            const io::TracePtr& trace = previous->traces[i].trace;
            io::FileGroup group;
            for (const auto& file : trace->files) group.push_back(file->path());
            if (std::all_of(group.begin(), group.end(), isUnchanged)) unchanged_[group] = trace;
        }
    }

    std::vector<io::TracePtr> load(const std::vector<io::FileGroup>& groups) {
        std::vector<io::FileGroup> changed = groups;
        std::erase_if(changed, [&](const io::FileGroup& group) { return unchanged_.contains(group); });
        const std::vector<io::TracePtr> fresh = io::loadTraces(changed, progress_, keepCalls_);
        std::vector<io::TracePtr> traces;
        traces.reserve(groups.size());
        auto next = fresh.begin();
        for (const io::FileGroup& group : groups)
            traces.push_back(unchanged_.contains(group) ? unchanged_[group] : *next++);
        return traces;
    }

private:
    std::map<io::FileGroup, io::TracePtr> unchanged_;
    Progress& progress_;
    bool keepCalls_;
};

class RecordedStages {
public:
    explicit RecordedStages(const Manifests& manifests) {
        for (const auto& [folder, manifest] : manifests) {
            for (const Recording& recording : manifest.recordings) {
                for (const std::string& trace : recording.traces)
                    stages_[folder / uncompressed(trace)] = recording.stage;
            }
        }
    }

    [[nodiscard]] std::optional<std::string> of(const Path& file) const {
        const auto found =
            stages_.empty() ? stages_.end() : stages_.find(folderOf(file) / uncompressed(file));
        return found == stages_.end() ? std::nullopt : std::optional(found->second);
    }

private:
    static Path uncompressed(const Path& file) {
        return file.extension() == ".gz" ? file.stem() : file.filename();
    }

    std::map<Path, std::string> stages_;
};

/// Of copies, the one kept is the recorded one, else the fullest, else the one whose name DFTracer gave it.
void keepOneOfEachCopy(Run& run, const RecordedStages& recorded, Progress& progress) {
    std::map<const io::Trace*, std::tuple<bool, std::uint64_t, bool, bool>> merits;
    std::map<const io::Trace*, std::size_t> places;
    for (const io::Part& part : run.traces) {
        const Path& file = part.trace->path();
        std::uint64_t calls = 0;
        for (const io::Process& process : part.catalogue().processes) calls += process.digest.count;
        const std::string name = file.filename();
        const bool hasSuffixes = name != part.stage + ".pfw" && name != part.stage + ".pfw.gz";
        merits[part.trace.get()] = {recorded.of(file).has_value(), calls, part.trace->problems.empty(),
                                    hasSuffixes};
        places.emplace(part.trace.get(), places.size());
    }
    std::ranges::stable_sort(run.traces, std::greater(),
                             [&](const io::Part& part) { return merits[part.trace.get()]; });
    io::removeCopies(run.traces, run.problems, progress);
    std::ranges::sort(run.traces, {}, [&](const io::Part& part) { return places[part.trace.get()]; });
}

void joinSharedThreads(Run& run, TraceSource& source) {
    std::vector<io::Part> parts;
    for (const std::vector<std::size_t>& members : io::groupsSharingThreads(run.traces)) {
        io::Part& part = parts.emplace_back(run.traces[members.front()]);
        if (members.size() == 1) continue;
        io::FileGroup group;
        for (const std::size_t member : members)
            group.push_back(std::exchange(run.traces[member].trace, nullptr)->path());
        part.trace.reset();  // so that the calls are not in memory twice
        part.trace = source.load({group}).front();
        if (part.trace->files.empty()) throw Failure(part.trace->problems.front());
    }
    run.traces = std::move(parts);
}

/// A traced process that Daffodil profiled too is one row of the processes view, under Daffodil's key.
void assignProcessKeys(Run& run) {
    std::map<std::string, std::string> profiled;
    for (const auto& [part, process, seconds, calls] : run.processes) {
        const std::string key =
            rowKey({run.names[process->stage], run.names[process->host], std::to_string(process->pid.value)});
        profiled[process->namesake == 0 ? key : rowKey({key, std::to_string(process->namesake)})] =
            processKey(*process, run.names);
    }
    std::map<std::string, std::vector<const io::Process*>> seen;
    for (io::Part& part : run.traces) {
        for (const io::Process& process : part.catalogue().processes) {
            std::string key = rowKey({part.stage, process.host, std::to_string(process.pid)});
            auto& namesakes = seen[key];
            const auto isOther = [&](const io::Process* earlier) {
                return io::ranSideBySide(process, *earlier);
            };
            if (std::ranges::any_of(namesakes, isOther))
                key = rowKey({key, std::to_string(namesakes.size())});
            namesakes.push_back(&process);
            part.processKeys.push_back(profiled.contains(key) ? profiled[key] : key);
        }
    }
}

/// A file that is cut between two lines, or two gzip members, looks whole but for DFTracer's last event.
void noteMissingEnds(Run& run) {
    std::set<std::tuple<std::string_view, std::string_view, std::int64_t>> endedInLaterFile;
    for (const io::Part& part : run.traces) {
        for (const io::Process& process : part.catalogue().processes) {
            if (process.ended && !process.started)
                endedInLaterFile.emplace(part.stage, process.host, process.pid);
        }
    }
    for (const io::Part& part : run.traces) {
        if (std::ranges::any_of(part.trace->problems, &Problem::losesFigures)) continue;
        for (const io::Process& process : part.catalogue().processes) {
            if (!process.started || process.ended ||
                endedInLaterFile.contains({part.stage, process.host, process.pid}))
                continue;
            run.problems.push_back({Severity::Warning, part.trace->path(), 0,
                                    "the trace of process " + std::to_string(process.pid) +
                                        " is cut short, as it has no end event",
                                    "The calls before the cut are counted", true, part.stage});
        }
    }
}

void findTimeAxis(Run& run) {
    io::Profile all;
    for (const io::Part& part : run.traces)
        all.slices.push_back({&part, nullptr, std::vector<bool>(part.processKeys.size(), true)});
    run.traceSpan = all.span();
    for (const io::Part& part : run.traces) {
        const auto isOnCalendar = [](const io::Process& process) {
            return io::isCalendarTime(process.span.begin);
        };
        if (!io::isCalendarTime(run.traceSpan.begin) ||
            std::ranges::any_of(part.catalogue().processes, isOnCalendar))
            continue;
        run.problems.push_back({Severity::Warning, part.trace->path(), 0,
                                "its clock starts at 0, unlike those of the other traces",
                                "Its calls are counted, but kept off the time axis", false, part.stage});
    }
}

}  // namespace

void addTraces(Run& run, const std::vector<Path>& files, const Manifests& manifests, const Run* previous,
               Progress& progress, bool keepCalls) {
    TraceSource source(run, previous, progress, keepCalls);
    const RecordedStages recorded(manifests);
    const auto addProblems = [&](const io::Trace& trace, const std::optional<std::string>& stage) {
        for (const Problem& problem : trace.problems) run.problems.emplace_back(problem).stage = stage;
    };
    std::vector<io::FileGroup> groups;
    groups.reserve(files.size());
    for (const Path& file : files) groups.push_back({file});
    auto file = files.begin();
    for (const io::TracePtr& trace : source.load(groups)) {
        run.inputs.push_back(*file);
        if (!trace->catalogue.processes.empty()) {
            run.traces.push_back({trace, recorded.of(*file).value_or(io::stageOfTraceName(*file))});
        } else if (!trace::hasTraceName(*file)) {
            throw Failure(*file, "is not a profile, and holds no event of a trace");
        } else {
            addProblems(*trace, recorded.of(*file));
        }
        ++file;
    }
    keepOneOfEachCopy(run, recorded, progress);
    for (const io::Part& part : run.traces) addProblems(*part.trace, part.stage);
    joinSharedThreads(run, source);
    io::resolveFileNames(run.traces);
    assignProcessKeys(run);
    noteMissingEnds(run);
    findTimeAxis(run);
}

void listStages(Run& run) {
    std::vector<daffodil::Process> processes;
    processes.reserve(run.processes.size());
    for (const auto& entry : run.processes) processes.push_back(*entry.process);
    for (const NameId stage : daffodil::stagesInOrder(processes, run.names))
        run.stages.emplace_back(run.names[stage]);
    run.processCount = run.processes.size();
    if (run.traces.empty()) return;

    // A trace knows its start to the microsecond; a profile only to the second.
    std::map<std::string, std::pair<std::string, std::int64_t>> starts;
    std::map<std::string, io::Interval> spans;
    std::set<std::string> keys;
    for (const daffodil::Process& process : processes) {
        const std::string started(run.names[process.started]);
        auto& start = starts.try_emplace(std::string(run.names[process.stage]), started, 0).first->second;
        start.first = std::min(start.first, started);
        keys.insert(processKey(process, run.names));
    }
    for (const io::Part& part : run.traces) {
        for (const io::Process& process : part.catalogue().processes) spans[part.stage].cover(process.span);
        keys.insert(part.processKeys.begin(), part.processKeys.end());
    }
    for (const auto& [stage, span] : spans) {
        if (!starts.contains(stage)) run.stages.push_back(stage);
        starts[stage] = {io::localTimeOf(span.begin), span.begin};
    }
    std::stable_sort(run.stages.begin(), run.stages.end(),
                     [&](const auto& a, const auto& b) { return starts[a] < starts[b]; });
    run.processCount = keys.size();
}

}  // namespace stagescope
