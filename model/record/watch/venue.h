// Where a command runs: among the real files, or over a rehearsal's private layer.
#pragma once

#include "model/record/processes/supervisor.h"
#include "model/record/watch/notes.h"

namespace stagescope {

/// This class itself is the real files.
class Venue {
public:
    /// `folder` is a private one, for what is noted of the commands.
    explicit Venue(Path folder) : folder_(std::move(folder)) {}
    Venue(const Venue&) = delete;
    Venue& operator=(const Venue&) = delete;
    virtual ~Venue() = default;

    /// An empty one, which the command may write to.
    Path newFolder();

    [[nodiscard]] virtual bool isRehearsal() const { return false; }

    /// Whether the recording changed the file. A database may then find nothing to write, and is an output
    /// still.
    [[nodiscard]] virtual bool wasUpdatedAlready(const Path& /*file*/) const { return false; }

    /// Lets commands write to a folder of ours.
    virtual void share(const Path& /*folder*/) {}

    virtual Supervisor::Ending run(Supervisor& supervisor, const Supervisor::Launch& launch) {
        return supervisor.run(launch);
    }

    /// The changes of the last command that the venue itself saw.
    virtual std::vector<Note> takeChanges() { return {}; }

    /// The absolute path with its links followed, as the command sees them.
    virtual Path resolved(const Path& path);

    /// Where the content of a resolved path lies on disk. Nothing need be there.
    virtual Path placeOf(const Path& path) { return path; }

    /// Empty for anything but a folder.
    virtual std::vector<std::string> namesIn(const Path& folder);

private:
    Path folder_;
    int folders_ = 0;
};

}  // namespace stagescope
