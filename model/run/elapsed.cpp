#include "model/run/elapsed.h"

#include <QDateTime>

#include <algorithm>
#include <cmath>

#include "model/daffodil/process_tables.h"

namespace stagescope {
namespace {

/// Seconds on the calendar. The true start is up to `slack` later, as a profile gives only the whole second.
struct Span {
    std::optional<double> start;
    double seconds = 0;
    double slack = 0;
};

struct StageSpans {
    std::vector<Span> profiled;
    std::vector<std::string> profiledKeys;
    io::Profile traces;
    KeySet tracedKeys;
};

/// A process that can have outlasted all the others, as a parent does its workers, gives the exact answer.
std::optional<Span> spanOfProfiles(const std::vector<Span>& processes) {
    const Span& longest = *std::ranges::max_element(processes, {}, &Span::seconds);
    if (processes.size() == 1) return longest;
    if (!std::ranges::all_of(processes, [](const Span& one) { return one.start.has_value(); })) return {};
    const double first = *std::ranges::min_element(processes, {}, &Span::start)->start;
    double last = first;
    for (const Span& process : processes) last = std::max(last, *process.start + process.seconds);
    const bool mayEnclose = *longest.start == first && last < first + longest.slack + longest.seconds;
    return mayEnclose ? longest : Span{first, last - first, longest.slack};
}

std::optional<Span> spanOf(const StageSpans& stage) {
    if (stage.traces.slices.empty()) return spanOfProfiles(stage.profiled);
    io::Interval interval = stage.traces.span();
    if (const auto& range = stage.traces.interval)
        interval = {std::max(interval.begin, range->begin), std::min(interval.end, range->end)};
    Span traced{.seconds = interval.seconds()};
    if (io::isCalendarTime(interval.begin)) traced.start = static_cast<double>(interval.begin) / 1e9;
    if (stage.profiled.empty() || stage.traces.interval) return traced;

    // Traces have exact times, but may cover only some of the processes, or only part of one's life.
    const bool allTraced = std::ranges::all_of(
        stage.profiledKeys, [&](const auto& key) { return stage.tracedKeys.contains(key); });
    const auto profiled = allTraced ? *std::ranges::max_element(stage.profiled, {}, &Span::seconds)
                                    : spanOfProfiles(stage.profiled);
    return profiled && profiled->seconds > traced.seconds ? *profiled : traced;
}

/// Stages that can have run one after another are taken to have done so.
double unionOf(const std::vector<Span>& stagesInOrder) {
    double total = 0;
    double end = -std::numeric_limits<double>::infinity();
    for (const Span& stage : stagesInOrder) {
        if (!stage.start || end <= *stage.start + stage.slack) {
            total += stage.seconds;
            if (stage.start) end = std::max(end, *stage.start) + stage.seconds;
        } else {
            total += std::max(0.0, *stage.start + stage.seconds - end);
            end = std::max(end, *stage.start + stage.seconds);
        }
    }
    return total;
}

}  // namespace

Elapsed Elapsed::of(const Scope& scope) {
    const Names& names = scope.run->names;
    std::map<std::string_view, StageSpans> stages;
    std::map<NameId, std::optional<double>> starts;  // parsing a local time is slow
    for (const daffodil::Process& process : scope.profile.byStage->processes) {
        const auto [start, isNew] = starts.try_emplace(process.started);
        if (isNew) {
            const QDateTime time =
                QDateTime::fromString(QString::fromUtf8(names[process.started]), Qt::ISODate);
            if (time.isValid()) start->second = static_cast<double>(time.toSecsSinceEpoch());
        }
        StageSpans& stage = stages[names[process.stage]];
        stage.profiled.push_back({start->second, process.seconds, 1});
        if (!scope.io.slices.empty()) stage.profiledKeys.push_back(processKey(process, names));
    }
    for (const io::Profile::Slice& slice : scope.io.slices) {
        StageSpans& stage = stages[slice.part->stage];
        stage.traces.interval = scope.io.interval;
        stage.traces.slices.push_back(slice);
        stage.tracedKeys.insert(slice.part->processKeys.begin(), slice.part->processKeys.end());
    }

    Elapsed elapsed;
    std::vector<Span> spans;
    for (const std::string& name : scope.run->stages) {
        const auto span = stages.contains(name) ? spanOf(stages[name]) : std::nullopt;
        if (!span) continue;
        elapsed.ofStages[name] = span->seconds;
        spans.push_back(*span);
    }
    if (!spans.empty() && spans.size() == stages.size()) elapsed.total = unionOf(spans);
    return elapsed;
}

}  // namespace stagescope
