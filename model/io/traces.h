// The traces of a selection, and the ways to narrow them.
#pragma once

#include <optional>

#include "model/base/text_store.h"
#include "model/io/trace.h"

namespace stagescope::io {

/// A trace in its run.
struct StagedTrace {
    TracePtr trace;
    std::string stage;
    std::vector<std::string> processKeys;  // each process's row in the processes view
    /// For each definition; the run may know what this trace does not.
    std::vector<std::string_view> fileNames;
    std::shared_ptr<TextStore> joinedNames;  // owns those that were given a working directory

    [[nodiscard]] std::string_view fileName(Id file) const {
        return file == none ? "(no file)" : fileNames[file];
    }
    [[nodiscard]] const Catalogue& catalogue() const { return trace->catalogue; }
};

/// Names the files of every part. A forked process uses hashes that only its parent's trace defines. A
/// relative path that was used from several working directories is given each one's.
void resolveFileNames(std::vector<StagedTrace>& parts);

/// The figures of some processes of a run's traces. The run must outlive it.
struct Traces {
    struct Slice {
        const StagedTrace* part = nullptr;
        std::shared_ptr<const CallSums> totals;
        std::vector<bool> isTicked;  // for each process
    };

    std::vector<Slice> slices;
    std::optional<Interval> interval;  // only the calls that start in it

    /// Calls visit(part, cost) for the processes that are ticked.
    void forEachCost(const auto& visit) const {
        for (const Slice& slice : slices) {
            for (const Cost& cost : slice.totals->costs) {
                if (slice.isTicked[cost.process]) visit(*slice.part, cost);
            }
        }
    }

    void forEachHistogram(const auto& visit) const {
        for (const Slice& slice : slices) {
            for (const Histograms& histograms : slice.totals->histograms) {
                if (slice.isTicked[histograms.process]) visit(*slice.part, histograms);
            }
        }
    }

    /// Calls visit(part, process id).
    void forEachProcess(const auto& visit) const {
        for (const Slice& slice : slices) {
            for (Id process = 0; process < slice.isTicked.size(); ++process) {
                if (slice.isTicked[process]) visit(*slice.part, process);
            }
        }
    }

    /// From the first process's start to the last one's end, whatever the interval. Traces whose clocks start
    /// at 0 are left out if there are others.
    [[nodiscard]] Interval span() const;
    [[nodiscard]] Traces ofStage(std::string_view stage) const;
};

/// What a user has drilled into. Each part that is set narrows it.
struct Focus {
    std::optional<std::string> operation;  // a key of io-calls
    std::optional<std::string> file;       // a path, or a folder's with a slash at its end
    std::optional<std::string> caller;     // a key of io-callers
    std::optional<std::string> sizeBand;
    std::optional<std::string> process;

    bool operator==(const Focus&) const = default;

    /// Whether these calls are in it, whatever their size.
    [[nodiscard]] bool admits(const StagedTrace& part, const Cost& cost) const;

    /// As the key of a link to the events.
    [[nodiscard]] std::string key() const;
    static Focus ofKey(std::string_view key);
    [[nodiscard]] std::string describe() const;
};

/// As the file of a Focus, this stands for all that isPythonsFile() accepts.
inline constexpr std::string_view pythonsFiles = "(Python's own files)";

/// Whether the interpreter uses it to start or to import: a part of its installation, or a module.
bool isPythonsFile(std::string_view path);

std::string operationKey(const Operation& operation);
std::string callerKey(const StagedTrace& part, Id caller);

/// Local time to the second, as Daffodil writes it; empty for a trace whose clock starts at 0.
std::string localTimeOf(std::int64_t nanoseconds);

}  // namespace stagescope::io
