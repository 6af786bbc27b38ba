// Runs a command, and gives all that it was seen to do.
#pragma once

#include <set>

#include "model/record/watch/endpoints.h"
#include "model/record/watch/output_names.h"
#include "model/record/watch/venue.h"

namespace stagescope {

struct SeenOutput {
    OutputNote note;
    Path path;                // as the command knows it; empty for a stream
    Path place;               // where its content lies
    std::int64_t offset = 0;  // at which the command began to append
    bool existed = false;     // before the command
    std::optional<std::string> stage;
    std::int64_t changedAt = 0;  // in nanoseconds since 1970
    unsigned permissions = 0;
    bool hasTimeFromJob = false;  // and not from a file that was there before
};

struct SeenInput {
    InputNote note;
    Path path;
    std::optional<std::string> stage;
};

/// What stands in for a file that a command replaced, moved or deleted without reading it.
struct EarlierFile {
    Path copyOf;                // where its content now is; empty if that is gone, and it is to hold zeros
    std::int64_t bytes = -1;    // of that content, if it has grown since
    std::int64_t modified = 0;  // in nanoseconds since 1970; 0 if that is not known
};

/// What it takes to start a command again from where it started.
struct Footprint {
    std::set<Path> created;                 // files, links and folders
    std::map<Path, std::int64_t> appended;  // with the size that each had before
    std::set<Path> openedForUpdate;         // as databases are, even to be read
    std::set<Path> consumed;                // inputs that it then moved, deleted or emptied
    std::int64_t bytesWritten = 0;
    Connections connections;
    std::map<Path, EarlierFile> replaced;
    std::set<Path> updated;
    std::map<Path, std::int64_t> removedFolders;  // with their times, as in EarlierFile
};

struct AskedVariables {
    std::set<std::string> names;
    bool mayBeAny = false;  // it copied its environment, or ran a program that does not ask for each
};

/// One run of one command.
struct Execution {
    Supervisor::Ending ending;
    TimeSpan span;
    std::vector<SeenOutput> outputs;  // in the order in which it first touched them, and then its streams
    std::vector<SeenInput> inputs;
    std::set<Path> code;                      // its own Python files
    std::map<Path, std::string> foldersMade;  // below the working folder, with their names
    Footprint footprint;
    AskedVariables asked;
    std::vector<std::string> unwatched;
    std::vector<std::string> stages;  // that its notes name
    std::string python;               // that can read its outputs
    std::set<Path> checked;           // files whose presence its own code asked about, if that was noted
    std::set<Path> listed;            // and those that it found in a listing
    std::set<std::size_t> piecesThatRan;

    [[nodiscard]] std::vector<OutputNote> notes() const;
};

struct WatchRequest {
    /// Where what the command prints is to go.
    enum class Printing { AsOurs, ToOurErrors, Nowhere };

    Supervisor::Launch launch;
    std::string library;  // for LD_PRELOAD; empty if none can be loaded
    Printing printing = Printing::Nowhere;
    std::vector<std::string> namedOutputs;  // the patterns of --outputs
    Path runFolder;                         // whose profiles are no outputs
};

Execution watch(const WatchRequest& request, Supervisor& supervisor, Venue& venue);

/// Unpacks the library that watches a process into `folder`. Returns its name for LD_PRELOAD, which may be a
/// link in `scratch`; or nothing, if it cannot be loaded from either.
std::string unpackWatchLibrary(const Path& folder, const Path& scratch);

}  // namespace stagescope
