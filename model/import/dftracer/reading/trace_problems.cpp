#include "model/import/dftracer/reading/trace_problems.h"

#include <set>

#include "model/base/text.h"

namespace stagescope::dftracer {
namespace {

/// The functions of the calls that `holds` picks, as a list for a message; empty if there are none.
std::string functionsWhere(const Assembler& assembler, const auto& holds) {
    std::set<std::string> names;
    for (const Context& context : assembler.calls.contexts) {
        if (holds(context)) names.insert(assembler.catalogue.operations[context.operation].name);
    }
    return listed({names.begin(), names.end()}, 4);
}

std::string functionsWith(const Assembler& assembler, Evidence evidence) {
    return functionsWhere(assembler,
                          [&](const Context& one) { return one.size == evidence || one.result == evidence; });
}

}  // namespace

void addProblemsOfCalls(const Assembler& assembler, const trace::Path& file, std::vector<Problem>& problems) {
    const auto warn = [&](std::uint64_t line, const std::string& cause,
                          const std::string& action) -> Problem& {
        return problems.emplace_back(
            Problem{Severity::Warning, file, static_cast<std::int64_t>(line), cause, action});
    };
    if (assembler.unusable > 0) {
        warn(assembler.firstUnusable, "the event lacks a name, a time or a duration",
             "Passed over; the file has " + counted(assembler.unusable, "such event"))
            .losesFigures = true;
    }
    if (assembler.untimed > 0) {
        warn(assembler.firstUntimed, "the event's start, ts, is not on the clock of the others",
             "It is counted, but kept off the time axis; the file has " +
                 counted(assembler.untimed, "such event"));
    }
    const auto& contexts = assembler.calls.contexts;
    if (const auto uncounted = std::ranges::count(contexts, 0, &Context::count); uncounted > 0) {
        warn(0, "has " + counted(uncounted, "aggregate") + " whose number of calls DFTracer 2.0 overwrote",
             "Their time and bytes count; the calls of their rows are not known");
    }
    if (const std::string names = functionsWith(assembler, Evidence::NoFields); !names.empty()) {
        warn(0,
             "gives no sizes or results for " + names + ", as it was traced without DFTRACER_INC_METADATA=1",
             "Their bytes and failures are not known");
    }
    if (const std::string names = functionsWith(assembler, Evidence::Blurred); !names.empty()) {
        warn(0, "has aggregates of " + names + " whose sums do not determine their bytes or failures",
             "Those are not known; trace with DFTRACER_ENABLE_AGGREGATION=0 to keep them");
    }
    const auto neverSized = [](const Context& one) { return one.size == Evidence::NeverTraced; };
    if (const std::string names = functionsWhere(assembler, neverSized); !names.empty())
        warn(0, "has calls of " + names + ", whose sizes DFTracer does not record",
             "Sums of bytes leave them out");
}

}  // namespace stagescope::dftracer
