// Enters a table call that has ended in the ledger, with the tables that it used and made.
#pragma once

#include <cstdint>

#include "base/memory.h"
#include "base/system.h"
#include "tables/table_method.h"

namespace recorder {

/// It has no destructor, for the reason given at Ref.
struct Call {
    const TableMethod& method;
    Address caller = 0;
    Id path = none;
    Id origin = none;  // of the table that it is called on
    Id taken = none;
    Id file = none;
    Id originMade = none;
    std::int64_t rows = -1;
    unsigned typeSigns = 0;
    Nanoseconds start = 0, end = 0, time = 0;
    bool isStep = false;  // of an iterator, and so no call of its own
};

void enterResult(Call& call, const Arguments& arguments, PyObject* result);
void enterRaised(const Call& call);

/// For steps of an iterator that gave no table.
void enterTime(Call& call);

/// To the program, a view that the library makes for itself is still the table that it was made of.
void passOriginOn(const Call& call, const Arguments& arguments, PyObject* view);

}  // namespace recorder
