// Finds the containers that a loop may change without touching any table.
#pragma once

#include "model/python/module.h"

// A loop *owns* a container that was made on the spot and that nothing else got hold of before the loop
// ended. Such a container cannot be a row of a table, so the loop may change it.
namespace stagescope::python {

/// Of a variable, or of an item of a dict whose items are all owned too: `groups[key]`,
/// `groups.setdefault(key, [])`.
bool isOwn(const Module& module, const Node& expression, const Node& loop);

/// The same, and sure to be a dict. Assigning to an item of a table changes a row that others may share.
bool isOwnDict(const Module& module, const Node& expression, const Node& loop);

/// Whether the target of `+=` or its like could be a list that the loop does not own.
bool mayChangeOthersList(const Module& module, const Node& assignment, const Node& loop);

}  // namespace stagescope::python
