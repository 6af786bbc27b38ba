// The passes that simplify generated code, such as folding constants and unrolling loops.
#pragma once

#include "model/python/edits.h"

// Each pass gives changes that are right on their own. They are made, the source is parsed again, and the
// passes are repeated until none has a change.
namespace stagescope::optimize {

using namespace python;

/// Which code a pass may touch: a statement, or for a variable, its binding and each read.
using Wanted = std::function<bool(const Node&)>;

using Pass = std::vector<Change> (*)(const Module&, const Wanted&);

/// `for x in (a, b): body` becomes `x = a; body; x = b; body`, which keeps the meaning of closures, locals()
/// and any later use of x.
std::vector<Change> unrollLoops(const Module& module, const Wanted& wanted);
std::vector<Change> substituteConstants(const Module& module, const Wanted& wanted);
std::vector<Change> foldConditions(const Module& module, const Wanted& wanted);
std::vector<Change> removeDeadStores(const Module& module, const Wanted& wanted);

/// Drops SubstituteDisabled and PostSubstituteDisabled.
std::vector<Change> dropAnnotations(const Module& module, const Wanted& wanted);

/// Whether an `optimizeCode` that returns False covers the node.
bool isOptedOut(const Node& node);

/// Whether the loop's line has the comment skipLoopUnRolling.
bool isKeptRolled(const Module& module, const Node& loop);

/// Whether the variable is ever annotated with this name.
bool isAnnotated(const Variable& variable, std::string_view annotation);

/// A number, short string, bool or None, on one line.
bool isScalarLiteral(const Node& node);

/// A scalar literal, or a list or tuple of scalars and of tuples of them.
bool isLiteral(const Node& node);

/// Whether this use of a list can neither change it nor hand it to other code.
bool onlyReadsList(const Module& module, const Node& use);

/// Whether a function's variable can be reasoned about from its text alone.
bool isPlainLocal(const Module& module, const Variable& variable);

}  // namespace stagescope::optimize
