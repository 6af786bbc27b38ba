#include "paths.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

Earlier earlierState(int folder, const char* name, int flags) {
    const int error = errno;
    struct stat status;
    // The flag changes nothing, and tells a rehearsal that it is not the program which asks.
    const bool exists = isWatching() && PATIENTLY(syscall(SYS_newfstatat, folder, name, &status,
                                                          flags | AT_NO_AUTOMOUNT)) == 0;
    errno = error;
    if (!exists) return (Earlier){-1, 0};
    return (Earlier){status.st_size, status.st_mtim.tv_sec * 1000000000LL + status.st_mtim.tv_nsec};
}

bool absolutePath(int folder, const char* name, char* path) {
    const int error = errno;
    path[0] = '\0';
    bool isKnown = name[0] == '/';
    if (!isKnown && folder == AT_FDCWD) {
        isKnown = PATIENTLY(syscall(SYS_getcwd, path, PATH_MAX)) > 0;
    } else if (!isKnown) {
        isKnown = pathOfDescriptor(folder, path);
    }
    errno = error;
    const size_t used = strlen(path);
    return isKnown &&
           snprintf(path + used, PATH_MAX - used, "%s%s", used ? "/" : "", name) < (int)(PATH_MAX - used);
}

bool isOfLibrary(const char* name) {
    return (strstr(name, "/site-packages/") || strstr(name, "/__pycache__/")) && !strstr(name, "/../");
}

static void noteChange(const char* kind, const char* path, char how, Earlier earlier) {
    char extra[64];
    snprintf(extra, sizeof extra, "%c%c %lld %lld", how, earlier.size < 0 ? '-' : '+', earlier.size,
             earlier.modified);
    noteOnce(kind, path, extra);
}

void noteWrite(const char* path, char how, Earlier earlier) {
    noteChange("write", path, how, earlier);
}

static bool counts(int result, int folder, const char* name, char* path) {
    return result == 0 && isWatching() && !isOfLibrary(name) && absolutePath(folder, name, path);
}

int noteNamed(int result, const char* kind, int folder, const char* name) {
    char path[PATH_MAX];
    if (counts(result, folder, name, path)) noteOnce(kind, path, "");
    return result;
}

int noteRemoval(int result, const char* kind, int folder, const char* name, Earlier earlier) {
    char path[PATH_MAX];
    if (counts(result, folder, name, path)) noteChange(kind, path, 'r', earlier);
    return result;
}

void noteStatus(int folder, const char* name, mode_t mode, long long modifiedSeconds) {
    char path[PATH_MAX];
    if (S_ISREG(mode)) noteNamed(0, "tested", folder, name);
    if (S_ISDIR(mode) && counts(0, folder, name, path))
        noteChange("dated", path, 'd', (Earlier){0, modifiedSeconds * 1000000000LL});
}

int noteTouch(int result, int folder, const char* name, Earlier earlier) {
    char path[PATH_MAX];
    if (earlier.size >= 0 && counts(result, folder, name, path)) noteWrite(path, 's', earlier);
    return result;
}

int noteMade(int result, int folder, const char* name) {
    char path[PATH_MAX];
    if (result == 0 && isWatching() && absolutePath(folder, name, path))
        noteWrite(path, 't', (Earlier){-1, 0});
    return result;
}
