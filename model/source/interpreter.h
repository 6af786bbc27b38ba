// Chooses the Python that parses a source file.
#pragma once

#include "model/table/files.h"

namespace stagescope::python {

/// The Python that knows a file's syntax: STAGESCOPE_PYTHON, that of a virtual environment above the file or
/// of the active one, that of the version which a run names (such as "3.12.4"), or else python3.
std::string interpreterFor(const Path& file, std::string_view versionOfRun = {});

}  // namespace stagescope::python
