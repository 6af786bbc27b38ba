// Adds up the notes about files to what a command did to each.
#pragma once

#include <map>

#include "model/record/watch/venue.h"

namespace stagescope {

struct Touch {
    std::size_t order = 0;             // of its first note
    std::optional<std::string> stage;  // that last changed it, or else that first looked at it
    bool existed = true;               // before the command

    // Of the file that was there before the command.
    bool wasRead = false;
    bool wasTested = false;
    std::int64_t earlierSize = -1, earlierModified = 0;  // if it was opened for writing, or deleted

    bool wasAppendedTo = false;
    bool wasStamped = false;  // given a time, which counts as appending nothing
    bool wasOpenedForUpdate = false;
    bool wasReplaced = false;    // truncated, made, or the target of a move
    bool wasRemoved = false;     // deleted or moved away
    bool isOnlyDeleted = false;  // it was a file, and was not moved away first
    bool wasFolder = false;      // and was deleted
    Path movedFrom;  // the file that was there before the command, and whose content was moved to this one

    [[nodiscard]] bool hasEarlierContent() const { return !movedFrom.empty(); }

    [[nodiscard]] bool mayHaveChanged() const {
        return wasAppendedTo || wasOpenedForUpdate || wasReplaced || wasRemoved;
    }
};

/// By resolved path. `changes` count only for files of which `notes` tell no change.
std::map<Path, Touch> touchesOf(const std::vector<Note>& notes, const std::vector<Note>& changes,
                                Venue& venue);

/// Whether it is the kernel's, Python's, a library's or ours, and so neither an input nor an output.
bool isNobodysData(const Path& file);

/// Whether it is part of the system, which programs read as a matter of course.
bool isOfSystem(const Path& file);

}  // namespace stagescope
