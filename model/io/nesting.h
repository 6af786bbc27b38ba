// Works out which traced calls lie inside which, so that no time counts twice.
#pragma once

#include <optional>
#include <ranges>

#include "model/io/summary.h"

namespace stagescope::io {

/// A call in its place among the others of its thread.
struct PlacedCall {
    const Call* call = nullptr;
    const Context* context = nullptr;
    Kind kind = Kind::Application;
    Id caller = none;
    bool nested = false;
    std::int64_t timeInChildren = 0;
};

/// Visits every call. Nesting is found by time alone, as DFTracer's own ids and levels are unreliable.
void forEachCall(const Catalogue& catalogue, const Calls& calls, const auto& visit) {
    const auto encloses = [](const PlacedCall& parent, const Call& call) {
        // A call that took no time, in the instant before an I/O call began, came before it.
        return call.start >= parent.call->start &&
               (parent.kind == Kind::Application || call.end() > parent.call->start);
    };
    std::vector<PlacedCall> open;
    for (const std::deque<Call>& thread : calls.threads) {
        for (const Call& call : std::views::reverse(thread)) {
            const Context& context = calls.contexts[call.context];
            const Kind kind = catalogue.operations[context.operation].kind;
            if (context.isAggregate()) {
                visit(PlacedCall{&call, &context, kind});
                continue;
            }
            for (; !open.empty() && !encloses(open.back(), call); open.pop_back()) visit(open.back());
            // Filled in place: copying it just after its fields were set would stall.
            PlacedCall& placed = open.emplace_back();
            placed.call = &call;
            placed.context = &context;
            placed.kind = kind;
            if (open.size() > 1) {
                PlacedCall& parent = open[open.size() - 2];
                parent.timeInChildren +=
                    std::min(call.duration, parent.call->duration - parent.timeInChildren);
                placed.caller = parent.kind == Kind::Application ? parent.context->operation : parent.caller;
                placed.nested = parent.nested || isIo(parent.kind);
            }
        }
        for (; !open.empty(); open.pop_back()) visit(open.back());
    }
}

/// The totals of the calls that start in the interval, or of all.
CallSums addUp(const Catalogue& catalogue, const Calls& calls, const std::optional<Interval>& interval = {});

}  // namespace stagescope::io
