#include "model/optimize/write_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "model/base/problem.h"
#include "model/source/lines.h"
#include "model/trace/system_file.h"

namespace stagescope::optimize {
namespace {

/// Ctrl-C waits until the files agree with one another again, and a limit on file sizes is an error like any
/// other.
class SignalsHeld {
public:
    SignalsHeld() {
        for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ}) {
            struct sigaction action{};
            action.sa_handler = [](int received) {
                if (received != SIGXFSZ) pending = received;
            };
            sigaction(number, &action, &actions_.emplace_back(number, action).second);
        }
    }
    SignalsHeld(const SignalsHeld&) = delete;
    SignalsHeld& operator=(const SignalsHeld&) = delete;
    ~SignalsHeld() {
        for (const auto& [number, action] : actions_) sigaction(number, &action, nullptr);
        if (pending != 0) std::raise(pending);
    }

private:
    static inline volatile std::sig_atomic_t pending = 0;
    std::vector<std::pair<int, struct sigaction>> actions_;
};

int opened(const Path& path, int flags) {
    const int descriptor = open(path.c_str(), flags | O_WRONLY | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor < 0) throw Failure(path, "cannot be written: " + systemError());
    return descriptor;
}

void fill(const trace::SystemFile& file, const Path& path, std::string_view content) {
    struct stat before{};
    fstat(file.descriptor(), &before);
    file.write(0, content);
    if (ftruncate(file.descriptor(), std::ssize(content)) != 0 || fsync(file.descriptor()) != 0)
        throw Failure(path, "cannot be written: " + systemError());
    if ((before.st_mode & (S_ISUID | S_ISGID)) != 0)
        fchmod(file.descriptor(), before.st_mode & ALLPERMS);  // writing clears them
}

/// Under sudo, a new file must still belong to whoever has the folder.
void giveToOwnerOfFolder(const trace::SystemFile& file, const Path& path) {
    struct stat folder{};
    if (geteuid() == 0 && stat(path.parent_path().c_str(), &folder) == 0)
        std::ignore = fchown(file.descriptor(), folder.st_uid, folder.st_gid);
}

void undo(const std::vector<const FileChange*>& begun) {
    for (const FileChange* change : begun) {
        if (change->before) {
            fill({opened(change->path, 0), change->path}, change->path, *change->before);
        } else {
            unlink(change->path.c_str());
        }
    }
}

}  // namespace

std::string diffOf(const std::vector<FileChange>& changes, const Path& base) {
    std::string text;
    for (const FileChange& file : changes) {
        const std::string diff =
            unifiedDiff(std::filesystem::proximate(file.path, base), file.before.value_or(""), file.after);
        // `patch` and `git apply` create a file only if it is said to come from nowhere.
        text += file.before || diff.empty() ? diff : "--- /dev/null" + diff.substr(diff.find("\n+++ "));
    }
    return text;
}

void undoFiles(const std::vector<FileChange>& changes) {
    std::vector<FileChange> back;
    for (const FileChange& change : changes) {
        if (change.before) back.push_back({change.path, change.after, *change.before});
        if (!change.before && readBytes(change.path, maxSourceBytes) != change.after)
            throw Failure(change.path, "has been edited since it was made, so nothing was changed");
    }
    writeFiles(back);
    for (const FileChange& change : changes) {
        if (!change.before) unlink(change.path.c_str());
    }
}

void writeFiles(const std::vector<FileChange>& changes) {
    std::vector<const FileChange*> wanted;
    for (const FileChange& change : changes) {
        if (change.before == change.after) continue;
        // New files go first, so that no file is left importing one that is not there.
        wanted.insert(change.before ? wanted.end() : wanted.begin(), &change);
        if (!change.before) continue;
        if (readBytes(change.path, maxSourceBytes) != change.before)
            throw Failure(change.path, "has been edited since it was read, so nothing was changed");
        close(opened(change.path, 0));
    }
    const SignalsHeld held;
    std::vector<const FileChange*> begun;
    try {
        for (const FileChange* change : wanted) {
            std::error_code ignored;  // opening the file then says why
            std::filesystem::create_directories(change->path.parent_path(), ignored);
            const trace::SystemFile file(opened(change->path, change->before ? 0 : O_CREAT | O_EXCL),
                                         change->path);
            begun.push_back(change);
            if (!change->before) giveToOwnerOfFolder(file, change->path);
            fill(file, change->path, change->after);
        }
    } catch (const Failure& failure) {
        undo(begun);
        throw Failure(Problem{.file = failure.problem().file,
                              .cause = failure.problem().cause,
                              .action = "No file was changed"});
    }
}

}  // namespace stagescope::optimize
