// Follows each table from the call that made it until it is freed, without keeping it alive.
#pragma once

#include <cstdint>

#include "ledger.h"
#include "tables/table_library.h"

namespace recorder {

/// It is the callback of a weak reference to its table, and lives as long as that.
struct LiveTable {
    PyObject object;
    PyObject* weakReference;
    Address table;
    const TableLibrary* library;
    std::uint64_t birth;  // counts up
    Id origin;            // none until it is entered in the ledger
    Shape shape, largest;
    const Part* maker;
    TableSums* sums;  // of its maker; null for an alias, and in a forked child
    std::int64_t cellsMeasured;

    // For a view that the library made for itself, which is counted as one with the table that it was made
    // of.
    LiveTable* original;
    bool isWeightless;  // until its shape changes, or it outlives the original
};

/// Hold the global lock for all of these.
namespace liveTables {

/// False with a Python error set.
bool setUp();

/// Null if it is not being followed.
LiveTable* find(PyObject* table);

/// Starts to follow it if need be. Null if it cannot be followed.
LiveTable* follow(PyObject* table, const TableLibrary& library);

// For these three, hold the ledger's lock too.
void enterAsAlias(LiveTable& table, LiveTable& original, const Shape& shape);
void enter(LiveTable& table, Id origin, Part& part);
void resize(LiveTable& table, const Shape& shape, const Part* part);

/// Estimates the bytes of the live tables, if they have changed enough and there is time. Says whether it
/// did.
bool measureIfDue(Nanoseconds clock);

/// In a forked child, whose parts are new.
void forgetMakers();

}  // namespace liveTables

}  // namespace recorder
