// stagescope.json, in which `record` says what a run folder should hold.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "model/run/manifest/held_memory.h"
#include "model/run/manifest/observations.h"
#include "model/table/files.h"

namespace stagescope {

/// A hash of each line of a source file.
using Fingerprint = std::vector<std::uint32_t>;

struct RecordedSource {
    Path file;  // relative to the manifest's folder
    Fingerprint lines;
    Path place;  // that same path, once a loaded run has made `file` absolute. It is alike in every checkout
};

/// One more run of a stage, with no recorder.
struct Repeat {
    double elapsedSeconds = 0, cpuSeconds = 0;
    double queuedSeconds =
        0;  // the part of the elapsed time that went to other programs, or to the rehearsal
    std::optional<double> peakBytes;
};

/// One `stagescope record`. A stage that was appended to has several.
struct StageEntry {
    std::string id;
    std::string stage;
    std::optional<int> exitCode;  // none while it runs; minus the signal's number if one ended it
    std::map<std::string, RecordedSource> sources;  // by module
    std::vector<std::string> traces;                // names of files in the folder
    /// The same. None while it runs, and in version 1, which did not list them.
    std::optional<std::vector<std::string>> profiles;
    bool lostFigures = false;                        // a process could not save what it had measured
    std::optional<std::vector<OutputNote>> outputs;  // none if they were not noted
    std::optional<Watched> watched;   // none in the runs of releases that did not watch a stage
    std::optional<ProofNotes> proof;  // in the first recording of a run that `prove` made
    std::vector<Repeat> repeats;
    std::vector<Repeat> repeatsOfCommand;  // with all its stages; none once one of those was replaced
    std::optional<HeldMemory> memory;
    std::optional<bool> wasKilledForMemory;  // if one of its processes was killed, and the kernel tells
    std::map<std::string, double> killedAt;  // in seconds since 1970, by the id of a process

    /// "exit code 3" or "signal 9".
    [[nodiscard]] std::string ending() const;
};

/// As in "was killed by the kernel for lack of memory".
std::string killedInWords(std::optional<bool> wasForMemory);

struct Manifest {
    std::vector<StageEntry> recordings;

    /// Names of files in the folder that are not part of the run. Replacing a stage takes many steps, and
    /// changing this list from the new files to the old ones is the one step that makes the switch.
    std::set<std::string> leftovers;
};

inline constexpr std::string_view manifestName = "stagescope.json";

/// Scratch files of `stagescope record` have this in their paths.
inline constexpr std::string_view recorderMark = "stagescope-record-";

/// Empty if the folder has no manifest. Throws Failure for one that is damaged or of a later version.
Manifest readManifest(const Path& folder);
void writeManifest(const Path& folder, const Manifest& manifest);

}  // namespace stagescope
