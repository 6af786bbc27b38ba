// DFTracer drops the mode of a file opened with O_TMPFILE, which would leave it with no permissions. It also
// passes over openat from the working directory, and with it every read and write of that file.
#include "opens.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/// As GOTCHA, the library that installs DFTracer's wrappers, lays it out.
typedef struct {
    const char* name;
    void* wrapper;
    void** handle;
} Binding;

typedef int Open(const char*, int, ...);
typedef int OpenAt(int, const char*, int, ...);

static void* (*nextOf)(void* handle);
static void *afterOuterOpen, *afterOuterOpen64, *afterOuterOpenAt, *afterInnerOpen, *afterInnerOpenAt,
    *unused;
static _Thread_local mode_t modeAsked;

static bool takesMode(int flags) {
    return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
}

/// The log of recorder/stagescope_recorder/_notes.py is no part of the program's I/O.
static bool isOurLog(const char* path, int flags) {
    return path && (flags & (O_APPEND | O_CREAT)) == O_APPEND && strstr(path, "/stagescope-record-");
}

static int outerOpen(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    modeAsked = takesMode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (isOurLog(path, flags)) return (int)syscall(SYS_openat, AT_FDCWD, path, flags);
    return ((Open*)nextOf(afterOuterOpen))(path, flags, modeAsked);
}

/// The same function in the C library, but a trace names the one that was called.
static int outerOpen64(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    modeAsked = takesMode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (isOurLog(path, flags)) return (int)syscall(SYS_openat, AT_FDCWD, path, flags);
    return ((Open*)nextOf(afterOuterOpen64))(path, flags, modeAsked);
}

static int outerOpenAt(int folder, const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    modeAsked = takesMode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (folder == AT_FDCWD && path) return outerOpen(path, flags, modeAsked);
    return ((OpenAt*)nextOf(afterOuterOpenAt))(folder, path, flags, modeAsked);
}

static int innerOpen(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : modeAsked;
    va_end(rest);
    return ((Open*)nextOf(afterInnerOpen))(path, flags, mode);
}

static int innerOpenAt(int folder, const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : modeAsked;
    va_end(rest);
    return ((OpenAt*)nextOf(afterInnerOpenAt))(folder, path, flags, mode);
}

void correctOpens(void) {
    static Binding outer[] = {{"open", outerOpen, &afterOuterOpen},
                              {"open64", outerOpen64, &afterOuterOpen64},
                              {"openat", outerOpenAt, &afterOuterOpenAt},
                              {"openat64", outerOpenAt, &unused}};
    static Binding inner[] = {{"open", innerOpen, &unused},
                              {"open64", innerOpen, &afterInnerOpen},
                              {"openat", innerOpenAt, &afterInnerOpenAt}};
    enum { InsideDftracer = 0, OutsideDftracer = 1000 };  // priorities; DFTracer's is 1

    int (*wrap)(Binding*, int, const char*) = dlsym(RTLD_DEFAULT, "gotcha_wrap");
    int (*setPriority)(const char*, int) = dlsym(RTLD_DEFAULT, "gotcha_set_priority");
    nextOf = dlsym(RTLD_DEFAULT, "gotcha_get_wrappee");
    if (!wrap || !setPriority || !nextOf) return;
    setPriority("stagescope-inner", InsideDftracer);
    setPriority("stagescope-outer", OutsideDftracer);
    wrap(inner, sizeof inner / sizeof *inner, "stagescope-inner");
    wrap(outer, sizeof outer / sizeof *outer, "stagescope-outer");
}
