#include "model/run/metric.h"

#include "model/run/columns.h"
#include "model/run/time_kind.h"

namespace stagescope {
namespace {

Metric ofStacks(Column column, double noiseFloor, std::string_view viewColumn, std::string_view marginTitle) {
    column.additive = column.bar = true;
    return {.column = std::move(column),
            .topic = &topics::stacks,
            .noiseFloor = noiseFloor,
            .view = "lines",
            .viewColumn = viewColumn,
            .marginTitle = marginTitle};
}

}  // namespace

Metric Metric::asSampled() const {
    Metric metric = *this;
    metric.column.sampled = true;
    if (name() != metrics::samples().name()) metric.column.title += " (sampled)";
    return metric;
}

const std::vector<Metric>& metrics::ofAnyRun() {
    static const std::vector<Metric> all = {{.column = columns::processTime, .noiseFloor = slightSeconds},
                                            {.column = columns::elapsed, .noiseFloor = slightSeconds}};
    return all;
}

const Metric& metrics::stackSeconds() {
    static const Metric metric = ofStacks({"stack_seconds", "Time in code", Unit::Seconds,
                                           "The time that the call stacks account for, added over threads."},
                                          slightSeconds, "seconds", "Time");
    return metric;
}

const Metric& metrics::stackBytes() {
    static const Metric metric =
        ofStacks({"stack_bytes", "Bytes in code", Unit::Bytes, "The bytes that the call stacks account for."},
                 slightBytes, "bytes", "Bytes");
    return metric;
}

const Metric& metrics::workingSeconds() {
    static const Metric metric =
        ofStacks({.name = "working_seconds",
                  .title = "Working",
                  .unit = Unit::Seconds,
                  .meaning = "Time in which threads ran, outside imports. A library's own threads count for "
                             "the line that waited for them.",
                  .detail = true},
                 slightSeconds, "working_seconds", "Working");
    return metric;
}

const Metric& metrics::waitingSeconds() {
    static const Metric metric =
        ofStacks({.name = "waiting_seconds",
                  .title = "Waiting",
                  .unit = Unit::Seconds,
                  .meaning = "Time that threads spent asleep, in I/O or waiting for a lock.",
                  .detail = true},
                 slightSeconds, "waiting_seconds", "Waiting");
    return metric;
}

const Metric& metrics::queuedSeconds() {
    static const Metric metric =
        ofStacks({.name = "queued_seconds",
                  .title = "Queued",
                  .unit = Unit::Seconds,
                  .meaning = std::string(timeKinds[placeOf(TimeKind::Queued)].meaning),
                  .detail = true},
                 slightSeconds, "queued_seconds", "Queued");
    return metric;
}

const Metric& metrics::raisedBytes() {
    static const Metric metric =
        ofStacks({.name = "raised_bytes",
                  .title = "Peak raised",
                  .unit = Unit::Bytes,
                  .meaning = "The part of each process's peak memory that was added while it ran, added up.",
                  .detail = true},
                 5 * slightBytes, "raised_bytes", "Peak raised");
    return metric;
}

const Metric& metrics::samples() {
    static const Metric metric = ofStacks({"samples", "Samples", Unit::Decimal,
                                           "The weight of the call stacks, where their file gives no unit."},
                                          slightCalls, "samples", "Samples");
    return metric;
}

}  // namespace stagescope
