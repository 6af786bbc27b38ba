#pragma once

#include <map>
#include <optional>

#include "model/table/files.h"

namespace stagescope {

/// A hash of each line of a source file.
using Fingerprint = std::vector<std::uint32_t>;

struct RecordedSource {
    Path file;  // relative to the manifest's folder
    Fingerprint lines;
};

/// One `stagescope record`. A stage that was appended to has several.
struct Recording {
    std::string id;
    std::string stage;
    std::optional<int> exitCode;  // none while it runs; minus the signal's number if one ended it
    std::map<std::string, RecordedSource> sources;  // by module
    std::vector<std::string> traces;                // names of files in the folder

    /// "exit code 3" or "signal 9".
    [[nodiscard]] std::string ending() const;
};

inline constexpr std::string_view manifestName = "stagescope.json";

/// Empty if the folder has no manifest. Throws Failure for one that is damaged or of a later version.
std::vector<Recording> readManifest(const Path& folder);
void writeManifest(const Path& folder, const std::vector<Recording>& recordings);

}  // namespace stagescope
