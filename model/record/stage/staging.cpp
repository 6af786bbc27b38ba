#include "model/record/stage/staging.h"

#include <sys/statvfs.h>

#include <algorithm>

#include "model/base/problem.h"
#include "model/record/stage/stage_files.h"
#include "model/record/stage/trace_packing.h"
#include "model/run/manifest/manifest.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = ".recording-";
constexpr const char* stageFile = "stage";  // holds the stage's name, and is what the recorder locks
constexpr const char* intactFile = "nothing-lost";

void makeFolder(const Path& folder) {
    std::error_code error;
    fs::create_directory(folder, error);
    if (error) throw Failure(folder, "cannot be created: " + error.message());
}

std::vector<Path> entriesStartingWith(const Path& folder, const std::string& start) {
    std::vector<Path> entries = entriesOf(folder);
    std::erase_if(entries, [&](const Path& entry) { return !entry.filename().native().starts_with(start); });
    return entries;
}

std::vector<Path> stagingFoldersOf(const Path& runFolder) {
    return entriesStartingWith(runFolder, std::string(prefix).append(recorderMark));
}

}  // namespace

std::vector<Path> entriesOf(const Path& folder) {
    std::vector<Path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        entries.push_back(entry->path());
    if (error) throw Failure(folder, "cannot be read: " + error.message());
    std::sort(entries.begin(), entries.end());
    return entries;
}

bool allowsLibraries(const Path& folder) {
    struct statvfs mount{};
    return statvfs(folder.c_str(), &mount) == 0 && (mount.f_flag & ST_NOEXEC) == 0;
}

std::string preloadName(const Path& library, const Path& link) {
    const auto canBeSpelled = [](const Path& path) {
        return path.native().find_first_of(" :") == std::string::npos;
    };
    if (canBeSpelled(library)) return library;
    if (!canBeSpelled(link))
        throw Failure(library, "cannot be preloaded, as both its path and TMPDIR have a space or a colon");
    fs::create_directory_symlink(library.parent_path(), link);
    return link / library.filename();
}

void moveFile(const Path& from, const Path& to) {
    std::error_code error;
    fs::rename(from, to, error);
    if (error) throw Failure(from, "cannot be moved: " + error.message());
}

Staging::OwnedFolder::~OwnedFolder() {
    std::error_code ignored;  // the next recorder tries again
    for (const Path& entry : std::vector<Path>(fs::directory_iterator(path, ignored), {})) {
        if (entry != left) fs::remove_all(entry, ignored);
    }
    fs::remove(path, ignored);
}

Staging::Staging(const Path& runFolder, const std::string& id, const std::string& stage)
    : folder_{runFolder / std::string(prefix).append(id)} {
    for (const Path& folder : {path(), profileFolder(), traceFolder()}) makeFolder(folder);
    saveFiles({{path() / stageFile, stage}, {path() / intactFile, ""}});
    lock_.emplace(path() / stageFile);
}

Staging::Contents Staging::close() const {
    const Path closed = path() / "closed";
    Contents contents{.lostFigures = !fs::exists(path() / intactFile)};
    moveFile(profileFolder(), closed);
    contents.profiles = entriesOf(closed);
    std::erase_if(contents.profiles,
                  std::not_fn(hasProfileOrRecordingName));  // the drafts of killed processes
    packTraces(traceFolder());
    contents.traces = entriesOf(traceFolder());
    // A process that was killed as it made its trace has lost no more than the call in progress.
    std::erase_if(contents.traces, [](const Path& file) {
        std::error_code gone;
        return fs::is_empty(file, gone) || gone;
    });
    return contents;
}

std::vector<std::string> Staging::liveRecordings(const Path& runFolder, const std::string& stage) {
    std::vector<std::string> ids;
    for (const Path& folder : stagingFoldersOf(runFolder)) {
        try {
            if (FileLock::mayBeHeld(folder / stageFile) && readBytes(folder / stageFile, 1U << 20U) == stage)
                ids.push_back(folder.filename().native().substr(prefix.size()));
        } catch (const Failure&) {
            continue;  // it has just ended, or is private to another user
        }
    }
    return ids;
}

void Staging::removeDead(const Path& runFolder) {
    std::error_code ignored;  // another user's files do no harm
    for (const Path& folder : stagingFoldersOf(runFolder)) {
        if (FileLock::mayBeHeld(folder / stageFile)) continue;
        // It may have died in the middle of saving the manifest.
        for (const Path& draft : entriesStartingWith(runFolder, ".stagescope-draft-"))
            fs::remove(draft, ignored);
        fs::remove_all(folder, ignored);
    }
}

}  // namespace stagescope
