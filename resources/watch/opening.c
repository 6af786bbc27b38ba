// The ways to open a file. The C library's own functions call one another directly, so each is watched.
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "paths.h"

static const Earlier absent = {-1, 0};

static bool mayChange(int flags) {
    return (flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0;
}

static Earlier beforeOpening(int folder, const char* name, int flags) {
    return mayChange(flags) ? earlierState(folder, name, 0) : absent;
}

static void noteUse(const char* path, int flags, Earlier earlier) {
    const bool keepsContent = (flags & O_TRUNC) == 0;
    if ((flags & O_ACCMODE) != O_WRONLY && keepsContent && (!mayChange(flags) || earlier.size >= 0))
        noteOnce("read", path, "");
    if (!mayChange(flags)) return;
    if (!keepsContent || (flags & O_EXCL) != 0) {
        noteWrite(path, 't', earlier);
    } else {
        noteWrite(path, (flags & O_APPEND) != 0 ? 'a' : 'u', earlier);
    }
}

static int opened(int descriptor, const char* name, int flags, Earlier earlier) {
    if (descriptor < 0 || !isWatching() || (flags & (O_DIRECTORY | O_PATH)) != 0) return descriptor;
    char path[PATH_MAX];
    if ((mayChange(flags) || !isOfLibrary(name)) && pathOfDescriptor(descriptor, path))
        noteUse(path, flags, earlier);
    return descriptor;
}

#define MODE_AFTER(flags)                                                                    \
    ({                                                                                       \
        va_list rest;                                                                        \
        va_start(rest, flags);                                                               \
        const bool isGiven = ((flags) & O_CREAT) != 0 || ((flags) & O_TMPFILE) == O_TMPFILE; \
        const mode_t given = isGiven ? va_arg(rest, mode_t) : 0;                             \
        va_end(rest);                                                                        \
        given;                                                                               \
    })

#define OPEN(function, folder, flags, parameters, arguments)                      \
    EXPORTED int function parameters {                                            \
        const Earlier earlier = beforeOpening(folder, name, flags);               \
        return opened(PATIENTLY(NEXT(function) arguments), name, flags, earlier); \
    }

// clang-format off
OPEN(open, AT_FDCWD, flags, (const char* name, int flags, ...), (name, flags, MODE_AFTER(flags)))
OPEN(open64, AT_FDCWD, flags, (const char* name, int flags, ...), (name, flags, MODE_AFTER(flags)))
OPEN(openat, at, flags, (int at, const char* name, int flags, ...), (at, name, flags, MODE_AFTER(flags)))
OPEN(openat64, at, flags, (int at, const char* name, int flags, ...), (at, name, flags, MODE_AFTER(flags)))
OPEN(__open_2, AT_FDCWD, flags, (const char* name, int flags), (name, flags))
OPEN(__open64_2, AT_FDCWD, flags, (const char* name, int flags), (name, flags))
OPEN(__openat_2, at, flags, (int at, const char* name, int flags), (at, name, flags))
OPEN(__openat64_2, at, flags, (int at, const char* name, int flags), (at, name, flags))
OPEN(creat, AT_FDCWD, O_WRONLY | O_TRUNC, (const char* name, mode_t mode), (name, mode))
OPEN(creat64, AT_FDCWD, O_WRONLY | O_TRUNC, (const char* name, mode_t mode), (name, mode))
// clang-format on

static int flagsOfMode(const char* mode) {
    const int access = strchr(mode, '+') ? O_RDWR : O_WRONLY;
    if (mode[0] == 'w') return access | O_TRUNC;
    if (mode[0] == 'a') return access | O_APPEND;
    return access == O_RDWR ? O_RDWR : O_RDONLY;
}

#define OPEN_STREAM(function, parameters, arguments)                                  \
    EXPORTED FILE* function parameters {                                              \
        const Earlier earlier = beforeOpening(AT_FDCWD, name, flagsOfMode(mode));     \
        FILE* result = PATIENTLY(NEXT(function) arguments);                           \
        if (result && name) opened(fileno(result), name, flagsOfMode(mode), earlier); \
        return result;                                                                \
    }

#define OPEN_TEMPORARY(function, parameters, arguments)                          \
    EXPORTED int function parameters {                                           \
        return opened(NEXT(function) arguments, name, O_RDWR | O_TRUNC, absent); \
    }

#define TRUNCATE(function)                                        \
    EXPORTED int function(const char* name, off_t size) {         \
        const Earlier earlier = earlierState(AT_FDCWD, name, 0);  \
        const int result = PATIENTLY(NEXT(function)(name, size)); \
        char path[PATH_MAX];                                      \
        if (result == 0 && absolutePath(AT_FDCWD, name, path))    \
            noteWrite(path, size == 0 ? 't' : 'u', earlier);      \
        return result;                                            \
    }

// clang-format off
OPEN_STREAM(fopen, (const char* name, const char* mode), (name, mode))
OPEN_STREAM(fopen64, (const char* name, const char* mode), (name, mode))
OPEN_STREAM(freopen, (const char* name, const char* mode, FILE* stream), (name, mode, stream))
OPEN_STREAM(freopen64, (const char* name, const char* mode, FILE* stream), (name, mode, stream))
OPEN_TEMPORARY(mkstemp, (char* name), (name))
OPEN_TEMPORARY(mkstemp64, (char* name), (name))
OPEN_TEMPORARY(mkstemps, (char* name, int suffix), (name, suffix))
OPEN_TEMPORARY(mkstemps64, (char* name, int suffix), (name, suffix))
OPEN_TEMPORARY(mkostemp, (char* name, int flags), (name, flags))
OPEN_TEMPORARY(mkostemp64, (char* name, int flags), (name, flags))
OPEN_TEMPORARY(mkostemps, (char* name, int suffix, int flags), (name, suffix, flags))
OPEN_TEMPORARY(mkostemps64, (char* name, int suffix, int flags), (name, suffix, flags))
TRUNCATE(truncate)
TRUNCATE(truncate64)
// clang-format on

/// The file is opened in the new process, before this library is loaded there.
EXPORTED int posix_spawn_file_actions_addopen(posix_spawn_file_actions_t* actions, int descriptor,
                                              const char* name, int flags, mode_t mode) {
    char path[PATH_MAX];
    if (absolutePath(AT_FDCWD, name, path)) noteUse(path, flags, beforeOpening(AT_FDCWD, name, flags));
    return NEXT(posix_spawn_file_actions_addopen)(actions, descriptor, name, flags, mode);
}
