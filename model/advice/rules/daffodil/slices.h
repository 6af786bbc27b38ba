// What the rules for a table that is made only to be unwrapped share.
#pragma once

#include "model/advice/rules/rule.h"

namespace stagescope::advice {

/// Of the site and those that unwrapped its tables, each of which held one `part`.
Sighting withUnwrapping(const Subject& stage, const Site& site, double gain, std::string_view part);

/// The text to go between the table and the row's position, and after that. None if the call has no patch.
using Wrapping = std::optional<std::pair<std::string, std::string>>;

/// Patches what fits `unwrapping` on the slow line. That has the holes `table` and `i`.
void addPatchByPosition(Sighting& sighting, const Subject& stage, const Pattern& unwrapping,
                        const std::function<Wrapping(const Match&, const CallChain&)>& around);

}  // namespace stagescope::advice
