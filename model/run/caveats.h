// The marks that a stage's figures can carry, such as "failed".
#pragma once

#include <array>
#include <set>
#include <string>

#include "model/base/names.h"

namespace stagescope {

/// Why a stage's totals are not the plain truth.
enum class Caveat { Failed, Partial, Incomplete, UpperBound };

using Caveats = std::set<std::pair<NameId, Caveat>>;

inline constexpr std::array allCaveats = {Caveat::Failed, Caveat::Partial, Caveat::Incomplete,
                                          Caveat::UpperBound};

inline constexpr std::string_view completeStatus = "complete";

/// "complete", or words such as "failed, partial".
std::string statusOf(const Caveats& caveats);

bool hasCaveat(const Caveats& caveats, Caveat caveat);
Caveats caveatsOfStage(const Caveats& caveats, NameId stage);

}  // namespace stagescope
