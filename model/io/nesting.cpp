#include "model/io/nesting.h"

#include <map>

#include "model/base/names.h"

namespace stagescope::io {
namespace {

Figures figuresOf(const PlacedCall& placed) {
    const Call& call = *placed.call;
    const Context& context = *placed.context;
    return {.calls = context.count,
            .failures = context.failures,
            .bytes = std::max<std::int64_t>(0, call.bytes),
            .time = call.duration,
            .selfTime = call.duration - placed.timeInChildren,
            .longest = context.isAggregate() ? context.longest : call.duration,
            .uncounted = context.count == 0 ? 1 : 0,
            .sizesLost = isLost(context.size) ? 1 : 0,
            .sizesNeverTraced = context.size == Evidence::NeverTraced ? 1 : 0,
            .resultsLost = isLost(context.result) ? 1 : 0,
            .resultsGiven = context.result == Evidence::Given ? 1 : 0};
}

}  // namespace

CallSums addUp(const Catalogue& catalogue, const Calls& calls, const std::optional<Interval>& interval) {
    CallSums totals;
    IdKeyMap<std::pair<Id, Id>> places;  // of a cost, and of its histograms
    IdKeyMap<Id> histogramPlaces;
    std::map<std::array<Id, 4>, Cost> otherEnds;
    const auto placeOf = [&](const Context& context, const PlacedCall& placed) {
        const auto [place, isNew] = places.try_emplace({{context.process * 2 + (placed.nested ? 1 : 0),
                                                         context.operation, context.file, placed.caller}});
        if (isNew) {
            const auto [histogram, isFirst] =
                histogramPlaces.try_emplace({{context.process, context.operation}}, totals.histograms.size());
            if (isFirst) totals.histograms.push_back({context.process, context.operation});
            place.value() = {totals.costs.size(), histogram->second};
            totals.costs.push_back(
                {context.process, context.operation, context.file, placed.caller, placed.nested});
        }
        return place->second;
    };
    // A context's next call usually has the caller that its last one had.
    struct Latest {
        Id caller = none;
        bool nested = false;
        std::pair<Id, Id> place{none, none};
    };
    std::vector<Latest> latest(calls.contexts.size());
    forEachCall(catalogue, calls, [&](const PlacedCall& placed) {
        const Call& call = *placed.call;
        const Context& context = *placed.context;
        if (interval && !interval->holds(call.start)) return;
        Latest& known = latest[call.context];
        if (known.place.first == none || known.caller != placed.caller || known.nested != placed.nested)
            known = {placed.caller, placed.nested, placeOf(context, placed)};
        const Figures figures = figuresOf(placed);
        totals.costs[known.place.first].figures += figures;
        if (catalogue.operations[context.operation].copies) {
            Cost& other = otherEnds[{context.process, context.operation, context.otherFile, placed.caller}];
            other = {context.process, context.operation, context.otherFile, placed.caller, false, true,
                     other.figures};
            if (!placed.nested) other.figures += {.bytes = figures.bytes, .sizesLost = figures.sizesLost};
        }
        if (context.count == 0) return;
        Histograms& histograms = totals.histograms[known.place.second];
        histograms.durations[durationBandOf(perCall(call.duration, context))] += context.count;
        const auto band = sizeBandOf(call, context);
        if (!band) return;
        auto& transfers = histograms.sizes[*band];
        transfers = {transfers.calls + context.count, transfers.bytes + figures.bytes,
                     transfers.time + call.duration};
    });
    for (const auto& [ids, cost] : otherEnds) totals.costs.push_back(cost);
    return totals;
}

}  // namespace stagescope::io
