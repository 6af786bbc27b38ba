// The table calls that this thread is inside of. A flag would not do, as greenlets take turns on one thread.
#pragma once

#include "base/memory.h"
#include "base/system.h"
#include "tables/table_method.h"

namespace recorder {

struct OuterCall {
    Address caller = 0;
    const TableLibrary* library = nullptr;
    Id path = none;  // none if it is not recorded

    /// It was given an iterator, as in `concat(read_csv(file) for file in files)`. What that runs is the
    /// program's.
    bool drainsIterator = false;

    // Of the calls that were recorded inside it.
    Nanoseconds timeOfInnerCalls = 0;
    std::vector<Id> originsLeftByInnerCalls;
};

namespace outerCalls {

/// The innermost that this frame or one of its callers made; null if there is none. It lasts until the next
/// enter() or leave().
OuterCall* around(Address frame);

/// Whether a call from this frame is only a part of one that is in progress.
bool hide(Address caller, const TableLibrary& library);

void enter(OuterCall call);
OuterCall leave(Address caller);

/// In a forked child. The calls in progress are its parent's.
void forget();

/// Changes with each forget().
inline unsigned generation = 0;

}  // namespace outerCalls
}  // namespace recorder
