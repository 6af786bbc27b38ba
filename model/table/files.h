// Reads files within a limit, and saves them atomically.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace stagescope {

using Path = std::filesystem::path;

/// Throws Failure.
std::string readBytes(const Path& file, std::uintmax_t maxBytes);

/// The file as UTF-8, unpacked if it is named *.gz. A byte order mark names its encoding. Throws Failure.
std::string readText(const Path& file, std::uintmax_t maxBytes);

struct Output {
    Path file;
    std::string content;
};

/// Replaces each file atomically, and none until all are written. Throws Failure if that fails, or if an
/// output is one of `inputs` under any name.
void saveFiles(const std::vector<Output>& outputs, const std::vector<Path>& inputs = {});

}  // namespace stagescope
