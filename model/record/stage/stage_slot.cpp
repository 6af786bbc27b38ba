#include "model/record/stage/stage_slot.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/import/daffodil/importer.h"
#include "model/record/stage/stage_files.h"
#include "model/run/spelling.h"
#include "model/table/units.h"
#include "model/trace/trace_file.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

void refuseShared(const StageFiles& stage) {
    if (stage.shared.empty()) return;
    throw Failure(stage.shared,
                  "holds this stage together with others, so it cannot be replaced; move it away");
}

/// As the manifest, which is UTF-8, will hold it.
std::string spelledName(const Path& file) {
    return asValidUtf8(file.filename());
}

/// Names do repeat: in a container, each run has the same pids.
std::string freeName(const Path& file, const Path& folder, const std::set<std::string>& taken) {
    const std::string wanted = spelledName(file);
    const std::size_t extension = wanted.rfind(trace::hasTraceName(file)        ? ".pfw"
                                               : daffodil::hasProfileName(file) ? ".md"
                                                                                : ".recording");
    std::string name = wanted;
    for (int number = 2; taken.contains(name) || fs::exists(fs::symlink_status(folder / name)); ++number)
        name = std::string(wanted).insert(std::min(extension, wanted.size()), fmt::format("-{}", number));
    return name;
}

/// The old stage must not be deleted while the new one is only in memory.
void flushToDisk(const Path& file) {
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    const std::string cause = descriptor >= 0 && fsync(descriptor) == 0 ? "" : systemError();
    if (descriptor >= 0) close(descriptor);
    if (!cause.empty()) throw Failure(file, "cannot be written: " + cause);
}

}  // namespace

StageSlot::StageSlot(const Path& folder, StageEntry recording, RecordRequest::IfPresent ifPresent,
                     std::vector<std::string>& remarks, bool isNamed)
    : recording_(std::move(recording)), ifPresent_(ifPresent), isNamed_(isNamed), remarks_(remarks) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw Failure(folder, "cannot be created: " + error.message());
    folder_ = fs::canonical(folder);

    const FileLock lock(folder_);
    Staging::removeDead(folder_);
    staging_.emplace(folder_, recording_.id, recording_.stage);
    removeLeftovers();
    Manifest manifest = readManifest(folder_);
    takePlace(manifest);

    // These cannot be put back unasked: how their stage ended was lost, and newer figures may be in its
    // place.
    for (const Path& entry : entriesOf(folder_)) {
        if (!entry.filename().native().starts_with(".replaced-")) continue;
        remarks_.push_back(entry.native() +
                           ": holds a stage that an interrupted --replace set aside; open it as a run, or "
                           "delete it.");
    }
}

StageSlot::~StageSlot() {
    if (closed_ || replaces_) return;
    try {  // The command was never run.
        const FileLock lock(folder_);
        Manifest manifest = readManifest(folder_);
        std::erase_if(manifest.recordings,
                      [&](const StageEntry& other) { return other.id == recording_.id; });
        writeManifest(folder_, manifest);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first failure is the one reported
    }
}

/// A recording that is in sight and one that would delete it never run together; the second is refused.
void StageSlot::takePlace(Manifest& manifest) {
    using IfPresent = RecordRequest::IfPresent;
    const std::string label = excerpt(stageLabel(recording_.stage));
    bool beingRecorded = false;
    bool beingReplaced = false;
    for (const std::string& id : Staging::liveRecordings(folder_, recording_.stage)) {
        if (id == recording_.id) continue;
        const auto entry = std::find_if(manifest.recordings.begin(), manifest.recordings.end(),
                                        [&](const StageEntry& other) { return other.id == id; });
        if (entry == manifest.recordings.end()) {
            beingReplaced = true;
        } else if (!entry->exitCode) {
            beingRecorded = true;
        }
    }
    if (ifPresent_ == IfPresent::Append && beingReplaced)
        throw Failure(folder_, fmt::format("stage {} is being replaced; append when that has ended", label));
    if (ifPresent_ == IfPresent::Replace && beingRecorded)
        throw Failure(folder_,
                      fmt::format("stage {} is being recorded; replace it when that has ended", label));

    if (ifPresent_ != IfPresent::Append) {
        const StageFiles stage = StageFiles::find(folder_, manifest, {recording_.stage});
        const bool mayHoldOne = !isNamed_ && std::ranges::any_of(entriesOf(folder_), isRunFile);
        const bool isPresent = beingRecorded || beingReplaced || !stage.files.empty() || mayHoldOne;
        if (mayHoldOne && ifPresent_ == IfPresent::Refuse) {
            throw Failure(folder_,
                          "already holds stages; give --append to add to them, or --replace to replace those "
                          "that run again");
        }
        if (isPresent && ifPresent_ == IfPresent::Refuse) {
            throw Failure(
                folder_,
                fmt::format("already holds stage {}; give --append to add to it or --replace to replace it",
                            label));
        }
        refuseShared(stage);
        replaces_ = isPresent;
        if (replaces_) return;
        // Earlier attempts that left no figures are forgotten.
        std::erase_if(manifest.recordings,
                      [&](const StageEntry& other) { return other.stage == recording_.stage; });
    }
    manifest.recordings.push_back(recording_);
    writeManifest(folder_, manifest);
}

Staging::Contents StageSlot::close() {
    closed_ = true;
    Staging::Contents contents = staging_->close();
    if (!stagesProfiles()) {
        for (Path& profile : contents.profiles) profile = folder_ / profile.filename();
        // A process gives the name before it writes the file, and may be killed in between.
        std::erase_if(contents.profiles, [](const Path& profile) { return !fs::exists(profile); });
    }
    return contents;
}

std::vector<std::string> StageSlot::save(const std::vector<RecordedStage>& stages, int exitCode,
                                         bool lostFigures) {
    std::vector<Path> staged;
    for (const RecordedStage& stage : stages) {
        staged.insert(staged.end(), stage.traces.begin(), stage.traces.end());
        if (stagesProfiles()) staged.insert(staged.end(), stage.profiles.begin(), stage.profiles.end());
    }
    for (std::size_t i = 0; replaces_ && i < staged.size(); ++i) flushToDisk(staged[i]);

    const FileLock lock(folder_);
    Manifest manifest = readManifest(folder_);
    const std::vector<std::string> oldNames =
        replaces_ ? namesToReplace(manifest, stages) : std::vector<std::string>();
    remarkOnAdditions(manifest, stages);
    std::vector<std::string> saved;
    try {
        const std::vector<std::string> names = moveIn(staged, manifest);
        std::map<Path, std::string> newNames;
        for (std::size_t i = 0; i < names.size(); ++i)
            manifest.leftovers.erase(newNames[staged[i]] = names[i]);
        manifest.leftovers.insert(oldNames.begin(), oldNames.end());
        const std::vector<StageEntry> entries = entriesFor(stages, exitCode, lostFigures, newNames);
        std::ranges::transform(entries, std::back_inserter(saved), &StageEntry::stage);
        enter(entries, stages, manifest);
        writeManifest(folder_, manifest);  // the switch
    } catch (const std::exception&) {
        removeLeftovers();
        throw;
    }
    removeLeftovers();
    return saved;
}

std::vector<StageEntry> StageSlot::entriesFor(const std::vector<RecordedStage>& stages, int exitCode,
                                              bool lostFigures,
                                              const std::map<Path, std::string>& newNames) const {
    const bool anyFailed = std::ranges::any_of(stages, &RecordedStage::hasFailed);
    std::vector<StageEntry> entries;
    for (const RecordedStage& stage : stages) {
        const bool isCommands = &stage == &stages.front();
        const bool hasNothingToSay = !stage.hasFigures() && (exitCode == 0 || anyFailed);
        if (isCommands && !isNamed_ && stages.size() > 1 && hasNothingToSay) continue;
        StageEntry entry{.id = recording_.id,
                         .stage = stage.name,
                         .exitCode = isCommands || stage.hasFailed ? exitCode : 0,
                         .sources = stage.sources,
                         .lostFigures = lostFigures,
                         .outputs = stage.outputs,
                         .watched = stage.watched,
                         .memory = stage.memory,
                         .wasKilledForMemory = stage.wasKilledForMemory,
                         .killedAt = stage.killedAt};
        entry.profiles.emplace();
        for (const Path& file : stage.profiles)
            entry.profiles->push_back(stagesProfiles() ? newNames.at(file) : file.filename().string());
        for (const Path& file : stage.traces) entry.traces.push_back(newNames.at(file));
        entries.push_back(std::move(entry));
    }
    return entries;
}

/// They take the place of those that they replace, so that the list stays in the order of the pipeline.
void StageSlot::enter(std::vector<StageEntry> entries, const std::vector<RecordedStage>& stages,
                      Manifest& manifest) const {
    std::vector<StageEntry>& all = manifest.recordings;
    const auto isReplaced = [&](const StageEntry& other) {
        return replaces_ ? std::ranges::count(stages, other.stage, &RecordedStage::name) > 0
                         : other.id == recording_.id;
    };
    const auto place = std::ranges::find_if(all, isReplaced) - all.begin();
    std::set<std::string> replacedCommands;
    for (const StageEntry& other : all) {
        if (isReplaced(other)) replacedCommands.insert(other.id);
    }
    std::erase_if(all, isReplaced);
    for (StageEntry& other : all) {
        if (replacedCommands.contains(other.id)) other.repeatsOfCommand.clear();
    }
    all.insert(all.begin() + place, entries.begin(), entries.end());
}

/// A stage that the program names itself cannot be refused beforehand.
void StageSlot::remarkOnAdditions(const Manifest& manifest, const std::vector<RecordedStage>& stages) {
    if (ifPresent_ == RecordRequest::IfPresent::Append || replaces_) return;
    for (const RecordedStage& stage : stages) {
        const auto isEarlier = [&](const StageEntry& other) {
            return other.stage == stage.name && other.id != recording_.id;
        };
        if (std::ranges::any_of(manifest.recordings, isEarlier))
            remarks_.push_back(fmt::format("Stage {} was in the folder already, and has been added to.",
                                           excerpt(stageLabel(stage.name))));
    }
}

/// The stages as they are now, which another recorder may have replaced since we began.
std::vector<std::string> StageSlot::namesToReplace(const Manifest& manifest,
                                                   const std::vector<RecordedStage>& stages) const {
    std::set<std::string> wanted;
    for (const RecordedStage& stage : stages) wanted.insert(stage.name);
    const StageFiles stage = StageFiles::find(folder_, manifest, wanted);
    refuseShared(stage);
    // Under --io, even a command that never reached the pipeline leaves a trace.
    if (stage.hasProfiles &&
        std::ranges::all_of(stages, [](const RecordedStage& one) { return one.profiles.empty(); }))
        throw Failure("Traces alone do not replace a stage's profiles");
    std::vector<std::string> names;
    for (const Path& file : stage.files) {
        names.push_back(spelledName(file));
        if (names.back() == file.filename()) continue;
        names.back() = freeName(file, folder_, manifest.leftovers);
        moveFile(file, folder_ / names.back());
    }
    return names;
}

/// They arrive as leftovers, and so are no part of the run yet. Returns their names there.
std::vector<std::string> StageSlot::moveIn(const std::vector<Path>& files, Manifest& manifest) const {
    if (files.empty()) return {};
    std::vector<std::string> names;
    for (const Path& file : files) {
        names.push_back(freeName(file, folder_, manifest.leftovers));
        manifest.leftovers.insert(names.back());
    }
    writeManifest(folder_, manifest);
    for (std::size_t i = 0; i < files.size(); ++i) moveFile(files[i], folder_ / names[i]);
    return names;
}

/// The run is right without this, so a failure is only remarked on, and the next recorder tries again.
void StageSlot::removeLeftovers() try {
    Manifest manifest = readManifest(folder_);
    const std::size_t removed = std::erase_if(manifest.leftovers, [&](const std::string& name) {
        // Whatever a manifest says, only profiles and traces are ours to delete.
        const Path file = folder_ / name;
        if (!isRunFile(file)) return true;
        if (unlink(file.c_str()) == 0 || errno == ENOENT) return true;
        const std::string cause = systemError();
        remarks_.push_back(file.native() + ": is no part of the run, but cannot be deleted: " + cause + ".");
        return false;
    });
    if (removed > 0) writeManifest(folder_, manifest);
} catch (const Failure& failure) {
    remarks_.emplace_back(failure.what());
}

}  // namespace stagescope
