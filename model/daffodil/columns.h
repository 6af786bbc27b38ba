#pragma once

#include "model/table/table.h"

// Columns that several tables have, so that each has one name and one meaning everywhere.
namespace stagescope::daffodil::columns {

inline const Column stage{"stage", "Stage", Unit::Stage, "The pipeline stage, as it was named when profiled.",
                          true};
inline const Column method{"method", "Method", Unit::Text, "The Daf method that was called.", true};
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
    .meaning = "Calls made by the program. Calls that Daf makes inside them are not counted.",
    .additive = true};
inline const Column seconds{
    .name = "seconds",
    .title = "Time",
    .unit = Unit::Seconds,
    .meaning = "Time inside the calls, callbacks included and the profiler's overhead not.",
    .additive = true,
    .bar = true};
inline const Column share{"share", "Share", Unit::Share,
                          "Its part of all the time in Daf in the chosen stages."};
inline const Column mean{"mean_seconds", "Mean", Unit::Seconds, "Time divided by calls."};
inline const Column tables{.name = "tables",
                           .title = "Tables",
                           .unit = Unit::Count,
                           .meaning = "How many tables were made.",
                           .additive = true};

inline const Column host{"host", "Host", Unit::Text, "The machine it ran on.", true};
inline const Column pid{"pid", "Process", Unit::Id, "Its process id.", true};
inline const Column started{"started", "Started", Unit::Text, "When recording began, in local time."};
inline const Column processes{.name = "processes",
                              .title = "Processes",
                              .unit = Unit::Count,
                              .meaning = "Processes that left figures.",
                              .additive = true};
inline const Column processTime{
    .name = "seconds",
    .title = "Process time",
    .unit = Unit::Seconds,
    .meaning =
        "Each process's time from start to end, added up. Parallel ones make it exceed the elapsed time.",
    .additive = true,
    .bar = true};
inline const Column elapsed{
    .name = "elapsed_seconds",
    .title = "Elapsed",
    .unit = Unit::Seconds,
    .meaning =
        "From the start of a stage's first process to the end of its last. Profiles give starts in whole "
        "seconds, so with several processes it can be up to a second out.",
    .bar = true};
inline const Column status{
    "status", "Status", Unit::Text,
    "Failed: the command ended in error. Partial: a process left only a snapshot. Incomplete: files are "
    "missing, cut or damaged. Upper bound: forked workers repeated their parent's totals."};

inline Column withBar(Column column) {
    column.bar = true;
    return column;
}

inline Column meaning(Column column, std::string text) {
    column.meaning = std::move(text);
    return column;
}

}  // namespace stagescope::daffodil::columns
