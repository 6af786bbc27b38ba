// Sorts the files that a command touched into its inputs, its outputs and its code.
#pragma once

#include "model/record/watch/touches.h"
#include "model/record/watch/watch.h"

namespace stagescope {

/// A database's content is partly in such a file beside it.
inline constexpr std::array<std::string_view, 4> companionEndings = {"-wal", "-shm", "-journal", ".wal"};

/// Fills in those three and the footprint, by what is there now that the command has ended.
void sortFiles(std::map<Path, Touch> touches, const WatchRequest& request, Venue& venue,
               Execution& execution);

/// Adds the digests of what the files hold, where the stage's Python has a reader for them.
void digestContents(Execution& execution);

}  // namespace stagescope
