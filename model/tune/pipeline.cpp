#include "model/tune/pipeline.h"

#include "model/base/text.h"
#include "model/import/load.h"
#include "model/record/processes/standard_input.h"
#include "model/record/record.h"
#include "model/record/watch/digest.h"

namespace stagescope::tune {
namespace {

RunPtr loaded(const Path& folder) {
    Progress progress;
    return loadRun({folder}, progress);
}

std::optional<Path> firstEditedFile(const std::vector<KeptCommand>& commands) {
    for (const KeptCommand& command : commands) {
        for (const auto& [file, digest] : command.code) {
            if (!std::filesystem::is_regular_file(file) || Digest::ofFile(file).sha256 != digest) return file;
        }
    }
    return {};
}

std::vector<KeptCommand> asTrials(std::vector<KeptCommand> commands) {
    for (KeptCommand& command : commands) {
        command.request.isTrial = true;
        command.request.traceIo = false;
        command.request.repeats = 0;
    }
    return commands;
}

void sayNothing(const std::string& /*sentence*/) {}

}  // namespace

Obstacles obstaclesTo(const std::vector<KeptCommand>& commands, Permissions permissions,
                      bool mayStartProcess) {
    constexpr std::size_t usualExecutions = 20;
    permissions.isInPlace = false;
    Obstacles obstacles = Obstacles::of(commands, permissions, {usualExecutions}, mayStartProcess);
    for (const Obstacles::Question& question : obstacles.questions) {
        if (question.options.front() == "--in-place")
            obstacles.firm.push_back(
                question.sentence +
                " A patch can only be tried in a rehearsal. Apply it yourself, and use 'prove --in-place'.");
    }
    return obstacles;
}

bool isEditedSince(const std::vector<KeptCommand>& commands) {
    // A command that an earlier release kept names no code.
    return firstEditedFile(commands) ||
           std::ranges::all_of(commands, [](const KeptCommand& command) { return command.code.empty(); });
}

Pipeline::Pipeline(const ProofRequest& terms, const std::vector<std::string>& command, const Say& say)
    : terms_(terms), say_(say) {
    terms_.permissions.isInPlace = false;
    terms_.stopsRunaways = true;
    if (command.empty()) {
        run_ = loaded(terms_.before);
        usersCommands_ = commandsOf(terms_.before);
    } else {
        recordForReal(command);
    }
    commands_ = asTrials(usersCommands_);
}

void Pipeline::recordForReal(const std::vector<std::string>& command) {
    if (StandardInput().hasPipedData()) throw pipedInputOf("The command");
    say_("Recording the command. This one execution writes its real outputs.");
    const Path folder = newFolder();
    RecordResult result = stagescope::record({.folder = folder, .command = command, .printsToErrors = true});
    std::ranges::for_each(result.remarks, say_);
    if (const int signal = result.execution.ending.interruption) throw Interrupted{signal};
    if (result.execution.ending.exitCode != 0)
        throw Failure("The command ended with " + StageEntry{.exitCode = result.exitCode}.ending() +
                      ", so there is nothing to tune");
    if (result.exitCode < 0) throw Interrupted{-result.exitCode};
    if (result.exitCode != 0 || result.stages.empty())
        throw Failure("The command could not be recorded, so there is nothing to tune");
    run_ = loaded(folder);
    usersCommands_ = {*result.command};
    // It ran a moment ago, with these very variables.
    usersCommands_.front().variables = {.values = currentVariables(), .listsAll = false};
}

void Pipeline::prepare() {
    refuseObstacles(*run_, obstaclesTo(commands_, terms_.permissions));
    if (!isEditedSince(commands_)) return;
    say_("The code has been edited since the run, so it is recorded again.");
    Rehearser rehearser(commands_, terms_.permissions);
    const Path folder = newFolder();
    std::vector<KeptCommand> recorded;
    const Take take = rehearser.record(Start::afresh(commands_), folder, false, 0, sayNothing, recorded);
    if (!take.failure.empty()) throw Failure("Not proven: as it is today, the command " + take.failure);
    run_ = loaded(folder);
    commands_ = recorded;
    for (std::size_t i = 0; i < recorded.size(); ++i) {
        recorded[i].request = usersCommands_[i].request;
        usersCommands_[i] = recorded[i];
    }
}

Path Pipeline::newFolder() {
    return scratch_.path() / std::to_string(++folders_);
}

void Pipeline::refuseIfEdited() const {
    if (const std::optional<Path> file = firstEditedFile(commands_))
        throw Failure(*file, "was edited while it was being tuned; start again");
}

Pipeline::Proof Pipeline::prove(const SourceTexts& texts, const Say& say) {
    refuseIfEdited();
    ProofRequest request = terms_;
    request.after = newFolder();
    request.repeats = 0;
    request.replaces = false;
    request.keepIn.clear();
    request.newTexts = texts;
    ProofNotes notes = proveCommands(request, *run_, commands_, skipped_, say);
    return {std::move(notes), loaded(request.after)};
}

ProofNotes Pipeline::proveForUser(const SourceTexts& texts) {
    ProofRequest request = terms_;
    request.keepIn.clear();
    request.newTexts = texts;
    return proveCommands(request, *run_, usersCommands_, skipped_, say_);
}

RunPtr Pipeline::record(Rehearser& rehearser, const Start& start) {
    const Path folder = newFolder();
    std::vector<KeptCommand> recorded;
    const Take take = rehearser.record(start, folder, false, 0, sayNothing, recorded);
    if (!take.failure.empty()) throw NewSourceFailed(take.failure);
    return loaded(folder);
}

}  // namespace stagescope::tune
