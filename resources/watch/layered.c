#include "layered.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "paths.h"

bool isOnlyInLayer(int error) {
    return error == EREMOTE && socketFolder();
}

static int openQuietly(const char* name, int flags) {
    return (int)PATIENTLY(syscall(SYS_openat, AT_FDCWD, name, O_RDONLY | O_CLOEXEC | flags));
}

static bool findPlace(const char* name, char* place) {
    const int descriptor = openQuietly(name, 0);
    if (descriptor < 0) return false;
    const bool isFound = pathOfDescriptor(descriptor, place);
    syscall(SYS_close, descriptor);
    return isFound;
}

bool findProgram(const char* name, char* place) {
    if (strchr(name, '/')) return findPlace(name, place);
    for (const char* rest = valueIn(environ, "PATH"); rest && *rest; rest += *rest == ':') {
        const int length = (int)strcspn(rest, ":");
        snprintf(place, PATH_MAX, "%.*s/%s", length, rest, name);
        if (findPlace(place, place)) return true;
        rest += length;
    }
    return false;
}

EXPORTED int chdir(const char* name) {
    const int result = PATIENTLY(NEXT(chdir)(name));
    if (result == 0 || !isOnlyInLayer(errno)) return result;
    const int descriptor = openQuietly(name, O_DIRECTORY);
    if (descriptor < 0) return -1;
    const int entered = fchdir(descriptor);
    syscall(SYS_close, descriptor);
    return entered;
}

#define UNINTERRUPTED(Result, function, parameters, arguments) \
    EXPORTED Result function parameters {                      \
        return PATIENTLY(NEXT(function) arguments);            \
    }

// The other calls that wait for the layer, and that Python does not try again by itself.
// clang-format off
UNINTERRUPTED(DIR*, opendir, (const char* name), (name))
UNINTERRUPTED(struct dirent*, readdir, (DIR* folder), (folder))
UNINTERRUPTED(struct dirent64*, readdir64, (DIR* folder), (folder))
UNINTERRUPTED(char*, getcwd, (char* path, size_t size), (path, size))
UNINTERRUPTED(off_t, lseek, (int descriptor, off_t offset, int from), (descriptor, offset, from))
UNINTERRUPTED(off_t, lseek64, (int descriptor, off_t offset, int from), (descriptor, offset, from))
UNINTERRUPTED(int, chmod, (const char* name, mode_t mode), (name, mode))
// clang-format on
