// The table calls of every library in a scope, which the views of calls and of tables are built from.
#pragma once

#include "model/run/scope.h"
#include "model/run/tally/library_calls.h"

namespace stagescope::tally {

/// What one file says of the calls on one library's tables.
struct Source {
    const TableLibrary* library = nullptr;
    std::shared_ptr<const Totals> totals;
    std::vector<std::string> processKeys;  // for each of its processes, that of its Process
    Magnitude magnitude;
    Path file;
    Caveats caveats;  // those that the file itself records
};

/// A process that used any library. Its figures are known unless a combined file has added it to others.
struct Caller {
    const Source* source = nullptr;  // the first that lists it
    const ProcessRow* process = nullptr;
    std::string_view key;
    std::optional<double> seconds;
    std::optional<Count> calls;
};

struct TableCalls {
    const Names* names = nullptr;
    std::vector<LibraryCalls> libraries;
    std::vector<const Caller*> callers;
    std::vector<NameId> stages;  // in the order they started
    Caveats caveats;
    bool isOfDaffodilAlone = true;  // and so the whole run is

    /// One for each of `stages`.
    [[nodiscard]] std::vector<TableCalls> eachStage() const;

    /// Empty if there were none.
    [[nodiscard]] LibraryCalls of(const TableLibrary& library) const;

    [[nodiscard]] std::string_view name(NameId id) const { return (*names)[id]; }
    [[nodiscard]] double seconds() const;
    [[nodiscard]] double processSeconds() const;
    [[nodiscard]] Count calls() const;
    [[nodiscard]] Count tables() const;
};

/// Once every importer has listed its processes. Throws Failure.
void addToRun(std::vector<Source> sources, Run& run);

const TableCalls& tableCallsOf(const Scope& scope);

bool hasCallsOf(const TableLibrary& library, const Run& run);

/// Whether no other library has calls in it. Its views then have no column for the library.
bool isOfDaffodilAlone(const Run& run);

std::vector<Metric> metricsOfCalls(bool isOfDaffodilAlone);

}  // namespace stagescope::tally
