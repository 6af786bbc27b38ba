#include "model/import/dftracer/reading/loading.h"

#include <algorithm>
#include <utility>

#include "model/base/text.h"
#include "model/import/dftracer/reading/overlap.h"

namespace stagescope::dftracer {
namespace {

/// Loads traces, taking over those of the previous load whose files have not changed.
class TraceSource {
public:
    explicit TraceSource(const Loading& loading) : progress_(loading.progress), keepCalls_(loading.watched) {
        const auto* earlier = std::any_cast<std::vector<TracePtr>>(&loading.memo);
        if (!earlier) return;
        const auto isUnchanged = [&now = loading.run.watched,
                                  &before = loading.previous->watched](const Path& file) {
            return now.contains(file) && before.contains(file) && now.at(file) == before.at(file);
        };
        for (const TracePtr& trace : *earlier) {
            FileGroup group;
            for (const auto& file : trace->files) group.push_back(file->path());
            if (std::all_of(group.begin(), group.end(), isUnchanged)) unchanged_[group] = trace;
        }
    }

    std::vector<TracePtr> load(const std::vector<FileGroup>& groups) {
        std::vector<FileGroup> changed = groups;
        std::erase_if(changed, [&](const FileGroup& group) { return unchanged_.contains(group); });
        const std::vector<TracePtr> fresh = loadTraces(changed, progress_, keepCalls_);
        std::vector<TracePtr> traces;
        traces.reserve(groups.size());
        auto next = fresh.begin();
        for (const FileGroup& group : groups)
            traces.push_back(unchanged_.contains(group) ? unchanged_[group] : *next++);
        return traces;
    }

private:
    std::map<FileGroup, TracePtr> unchanged_;
    Progress& progress_;
    bool keepCalls_;
};

class RecordedStages {
public:
    explicit RecordedStages(const Manifests& manifests) {
        for (const auto& [folder, manifest] : manifests) {
            for (const StageEntry& recording : manifest.recordings) {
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
void keepOneOfEachCopy(std::vector<StagedTrace>& traces, const RecordedStages& recorded,
                       std::vector<Problem>& problems, Progress& progress) {
    std::map<const Trace*, std::tuple<bool, std::uint64_t, bool, bool>> merits;
    std::map<const Trace*, std::size_t> places;
    for (const StagedTrace& part : traces) {
        const Path& file = part.trace->path();
        std::uint64_t calls = 0;
        for (const TracedProcess& process : part.catalogue().processes) calls += process.digest.count;
        const std::string name = file.filename();
        const bool hasSuffixes = name != part.stage + ".pfw" && name != part.stage + ".pfw.gz";
        merits[part.trace.get()] = {recorded.of(file).has_value(), calls, part.trace->problems.empty(),
                                    hasSuffixes};
        places.emplace(part.trace.get(), places.size());
    }
    std::ranges::stable_sort(traces, std::greater(),
                             [&](const StagedTrace& part) { return merits[part.trace.get()]; });
    removeCopies(traces, problems, progress);
    std::ranges::sort(traces, {}, [&](const StagedTrace& part) { return places[part.trace.get()]; });
}

void joinSharedThreads(std::vector<StagedTrace>& traces, TraceSource& source) {
    std::vector<StagedTrace> parts;
    for (const std::vector<std::size_t>& members : groupsSharingThreads(traces)) {
        StagedTrace& part = parts.emplace_back(traces[members.front()]);
        if (members.size() == 1) continue;
        FileGroup group;
        for (const std::size_t member : members)
            group.push_back(std::exchange(traces[member].trace, nullptr)->path());
        part.trace.reset();  // so that the calls are not in memory twice
        part.trace = source.load({group}).front();
        if (part.trace->files.empty()) throw Failure(part.trace->problems.front());
    }
    traces = std::move(parts);
}

/// A file that is cut between two lines, or two gzip members, looks whole but for DFTracer's last event.
void noteMissingEnds(const std::vector<StagedTrace>& traces, std::vector<Problem>& problems) {
    std::set<std::tuple<std::string_view, std::string_view, std::int64_t>> endedInLaterFile;
    for (const StagedTrace& part : traces) {
        for (const TracedProcess& process : part.catalogue().processes) {
            if (process.ended && !process.started)
                endedInLaterFile.emplace(part.stage, process.host, process.pid);
        }
    }
    for (const StagedTrace& part : traces) {
        if (std::ranges::any_of(part.trace->problems, &Problem::losesFigures)) continue;
        for (const TracedProcess& process : part.catalogue().processes) {
            if (!process.started || process.ended ||
                endedInLaterFile.contains({part.stage, process.host, process.pid}))
                continue;
            problems.push_back({Severity::Warning, part.trace->path(), 0,
                                "the trace of process " + std::to_string(process.pid) +
                                    " is cut short, as it has no end event",
                                "The calls before the cut are counted", true, part.stage});
        }
    }
}

}  // namespace

std::vector<StagedTrace> readTraces(Loading& loading) {
    Run& run = loading.run;
    const std::vector<Path>& files = loading.files;
    std::vector<StagedTrace> traces;
    TraceSource source(loading);
    const RecordedStages recorded(loading.manifests);
    const auto addProblems = [&](const Trace& trace, const std::optional<std::string>& stage) {
        for (const Problem& problem : trace.problems) run.problems.emplace_back(problem).stage = stage;
    };
    std::vector<FileGroup> groups;
    groups.reserve(files.size());
    for (const Path& file : files) groups.push_back({file});
    auto file = files.begin();
    for (const TracePtr& trace : source.load(groups)) {
        run.inputs.push_back(*file);
        if (!trace->catalogue.processes.empty()) {
            traces.push_back({trace, recorded.of(*file).value_or(stageOfTraceName(*file))});
        } else if (!trace::hasTraceName(*file)) {
            throw Failure(*file, "is not a profile, and holds no event of a trace");
        } else {
            addProblems(*trace, recorded.of(*file));
        }
        ++file;
    }
    keepOneOfEachCopy(traces, recorded, run.problems, loading.progress);
    for (const StagedTrace& part : traces) addProblems(*part.trace, part.stage);
    joinSharedThreads(traces, source);
    resolveFileNames(traces);
    noteMissingEnds(traces, run.problems);
    std::vector<TracePtr> kept;
    kept.reserve(traces.size());
    for (const StagedTrace& part : traces) kept.push_back(part.trace);
    loading.memo = std::move(kept);
    return traces;
}

}  // namespace stagescope::dftracer
