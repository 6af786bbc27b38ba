// How files are named in a recording: without secrets, and without more of the machine's paths than it takes.
#pragma once

#include <string>

namespace recorder {

/// Both are absolute. The result may start with "..".
std::string relativePath(const std::string& path, const std::string& base);

/// A URL loses its credentials, query and fragment. A path becomes relative to `root` if it lies below it.
std::string dataFileName(const std::string& given, const std::string& workingFolder, const std::string& root);

/// Whether it starts with a scheme and "://".
bool isUrl(const std::string& text);

}  // namespace recorder
