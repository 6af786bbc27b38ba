// Reads a source file, which may be a member of a zip file, as in app.pyz/work.py.
#pragma once

#include "model/table/files.h"

namespace stagescope {

/// The file itself, or the zip file that its path leads into. Empty if there is neither.
Path fileOnDisk(const Path& source);

/// Throws Failure.
std::string readSource(const Path& source);

}  // namespace stagescope
