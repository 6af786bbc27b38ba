// The calls that make, move and delete names, and those that test whether a file is there.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

#include "paths.h"

#define MAKE(function, folder, parameters, arguments)                       \
    EXPORTED int function parameters {                                      \
        return noteMade(PATIENTLY(NEXT(function) arguments), folder, name); \
    }

#define NOTE(kind, function, folder, parameters, arguments)                        \
    EXPORTED int function parameters {                                             \
        return noteNamed(PATIENTLY(NEXT(function) arguments), kind, folder, name); \
    }

static int noteMove(int result, int fromFolder, const char* from, int folder, const char* name,
                    Earlier earlier) {
    char source[PATH_MAX];
    char target[PATH_MAX];
    if (result != 0 || !absolutePath(fromFolder, from, source) || !absolutePath(folder, name, target))
        return result;
    noteWrite(target, 'm', earlier);
    noteOf(getpid(), "moved", target, source);
    return result;
}

#define REMOVE(kind, function, folder, parameters, arguments)                                 \
    EXPORTED int function parameters {                                                        \
        const Earlier earlier = earlierState(folder, name, AT_SYMLINK_NOFOLLOW);              \
        return noteRemoval(PATIENTLY(NEXT(function) arguments), kind, folder, name, earlier); \
    }

#define MOVE(function, fromFolder, folder, parameters, arguments)                                      \
    EXPORTED int function parameters {                                                                 \
        const Earlier earlier = earlierState(folder, name, AT_SYMLINK_NOFOLLOW);                       \
        return noteMove(PATIENTLY(NEXT(function) arguments), fromFolder, from, folder, name, earlier); \
    }

#define STAT(function, folder, mode, seconds, parameters, arguments)                               \
    EXPORTED int function parameters {                                                             \
        const int result = PATIENTLY(NEXT(function) arguments);                                    \
        if (result == 0 && isNamed(name)) noteStatus(folder, name, status->mode, status->seconds); \
        return result;                                                                             \
    }

#define TOUCH(function, folder, flags, parameters, arguments)                                         \
    EXPORTED int function parameters {                                                                \
        const Earlier earlier = isNamed(name) ? earlierState(folder, name, flags) : (Earlier){-1, 0}; \
        return noteTouch(PATIENTLY(NEXT(function) arguments), folder, name, earlier);                 \
    }

/// Programs that were built for a C library before 2.33 call these, which it no longer lets us look up.
#define OLD_STAT(function, folder, flags, parameters) \
    EXPORTED int function parameters {                \
        (void)version;                                \
        return fstatat(folder, name, status, flags);  \
    }

/// The name may be empty or null, for the file of the descriptor itself.
static bool isNamed(const char* volatile name) {
    return name && name[0];
}

// clang-format off
MAKE(mkdir, AT_FDCWD, (const char* name, mode_t mode), (name, mode))
MAKE(mkdirat, at, (int at, const char* name, mode_t mode), (at, name, mode))
MAKE(mkfifo, AT_FDCWD, (const char* name, mode_t mode), (name, mode))
MAKE(symlink, AT_FDCWD, (const char* target, const char* name), (target, name))
MAKE(symlinkat, at, (const char* target, int at, const char* name), (target, at, name))
MAKE(link, AT_FDCWD, (const char* from, const char* name), (from, name))
MAKE(linkat, at, (int fromAt, const char* from, int at, const char* name, int flags), (fromAt, from, at, name, flags))

REMOVE("removed", unlink, AT_FDCWD, (const char* name), (name))
REMOVE((flags & AT_REMOVEDIR) != 0 ? "removed-folder" : "removed", unlinkat, at, (int at, const char* name, int flags), (at, name, flags))
REMOVE("removed", remove, AT_FDCWD, (const char* name), (name))
REMOVE("removed-folder", rmdir, AT_FDCWD, (const char* name), (name))

MOVE(rename, AT_FDCWD, AT_FDCWD, (const char* from, const char* name), (from, name))
MOVE(renameat, fromAt, at, (int fromAt, const char* from, int at, const char* name), (fromAt, from, at, name))
MOVE(renameat2, fromAt, at, (int fromAt, const char* from, int at, const char* name, unsigned flags), (fromAt, from, at, name, flags))

TOUCH(utime, AT_FDCWD, 0, (const char* name, const struct utimbuf* times), (name, times))
TOUCH(utimes, AT_FDCWD, 0, (const char* name, const struct timeval times[2]), (name, times))
TOUCH(utimensat, at, flags, (int at, const char* name, const struct timespec times[2], int flags), (at, name, times, flags))

NOTE("tested", access, AT_FDCWD, (const char* name, int mode), (name, mode))
NOTE("tested", eaccess, AT_FDCWD, (const char* name, int mode), (name, mode))
NOTE("tested", faccessat, at, (int at, const char* name, int mode, int flags), (at, name, mode, flags))

STAT(stat, AT_FDCWD, st_mode, st_mtime, (const char* name, struct stat* status), (name, status))
STAT(stat64, AT_FDCWD, st_mode, st_mtime, (const char* name, struct stat64* status), (name, status))
STAT(lstat, AT_FDCWD, st_mode, st_mtime, (const char* name, struct stat* status), (name, status))
STAT(lstat64, AT_FDCWD, st_mode, st_mtime, (const char* name, struct stat64* status), (name, status))
STAT(fstatat, at, st_mode, st_mtime, (int at, const char* name, struct stat* status, int flags), (at, name, status, flags))
STAT(fstatat64, at, st_mode, st_mtime, (int at, const char* name, struct stat64* status, int flags), (at, name, status, flags))
STAT(statx, at, stx_mode, stx_mtime.tv_sec, (int at, const char* name, int flags, unsigned mask, struct statx* status), (at, name, flags, mask, status))

OLD_STAT(__xstat, AT_FDCWD, 0, (int version, const char* name, struct stat* status))
OLD_STAT(__xstat64, AT_FDCWD, 0, (int version, const char* name, struct stat* status))
OLD_STAT(__lxstat, AT_FDCWD, AT_SYMLINK_NOFOLLOW, (int version, const char* name, struct stat* status))
OLD_STAT(__lxstat64, AT_FDCWD, AT_SYMLINK_NOFOLLOW, (int version, const char* name, struct stat* status))
OLD_STAT(__fxstatat, at, flags, (int version, int at, const char* name, struct stat* status, int flags))
OLD_STAT(__fxstatat64, at, flags, (int version, int at, const char* name, struct stat* status, int flags))
// clang-format on

EXPORTED char* mkdtemp(char* name) {
    char* result = NEXT(mkdtemp)(name);
    noteMade(result ? 0 : -1, AT_FDCWD, name);
    return result;
}
