#include "model/import/dftracer/importer.h"

#include <fstream>

#include "model/import/dftracer/reading/loading.h"
#include "model/import/dftracer/reading/overlap.h"
#include "model/io/columns.h"
#include "model/io/figures.h"

namespace stagescope::dftracer {
namespace {

/// By being gzip or JSON.
bool looksLikeTrace(const Path& file) {
    std::error_code ignored;
    if (!is_regular_file(file, ignored)) return false;
    const int first = std::ifstream(file).get();
    return first == 0x1f || first == '{' || first == '[';
}

const std::vector<Metric>& metricsOfTraces() {
    const Topic* topic = &topics::io;
    static const std::vector<Metric> all = {{.column = io::columns::ioCalls,
                                             .topic = topic,
                                             .noiseFloor = slightCalls,
                                             .view = "io-calls",
                                             .viewColumn = "calls",
                                             .otherName = "calls"},
                                            {.column = io::columns::bytes,
                                             .topic = topic,
                                             .noiseFloor = slightBytes,
                                             .view = "io-files",
                                             .viewColumn = "bytes"},
                                            {.column = io::columns::ioSeconds,
                                             .topic = topic,
                                             .noiseFloor = slightSeconds,
                                             .view = "io-files",
                                             .viewColumn = "seconds",
                                             .where = "in I/O"}};
    return all;
}

std::string identityOf(const std::string& stage, const std::string& host, std::int64_t pid,
                       std::size_t namesake) {
    const std::string key = rowKey({stage, host, std::to_string(pid)});
    return namesake == 0 ? key : rowKey({key, std::to_string(namesake)});
}

/// A traced process that was profiled too stays one process of the run.
void listProcesses(Run& run, std::vector<StagedTrace>& traces) {
    std::map<std::string, std::size_t> places;
    for (std::size_t i = 0; i < run.processes.size(); ++i) {
        const Process& process = run.processes[i];
        if (process.pid) places[identityOf(process.stage, process.host, *process.pid, process.namesake)] = i;
    }
    std::map<std::string, std::vector<const TracedProcess*>> seen;
    std::set<std::string> stages;
    for (StagedTrace& part : traces) {
        stages.insert(part.stage);
        for (const TracedProcess& traced : part.catalogue().processes) {
            auto& namesakes = seen[identityOf(part.stage, traced.host, traced.pid, 0)];
            const bool isOther = std::ranges::any_of(
                namesakes, [&](const TracedProcess* earlier) { return ranSideBySide(traced, *earlier); });
            const std::string key =
                identityOf(part.stage, traced.host, traced.pid, isOther ? namesakes.size() : 0);
            namesakes.push_back(&traced);

            const auto [place, isNew] = places.try_emplace(key, run.processes.size());
            if (isNew)
                run.processes.push_back(
                    {.key = key, .stage = part.stage, .host = traced.host, .pid = traced.pid});
            Process& process = run.processes[place->second];
            if (!process.clocked) process.clocked.emplace();
            process.clocked->cover(traced.span);
            process.topics.insert(&topics::io);
            part.processKeys.push_back(process.key);
        }
    }
    for (const std::string& stage : stages) run.addStage(stage);
}

void findTimeAxis(Run& run, const std::vector<StagedTrace>& traces) {
    TimeAxis axis;
    for (const StagedTrace& part : traces) {
        for (const TracedProcess& process : part.catalogue().processes) axis.cover(process.span);
    }
    run.clockedSpan = axis.span();
    const auto isOnCalendar = [](const TracedProcess& process) { return isCalendarTime(process.span.begin); };
    for (const StagedTrace& part : traces) {
        if (!isCalendarTime(run.clockedSpan.begin) ||
            std::ranges::any_of(part.catalogue().processes, isOnCalendar))
            continue;
        run.problems.push_back({Severity::Warning, part.trace->path(), 0,
                                "its clock starts at 0, unlike those of the other traces",
                                "Its calls are counted, but kept off the time axis", false, part.stage});
    }
}

void load(Loading& loading) {
    Run& run = loading.run;
    const auto figures = std::make_shared<ImportedTraces>();
    figures->traces = readTraces(loading);
    if (figures->traces.empty()) return;
    listProcesses(run, figures->traces);
    findTimeAxis(run, figures->traces);
    run.metrics.insert(run.metrics.end(), metricsOfTraces().begin(), metricsOfTraces().end());
    run.figures.push_back(figures);
}

}  // namespace

const Importer& importer() {
    static const Importer traces{.files = "traces (*.pfw, *.pfw.gz)",
                                 .patterns = "*.pfw *.pfw.gz",
                                 .metrics = metricsOfTraces(),
                                 .hasUsualName = trace::hasTraceName,
                                 .recognises = looksLikeTrace,
                                 .load = load};
    return traces;
}

}  // namespace stagescope::dftracer
