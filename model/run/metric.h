// What a run measures. Comparisons, gates, listings and exports work from these, whatever file gave them.
#pragma once

#include "model/table/table.h"

namespace stagescope {

/// A kind of thing that is measured. A view names the one that it needs.
struct Topic {
    std::string_view noun;   // as in "The run has no traces"
    bool isOptional = true;  // a stage that has it in only one of two runs can still be compared
};

namespace topics {
inline constexpr Topic tableCalls{"Daffodil profiles", false};
inline constexpr Topic io{"traces"};
inline constexpr Topic stacks{"call stacks"};
inline constexpr Topic recordings{"recordings of Stagescope's own"};
}  // namespace topics

struct Metric {
    Column column;                 // of the stages view; it has the name, the unit and whether figures add up
    const Topic* topic = nullptr;  // null for what any run has
    double noiseFloor = 0;         // a gate ignores growth up to this, however large a percentage it is
    std::string_view view, viewColumn;  // where to look for the rows behind a change
    std::string_view where;             // for a part of the process time, such as "in Daf"
    bool isSteady = false;         // it varies less than the process time, and so can judge a short stage
    std::string_view marginTitle;  // set if it is known for each line of source
    std::string_view otherName;    // a gate may call it this, if the runs have no metric of that name

    [[nodiscard]] const std::string& name() const { return column.name; }
    [[nodiscard]] Metric asSampled() const;
};

/// Starting Python varies by this much.
inline constexpr double slightSeconds = 0.25;
inline constexpr double slightBytes = 1 << 20;
inline constexpr double slightCalls = 20;

namespace metrics {

/// Process time and elapsed time.
const std::vector<Metric>& ofAnyRun();

/// What call stacks can be weighed in.
const Metric& stackSeconds();
const Metric& stackBytes();
const Metric& samples();
const Metric& workingSeconds();
const Metric& waitingSeconds();
const Metric& queuedSeconds();
const Metric& raisedBytes();

}  // namespace metrics

}  // namespace stagescope
