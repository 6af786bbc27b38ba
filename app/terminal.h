// What every subcommand does at the terminal: loading a run, printing and complaining.
#pragma once

#include <thread>

#include "app/arguments.h"
#include "model/base/progress.h"
#include "model/source/sources.h"

namespace stagescope {

/// To standard output. Throws Failure if it is closed or full.
void print(std::string_view text);

/// One sentence to standard error.
void complain(std::string_view sentence);

/// Ends as a command did, so that a shell loop stops on Ctrl-C. Returns an exit code if the signal is
/// harmless.
int dieBySignal(int number);

/// Shows a percentage on standard error while it lives, if that is a terminal and the work takes a while.
class ProgressLine {
public:
    explicit ProgressLine(std::string label);
    Progress progress;

private:
    std::jthread painter_;
};

/// Loads a run and reports its problems. Throws Failure for damaged files unless they are to be skipped.
RunPtr loadForCommand(const InputOptions& input);

/// The run narrowed to the stage, if one is given.
Scope scopeForCommand(const InputOptions& input, const std::optional<std::string>& stage = {});

/// Throws Failure if one of the folders given with --source is not there.
void checkSourceFolders(const std::vector<Path>& folders);
SourcesPtr sourcesOf(const RunPtr& run, const std::vector<Path>& folders);

RowOrder rowsToPrint(const Table& table, const PrintOptions& options);
/// Throws UsageError for the name of a Python file or a notebook, which is likely to be a slip.
void refuseSourceAsOutput(const Path& output);

void printTable(const Table& table, const PrintOptions& options);

}  // namespace stagescope
