#pragma once

#include <array>
#include <set>
#include <string>

#include "model/base/names.h"

namespace stagescope::daffodil {

/// Why a stage's totals are not the plain truth.
enum class Caveat { Failed, Partial, Incomplete, UpperBound };

using Caveats = std::set<std::pair<NameId, Caveat>>;

/// A file records a caveat in a line above its first section, where Daffodil's load() passes over it: this
/// mark, then the stage's name.
std::string_view markOf(Caveat caveat);
inline constexpr std::array allCaveats = {Caveat::Failed, Caveat::Partial, Caveat::Incomplete,
                                          Caveat::UpperBound};

/// In the same place, this says that a process which is listed twice was not counted twice.
inline constexpr std::string_view namesakesMark = "Distinct workers share a host, a pid and a start time.";

inline constexpr std::string_view completeStatus = "complete";

/// "complete", or words such as "failed, partial".
std::string statusOf(const Caveats& caveats);

bool hasCaveat(const Caveats& caveats, Caveat caveat);
Caveats caveatsOfStage(const Caveats& caveats, NameId stage);

}  // namespace stagescope::daffodil
