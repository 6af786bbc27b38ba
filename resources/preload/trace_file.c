// This runs inside DFTracer's lock, and DFTracer wraps the C library's I/O, so all I/O here is by syscall().
#include "trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    highDescriptor = 300,  // out of the way of those that shells and programs name
    hashDigits = 16,
};

typedef struct {
    char path[PATH_MAX];
    int descriptor;
    struct stat identity;
    bool begun;
    bool lossReported;
    size_t heldSize;
    char held[4 * PATH_MAX];  // what came before the first call, so that a process with none leaves no file
} TraceFile;

static TraceFile* latest;

static int openToAppend(const char* path) {
    return (int)syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
}

static bool writeAll(int descriptor, const char* bytes, size_t size) {
    while (size > 0) {
        const long written = syscall(SYS_write, descriptor, bytes, size);
        if (written < 0 && errno == EINTR) continue;
        if (written <= 0) return false;
        bytes += written;
        size -= written;
    }
    return true;
}

/// Writes the path of a file in the folder that `variable` names. The names are those of
/// recorder/native/saving.cpp.
static bool findIn(const char* variable, const char* name, char path[PATH_MAX]) {
    const char* folder = getenv(variable);
    if (!folder || strlen(folder) + strlen(name) >= PATH_MAX) return false;
    memcpy(mempcpy(path, folder, strlen(folder)), name, strlen(name) + 1);
    return true;
}

void reportLoss(const char* line) {
    char path[PATH_MAX];
    // Deleting works on a full disk, where the cause cannot be written.
    if (findIn("STAGESCOPE_RECORD_STAGING", "/nothing-lost", path)) syscall(SYS_unlinkat, AT_FDCWD, path, 0);
    if (!findIn("STAGESCOPE_RECORD_SCRATCH", "/errors", path)) return;
    const int descriptor = openToAppend(path);
    if (descriptor < 0) return;
    writeAll(descriptor, line, strlen(line));
    syscall(SYS_close, descriptor);
}

/// The program may have closed the descriptor, or put a file of its own there.
static bool isOpen(const TraceFile* file) {
    struct stat now;
    return file->descriptor >= 0 && syscall(SYS_fstat, file->descriptor, &now) == 0 &&
           now.st_dev == file->identity.st_dev && now.st_ino == file->identity.st_ino;
}

static bool reopen(TraceFile* file) {
    const int low = openToAppend(file->path);
    if (low < 0) return false;
    const int high = (int)syscall(SYS_fcntl, low, F_DUPFD_CLOEXEC, highDescriptor);
    if (high >= 0) syscall(SYS_close, low);
    file->descriptor = high >= 0 ? high : low;
    return syscall(SYS_fstat, file->descriptor, &file->identity) == 0;
}

static void store(TraceFile* file, const char* bytes, size_t size) {
    if ((isOpen(file) || reopen(file)) && writeAll(file->descriptor, bytes, size)) return;
    if (!file->lossReported) reportLoss("an I/O trace could not be written\n");
    file->lossReported = true;
}

static bool isCall(const char* event, size_t size) {
    static const char ownCategory[] = "\"cat\":\"dftracer\"";
    return event[0] == '{' && !memmem(event, size, ownCategory, strlen(ownCategory));
}

static ssize_t writeEvent(void* cookie, const char* event, size_t size) {
    TraceFile* file = cookie;
    const int programsError = errno;
    if (!file->begun && !isCall(event, size) && size <= sizeof file->held - file->heldSize) {
        memcpy(file->held + file->heldSize, event, size);
        file->heldSize += size;
    } else {
        if (!file->begun) store(file, file->held, file->heldSize);
        file->begun = true;
        store(file, event, size);
    }
    errno = programsError;
    return (ssize_t)size;  // DFTracer would complain of less on the program's own output
}

/// Changes the hash in PREFIX-HASH-KIND.pfw. DFTracer gives a name again after exec or to a reused pid, and
/// deletes the file of that name if a process ends with fewer than three calls.
static void makeUnique(char* path) {
    char* kind = strrchr(path, '-');
    if (!kind || kind - path < hashDigits) return;
    char* hash = kind - hashDigits;
    if (strspn(hash, "0123456789abcdef") != hashDigits) return;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t number = strtoull(hash, NULL, 16) + (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
    for (int i = 0; i < hashDigits; ++i, number /= 16) hash[i] = "0123456789abcdef"[number % 16];
}

FILE* openTraceFile(const char* path) {
    TraceFile* file = strlen(path) < PATH_MAX ? calloc(1, sizeof(TraceFile)) : NULL;
    if (!file) return NULL;
    memcpy(file->path, path, strlen(path) + 1);
    makeUnique(file->path);
    file->descriptor = -1;
    latest = file;
    return fopencookie(file, "a", (cookie_io_functions_t){.write = writeEvent});
}

void dropInheritedTraceFile(void) {
    if (latest && isOpen(latest)) syscall(SYS_close, latest->descriptor);
}
