// Opens a zip or a tar of a run.
#pragma once

#include "model/base/problem.h"
#include "model/base/progress.h"
#include "model/table/files.h"

namespace stagescope {

/// By its name: a zip, or a tar with any usual compression.
bool isArchive(const Path& file);

/// The profiles, traces and manifests of an archive, in a private temporary folder for as long as this lives.
class UnpackedArchive {
public:
    /// Throws Failure if the archive is damaged or past a limit, and Cancelled.
    UnpackedArchive(Path archive, Progress& progress);

    /// The folder to open in the archive's place.
    [[nodiscard]] const Path& folder() const { return runFolder_; }

    /// The text with the temporary folder's path replaced by the archive's, which the user knows.
    [[nodiscard]] std::string named(std::string_view text) const;

private:
    /// Locked while in use, so that one left by a killed process can be told and deleted.
    struct TemporaryFolder {
        TemporaryFolder();
        TemporaryFolder(const TemporaryFolder&) = delete;
        TemporaryFolder& operator=(const TemporaryFolder&) = delete;
        ~TemporaryFolder();

        Path path;
        int lock = -1;
    };

    Path archive_;
    TemporaryFolder temporary_;
    Path runFolder_;
};

}  // namespace stagescope
