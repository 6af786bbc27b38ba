// Finds the loop that repeats some code, and tells what stays the same in it.
#pragma once

#include "model/python/flow/call_chain.h"

namespace stagescope::python {

/// Whether it gives the same object each time round, as far as the loop's own code shows.
bool staysTheSameIn(const Phrase& phrase, const Node& loop);

/// The loops around the node that run once each time that their statement does, so that a line before that
/// can prepare for them. The outermost comes first.
Nodes loopsToPrepareFor(const Node& node);

/// The outermost of those in which all the phrases stay the same, and before which a
/// line can go that uses them. A node of no kind if there is none.
const Node& loopToPrepareFor(const Code& code, const std::vector<Phrase>& phrases);

/// Whether a loop at this level of the chain or further out repeats `node`, which is at this level.
bool isRepeated(const CallChain& chain, std::size_t level, const Node& node);

/// The reads of a loop's variable. None if the code goes on to use its last value.
std::optional<Nodes> readsInLoop(const Code& target);

/// Whether a `try` at this level or one further in could catch what the chain's code raises.
bool mayBeCaught(const CallChain& chain, std::size_t level);

}  // namespace stagescope::python
