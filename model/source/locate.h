// Searches folders for the file of a module.
#pragma once

#include "model/table/files.h"

namespace stagescope {

/// The files of one extension below a folder, without hidden folders, virtual environments and caches. Stops
/// early, shallowest first, once it has seen `mostEntries` entries.
std::vector<Path> filesUnder(const Path& folder, std::string_view extension,
                             std::size_t mostEntries = 20'000);

/// Whether a site's module could be a file at all; "<string>" could not.
bool namesAFile(std::string_view module);

/// The files under `root` that a module or script of that name could be. `filesUnderRoot` is asked only if
/// the usual places, src/ among them, have none, or for a script, which could be anywhere.
std::vector<Path> candidatesFor(std::string_view module, const Path& root,
                                const std::function<const std::vector<Path>&()>& filesUnderRoot);

/// The folder from which `file` is imported as `module`, where the module's siblings will be too.
Path importRootOf(const Path& file, std::string_view module);

}  // namespace stagescope
