#include "model/advice/rules/io/traffic.h"

namespace stagescope::advice {
namespace {

/// How many processes did I/O at once, on average. Their times add up to that many times the elapsed time.
double sideBySide(const io::Traces& stage) {
    std::map<std::string_view, Interval> lives;
    stage.forEachProcess([&](const io::StagedTrace& part, io::Id id) {
        lives[part.processKeys[id]].cover(part.catalogue().processes[id].span);
    });
    double sum = 0;
    for (const auto& [key, life] : lives) sum += life.seconds();
    return std::max(1.0, numberOf(quotient(sum, stage.span().seconds())));
}

}  // namespace

TrafficByName trafficBy(
    const io::Traces& stage,
    const std::function<std::string_view(const io::StagedTrace&, const io::Cost&)>& groupOf) {
    TrafficByName uses;
    stage.forEachCost([&](const io::StagedTrace& part, const io::Cost& cost) {
        const io::Operation& operation = part.catalogue().operations[cost.operation];
        if (!io::isIo(operation.kind) || cost.nested || cost.otherEnd || cost.figures.uncounted > 0) return;
        FileTraffic& use = uses[groupOf(part, cost)];
        use.add(operation.kind, cost);
        use.processes.insert(part.processKeys[cost.process]);
        if (operation.name.find("open") != std::string::npos && !operation.name.ends_with("dir"))
            use.opens += cost.figures.calls - cost.figures.failures;
    });
    return uses;
}

TrafficByName trafficByFile(const io::Traces& stage) {
    return trafficBy(
        stage, [](const io::StagedTrace& part, const io::Cost& cost) { return part.fileName(cost.file); });
}

std::vector<Sighting> acrossFiles(
    const io::Traces& stage, const TrafficByName& uses,
    const std::function<double(const FileTraffic&)>& savingOf,
    const std::function<std::string(const FileTraffic& all, const std::string& files)>& describe) {
    Sighting sighting{.saving = 0};
    FileTraffic all;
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

}  // namespace stagescope::advice
