// Compares what takes left, by what the files hold.
#pragma once

#include "model/proof/ignored.h"
#include "model/proof/rehearser.h"

namespace stagescope {

/// What the user lets pass as the same.
struct Leniency {
    double tolerance = 1e-12;  // relative
    bool anyOrder = false;
    Ignored ignored;
};

struct ComparedOutput {
    OutputComparison comparison;
    bool followsClock = false;  // the old content has an instant, a date or a duration of its execution
    bool needsLeaping = false;  // what differs may be such a duration, or the number of a line
    Path oldPlace, newPlace;    // empty where there is no content
    Path path;
};

/// Whether each output has a like one with the same digest, so that no more need be read.
bool haveSameDigests(const Take& one, const Take& other);

struct OldTakes {
    const Take& first;
    const Take* again = nullptr;  // shows what varies by itself; without it, nothing does
    const Take* leaping =
        nullptr;  // its clock leapt ahead and its lines were moved, which shows the figures that follow those
};

/// With `readsAll`, even outputs with equal digests are read.
std::vector<ComparedOutput> compareTakes(const OldTakes& old, const Take& edited, const Leniency& leniency,
                                         bool readsAll = false);

}  // namespace stagescope
