// All that has been recorded in this process. The program's threads write it, and the helper thread saves it.
#pragma once

#include <cstdint>
#include <mutex>

#include "base/memory.h"
#include "stacks/call_tree.h"
#include "stages.h"
#include "tables/table_library.h"

namespace recorder {

struct MethodName {
    std::string name;
    const TableLibrary* library;
    std::string function;  // the name of its code, by which samples know it
};

/// The tables that one method made at the end of one path.
struct Origin {
    Id path;
    Id method;  // none for tables that no recorded call made, such as those read from a pickle
    const TableLibrary* library;
    double bytesPerCell;

    // Of those that are alive now.
    std::int64_t tables = 0, rows = 0, cells = 0;

    // The most cells that were alive at once, and the largest measurement.
    std::int64_t mostCells = 0;
    double cellsMeasured = 0, bytesMeasured = 0;
};

struct DataFile {
    std::string name;
    bool isWritten;
};

/// What the package and `stagescope record` have said about this process.
struct Settings {
    std::string python, daffodil;  // versions; the second is empty until it is imported
    std::string root;              // the working folder at the start
    std::string standardLibrary;
    std::string staging, scratch;  // empty without `stagescope record`
    bool isCommand = false;        // its failure is its stage's
    bool isWorker = false;
};

/// Nothing here calls Python, and no Python code may run while the lock is held.
struct Ledger {
    std::mutex lock;

    Settings settings;
    CallTree tree;
    Stages stages;
    std::vector<MethodName> methods;
    std::vector<Origin> origins;
    std::vector<std::vector<Id>> originSets;
    std::vector<DataFile> files;

    // A thread that runs none of the user's code works for the line that gave it its task, or else for the
    // one at which the main thread waits for it.
    std::map<pid_t, Id> linesThatGaveTasks;
    Id lineThatWaits = none;

    /// The path of such a thread, below the line that it works for.
    Id belowClient(pid_t thread, Id path);

    Id originId(Id path, Id method, const TableLibrary& library);
    Id originSetId(std::vector<Id> set);
    Id fileId(const DataFile& file);

    /// For a file that a table call wrote; any other is passed over.
    void renameFile(const std::string& name, const std::string& newName);

    /// The entry for a call. Once the part has too many, a new one keeps only its site, its method and the
    /// site that made its table.
    CallSums& sumsFor(Part& part, CallKey key);

    void noteTablesAtPeak(Part& part) const;

private:
    KeyMap<3, Id> originIds_;
    std::map<std::vector<Id>, Id> originSetIds_;
    std::map<std::pair<std::string, bool>, Id> fileIds_;
};

/// It is never destroyed, as other threads may go on while the process exits.
inline Ledger& ledger = *new Ledger;

/// As the sampler last saw it.
inline std::atomic<std::int64_t> latestResidentBytes = 0;

/// When a part last reached a new peak.
inline std::atomic<Nanoseconds> latestPeakClock = 0;

/// The thread that is doing the recorder's bookkeeping, as the C library names it; 0 if none is.
inline std::atomic<Address> bookkeeper = 0;

}  // namespace recorder
