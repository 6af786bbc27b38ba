// The lines above a profile in which Stagescope keeps what Daffodil's format has no place for.
#pragma once

#include "model/run/caveats.h"

namespace stagescope::daffodil {

/// A file records a caveat in a line above its first section, where Daffodil's load() passes over it: this
/// mark, then the stage's name.
std::string_view markOf(Caveat caveat);

/// In the same place, this says that a process which is listed twice was not counted twice.
inline constexpr std::string_view namesakesMark = "Distinct workers share a host, a pid and a start time.";

/// The recorder starts each of its profiles with this and an id that no other process has.
inline constexpr std::string_view recorderIdMark = "Recorded by Stagescope, as process:";

}  // namespace stagescope::daffodil
