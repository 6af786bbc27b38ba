#include "model/io/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "model/io/nesting.h"
#include "model/table/units.h"

namespace stagescope::io {
namespace {

std::map<std::string_view, std::size_t> addStrips(const Traces& traces, std::size_t bins,
                                                  Timeline& timeline) {
    std::map<std::string_view, std::int64_t> stageStarts;
    traces.forEachProcess([&](const StagedTrace& part, Id id) {
        const std::int64_t begin = part.catalogue().processes[id].span.begin;
        std::int64_t& first = stageStarts.try_emplace(part.stage, begin).first->second;
        first = std::min(first, begin);
    });
    std::map<std::tuple<std::int64_t, std::int64_t, std::int64_t, std::string_view>, std::string> labels;
    traces.forEachProcess([&](const StagedTrace& part, Id id) {
        const TracedProcess& process = part.catalogue().processes[id];
        const std::string name =
            process.rank >= 0 ? fmt::format("rank {}", process.rank) : std::to_string(process.pid);
        labels[{stageStarts[part.stage], process.rank, process.pid, part.processKeys[id]}] =
            stageStarts.size() > 1 ? fmt::format("{} {}", stageLabel(part.stage), name) : name;
    });
    std::map<std::string_view, std::size_t> places;
    for (const auto& [order, label] : labels) {
        if (places.try_emplace(std::get<3>(order), places.size()).second)
            timeline.strips.push_back({label, std::vector<float>(bins)});
    }
    return places;
}

}  // namespace

Timeline timelineOf(const Traces& traces, Interval interval, std::size_t bins, Progress& progress) {
    interval.end = std::max(interval.end, interval.begin + 1);
    const std::vector<double> zeros(bins);
    Timeline timeline{interval, zeros, zeros, zeros};
    const auto places = addStrips(traces, bins, timeline);
    const auto binCount = static_cast<double>(bins);
    const double perSecond = binCount / interval.seconds();
    const auto inBins = [&](std::int64_t time) {
        return static_cast<double>(time - interval.begin) * (perSecond / 1e9);
    };

    for (const Traces::Slice& slice : traces.slices) {
        const StagedTrace& part = *slice.part;
        std::vector<float*> strips(slice.isTicked.size());
        for (Id process = 0; process < strips.size(); ++process) {
            if (slice.isTicked[process])
                strips[process] = timeline.strips[places.at(part.processKeys[process])].busy.data();
        }
        forEachCall(part.catalogue(), part.trace->calls(&progress), [&](const PlacedCall& placed) {
            const Call& call = *placed.call;
            float* const busy = strips[placed.context->process];
            if (!isIo(placed.kind) || !busy || call.start >= interval.end || call.end() < interval.begin)
                return;
            const double from = inBins(call.start);
            const double to = inBins(call.end());
            const std::size_t first = std::clamp(from, 0.0, binCount - 1);
            if (from >= 0) timeline.callsPerSecond[first] += placed.context->count * perSecond;
            if (placed.nested) return;
            const bool copies = part.catalogue().operations[placed.context->operation].copies;
            const double bytes = isLost(placed.context->size)
                                     ? std::nan("")
                                     : static_cast<double>(std::max<std::int64_t>(0, call.bytes));
            for (std::size_t bin = first; bin < bins && (bin == first || bin < to); ++bin) {
                const double overlap = std::max(0.0, std::min(to, bin + 1.0) - std::max<double>(from, bin));
                busy[bin] = std::min(1.0, busy[bin] + overlap);
                const double rate = bytes * perSecond * (to > from ? overlap / (to - from) : 1);
                if (copies || placed.kind == Kind::Read) timeline.bytesReadPerSecond[bin] += rate;
                if (copies || placed.kind == Kind::Write) timeline.bytesWrittenPerSecond[bin] += rate;
            }
        });
        progress.advance(0);
    }
    return timeline;
}

}  // namespace stagescope::io
