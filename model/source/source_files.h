// Reads a source file, which may be a member of a zip file, as in app.pyz/work.py.
#pragma once

#include <map>

#include "model/table/files.h"

namespace stagescope {

/// Texts that stand in for those on disk, as a rehearsal serves them. A file need not be there.
using SourceTexts = std::map<Path, std::string>;

/// The file itself, or the zip file that its path leads into. Empty if there is neither.
Path fileOnDisk(const Path& source);

/// Throws Failure.
std::string readSource(const Path& source, const SourceTexts& served = {});

}  // namespace stagescope
