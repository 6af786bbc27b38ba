// How files are named in a recording: without secrets, and without more of the machine's paths than it takes.
#pragma once

#include <string>

namespace recorder {

/// Both are absolute. The result may start with "..".
std::string relativePath(const std::string& path, const std::string& base);

/// A URL loses its credentials, query and fragment. A path becomes relative to `root` if it lies below it.
std::string dataFileName(const std::string& given, const std::string& workingFolder, const std::string& root);

bool startsWith(const std::string& text, const std::string& start);
bool endsWith(const std::string& text, const std::string& end);

// `standardLibrary` is its folder.
bool isOfStandardLibrary(const std::string& file, const std::string& standardLibrary);
bool isOfLibrary(const std::string& file, const std::string& standardLibrary);

/// Whether it starts with a scheme and "://".
bool isUrl(const std::string& text);

}  // namespace recorder
