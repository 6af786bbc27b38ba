#include "tables/outer_calls.h"

#include <algorithm>

#include "stacks/layout.h"

namespace recorder::outerCalls {
namespace {

using Calls = std::vector<OuterCall>;
thread_local Calls ofThread;

Calls::reverse_iterator madeFrom(Calls& calls, Address frame) {
    return std::find_if(calls.rbegin(), calls.rend(),
                        [&](const OuterCall& call) { return call.caller == frame; });
}

}  // namespace

OuterCall* around(Address frame) {
    Calls& calls = ofThread;
    if (calls.empty()) return nullptr;
    OwnMemory memory;
    // A library's calls to itself all come here, and nearly always one call is in progress.
    if (calls.size() == 1) {
        const Address wanted = calls.front().caller;
        while (frame && frame != wanted) frame = callerOf(memory, frame);
        return frame == wanted ? calls.data() : nullptr;
    }
    for (;; frame = callerOf(memory, frame)) {
        if (const auto call = madeFrom(calls, frame); call != calls.rend()) return &*call;
        if (!frame) return nullptr;
    }
}

bool hide(Address caller, const TableLibrary& library) {
    const OuterCall* outer = around(caller);
    return outer && !outer->drainsIterator && (!library.isDaffodil() || outer->library->isDaffodil());
}

void enter(OuterCall call) {
    ofThread.push_back(std::move(call));
}

OuterCall leave(Address caller) {
    Calls& calls = ofThread;
    const auto found = madeFrom(calls, caller);
    if (found == calls.rend()) return {};
    OuterCall call = std::move(*found);
    calls.erase(std::next(found).base());
    return call;
}

void forget() {
    ++generation;
    ofThread.clear();
}

}  // namespace recorder::outerCalls
