#include "model/record/record.h"

#include <fmt/core.h>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/record/hook.h"
#include "model/record/io_tracing.h"
#include "model/record/processes/memory_watch.h"
#include "model/record/processes/standard_input.h"
#include "model/record/processes/unrecorded_pythons.h"
#include "model/record/scratch_folder.h"
#include "model/record/stage/stage_outputs.h"
#include "model/record/stage/stage_slot.h"
#include "model/record/watch/digest.h"
#include "model/record/watch/seen_files.h"
#include "model/run/bundled.h"
#include "model/run/manifest/manifest.h"
#include "model/run/spelling.h"
#include "model/source/kept_sources.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

std::string scratchText(const Path& scratch, const char* name) {
    return fs::exists(scratch / name) ? readBytes(scratch / name, 1U << 30U) : "";
}

/// What the processes said went wrong, each once.
std::vector<std::string> reportedErrors(const Path& scratch) {
    const std::string reported = scratchText(scratch, "errors");
    std::vector<std::string> errors;
    for (const std::string_view error : split(reported, '\n')) {
        if (!error.empty() && std::count(errors.begin(), errors.end(), error) == 0)
            errors.emplace_back(error);
    }
    return errors;
}

/// Why figures that were measured are not in the files. Empty if all of them are.
std::vector<std::string> lossesOf(const Staging::Contents& contents, const Path& scratch,
                                  bool expectsTraces) {
    std::vector<std::string> losses = reportedErrors(scratch);
    if (losses.empty() && contents.lostFigures) losses.emplace_back("a process could not save its figures");
    if (losses.empty() && contents.profiles.empty() && fs::exists(scratch / "python"))
        losses.emplace_back("the program ended before it could be saved");
    // A program that is not Python may be one that DFTracer cannot follow.
    if (expectsTraces && contents.traces.empty() && fs::exists(scratch / "python"))
        losses.emplace_back("no I/O trace could be written");
    return losses;
}

std::string whyNoProfile(const std::vector<std::string>& losses) {
    if (!losses.empty()) return listed(losses, 3);
    return "the command started no Python 3, or one that ignores PYTHONPATH (-I, -E or -S) or was given "
           "another. "
           "To keep the recorder on that path, add to it, as in PYTHONPATH=$PYTHONPATH:src";
}

/// Into the run's folder if it can be, as other hosts can reach that.
Path unpackRecorder(const Staging& staging, const Path& scratch) {
    const Path folder = suitsExtensions(staging.path()) && allowsLibraries(staging.path())
                            ? staging.recorderFolder()
                            : scratch / "recorder";
    unpackBundled("recorder", folder);
    return folder;
}

/// Returns whether there is any.
bool remarkOnGaps(const std::vector<RecordedStage>& stages, std::vector<std::string>& remarks) {
    const std::size_t before = remarks.size();
    for (const RecordedStage& stage : stages) {
        for (const std::string& cause : stage.gaps)
            remarks.push_back(fmt::format("Stage {} lacks figures: {}.", stageLabel(stage.name), cause));
    }
    return remarks.size() > before;
}

/// One `stagescope record`, from taking its place in the folder to saving it.
class Recorder {
public:
    Recorder(const RecordRequest& request, const StandardInput& input, Venue* venue, RecordResult& result)
        : request_(request),
          input_(input),
          result_(result),
          remarks_(result.remarks),
          venue_(venue ? *venue : realFiles_),
          stage_(storedStage(request)),
          slot_(request.folder, {.id = id(), .stage = stage_}, request.ifPresent, remarks_,
                request.stage.has_value()) {
        if (venue_.isRehearsal()) slot_.keepOutOfRun();
    }

    int run(const Path& dftracer) {
        Environment environment =
            hookEnvironment(request_, unpackRecorder(slot_.staging(), scratch_.path()), scratch_.path());
        environment["STAGESCOPE_RECORD_DIR"] = slot_.profileFolder();
        environment["STAGESCOPE_RECORD_STAGING"] = slot_.staging().path();
        environment["STAGESCOPE_RECORD_SCRATCH"] = scratch_.path();
        if (request_.traceIo)
            environment.merge(tracingEnvironment(dftracer, slot_.staging(), stage_, scratch_.path()));
        runCommand(environment);

        try {
            std::vector<RecordedStage> stages = collectStages();
            for (RecordedStage& stage : stages) {
                noteMemoryAndKills(stage);
                if (stage.hasFigures()) result_.stages.push_back(stage.name);
            }
            const bool hasGaps = remarkOnGaps(stages, remarks_);
            const bool succeeded = ending_.exitCode == 0 && !result_.stages.empty();
            if (!slot_.replaces() || (succeeded && isWhole_ && !hasGaps)) {
                if (ending_.exitCode == 0) digestOutputs();
                shareOut(result_.execution, stages);
                keep(slot_.save(stages, ending_.exitCode, !isWhole_), stages);
            }
        } catch (const std::exception& error) {
            remarks_.emplace_back(error.what());
        }
        if (!result_.command) {
            remarks_.emplace_back(slot_.replaces() ? "The stage's earlier recording is kept."
                                                   : "The recording could not be saved.");
        }
        if (ending_.exitCode != 0) return ending_.exitCode;
        if (interruption_ != 0) return -interruption_;
        return result_.command && isWhole_ ? 0 : 1;
    }

private:
    [[nodiscard]] std::string id() const { return scratch_.path().filename(); }

    std::chrono::nanoseconds lookAtProcesses() {
        const auto now = std::chrono::steady_clock::now();
        if (now >= nextLookForPythons_) nextLookForPythons_ = now + unrecorded_.look();
        return std::min(memory_.look(), nextLookForPythons_ - now);
    }

    /// A process that left only a snapshot, and is no longer there, was killed.
    void noteMemoryAndKills(RecordedStage& stage) {
        stage.memory = memory_.heldBy(stage.name);
        for (const auto& [process, snapshot] : stage.unfinished) {
            if (!memory_.hasEnded(static_cast<pid_t>(process))) continue;
            const std::optional<bool> wasForMemory = memory_.wasKilledForMemory(static_cast<pid_t>(process));
            if (const std::optional<double> end = memory_.lastSeenAlive(static_cast<pid_t>(process)))
                stage.killedAt[snapshot.id] = *end;
            stage.hasFailed = stage.hasFailed || ending_.exitCode != 0;
            stage.wasKilledForMemory = std::max(stage.wasKilledForMemory, wasForMemory);
            const bool isWorthSaying = wasForMemory.value_or(false) || process == ending_.process;
            if (isWorthSaying && !snapshot.lastSeen.empty())
                remarks_.push_back(fmt::format("A process of stage {} {}. Last seen: {}.",
                                               stageLabel(stage.name), killedInWords(wasForMemory),
                                               snapshot.lastSeen));
        }
    }

    void runCommand(const Environment& environment) {
        using Printing = WatchRequest::Printing;
        const Printing printing = request_.printsToErrors ? Printing::ToOurErrors : Printing::AsOurs;
        venue_.share(scratch_.path());
        venue_.share(slot_.staging().path());
        started_ = std::chrono::file_clock::now();
        result_.execution = watch(
            {.launch =
                 {request_.command, environment, {request_.input}, [this] { return lookAtProcesses(); }},
             .library = unpackWatchLibrary(slot_.staging().libraryFolder(), scratch_.path()),
             .printing = request_.isTrial ? Printing::Nowhere : printing,
             .namedOutputs = request_.outputs,
             .runFolder = slot_.folder()},
            supervisor_, venue_);
        memory_.look();
        ending_ = result_.execution.ending;
        if (!ending_.whyNotRun.empty()) remarks_.push_back(ending_.whyNotRun);
        if (!ending_.leftProcesses || venue_.isRehearsal()) return;
        slot_.staging().leaveLibrary();
        remarks_.emplace_back(
            "The command left processes running. What they do from now on may not be recorded, so have it "
            "wait for them.");
    }

    /// If the user does not wait for that, the recording is saved all the same.
    void digestOutputs() try { digestContents(result_.execution); } catch (const Interrupted& interruption) {
        interruption_ = interruption.signal;
    }

    /// In files like those that the recorder leaves. A command with no recorded Python lacks its profile
    /// anyway.
    void writeGaps() {
        if (!fs::exists(scratch_.path() / "python")) return;
        int number = 0;
        for (const recording::Gap& gap : unrecorded_.gaps(stage_)) {
            const std::string name =
                fmt::format("gap_{}_{}.recording.json", id().substr(recorderMark.size()), ++number);
            saveFiles({{slot_.staging().profileFolder() / name, ""}});
            saveFiles({{slot_.profileFolder() / name, recordingOfGap(gap)}});
        }
    }

    std::vector<RecordedStage> collectStages() {
        writeGaps();
        const Staging::Contents contents = slot_.close();
        const auto losses = lossesOf(contents, scratch_.path(), request_.traceIo && ending_.exitCode == 0);
        isWhole_ = losses.empty();
        if (ending_.whyNotRun.empty() && contents.profiles.empty()) {
            remarks_.push_back(fmt::format("No profile was written{}: {}.",
                                           contents.traces.empty() ? "" : ", only I/O traces",
                                           whyNoProfile(losses)));
        } else if (!isWhole_) {
            remarks_.push_back("Some figures may be missing: " + listed(losses, 3) + ".");
        }
        return sortIntoStages(contents, stage_, slot_.folder(), {venue_, started_});
    }

    /// A read-only home must not get in the way of recording. `prove` says that the command is not known.
    void keep(const std::vector<std::string>& savedNames, const std::vector<RecordedStage>& stages) try {
        const Execution& execution = result_.execution;
        KeptCommand& kept = result_.command.emplace();
        kept.id = id();
        kept.request = request_;
        kept.workingFolder = fs::current_path();
        kept.stages = savedNames;
        kept.footprint = execution.footprint;
        kept.inputs = stampsOf(execution.inputs);
        kept.request.folder = slot_.folder();
        if (request_.input.empty()) kept.request.input = input_.sourceToRepeat().value_or(Path());
        std::set<Path> files = execution.code;
        for (const RecordedStage& stage : stages) {
            for (const auto& [module, source] : stage.sources)
                files.insert((slot_.folder() / source.file).lexically_normal());
        }
        std::set<std::string> texts;
        for (const Path& file : files) {
            const std::optional<std::string> text = CodeThatRan{venue_, started_}.textOf({file});
            if (text) texts.insert(*text);
            const bool isEditable =
                fs::is_regular_file(venue_.placeOf(file)) && !execution.footprint.created.contains(file);
            if (!isEditable || isNobodysData(file)) continue;
            kept.code[file] = text ? Digest::ofText(*text) : "";
            kept.inputs.erase(file);
        }
        kept.variables = KeptVariables::of(currentVariables(), execution.asked);
        if (request_.isTrial) return;
        keepCommand(kept);
        keepSources(id(), texts);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    }

    const RecordRequest& request_;
    const StandardInput& input_;
    RecordResult& result_;
    std::vector<std::string>& remarks_;
    Supervisor supervisor_;
    ScratchFolder scratch_;
    Venue realFiles_{scratch_.path()};
    Venue& venue_;
    std::string stage_;
    StageSlot slot_;
    fs::file_time_type started_;
    Supervisor::Ending ending_;
    UnrecordedPythons unrecorded_{scratch_.path()};
    std::chrono::steady_clock::time_point nextLookForPythons_;
    MemoryWatch memory_{scratch_.path(), stage_};
    bool isWhole_ = false;
    int interruption_ = 0;
};

}  // namespace

RecordResult record(const RecordRequest& request, Venue* venue) {
    const StandardInput input;
    if (request.repeats > 0 && request.input.empty() && input.hasPipedData())
        throw pipedInputOf("The command");
    const Path dftracer = request.traceIo ? findDftracer(request.command) : Path();
    RecordResult result;
    result.exitCode = Recorder(request, input, venue, result).run(dftracer);
    return result;
}

void amendManifest(const Path& runFolder, const std::function<void(Manifest&)>& amend) {
    const FileLock lock(runFolder);
    Manifest manifest = readManifest(runFolder);
    amend(manifest);
    writeManifest(runFolder, manifest);
}

}  // namespace stagescope
