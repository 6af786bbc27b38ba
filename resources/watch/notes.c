#include "notes.h"

#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

// An absolute path needs no folder, so this stands in its place to tell a rehearsal that the call is ours.
// See model/proof/layer/kernel_rules.cpp.
enum { ownCall = -0x5353 };

enum { rememberedNotes = 1 << 13 };

static char logFile[PATH_MAX], lossMark[PATH_MAX + 8], sockets[PATH_MAX];
static uint64_t noted[rememberedNotes];

// DFTracer later replaces dlsym with one that gives its own wrappers, and those would call ours again.
static void* (*volatile untracedDlsym)(void*, const char*);

void* nextFunction(const char* name) {
    const int error = errno;
    void* next = (untracedDlsym ? untracedDlsym : dlsym)(RTLD_NEXT, name);
    errno = error;
    return next;
}

char* valueIn(char* const* variables, const char* name) {
    const size_t length = strlen(name);
    for (; variables && *variables; ++variables) {
        if (strncmp(*variables, name, length) == 0 && (*variables)[length] == '=')
            return *variables + length + 1;
    }
    return NULL;
}

static const char* valueOrEmpty(char* const* variables, const char* name) {
    const char* value = valueIn(variables, name);
    return value ? value : "";
}

__attribute__((constructor(101))) static void start(void) {
    untracedDlsym = dlsym;
    snprintf(logFile, sizeof logFile, "%s", valueOrEmpty(environ, "STAGESCOPE_WATCH_LOG"));
    snprintf(lossMark, sizeof lossMark, "%s.lost", logFile);
    snprintf(sockets, sizeof sockets, "%s", valueOrEmpty(environ, "STAGESCOPE_REHEARSAL"));
}

bool isWatching(void) {
    return logFile[0] != '\0';
}

const char* socketFolder(void) {
    return sockets[0] ? sockets : NULL;
}

bool keepsWatching(char* const* variables) {
    return strstr(valueOrEmpty(variables, "LD_PRELOAD"), "libstagescope_watch") &&
           strcmp(valueOrEmpty(variables, "STAGESCOPE_WATCH_LOG"), logFile) == 0;
}

/// As recorder/stagescope_recorder/_settings.py sets it.
static const char* stage(void) {
    const char* given = valueOrEmpty(environ, "STAGESCOPE_RECORD_STAGE");
    return *given ? given : valueOrEmpty(environ, "STAGESCOPE_PARENT_STAGE");
}

void noteOf(pid_t process, const char* kind, const char* subject, const char* extra) {
    if (!isWatching()) return;
    const int error = errno;
    char number[16];
    snprintf(number, sizeof number, "%d", process);
    const char* fields[] = {kind, number, stage(), subject, extra};
    struct iovec pieces[5];
    long size = 0;
    for (int i = 0; i < 5; ++i) {
        pieces[i] = (struct iovec){(void*)fields[i], strlen(fields[i]) + 1};
        size += (long)pieces[i].iov_len;
    }
    // Plain system calls, which no tracer of the C library takes for the program's.
    const long log = syscall(SYS_openat, ownCall, logFile, O_WRONLY | O_APPEND | O_CLOEXEC);
    // A folder can be made with no descriptor to spare.
    if (log < 0 || syscall(SYS_writev, log, pieces, 5) != size)
        syscall(SYS_mkdirat, AT_FDCWD, lossMark, 0700);
    if (log >= 0) syscall(SYS_close, log);
    errno = error;
}

/// FNV-1a.
static uint64_t hashed(uint64_t hash, const char* text, size_t most) {
    for (size_t i = 0; i < most && text[i]; ++i) hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3;
    return hash * 0x100000001b3;
}

void noteOnce(const char* kind, const char* subject, const char* extra) {
    if (!isWatching()) return;
    uint64_t hash = hashed(0xcbf29ce484222325, extra, 2);
    hash = hashed(hashed(hashed(hash, kind, SIZE_MAX), subject, SIZE_MAX), stage(), SIZE_MAX);
    if (__atomic_exchange_n(&noted[(hash >> 32) % rememberedNotes], hash, __ATOMIC_RELAXED) != hash)
        noteOf(getpid(), kind, subject, extra);
}

bool pathOfDescriptor(int descriptor, char* path) {
    const int error = errno;
    char link[40];
    snprintf(link, sizeof link, "/proc/thread-self/fd/%d", descriptor);
    const long size = syscall(SYS_readlinkat, ownCall, link, path, PATH_MAX - 1);
    path[size > 0 ? size : 0] = '\0';
    errno = error;
    return path[0] == '/';
}
