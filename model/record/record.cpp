#include "model/record/record.h"

#include <fmt/core.h>

#include <QString>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/record/io_tracing.h"
#include "model/record/scratch_folder.h"
#include "model/record/stage_slot.h"
#include "model/record/supervisor.h"
#include "model/run/bundled.h"
#include "model/run/manifest.h"
#include "model/run/spelling.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

/// Valid UTF-8 that Python does not break into lines, spelled as a profile will hold it.
std::string storedStage(const std::string& name) {
    QString text = QString::fromStdString(asStoredName(name));
    for (QChar& c : text) {
        if (c != '\t' && (c.category() == QChar::Other_Control || c == QChar::LineSeparator ||
                          c == QChar::ParagraphSeparator))
            c = ' ';
    }
    return text.trimmed().toStdString();
}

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
    return "the command started no Python 3, or one that ignores PYTHONPATH (-I, -E or -S, or a cleared "
           "environment)";
}

/// Into the run's folder if it can be, as other hosts can reach that. Returns the folder for PYTHONPATH.
Path unpackRecorder(const Staging& staging, const Path& scratch) {
    const Path folder = allowsLibraries(staging.path()) ? staging.recorderFolder() : scratch / "recorder";
    unpackBundled("recorder", folder);
    return folder / "stagescope_recorder" / "hook";
}

std::string pythonPathWith(Path hook, const Path& scratch) {
    if (hook.native().find(':') != std::string::npos) {  // which PYTHONPATH cannot spell
        fs::create_directory_symlink(hook, scratch / "hook");
        hook = scratch / "hook";
    }
    std::string path = hook;
    const char* inherited = std::getenv("PYTHONPATH");
    if (!inherited || !*inherited) return path;
    for (const std::string_view entry : split(inherited, ':')) {
        // If this recording runs inside another, the outer hook must not be installed as well.
        const bool isHook = entry.ends_with("/hook") && entry.find(recorderMark) != std::string::npos;
        if (!isHook) path.append(":").append(entry);
    }
    return path;
}

/// The names are those of recorder/stagescope_recorder/_settings.py.
Environment environmentFor(const StageSlot& slot, const std::optional<std::string>& stage,
                           const Path& scratch) {
    return {{"PYTHONPATH", pythonPathWith(unpackRecorder(slot.staging(), scratch), scratch)},
            {"DAFFODIL_PROFILE", "0"},  // Daffodil's own mode would print a report and write a second file
            {"STAGESCOPE_RECORD_DIR", slot.profileFolder()},
            {"STAGESCOPE_RECORD_STAGE", stage ? "=" + *stage : ""},
            {"STAGESCOPE_PARENT_STAGE", ""},
            {"STAGESCOPE_RECORD_STAGING", slot.staging().path()},
            {"STAGESCOPE_RECORD_SCRATCH", scratch}};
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

}  // namespace

RecordResult record(const RecordRequest& request) {
    const Path dftracer = request.traceIo ? findDftracer(request.command) : Path();
    Supervisor supervisor;
    const ScratchFolder scratchFolder;
    const Path& scratch = scratchFolder.path();
    const std::string stage = storedStage(request.stage.value_or(Path(request.command.front()).filename()));
    std::vector<std::string> remarks;
    StageSlot slot(request.folder, {.id = scratch.filename(), .stage = stage}, request.ifPresent, remarks,
                   request.stage.has_value());
    Environment environment =
        environmentFor(slot, request.stage ? std::optional(stage) : std::nullopt, scratch);
    if (request.traceIo) environment.merge(tracingEnvironment(dftracer, slot.staging(), stage, scratch));

    const auto started = std::chrono::file_clock::now();
    const Supervisor::Ending ending = supervisor.run(request.command, environment);
    if (!ending.whyNotRun.empty()) remarks.push_back(ending.whyNotRun);
    if (ending.leftProcesses) {
        slot.staging().leaveLibrary();
        remarks.emplace_back(
            "The command left processes running. What they do from now on may not be recorded, so have it "
            "wait for them.");
    }

    bool saved = false;
    bool whole = false;
    try {
        const Staging::Contents contents = slot.close();
        const auto losses = lossesOf(contents, scratch, request.traceIo && ending.exitCode == 0);
        whole = losses.empty();
        if (ending.whyNotRun.empty() && contents.profiles.empty()) {
            remarks.push_back(fmt::format("No profile was written{}: {}.",
                                          contents.traces.empty() ? "" : ", only I/O traces",
                                          whyNoProfile(losses)));
        } else if (!whole) {
            remarks.push_back("Some figures may be missing: " + listed(losses, 3) + ".");
        }
        const bool hasFigures = !contents.profiles.empty() || !contents.traces.empty();
        const std::vector<RecordedStage> stages = sortIntoStages(contents, stage, slot.folder(), started);
        const bool hasGaps = remarkOnGaps(stages, remarks);
        if (!slot.replaces() || (ending.exitCode == 0 && hasFigures && whole && !hasGaps)) {
            slot.save(stages, ending.exitCode, !whole);
            saved = true;
        }
    } catch (const std::exception& error) {
        remarks.emplace_back(error.what());
    }
    if (!saved) {
        remarks.emplace_back(slot.replaces() ? "The stage's earlier recording is kept."
                                             : "The recording could not be saved.");
    }
    const bool failedHere = ending.exitCode == 0 && !(saved && whole);
    return {failedHere ? 1 : ending.exitCode, remarks};
}

}  // namespace stagescope
