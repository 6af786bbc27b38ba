// The library that watches a stage from inside each of its processes. It passes every call on unchanged, and
// appends a note of it to a log, which model/record/watch/notes.cpp reads.
//
// All of it may run in a signal handler or between vfork and exec, so it takes no lock and no heap memory,
// keeps no descriptor, and leaves errno as it was.
#pragma once

#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <sys/types.h>

#define EXPORTED __attribute__((visibility("default")))

/// The function that ours stands in front of.
#define NEXT(name)                             \
    ({                                         \
        static void* next;                     \
        if (!next) next = nextFunction(#name); \
        (__typeof__(&name))next;               \
    })

/// In a rehearsal a signal can interrupt a call that waits for the layer, though it could not interrupt the
/// real one.
#define PATIENTLY(call)                                                    \
    ({                                                                     \
        const int errorBefore = errno;                                     \
        __typeof__(call) outcome;                                          \
        do {                                                               \
            errno = 0;                                                     \
            outcome = (call);                                              \
        } while (errno == EINTR && socketFolder() && (long)outcome <= 0 && \
                 ((long)outcome < 0 || isPointer(outcome)));               \
        if (errno == 0) errno = errorBefore;                               \
        outcome;                                                           \
    })
#define isPointer(value) (__builtin_classify_type(value) == __builtin_classify_type((void*)0))

void* nextFunction(const char* name);

bool isWatching(void);

/// Where a rehearsal's processes bind their sockets. Null outside a rehearsal.
const char* socketFolder(void);

/// The value in a list of NAME=VALUE, or null.
char* valueIn(char* const* variables, const char* name);

/// Whether a program that is given these variables will load this library and find the log.
bool keepsWatching(char* const* variables);

void noteOf(pid_t process, const char* kind, const char* subject, const char* extra);

/// Unless this process has noted the same already. Only the first two letters of `extra` count for that.
void noteOnce(const char* kind, const char* subject, const char* extra);

/// Where the open file lies on disk. `path` has room for PATH_MAX bytes.
bool pathOfDescriptor(int descriptor, char* path);
