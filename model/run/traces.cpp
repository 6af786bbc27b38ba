#include "model/run/traces.h"

#include <algorithm>

#include "model/base/text.h"
#include "model/daffodil/process_tables.h"

namespace stagescope {
namespace {

std::vector<io::TracePtr> readChanged(const Run& run, const std::vector<Path>& files, const Run* previous,
                                      Progress& progress, bool keepCalls) {
    std::map<Path, io::TracePtr> traces;
    for (std::size_t i = 0; previous && i < previous->traces.size(); ++i) {
        const io::TracePtr& trace = previous->traces[i].trace;
        const Path& file = trace->file->path();
        if (run.watched.contains(file) && previous->watched.contains(file) &&
            run.watched.at(file) == previous->watched.at(file))
            traces[file] = trace;
    }
    std::vector<Path> changed = files;
    std::erase_if(changed, [&](const Path& file) { return traces.contains(file); });
    const auto fresh = io::loadTraces(changed, progress, keepCalls);
    for (std::size_t i = 0; i < changed.size(); ++i) traces[changed[i]] = fresh[i];
    std::vector<io::TracePtr> inOrder;
    inOrder.reserve(files.size());
    for (const Path& file : files) inOrder.push_back(traces[file]);
    return inOrder;
}

/// A traced process that Daffodil profiled too is one row of the processes view, under Daffodil's key.
void assignProcessKeys(Run& run) {
    std::map<std::string, std::string> profiled;
    for (const auto& [part, process, seconds, calls] : run.processes) {
        profiled[rowKey({run.names[process->stage], run.names[process->host],
                         std::to_string(process->pid.value)})] = processKey(*process, run.names);
    }
    for (io::Part& part : run.traces) {
        for (const io::Process& process : part.catalogue().processes) {
            const std::string key = rowKey({part.stage, process.host, std::to_string(process.pid)});
            part.processKeys.push_back(profiled.contains(key) ? profiled[key] : key);
        }
    }
}

}  // namespace

void addTraces(Run& run, const std::vector<Path>& files, const Run* previous, Progress& progress,
               bool keepCalls) {
    std::map<Path, std::string> recordedStages;
    for (const Recording& recording : run.recordings) {
        for (const std::string& trace : recording.traces)
            recordedStages[Path(trace).filename()] = recording.stage;
    }
    const auto traces = readChanged(run, files, previous, progress, keepCalls);
    for (std::size_t i = 0; i < files.size(); ++i) {
        run.inputs.push_back(files[i]);
        run.problems.insert(run.problems.end(), traces[i]->problems.begin(), traces[i]->problems.end());
        if (traces[i]->catalogue.processes.empty()) continue;
        const auto recorded = recordedStages.find(files[i].filename());
        run.traces.push_back({traces[i], recorded != recordedStages.end() ? recorded->second
                                                                          : io::stageOfTraceName(files[i])});
        for (const io::Process& process : traces[i]->catalogue.processes) run.traceSpan.cover(process.span);
    }
    io::resolveFileNames(run.traces);
    assignProcessKeys(run);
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
