// What the rules about appends share.
#pragma once

#include "model/advice/rules/rule.h"

namespace stagescope::advice {

/// Says that the patch of a call on `$table` keeps the table's length and its last row.
inline void keepLastRow(Fix& patch, const Match& append) {
    if (isReference(*append["table"]) && append.whole->parent->is("Expr"))
        patch.keepAfter(append.whole.parent(), fmt::format("len({0}), {0}.lol[-1:]", append["table"].text()));
}

}  // namespace stagescope::advice
