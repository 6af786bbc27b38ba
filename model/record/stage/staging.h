// Where a recording's files wait until they are part of the run.
#pragma once

#include <optional>

#include "model/record/stage/file_lock.h"

namespace stagescope {

/// A recording's own hidden folder inside the run folder, where every host that can write profiles can reach
/// it. It is locked while its recorder lives. The other side of it is in recorder/native/saving.cpp.
class Staging {
public:
    /// Hold the run folder's lock, or another recorder may take the new folder for a dead one.
    Staging(const Path& runFolder, const std::string& id, const std::string& stage);

    [[nodiscard]] const Path& path() const { return folder_.path; }
    [[nodiscard]] Path recorderFolder() const { return path() / "recorder"; }
    [[nodiscard]] Path traceFolder() const { return path() / "traces"; }
    [[nodiscard]] Path libraryFolder() const { return path() / "preload"; }

    /// Keeps the library, if there is one, until the next recording. A process that outlives this one still
    /// has it in LD_PRELOAD, and the loader would print an error in each program that it starts.
    void leaveLibrary() { folder_.left = libraryFolder(); }

    /// Holds the profiles, or an empty namesake of each that is written straight into the run folder.
    [[nodiscard]] Path profileFolder() const { return path() / "profiles"; }

    struct Contents {
        std::vector<Path> profiles;  // with the recorder's own files
        std::vector<Path> traces;
        bool lostFigures = false;
    };

    /// After this, no process can add a profile to the recording. Throws Failure.
    [[nodiscard]] Contents close() const;

    /// The ids of the stage's recordings whose recorders are alive.
    static std::vector<std::string> liveRecordings(const Path& runFolder, const std::string& stage);

    /// Removes the folders and drafts of recorders that were killed. Hold the run folder's lock.
    static void removeDead(const Path& runFolder);

private:
    struct OwnedFolder {
        Path path;
        Path left;  // an entry that is not removed with it
        ~OwnedFolder();
    };

    OwnedFolder folder_;
    std::optional<FileLock> lock_;  // closed first, as NFS cannot remove a folder that has an open file
};

/// In the order of their names. Throws Failure.
std::vector<Path> entriesOf(const Path& folder);

/// Whether its file system lets a shared library be loaded from it.
bool allowsLibraries(const Path& folder);

/// LD_PRELOAD cannot spell a space or a colon, so such a library is reached through a link to its folder.
/// Throws Failure.
std::string preloadName(const Path& library, const Path& link);

/// Throws Failure.
void moveFile(const Path& from, const Path& to);

}  // namespace stagescope
