#include "model/proof/rehearser.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "model/base/text.h"
#include "model/record/hook.h"
#include "model/record/record.h"
#include "model/record/watch/digest.h"
#include "model/record/watch/seen_files.h"
#include "model/run/bundled.h"

namespace stagescope {
namespace {

std::string lastErrorOf(const Execution& execution) {
    std::string last;
    for (const SeenOutput& output : execution.outputs) {
        std::ifstream lines(output.note.file == OutputNote::standardError ? output.place : Path());
        for (std::string line; std::getline(lines, line);) {
            if (!trimmed(line).empty()) last = line;
        }
    }
    return last;
}

/// Returns whether the next command can follow.
bool addExecution(Take& take, Execution execution, const KeptCommand& command) {
    const Supervisor::Ending& ending = execution.ending;
    if (ending.interruption != 0) throw Interrupted{ending.interruption};
    for (SeenOutput& output : execution.outputs) {
        if (!output.stage || std::ranges::count(command.stages, *output.stage) == 0)
            output.stage = command.stages.back();
    }
    if (const auto* rehearsal = dynamic_cast<const Rehearsal*>(take.venue.get())) {
        take.failure = rehearsal->refusal();
        take.missedHiddenFile = rehearsal->missedHiddenFile();
    }
    const std::vector<std::string>& writes = execution.footprint.connections.serverWrites;
    if (take.venue->isRehearsal() && !writes.empty())
        take.failure = "tried to write to a server, with " + listed(writes, 3);
    if (take.failure.empty() && ending.exitCode != 0) {
        const std::string said = ending.whyNotRun.empty() ? lastErrorOf(execution) : ending.whyNotRun;
        take.failure = "ended with " + StageEntry{.exitCode = ending.exitCode}.ending() +
                       (said.empty() ? "" : ", and said " + shortened(said, 200));
    }
    take.executions.push_back(std::move(execution));
    return take.failure.empty();
}

/// Of a file that one command changed and a later one changed again.
void addLaterChange(SeenOutput& output, const SeenOutput& later) {
    using Action = OutputNote::Action;
    const bool buildsOnIt = later.note.action == Action::Appended || later.note.action == Action::Updated;
    const OutputNote earlier = std::exchange(output.note, later.note);
    output.stage = later.stage;
    output.place = later.place;
    if (later.note.action != Action::Appended) output.offset = 0;
    if (!buildsOnIt) return;
    output.note.content = Digest::ofText(earlier.digest() + later.note.digest());
    if (later.note.action != Action::Appended) return;
    output.note.action = earlier.action;
    output.note.bytes += earlier.bytes;
}

}  // namespace

std::vector<SeenOutput> Take::outputs() const {
    std::vector<SeenOutput> all;
    std::map<Path, std::size_t> places;
    for (const Execution& execution : executions) {
        for (const SeenOutput& output : execution.outputs) {
            const auto [place, isNew] = places.try_emplace(output.path, all.size());
            if (isNew || output.path.empty()) {
                all.push_back(output);
            } else {
                addLaterChange(all[place->second], output);
            }
        }
    }
    std::erase_if(all, [](const SeenOutput& one) {
        return one.note.action == OutputNote::Action::Deleted && !one.existed;
    });
    return all;
}

const std::string& Take::python() const {
    const auto hasOwn = [](const Execution& execution) { return execution.python.starts_with('/'); };
    const auto last = std::find_if(executions.rbegin(), executions.rend(), hasOwn);
    return last == executions.rend() ? executions.back().python : last->python;
}

std::vector<KeptCommand> withOneHashSeed(std::vector<KeptCommand> commands) {
    const std::string seed = std::to_string(std::random_device()());
    for (KeptCommand& command : commands) command.request.hashSeed = seed;
    return commands;
}

Rehearser::Rehearser(std::vector<KeptCommand> commands, Permissions permissions)
    : commands_(std::move(commands)),
      permissions_(std::move(permissions)),
      library_(unpackWatchLibrary(folder() / "library", folder())) {
    unpackBundled("recorder", folder() / "recorder");
}

Take Rehearser::begin(const Start& start) {
    const Path& workingFolder = commands_.front().workingFolder;
    if (permissions_.isInPlace)
        return {std::make_unique<Venue>(folder() / std::to_string(++takes_)), workingFolder};
    Take take{std::make_unique<Rehearsal>(start, permissions_.allowsNetwork), workingFolder};
    take.venue->share(folder());
    return take;
}

Take Rehearser::run(const Start& start, const Environment& settings, bool digestsContents) {
    Take take = begin(start);
    if (start.hasProbes) take.keptValues = take.venue->newFolder();
    Supervisor supervisor;
    for (const KeptCommand& command : commands_) {
        const Surroundings surroundings(command.workingFolder, command.variables.values);
        RecordRequest request = command.request;
        if (start.hashSeed) request.hashSeed = std::to_string(*start.hashSeed);
        Environment environment = hookEnvironment(request, folder() / "recorder", folder());
        environment.insert(settings.begin(), settings.end());
        take.timings.push_back(take.venue->newFolder() / "timings");
        std::ofstream(take.timings.back()).close();
        environment["STAGESCOPE_TIMING_FILE"] = take.timings.back();
        environment["STAGESCOPE_KEPT_VALUES"] = take.keptValues;
        Execution execution = watch({.launch = {request.command, environment, {request.input}},
                                     .library = library_,
                                     .namedOutputs = request.outputs},
                                    supervisor, *take.venue);
        if (!addExecution(take, std::move(execution), command)) break;
        if (digestsContents) digestContents(take.executions.back());
    }
    return take;
}

Take Rehearser::record(const Start& start, const Path& folder, bool replaces, std::size_t repeats,
                       const Say& say, std::vector<KeptCommand>& recorded) {
    Take take = begin(start);
    std::set<std::string> stages;
    for (const KeptCommand& command : commands_) {
        RecordRequest again = command.request;
        again.folder = folder;
        again.repeats = repeats;
        again.printsToErrors = true;
        if (std::ranges::none_of(command.stages, [&](const auto& stage) { return stages.contains(stage); }))
            again.ifPresent = replaces ? RecordRequest::IfPresent::Replace : RecordRequest::IfPresent::Append;
        stages.insert(command.stages.begin(), command.stages.end());
        say(fmt::format("Recording {}.", listed(command.stages)));
        const Surroundings surroundings(command.workingFolder, command.variables.values);
        RecordResult result = stagescope::record(again, take.venue.get());
        if (result.exitCode < 0 && result.execution.ending.exitCode == 0) throw Interrupted{-result.exitCode};
        // It started Pythons last time, so the remark on PYTHONPATH would mislead.
        if (result.exitCode != 0 || !result.stages.empty()) std::ranges::for_each(result.remarks, say);
        if (!addExecution(take, std::move(result.execution), result.command.value_or(command))) break;
        const auto ranAgain = [&](const std::string& stage) {
            return std::ranges::count(result.stages, stage) > 0;
        };
        // With --replace, the folder may still have that stage from an earlier time.
        if (result.stages.empty() || (replaces && !std::ranges::all_of(command.stages, ranAgain))) {
            take.failure =
                "left out a stage, which did not run this time. If the command skips work that is up to "
                "date, record it so that it does not, as in 'make -B'";
        } else if (result.exitCode != 0) {
            take.failure = "could not be recorded";
        }
        if (!take.failure.empty()) break;
        recorded.push_back(std::move(*result.command));
    }
    return take;
}

}  // namespace stagescope
