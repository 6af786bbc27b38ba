#include "views/plot/time/run_tracks.h"

#include <cmath>

#include "model/io/figures.h"
#include "model/io/timeline.h"
#include "model/queries/schedule.h"
#include "model/run/recorded/timeline.h"
#include "model/table/units.h"
#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {
namespace {

constexpr std::size_t mostStagesInLegend = 12;

/// `colourAt(lane, bin)` gives a pixel.
QImage stripsOf(std::size_t lanes, std::size_t bins, const auto& colourAt) {
    QImage image(static_cast<int>(bins), static_cast<int>(lanes), QImage::Format_ARGB32);
    for (int lane = 0; lane < image.height(); ++lane) {
        for (int bin = 0; bin < image.width(); ++bin) image.setPixel(bin, lane, colourAt(lane, bin).rgba());
    }
    return image;
}

void addRecorded(Tracks& tracks, const std::shared_ptr<const recording::Timeline>& timeline) {
    TimeTrack threads{.title = "Threads", .style = TimeTrack::Style::Stacked};
    tracks.legend = legendOfKinds();
    for (std::size_t kind = 0; kind < timeKinds.size(); ++kind)
        threads.series.push_back(
            {tracks.legend[kind].first, tracks.legend[kind].second, timeline->threads[kind]});
    TimeTrack lanes{.title = "Processes", .height = 5};
    for (const recording::Timeline::Lane& lane : timeline->lanes) lanes.lanes << qtText(lane.label);
    lanes.strips = stripsOf(timeline->lanes.size(), timeline->residentBytes.size(), [&](int lane, int bin) {
        const auto kind = timeline->lanes[lane].activity[bin];
        return kind ? theme::ofKind(*kind) : QColor(Qt::transparent);
    });
    lanes.describeStrip = [timeline](int lane, int bin) {
        const auto kind = timeline->lanes[lane].activity[bin];
        return qtText(timeline->lanes[lane].label + ": " +
                      std::string(kind ? timeKinds[placeOf(*kind)].title : "no sample"));
    };
    TimeTrack memory{
        .title = "Largest process",
        .height = 2,
        .unit = Unit::Bytes,
        .series = {{"Resident, in the largest process", theme::neutral(), timeline->residentBytes}}};
    if (!timeline->ownBytes.empty()) {
        memory.title = "Memory";
        memory.style = TimeTrack::Style::Stacked;
        memory.series = {{"Held by all processes", theme::neutral(), timeline->ownBytes},
                         {"Mapped files", theme::neutral().lighter(150), timeline->mappedBytes}};
        tracks.legend.emplace_back(memory.series.back().name, memory.series.back().colour);
    }
    if (lanes.lanes.isEmpty()) lanes.lanes << "None was running";
    tracks.tracks.insert(tracks.tracks.end(), {threads, lanes, memory});
}

void addTraced(Tracks& tracks, const std::shared_ptr<const io::Timeline>& timeline) {
    const bool isAlone = tracks.tracks.empty();
    const auto rate = [&](const QString& name, const QColor& colour, const std::vector<double>& values) {
        // A gap must not pass for a rate of zero.
        const bool hasGaps = std::ranges::any_of(values, [](double value) { return std::isnan(value); });
        tracks.legend.emplace_back(name + (hasGaps ? " (sizes not known)" : ""), theme::faded(colour, 0.6));
        return TimeTrack::Series{name, colour, values};
    };
    tracks.tracks.push_back({.title = "Bandwidth",
                             .unit = Unit::BytesPerSecond,
                             .leastTop = 100,
                             .series = {rate("Read", theme::saving(), timeline->bytesReadPerSecond),
                                        rate("Written", theme::written(), timeline->bytesWrittenPerSecond)}});
    tracks.tracks.push_back({.title = isAlone ? "Calls a second" : "Calls/s",
                             .height = 2,
                             .leastTop = 10,
                             .series = {{"I/O calls a second", theme::neutral(), timeline->callsPerSecond}}});
    TimeTrack busy{.title = "Busy with I/O", .height = isAlone ? 5 : 3};
    for (const io::Timeline::Strip& strip : timeline->strips) busy.lanes << qtText(strip.label);
    busy.strips = stripsOf(timeline->strips.size(), timeline->callsPerSecond.size(), [&](int lane, int bin) {
        // Even a little I/O must show, or a process that is mostly computing looks idle.
        const double part = timeline->strips[lane].busy[bin];
        return theme::faded(theme::cost(), part > 0 ? 0.3 + 0.7 * part : 0);
    });
    busy.describeStrip = [timeline](int lane, int bin) {
        return qtText(timeline->strips[lane].label + ": " + formatShare(timeline->strips[lane].busy[bin]) +
                      " busy");
    };
    tracks.tracks.push_back(busy);
}

}  // namespace

std::size_t binsForWidth(int width) {
    return static_cast<std::size_t>(std::clamp(width / 2, 100, 1000));
}

SecondsRange rangeOf(const Run& run, const Interval& interval) {
    const auto sinceStart = [&](std::int64_t time) {
        return static_cast<double>((static_cast<long double>(time) - run.clockedSpan.begin) / 1e9L);
    };
    return {sinceStart(interval.begin), sinceStart(interval.end)};
}

Tracks timelineTracks(const Scope& scope, const std::optional<Interval>& interval, std::size_t bins,
                      Progress& progress) {
    const recording::SelectedRecordings& recordings = recording::recordingsOf(scope);
    const io::Traces& traces = io::tracesOf(scope);
    if (recordings.listed.empty() && traces.slices.empty()) return {};
    TimeAxis whole;
    if (!recordings.listed.empty()) whole.cover(spanOf(recordings));
    if (!traces.slices.empty()) whole.cover(traces.span());
    Interval shown = interval.value_or(whole.span());
    if (shown.begin == Interval().begin) return {};
    shown.end = std::max(shown.end, shown.begin + 1);
    Tracks tracks{rangeOf(*scope.run, shown)};
    if (!recordings.listed.empty())
        addRecorded(tracks, std::make_shared<const recording::Timeline>(timelineOf(recordings, shown, bins)));
    if (!traces.slices.empty())
        addTraced(tracks, std::make_shared<const io::Timeline>(timelineOf(traces, shown, bins, progress)));
    return tracks;
}

Tracks memoryTracks(const Scope& scope, std::size_t bins) {
    constexpr std::size_t mostLines = 300;
    recording::SelectedRecordings largest = recording::recordingsOf(scope);
    const Interval span = spanOf(largest);
    std::erase_if(largest.listed,
                  [](const recording::Listed* one) { return one->process->resident.empty(); });
    if (largest.listed.empty() || span.seconds() <= 0) return {};
    std::ranges::stable_sort(largest.listed, std::greater(),
                             [](const recording::Listed* one) { return one->process->peakBytes; });
    const bool isCut = largest.listed.size() > mostLines;
    if (isCut) largest.listed.resize(mostLines);

    TimeTrack memory{.title = isCut ? QString("The %1 largest").arg(mostLines) : "",
                     .unit = Unit::Bytes,
                     .style = TimeTrack::Style::Lines};
    std::set<std::string> stages;
    for (const recording::Timeline::Lane& lane : timelineOf(largest, span, bins).lanes) {
        memory.series.push_back({qtText(lane.label),
                                 theme::stage(lane.stage, scope.run->stages),
                                 {lane.residentBytes.begin(), lane.residentBytes.end()}});
        stages.insert(lane.stage);
    }
    Tracks tracks{rangeOf(*scope.run, span), {memory}};
    for (const std::string& stage : scope.run->stages) {
        if (stages.size() <= mostStagesInLegend && stages.contains(stage))
            tracks.legend.emplace_back(qtText(stageLabel(stage)), theme::stage(stage, scope.run->stages));
    }
    return tracks;
}

Tracks scheduleTracks(const Scope& scope) {
    constexpr double barHeight = 0.76;
    const Schedule schedule = Schedule::of(scope);
    if (schedule.seconds <= 0) return {};
    TimeTrack stages{.title = schedule.leavesOutPauses ? "Pauses left out" : ""};
    for (const Schedule::Stage& stage : schedule.stages) {
        const double top = static_cast<double>(stages.lanes.size()) + (1 - barHeight) / 2;
        const double step = barHeight / stage.levels;
        const QColor colour = theme::stage(stage.name, scope.run->stages);
        for (const Schedule::Span& span : stage.spans) {
            stages.bars.push_back({{span.begin, span.end},
                                   top + span.level * step,
                                   top + (span.level + 1) * step,
                                   colour,
                                   qtText(span.description),
                                   stage.name,
                                   span.process});
        }
        stages.lanes << qtText(stageLabel(stage.name));
    }
    return {{0, schedule.seconds}, {stages}};
}

}  // namespace stagescope
