// The columns that the tables of calls share, so that each has one name and one meaning everywhere.
#pragma once

#include "model/run/columns.h"

namespace stagescope::tally::columns {

using namespace stagescope::columns;

inline const Column method{"method", "Method", Unit::Text, "The method that was called.", true};
inline const Column site{"site", "Call site", Unit::Text, "The module and line that made the call.", true};
inline const Column createdAt{"created_at", "Created at", Unit::Text,
                              "The module and line that made the tables.", true};
inline const Column how{
    "how", "How", Unit::Text,
    "The method that made them. For tables made before profiling, the line is their first use.", true};
inline const Column band{"band", "Size", Unit::Band,
                         "A size band: more than the band before, up to this bound.", true};

inline const Column calls{
    .name = "calls",
    .title = "Calls",
    .unit = Unit::Count,
    .meaning = "Calls made by the program. Calls that the library makes inside them are not counted.",
    .additive = true};
inline const Column seconds{
    .name = "seconds",
    .title = "Time",
    .unit = Unit::Seconds,
    .meaning = "Time inside the calls, callbacks included and the profiler's overhead not.",
    .additive = true,
    .bar = true};
inline const Column mean{"mean_seconds", "Mean", Unit::Seconds, "Time divided by calls."};
inline const Column tables{.name = "tables",
                           .title = "Tables",
                           .unit = Unit::Count,
                           .meaning = "How many tables were made.",
                           .additive = true};

/// A run of Daffodil alone speaks of Daf, and any other of tables.
struct Words {
    explicit Words(bool isOfDaffodilAlone)
        : tables(isOfDaffodilAlone ? "Daf" : "tables"),
          time(isOfDaffodilAlone ? "Daf time" : "table time"),
          calls(isOfDaffodilAlone ? "calls to Daf" : "calls on tables") {}

    std::string tables, time, calls;
};

inline Column share(bool isOfDaffodilAlone) {
    const Words words(isOfDaffodilAlone);
    return {"share", "Share of " + words.time, Unit::Share,
            "Its part of all the time in " + words.tables + " in the chosen stages."};
}

inline Column inTables(bool isOfDaffodilAlone) {
    const Words words(isOfDaffodilAlone);
    return sum("daf_seconds", "Time in " + words.tables, Unit::Seconds,
               "Time inside " + words.calls + ". Threads can make it exceed the process time.", true);
}

}  // namespace stagescope::tally::columns
