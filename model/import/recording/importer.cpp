#include "model/import/recording/importer.h"

#include <fmt/core.h>

#include <cmath>

#include "model/base/thread_pool.h"
#include "model/import/recording/reader.h"
#include "model/import/recording/tallies.h"
#include "model/run/recorded/figures.h"
#include "model/run/recorded/naming.h"
#include "model/table/units.h"

namespace stagescope::recording {
namespace {

bool endsIn(const Path& file, const std::string& ending) {
    return file.native().ends_with(ending) || file.native().ends_with(ending + ".gz");
}

bool hasCombinedName(const Path& file) {
    return endsIn(file, ".recordings.json");
}

struct ReadFile {
    FileStamp stamp;
    Content content;
    std::optional<Problem> problem;
};

struct Memo {
    std::map<Path, ReadFile> files;
    ModuleRenames renames;
    Deaths deaths;
};

std::vector<ReadFile> readAll(Loading& loading) {
    const ModuleRenames& renames = loading.run.moduleRenames;
    Deaths deaths;
    for (const StageEntry& entry : loading.run.recordings)
        deaths.insert(entry.killedAt.begin(), entry.killedAt.end());
    const Memo* earlier = std::any_cast<Memo>(&loading.memo);
    std::vector<ReadFile> files(loading.files.size());
    loading.progress.expect(files.size());
    ThreadPool::shared().forEach(files.size(), [&](std::size_t i) {
        const Path& path = loading.files[i];
        files[i].stamp = FileStamp::of(path);
        try {
            const bool isKnown = earlier && earlier->renames == renames && earlier->deaths == deaths &&
                                 earlier->files.contains(path) &&
                                 earlier->files.at(path).stamp == files[i].stamp;
            files[i] = isKnown ? earlier->files.at(path)
                               : ReadFile{files[i].stamp,
                                          readContent(readText(path, maxFileBytes), path, renames, deaths)};
        } catch (const Failure& failure) {
            files[i].problem = failure.problem();
        }
        loading.progress.advance(1);
    });
    Memo memo{.renames = renames, .deaths = deaths};
    for (std::size_t i = 0; i < files.size(); ++i) memo.files[loading.files[i]] = files[i];
    loading.memo = std::move(memo);
    return files;
}

/// Of the copies of one process, as in a combined file or an earlier upload, the latest counts.
std::vector<RecordedProcessPtr> eachOnce(const std::vector<ReadFile>& files) {
    std::map<std::string_view, RecordedProcessPtr> latest;
    for (const ReadFile& file : files) {
        for (const RecordedProcessPtr& process : file.content.processes) {
            RecordedProcessPtr& known = latest[process->id];
            if (!known ||
                std::pair(process->life.end, process->state) > std::pair(known->life.end, known->state))
                known = process;
        }
    }
    std::vector<RecordedProcessPtr> processes;
    processes.reserve(latest.size());
    for (const auto& [id, process] : latest) processes.push_back(process);
    std::ranges::stable_sort(processes, {},
                             [](const RecordedProcessPtr& process) { return process->life.begin; });
    return processes;
}

/// Finds the process that another importer has listed, from a profile or a trace.
class KnownProcesses {
public:
    explicit KnownProcesses(const Run& run) : run_(run) {
        for (std::size_t place = 0; place < run.processes.size(); ++place) {
            const Process& process = run.processes[place];
            if (process.pid) places_.emplace(std::tuple(process.stage, process.host, *process.pid), place);
        }
    }

    std::optional<std::size_t> take(const RecordedProcess& recorded) {
        const auto [first, last] = places_.equal_range({recorded.stage, recorded.host, recorded.pid});
        // A combined profile has no ids, but repeats each process's seconds exactly.
        const auto distance = [&](const auto& entry) {
            const Process& process = run_.processes[entry.second];
            return std::pair(
                process.id != recorded.id,
                process.stated ? std::abs(process.stated->seconds - recorded.seconds) : INFINITY);
        };
        const auto best = std::ranges::min_element(first, last, {}, distance);
        if (best == last) return {};
        const Process& process = run_.processes[best->second];
        const bool isOther =
            process.id.empty() ? process.stated && distance(*best).second > 1e-3 : process.id != recorded.id;
        return isOther ? std::nullopt : std::optional(places_.extract(best).mapped());
    }

private:
    const Run& run_;
    std::multimap<std::tuple<std::string, std::string, std::int64_t>, std::size_t> places_;
};

void noteState(Run& run, const RecordedProcess& recorded) {
    const NameId stage = run.names.intern(recorded.stage);
    if (recorded.state == RecordedProcess::State::Running) run.caveats.emplace(stage, Caveat::Partial);
    if (recorded.state == RecordedProcess::State::Failed) run.caveats.emplace(stage, Caveat::Failed);
}

/// A profile that has a process's calls to Daf counts in place of its recording, as it may be a combined one.
void addTableCalls(Loading& loading, const Listed& listed, Process& process) {
    const RecordedProcess& recorded = *listed.process;
    const bool hasProfile = process.topics.contains(&topics::tableCalls);
    bool isWhole = true;
    for (const TableLibrary* library : libraries::all()) {
        if (library->hasProfiler && hasProfile) continue;
        std::optional<tally::Source> source = tallyOf(listed, *library, loading.run.names);
        if (source && library->hasProfiler && !recorded.daffodil) {
            isWhole = source->totals->sites.empty();
        } else if (source) {
            loading.tableCalls.push_back(std::move(*source));
        }
    }
    if (isWhole) process.topics.insert(&topics::tableCalls);
    // A manifest names the files that are missing. Without one, this is the only sign.
    if (!isWhole && loading.run.recordings.empty()) {
        loading.run.problems.push_back({Severity::Warning, recorded.file, 0,
                                        "has table calls, but the profile that goes with it is missing",
                                        "They are in the view 'calls' and in no other", true,
                                        recorded.stage});
    }
}

Listed list(Loading& loading, KnownProcesses& known, const RecordedProcessPtr& recorded) {
    Run& run = loading.run;
    const auto place = known.take(*recorded);
    Process& process =
        place ? run.processes[*place]
              : run.processes.emplace_back(Process{.key = rowKey({recorded->stage, recorded->id}),
                                                   .stage = recorded->stage,
                                                   .host = recorded->host,
                                                   .pid = recorded->pid});
    addTableCalls(loading, {recorded, process.key}, process);
    process.id = recorded->id;
    process.firstId = recorded->firstId;
    process.python = recorded->python;
    process.lastSeen = lastSeenInWords(*recorded);
    const double start = inSeconds(recorded->life.begin);
    constexpr double leastPause = 1e-3;  // less is rounding
    const double pause = recorded->life.seconds() - recorded->seconds;
    process.stated = {static_cast<std::int64_t>(start), recorded->seconds, start,
                      pause < leastPause ? 0 : pause};
    process.topics.insert({&topics::stacks, &topics::recordings});
    for (const Costs::Frame& frame : recorded->paths.frames()) {
        if (!frame.file.empty()) run.sourceFiles.try_emplace(std::string(frame.module), frame.file);
    }
    run.addStage(recorded->stage);
    noteState(run, *recorded);
    return {recorded, process.key};
}

void noteGaps(Run& run, const std::vector<ReadFile>& files, std::vector<Gap>& gaps) {
    std::set<std::pair<std::string, std::string>> noted;
    for (const ReadFile& file : files) {
        for (const Gap& gap : file.content.gaps) {
            if (!noted.emplace(gap.stage, gap.cause).second) continue;
            gaps.push_back(gap);
            const std::pair caveat(run.names.intern(gap.stage), Caveat::Partial);
            if (run.caveats.insert(caveat).second) run.explainedCaveats.insert(caveat);
            run.problems.push_back(
                {Severity::Warning,
                 {},
                 0,
                 fmt::format("Stage {} lacks figures: {}", stageLabel(gap.stage), gap.cause),
                 "That work is not counted",
                 true,
                 gap.stage});
        }
    }
}

void noteHeldMemory(const Run& run, const std::vector<ReadFile>& files, ImportedRecordings& figures) {
    std::set<std::pair<std::string, double>> known;  // by stage and start
    for (const StageEntry& recording : run.recordings) {
        if (!recording.memory || known.emplace(recording.stage, recording.memory->start).second)
            figures.held.emplace(recording.stage, recording.memory);
    }
    for (const ReadFile& file : files) {
        for (const auto& [stage, memory] : file.content.held) {
            if (known.emplace(stage, memory.start).second) figures.held.emplace(stage, memory);
        }
    }
}

void load(Loading& loading) {
    Run& run = loading.run;
    const std::vector<ReadFile> files = readAll(loading);
    run.inputs.insert(run.inputs.end(), loading.files.begin(), loading.files.end());
    for (const ReadFile& file : files) {
        if (file.problem) run.problems.emplace_back(*file.problem).action = "None of its figures are used";
    }
    const auto figures = std::make_shared<ImportedRecordings>();
    KnownProcesses known(run);
    for (const RecordedProcessPtr& process : eachOnce(files))
        figures->processes.push_back(list(loading, known, process));
    noteGaps(run, files, figures->gaps);
    noteHeldMemory(run, files, *figures);
    if (figures->processes.empty()) return;
    TimeAxis axis;
    axis.cover(run.clockedSpan);
    for (const Listed& listed : figures->processes) axis.cover(listed.process->life);
    run.clockedSpan = axis.span();
    run.addMetrics(importer().metrics);
    run.figures.push_back(figures);
}

}  // namespace

bool hasRecordingName(const Path& file) {
    return endsIn(file, ".recording.json");
}

Path combinedFileBeside(const Path& profile) {
    Path name = profile.extension() == ".gz" ? profile.stem() : profile.filename();
    return profile.parent_path() / name.replace_extension(".recordings.json");
}

const Importer& importer() {
    static const Importer recordings{.files = "recordings (*.recording.json)",
                                     .patterns = "*.recording.json *.recordings.json",
                                     .metrics = {{.column = columns::cpu,
                                                  .topic = &topics::recordings,
                                                  .noiseFloor = slightSeconds,
                                                  .view = "lines",
                                                  .viewColumn = "working_seconds"},
                                                 {.column = columns::peak,
                                                  .topic = &topics::recordings,
                                                  .noiseFloor = 5 * slightBytes,
                                                  .view = "lines",
                                                  .viewColumn = "raised_bytes"},
                                                 {.column = columns::totalPeak,
                                                  .topic = &topics::recordings,
                                                  .noiseFloor = 5 * slightBytes,
                                                  .view = "lines",
                                                  .viewColumn = "raised_bytes"},
                                                 {.column = columns::rowsScanned,
                                                  .topic = &topics::recordings,
                                                  .noiseFloor = 1000,
                                                  .view = "lines",
                                                  .viewColumn = "rows_scanned"},
                                                 metrics::stackSeconds().asSampled(),
                                                 metrics::workingSeconds().asSampled(),
                                                 metrics::waitingSeconds().asSampled(),
                                                 metrics::queuedSeconds().asSampled(),
                                                 metrics::raisedBytes().asSampled()},
                                     .hasUsualName = hasRecordingName,
                                     .recognises = [](const Path&) { return false; },
                                     .mayHaveName = hasCombinedName,
                                     .holdsFigures = [](const Path&) { return true; },
                                     .companionOf = combinedFileBeside,
                                     .load = load};
    return recordings;
}

}  // namespace stagescope::recording
