#include "model/record/scratch_folder.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "model/base/problem.h"
#include "model/run/manifest/manifest.h"
#include "model/run/spelling.h"

namespace stagescope {

bool suitsExtensions(const Path& folder) {
    return asValidUtf8(folder) == folder.native();
}

ScratchFolder::ScratchFolder(const Path& usualParent, bool ignoresTmpdir) {
    const char* wanted = ignoresTmpdir ? nullptr : std::getenv("TMPDIR");
    Path parent = std::filesystem::absolute(wanted && *wanted ? wanted : usualParent);
    // Links in here stand in for paths that PYTHONPATH or LD_PRELOAD cannot spell.
    if (parent.native().find_first_of(" :") != std::string::npos || !suitsExtensions(parent)) parent = "/tmp";
    std::string name = parent / std::string(recorderMark).append("XXXXXX");
    if (!mkdtemp(name.data())) throw Failure(parent, "cannot hold a temporary folder: " + systemError());
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

SelfClearingFolder::SelfClearingFolder()
    : ScratchFolder(access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp") {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw Failure("No pipe can be made: " + systemError());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    // It goes into the background, so as not to be our child. A stage may have made folders read-only.
    const char* script = R"(exec 3<&0 >/dev/null 2>&1; PATH=$PATH:/usr/bin:/bin
        { read -r _ <&3; [ -e "$FOLDER" ] && { chmod -R u+rwx "$FOLDER"; rm -rf "$FOLDER"; }; } &)";
    const std::string folder = "FOLDER=" + path().native();
    const std::array<const char*, 4> words = {"sh", "-c", script, nullptr};
    const std::array<const char*, 2> variables = {folder.c_str(), nullptr};
    pid_t child = 0;
    if (posix_spawn(&child, "/bin/sh", &actions, &attributes, const_cast<char* const*>(words.data()),
                    const_cast<char* const*>(variables.data())) == 0)
        waitpid(child, nullptr, 0);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    close(ends[1]);
    sweeper_ = ends[0];
}

SelfClearingFolder::~SelfClearingFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path(), ignored);
    shutdown(sweeper_, SHUT_WR);
    char nothing = 0;
    recv(sweeper_, &nothing, 1, 0);
    close(sweeper_);
}

}  // namespace stagescope
