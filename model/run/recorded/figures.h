// The recordings of a run, and their columns in its tables of stages and processes.
#pragma once

#include "model/run/manifest/held_memory.h"
#include "model/run/recorded/process.h"
#include "model/run/scope.h"

namespace stagescope::recording {

namespace columns {
inline const Column cpu{.name = "cpu_seconds",
                        .title = "CPU",
                        .unit = Unit::Seconds,
                        .meaning = "Processor time of every thread, in the program and in the kernel for it.",
                        .additive = true};
inline const Column peak{.name = "peak_bytes",
                         .title = "Peak memory",
                         .unit = Unit::Bytes,
                         .meaning = "The most resident memory that any one process had.",
                         .varies = true};
inline const Column totalPeak{.name = "total_peak_bytes",
                              .title = "Peak in all",
                              .unit = Unit::Bytes,
                              .meaning =
                                  "The most memory that all the processes held together. What they share "
                                  "counts once, and mapped files do not count.",
                              .detail = true,
                              .varies = true};
inline const Column mapped{
    .name = "mapped_bytes",
    .title = "Mapped files",
    .unit = Unit::Bytes,
    .meaning =
        "The most of libraries and other mapped files that was resident. The kernel can take that back.",
    .detail = true,
    .varies = true};
inline const Column rowsScanned{
    .name = "rows_scanned",
    .title = "Rows scanned",
    .unit = Unit::Count,
    .meaning = "The rows of the tables that calls went through, added over the calls. It is exact.",
    .additive = true};
inline const Column unsampled{
    .name = "unsampled_seconds",
    .title = "Not sampled",
    .unit = Unit::Seconds,
    .meaning = "Process time that no sample covers, which is mostly Python's own start-up.",
    .additive = true,
    .detail = true,
    .sampled = true};

/// One for each kind of time.
std::vector<Column> ofTimeKinds();
}  // namespace columns

/// For the column `started`.
std::string startText(const RecordedProcess& process);

/// Whether a stage was queued for long enough to explain some of its time.
bool isMuchQueued(double queuedSeconds, double processSeconds);

/// Why a stage lacks some figures.
struct Gap {
    std::string stage, cause;
};

struct Listed {
    RecordedProcessPtr process;
    std::string key;  // of its Process
};

class ImportedRecordings : public ImportedFigures {
public:
    [[nodiscard]] SelectedFiguresPtr select(const Run& run, const Selection& selection,
                                            Progress* progress) const override;

    std::vector<Listed> processes;
    std::multimap<std::string, std::optional<HeldMemory>> held;  // by stage, for each of its recordings
    std::vector<Gap> gaps;
};

class SelectedRecordings : public SelectedFigures {
public:
    [[nodiscard]] std::map<std::string, SelectedFiguresPtr> eachStage() const override;
    void addCostsTo(Costs& costs) const override;
    [[nodiscard]] Table totals() const override;
    [[nodiscard]] Table stages() const override;
    [[nodiscard]] Table processes() const override;

    [[nodiscard]] std::map<std::string, std::vector<const Listed*>> byStage() const;

    /// For each stage, the process that had the most memory.
    [[nodiscard]] std::vector<const RecordedProcess*> largestOfEachStage() const;

    /// Of the listed stages, or of one. Empty unless all their memory was watched.
    [[nodiscard]] std::vector<const HeldMemory*> heldMemory(
        const std::optional<std::string>& only = {}) const;

    std::vector<const Listed*> listed;
    std::multimap<std::string, const HeldMemory*> held;  // by stage; null for a recording that has none
    std::optional<Interval> interval;                    // narrows the samples
    std::vector<Gap> gaps;
    bool runHasTableCalls = false;
};

/// Whether every table call of the scope is in a recording, and so has its callers.
bool hasAllCallPaths(const Scope& scope);

/// Empty if the run has none.
const SelectedRecordings& recordingsOf(const Scope& scope);

}  // namespace stagescope::recording
