// Adds a recording to a run folder, or replaces one, without ever losing the old.
#pragma once

#include "model/record/record.h"
#include "model/record/staging.h"
#include "model/run/manifest.h"

namespace stagescope {

/// One recording's place in a run folder, which other recorders may be using at the same time.
///
/// A recording that replaces a stage is out of sight until one write of the manifest switches to it, so being
/// killed at any point leaves the old stage or the new one. Any other is in the manifest from its start.
class StageSlot {
public:
    /// Clears what killed recorders left. Throws Failure if the stage cannot be recorded as requested.
    /// `remarks` gets a sentence for each thing in the folder that the user has to see to.
    StageSlot(const Path& folder, Recording recording, RecordRequest::IfPresent ifPresent,
              std::vector<std::string>& remarks);
    StageSlot(const StageSlot&) = delete;
    StageSlot& operator=(const StageSlot&) = delete;
    ~StageSlot();

    [[nodiscard]] const Path& folder() const { return folder_; }
    [[nodiscard]] const Staging& staging() const { return *staging_; }
    [[nodiscard]] Staging& staging() { return *staging_; }
    [[nodiscard]] bool replaces() const { return replaces_; }

    /// Where the command's processes are to write their profiles.
    [[nodiscard]] Path profileFolder() const { return replaces_ ? staging_->profileFolder() : folder_; }

    /// Ends the recording, and says what it left.
    Staging::Contents close();

    /// Makes the recording part of the run. If it throws, a stage that was to be replaced is as it was.
    void save(const Staging::Contents& contents, int exitCode, std::map<std::string, RecordedSource> sources);

private:
    void takePlace(Manifest& manifest, RecordRequest::IfPresent ifPresent);
    [[nodiscard]] std::vector<std::string> namesToReplace(const Manifest& manifest, bool withProfiles) const;
    std::vector<std::string> moveIn(const std::vector<Path>& files, Manifest& manifest) const;
    void removeLeftovers();

    Path folder_;
    Recording recording_;
    std::vector<std::string>& remarks_;
    std::optional<Staging> staging_;
    bool replaces_ = false;
    bool closed_ = false;
};

}  // namespace stagescope
