#pragma once

#include "model/run/run.h"

namespace stagescope {

/// The files that the paths stand for, each once, a folder's in the order of their names. Throws Failure for
/// a path that is missing or a folder that holds nothing to read.
std::vector<Path> findRunFiles(const std::vector<Path>& paths);

bool hasProfileName(const Path& file);

/// By its name, or for a file that was named some other way, by being gzip or JSON.
bool isTrace(const Path& file);

/// Stamps of every file that could be part of a run opened with these paths. It reads none of them.
std::map<Path, FileStamp> stampsUnder(const std::vector<Path>& paths);

}  // namespace stagescope
