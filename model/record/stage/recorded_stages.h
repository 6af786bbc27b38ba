// Sorts the files that a command left into the stages that its processes named.
#pragma once

#include "model/record/stage/staging.h"
#include "model/record/watch/venue.h"
#include "model/run/interval.h"
#include "model/run/manifest/manifest.h"

namespace stagescope {

/// A process that left only a snapshot.
struct Unfinished {
    std::string id, lastSeen;
};

struct RecordedStage {
    std::string name;
    std::vector<Path> profiles;  // with the recorder's own files
    std::vector<Path> traces;
    std::map<std::string, RecordedSource> sources;
    bool hasFailed = false;         // by the word of one of its processes
    std::vector<std::string> gaps;  // why some of it could not be recorded
    std::vector<Interval> lives;    // of its processes
    std::vector<OutputNote> outputs;
    Watched watched;
    std::map<std::int64_t, Unfinished> unfinished;  // by pid
    std::optional<HeldMemory> memory;
    std::optional<bool> wasKilledForMemory;
    std::map<std::string, double> killedAt;

    [[nodiscard]] bool hasFigures() const { return !profiles.empty() || !traces.empty(); }
};

/// The source files as a command saw them.
struct CodeThatRan {
    Venue& venue;
    std::filesystem::file_time_type started;

    /// Two files of one name, or one that was edited meanwhile, cannot be vouched for.
    [[nodiscard]] std::optional<std::string> textOf(const Path& source) const;
};

/// The first is `commandStage`, even if it has no files. It gets whatever names no stage. The rest are as
/// they began. Sources that were edited meanwhile get no fingerprint.
std::vector<RecordedStage> sortIntoStages(const Staging::Contents& contents, const std::string& commandStage,
                                          const Path& runFolder, const CodeThatRan& code);

}  // namespace stagescope
