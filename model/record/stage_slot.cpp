#include "model/record/stage_slot.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/daffodil/reader.h"
#include "model/run/find_files.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

/// Keeps other recorders from changing the manifest meanwhile. It leaves no file behind.
class FolderLock {
public:
    explicit FolderLock(const Path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
        flock(descriptor_, LOCK_EX);
    }
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock() { close(descriptor_); }

private:
    int descriptor_;
};

std::set<Path> entriesOf(const Path& folder) {
    std::error_code ignored;
    return {fs::directory_iterator(folder, ignored), {}};
}

}  // namespace

StageSlot::StageSlot(const Path& folder, Recording recording, RecordRequest::IfPresent ifPresent)
    : recording_(std::move(recording)) {
    using IfPresent = RecordRequest::IfPresent;
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw Failure(folder, "cannot be created: " + error.message());
    folder_ = fs::canonical(folder);

    const FolderLock lock(folder_);
    std::vector<Path> files = ifPresent == IfPresent::Append
                                  ? std::vector<Path>()
                                  : profilesOfStage(ifPresent == IfPresent::Replace);
    std::vector<Recording> kept;
    bool running = false;
    for (Recording& earlier : readManifest(folder_).recordings) {
        const bool givesWay = earlier.stage == recording_.stage && ifPresent != IfPresent::Append;
        running = running || (givesWay && !earlier.exitCode);
        for (const std::string& trace : earlier.traces) {
            const Path file = folder_ / Path(trace).filename();
            if (givesWay && fs::exists(file)) files.push_back(file);
        }
        (givesWay ? replaced_ : kept).push_back(std::move(earlier));
    }
    if (ifPresent == IfPresent::Refuse && (running || !files.empty())) {
        throw Failure(
            folder,
            fmt::format("already holds stage {}; give --append to add to it or --replace to replace it",
                        excerpt(stageLabel(recording_.stage))));
    }
    kept.push_back(recording_);
    writeManifest(folder_, {kept});
    if (!files.empty()) fs::create_directory(asideFolder());
    for (const Path& file : files) fs::rename(file, asideFolder() / file.filename());
    filesBefore_ = entriesOf(folder_);
}

StageSlot::~StageSlot() {
    try {
        if (!finished_) restore();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first failure is the one reported
    }
}

/// The stage is read from the rows, never from a file's name. A damaged file belongs to no stage.
std::vector<Path> StageSlot::profilesOfStage(bool mustBeItsOwn) const {
    std::vector<Path> files;
    for (const Path& file : entriesOf(folder_)) {
        if (!hasProfileName(file) || filesBefore_.contains(file)) continue;
        Names names;
        std::vector<daffodil::Process> processes;
        try {
            processes = daffodil::readProfile(readText(file, daffodil::maxProfileBytes), file, names)
                            .totals.processes;
        } catch (const Failure&) {
            continue;
        }
        const auto inStage = std::count_if(processes.begin(), processes.end(), [&](const auto& process) {
            return names[process.stage] == recording_.stage;
        });
        if (inStage > 0 && inStage < std::ssize(processes) && mustBeItsOwn) {
            throw Failure(file,
                          "holds this stage together with others, so it cannot be replaced; move it away");
        }
        if (inStage > 0) files.push_back(file);
    }
    return files;
}

bool StageSlot::hasNewFiles() const {
    const auto traces = entriesOf(traceFolder());
    return !recording_.traces.empty() ||
           std::any_of(traces.begin(), traces.end(), [](const Path& file) { return !fs::is_empty(file); }) ||
           hasNewProfiles();
}

void StageSlot::collectTraces() {
    for (const Path& file : entriesOf(traceFolder())) {
        // Every process that calls exec leaves an empty trace, so most commands would show a false problem.
        if (fs::is_empty(file)) continue;
        fs::rename(file, folder_ / file.filename());
        recording_.traces.push_back(file.filename());
    }
    fs::remove_all(traceFolder());
}

/// Puts these in the manifest in the place of our own entry.
void StageSlot::enter(const std::vector<Recording>& recordings) const {
    std::vector<Recording> all = readManifest(folder_).recordings;
    std::erase_if(all, [&](const Recording& other) { return other.id == recording_.id; });
    all.insert(all.end(), recordings.begin(), recordings.end());
    writeManifest(folder_, {all});
}

void StageSlot::restore() {
    const FolderLock lock(folder_);
    for (const Path& file : entriesOf(asideFolder())) fs::rename(file, folder_ / file.filename());
    fs::remove(asideFolder());
    enter(replaced_);
}

bool StageSlot::finish(int exitCode, std::map<std::string, RecordedSource> sources) {
    finished_ = true;
    collectTraces();
    for (const Path& file : entriesOf(folder_)) {
        std::error_code ignored;
        if (file.filename().native().starts_with("." + recording_.id + "-"))
            fs::remove(file, ignored);  // a killed process's draft
    }
    if (fs::exists(asideFolder()) && !hasNewFiles()) {
        restore();
        return false;
    }
    recording_.exitCode = exitCode;
    recording_.sources = std::move(sources);
    const FolderLock lock(folder_);
    enter({recording_});
    fs::remove_all(asideFolder());
    return true;
}

}  // namespace stagescope
