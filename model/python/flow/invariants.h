// Finds the calls that give the same again: each time round a loop, or where they are written several times.
#pragma once

#include "model/python/module.h"

namespace stagescope::python {

struct Invariant {
    Code value;
    Code statement;  // the loop, or that which holds it, before which the value can be worked out

    /// If the value is the same for each item of a loop within that one, its `for`; otherwise nothing.
    Code innerLoop;
};

/// The largest expression around the code that is one; none if the code itself is not.
std::optional<Invariant> invariantAround(const Code& code);

/// The expression and its copies further on in its block, as far as one variable could serve them all.
std::vector<Code> withItsCopies(const Code& value);

}  // namespace stagescope::python
