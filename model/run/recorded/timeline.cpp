#include "model/run/recorded/timeline.h"

#include <fmt/core.h>

#include <cmath>

#include "model/run/columns.h"
#include "model/table/units.h"

namespace stagescope::recording {
namespace {

/// Where the slices of one process fall among the bins.
class Bins {
public:
    Bins(const RecordedProcess& process, const Interval& interval, std::size_t count)
        : process_(process),
          origin_(process.sinceStart(interval.begin)),
          count_(static_cast<double>(count)),
          perSecond_(count_ / interval.seconds()) {}

    /// Calls visit(bin, part) with the part of the slice that lies in each bin.
    void spread(std::size_t slice, const auto& visit) const {
        const auto [begin, end] = process_.boundsOf(slice);
        const double from = (begin - origin_) * perSecond_;
        const double to = (end - origin_) * perSecond_;
        const auto last = static_cast<std::size_t>(std::clamp(std::ceil(to), 0.0, count_));
        for (auto bin = static_cast<std::size_t>(std::clamp(from, 0.0, count_)); bin < last && to > from;
             ++bin) {
            const auto left = static_cast<double>(bin);
            visit(bin, (std::min(to, left + 1) - std::max(from, left)) / (to - from));
        }
    }

    [[nodiscard]] double perSecond() const { return perSecond_; }

private:
    const RecordedProcess& process_;
    double origin_, count_, perSecond_;
};

std::vector<TimeByKind> timesOfSlices(const RecordedProcess& process) {
    std::vector<TimeByKind> slices(process.resident.size());
    for (const RecordedProcess::Sample& sample : process.samples) {
        slices.resize(std::max<std::size_t>(slices.size(), sample.slice + 1));
        slices[sample.slice][placeOf(sample.kind)] += sample.seconds;
    }
    return slices;
}

/// A process in which one thread works and another waits for it is working.
std::optional<TimeKind> mainActivity(TimeByKind times) {
    times[placeOf(TimeKind::Waiting)] /= 4;
    const auto most = std::ranges::max_element(times);
    return *most > 0 ? std::optional(static_cast<TimeKind>(most - times.begin())) : std::nullopt;
}

void addActivity(Timeline& timeline, const RecordedProcess& process, const Bins& bins) {
    std::vector<TimeByKind> ofBins(timeline.residentBytes.size());
    const std::vector<TimeByKind> slices = timesOfSlices(process);
    for (std::size_t slice = 0; slice < slices.size(); ++slice) {
        bins.spread(slice, [&](std::size_t bin, double part) {
            for (std::size_t kind = 0; kind < timeKinds.size(); ++kind) {
                ofBins[bin][kind] += part * slices[slice][kind];
                timeline.threads[kind][bin] += part * slices[slice][kind] * bins.perSecond();
            }
        });
    }
    std::ranges::transform(ofBins, std::back_inserter(timeline.lanes.back().activity), mainActivity);
}

void addMemory(Timeline& timeline, const RecordedProcess& process, const Bins& bins) {
    std::vector<float>& own = timeline.lanes.back().residentBytes;
    own.assign(timeline.residentBytes.size(), NAN);
    for (std::size_t slice = 0; slice < process.resident.size(); ++slice) {
        if (!process.resident[slice]) continue;
        const auto bytes = static_cast<double>(*process.resident[slice]);
        bins.spread(slice, [&](std::size_t bin, double /*part*/) {
            own[bin] = std::fmax(own[bin], static_cast<float>(bytes));
            timeline.residentBytes[bin] = std::fmax(timeline.residentBytes[bin], bytes);
        });
    }
}

void addHeldMemory(Timeline& timeline, const std::vector<const HeldMemory*>& held) {
    if (held.empty()) return;
    const std::map<double, HeldBytes> sums = sumOverTime(held);
    const double width = timeline.interval.seconds() / static_cast<double>(timeline.residentBytes.size());
    for (std::size_t bin = 0; bin < timeline.residentBytes.size(); ++bin) {
        const double begin = inSeconds(timeline.interval.begin) + static_cast<double>(bin) * width;
        auto next = sums.upper_bound(begin);
        HeldBytes most = next == sums.begin() ? HeldBytes() : std::prev(next)->second;
        for (; next != sums.end() && next->first < begin + width; ++next) most.raiseTo(next->second);
        timeline.ownBytes.push_back(most.own);
        timeline.mappedBytes.push_back(most.mapped);
    }
}

}  // namespace

Interval spanOf(const SelectedRecordings& selected) {
    Interval span;
    for (const Listed* listed : selected.listed) span.cover(listed->process->life);
    return span;
}

Timeline timelineOf(const SelectedRecordings& selected, Interval interval, std::size_t bins) {
    Timeline timeline{interval};
    timeline.threads.fill(std::vector<double>(bins));
    timeline.residentBytes.assign(bins, NAN);
    if (interval.seconds() <= 0) return timeline;
    for (const Listed* listed : selected.listed) {
        Progress::stopIfCancelled();
        const RecordedProcess& process = *listed->process;
        if (process.life.end < interval.begin || process.life.begin > interval.end) continue;
        timeline.lanes.push_back(
            {fmt::format("{} {}", stageLabel(process.stage), process.pid), process.stage});
        const Bins placed(process, interval, bins);
        addActivity(timeline, process, placed);
        addMemory(timeline, process, placed);
    }
    addHeldMemory(timeline, selected.heldMemory());
    return timeline;
}

Table slicesTable(const SelectedRecordings& selected, std::int64_t origin) {
    std::vector<Column> heading = {
        stagescope::columns::stage,
        stagescope::columns::pid,
        {"start", "Start (s)", Unit::Instant, "When the slice began, in seconds since the run did.", true},
        {"seconds", "Length", Unit::Seconds, "How long the slice is."},
        {.name = "resident_bytes",
         .title = "Memory",
         .unit = Unit::Bytes,
         .meaning = "The most resident memory that was seen in the slice.",
         .bar = true,
         .sampled = true}};
    for (const Column& kind : columns::ofTimeKinds()) heading.push_back(kind);
    Table table(std::move(heading));
    table.whyEmpty = "No sample was taken.";
    for (const Listed* listed : selected.listed) {
        const RecordedProcess& process = *listed->process;
        const std::vector<TimeByKind> slices = timesOfSlices(process);
        for (std::size_t slice = 0; slice < slices.size(); ++slice) {
            const auto resident = slice < process.resident.size() ? process.resident[slice] : std::nullopt;
            if (!resident && slices[slice] == TimeByKind()) continue;
            const auto [begin, end] = process.boundsOf(slice);
            std::vector<Cell> cells = {process.stage, process.pid, begin - process.sinceStart(origin),
                                       end - begin, resident ? Cell(*resident) : Cell()};
            for (std::size_t kind = 0; kind < timeKinds.size(); ++kind)
                cells.push_back(process.sees(static_cast<TimeKind>(kind)) ? Cell(slices[slice][kind])
                                                                          : Cell());
            table.addRow(rowKey({listed->key, std::to_string(slice)}), cells);
        }
    }
    return table;
}

}  // namespace stagescope::recording
