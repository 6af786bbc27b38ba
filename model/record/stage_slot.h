#pragma once

#include <set>

#include "model/record/record.h"
#include "model/run/manifest.h"

namespace stagescope {

/// One recording's place in a run folder, which other recorders may be using at the same time.
/// Files that it replaces are set aside, and come back if it ends with nothing to show.
class StageSlot {
public:
    /// Throws Failure if the stage is there already and is to be neither appended to nor replaced.
    StageSlot(const Path& folder, Recording recording, RecordRequest::IfPresent ifPresent);
    StageSlot(const StageSlot&) = delete;
    StageSlot& operator=(const StageSlot&) = delete;
    ~StageSlot();

    [[nodiscard]] const Path& folder() const { return folder_; }
    [[nodiscard]] bool hasNewProfiles() const { return !profilesOfStage(false).empty(); }
    [[nodiscard]] bool hasNewFiles() const;

    /// Traces are written here, so that those of other recorders are not taken for ours, and moved by
    /// finish().
    [[nodiscard]] Path traceFolder() const {
        return folder_ / (".traces-" + recording_.id.substr(recording_.id.rfind('-') + 1));
    }

    /// False if the recording that was to be replaced has been kept instead.
    bool finish(int exitCode, std::map<std::string, RecordedSource> sources);

private:
    [[nodiscard]] std::vector<Path> profilesOfStage(bool mustBeItsOwn) const;
    [[nodiscard]] Path asideFolder() const { return folder_ / (".replaced-" + recording_.id); }
    void collectTraces();
    void restore();
    void enter(const std::vector<Recording>& recordings) const;

    Path folder_;
    Recording recording_;
    std::set<Path> filesBefore_;
    std::vector<Recording> replaced_;
    bool finished_ = false;
};

}  // namespace stagescope
