// Files from resources/ are compiled into the program, so it needs nothing beside it.
#pragma once

#include "model/table/files.h"

namespace stagescope {

/// The contents of a file of resources/.
std::string bundledFile(std::string_view name);

/// Copies a folder of resources/ to `target`, leaving files that are already there. Throws Failure.
void unpackBundled(std::string_view folder, const Path& target);

/// The same, into a folder of the cache that is named after the contents.
Path unpackedInCache(std::string_view folder);

/// The sample's profile_run folder.
inline Path sampleRun() {
    return unpackedInCache("sample") / "profile_run";
}

}  // namespace stagescope
