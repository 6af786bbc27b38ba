// Adds a recording to a run folder, or replaces one, without ever losing the old.
#pragma once

#include "model/record/record_request.h"
#include "model/record/stage/recorded_stages.h"

namespace stagescope {

/// One recording's place in a run folder, which other recorders may be using at the same time.
///
/// A recording that replaces a stage is out of sight until one write of the manifest switches to it, so being
/// killed at any point leaves the old stage or the new one. Any other is in the manifest from its start.
class StageSlot {
public:
    /// Clears what killed recorders left. Throws Failure if the stage cannot be recorded as requested.
    /// `remarks` gets a sentence for each thing in the folder that the user has to see to.
    /// Unless `isNamed`, the stages are not known yet, and `recording.stage` only stands for the command.
    StageSlot(const Path& folder, StageEntry recording, RecordRequest::IfPresent ifPresent,
              std::vector<std::string>& remarks, bool isNamed = true);
    StageSlot(const StageSlot&) = delete;
    StageSlot& operator=(const StageSlot&) = delete;
    ~StageSlot();

    [[nodiscard]] const Path& folder() const { return folder_; }
    [[nodiscard]] const Staging& staging() const { return *staging_; }
    [[nodiscard]] Staging& staging() { return *staging_; }
    [[nodiscard]] bool replaces() const { return replaces_; }

    /// Has the profiles wait in the staging folder, for a command that may not write to the run's.
    void keepOutOfRun() { isKeptOut_ = true; }

    /// Where the command's processes are to write their profiles.
    [[nodiscard]] Path profileFolder() const {
        return stagesProfiles() ? staging_->profileFolder() : folder_;
    }

    /// Ends the recording, and says what it left.
    Staging::Contents close();

    /// Makes the recording part of the run. If it throws, a stage that was to be replaced is as it was.
    /// Returns the names of the stages that it has in the run.
    std::vector<std::string> save(const std::vector<RecordedStage>& stages, int exitCode, bool lostFigures);

private:
    [[nodiscard]] bool stagesProfiles() const { return replaces_ || isKeptOut_; }
    void takePlace(Manifest& manifest);
    [[nodiscard]] std::vector<std::string> namesToReplace(const Manifest& manifest,
                                                          const std::vector<RecordedStage>& stages) const;
    void remarkOnAdditions(const Manifest& manifest, const std::vector<RecordedStage>& stages);
    [[nodiscard]] std::vector<StageEntry> entriesFor(const std::vector<RecordedStage>& stages, int exitCode,
                                                     bool lostFigures,
                                                     const std::map<Path, std::string>& newNames) const;
    void enter(std::vector<StageEntry> entries, const std::vector<RecordedStage>& stages,
               Manifest& manifest) const;
    std::vector<std::string> moveIn(const std::vector<Path>& files, Manifest& manifest) const;
    void removeLeftovers();

    Path folder_;
    StageEntry recording_;
    RecordRequest::IfPresent ifPresent_;
    bool isNamed_;
    std::vector<std::string>& remarks_;
    std::optional<Staging> staging_;
    bool replaces_ = false;
    bool isKeptOut_ = false;
    bool closed_ = false;
};

}  // namespace stagescope
