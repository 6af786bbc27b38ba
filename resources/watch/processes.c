// Starting programs. Each start is noted before and after, so that a program which this library did not reach
// is known by the note that it failed to write.
#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "layered.h"
#include "paths.h"

/// Looks at the main program alone, which comes first. Go makes its system calls without the C library.
static int findGo(struct dl_phdr_info* program, size_t size, void* isGo) {
    (void)size;
    for (int i = 0; i < program->dlpi_phnum; ++i) {
        const ElfW(Phdr)* segment = &program->dlpi_phdr[i];
        const void* start = (const void*)(program->dlpi_addr + segment->p_vaddr);  // NOLINT(*-int-to-ptr)
        if (segment->p_type == PT_NOTE && memmem(start, segment->p_memsz, "\4\0\0\0Go\0\0", 8))
            *(bool*)isGo = true;
    }
    return 1;
}

__attribute__((constructor)) static void noteStart(void) {
    bool isGo = false;
    dl_iterate_phdr(findGo, &isGo);
    if (!isGo) noteOf(getpid(), "started", program_invocation_name, "");
}

/// A program that was built with AddressSanitizer would refuse to start with this library loaded first.
EXPORTED const char* __asan_default_options(void) {
    return "verify_asan_link_order=0";
}

static void noteLaunch(const char* kind, pid_t process, const char* name, char* const* variables) {
    noteOf(process, kind, name, keepsWatching(variables) ? "" : "cleared");
}

static int launchFailed(void) {
    noteOf(getpid(), "failed", "", "");
    return -1;
}

#define EXEC(function, variables, parameters, arguments)        \
    EXPORTED int function parameters {                          \
        noteLaunch("exec", getpid(), name, variables);          \
        PATIENTLY(NEXT(function) arguments);                    \
        char place[PATH_MAX];                                   \
        if (isOnlyInLayer(errno) && findProgram(name, place)) { \
            name = place;                                       \
            NEXT(function) arguments;                           \
        }                                                       \
        return launchFailed();                                  \
    }

#define SPAWN(function)                                                                                  \
    EXPORTED int function(pid_t* child, const char* name, const posix_spawn_file_actions_t* actions,     \
                          const posix_spawnattr_t* attributes, char* const* words, char* const* given) { \
        pid_t process = 0;                                                                               \
        int error = NEXT(function)(&process, name, actions, attributes, words, given);                   \
        char place[PATH_MAX];                                                                            \
        if (isOnlyInLayer(error) && findProgram(name, place))                                            \
            error = NEXT(function)(&process, place, actions, attributes, words, given);                  \
        if (error != 0) return error;                                                                    \
        noteLaunch("spawned", process, name, given);                                                     \
        if (child) *child = process;                                                                     \
        return 0;                                                                                        \
    }

#define EXEC_LIST(function, call)                                           \
    EXPORTED int function(const char* name, const char* first, ...) {       \
        va_list rest;                                                       \
        va_start(rest, first);                                              \
        size_t count = 1;                                                   \
        while (va_arg(rest, char*)) ++count;                                \
        va_end(rest);                                                       \
        char* words[count + 1];                                             \
        words[0] = (char*)first;                                            \
        va_start(rest, first);                                              \
        for (size_t i = 1; i <= count; ++i) words[i] = va_arg(rest, char*); \
        const int result = call;                                            \
        va_end(rest);                                                       \
        return result;                                                      \
    }

// clang-format off
EXEC(execve, given, (const char* name, char* const* words, char* const* given), (name, words, given))
EXEC(execvpe, given, (const char* name, char* const* words, char* const* given), (name, words, given))
EXEC(execv, environ, (const char* name, char* const* words), (name, words))
EXEC(execvp, environ, (const char* name, char* const* words), (name, words))
EXEC_LIST(execl, execv(name, words))
EXEC_LIST(execlp, execvp(name, words))
EXEC_LIST(execle, execve(name, words, va_arg(rest, char* const*)))
SPAWN(posix_spawn)
SPAWN(posix_spawnp)
// clang-format on

EXPORTED int fexecve(int descriptor, char* const* words, char* const* given) {
    noteLaunch("exec", getpid(), words[0] ? words[0] : "", given);
    NEXT(fexecve)(descriptor, words, given);
    return launchFailed();
}

/// The C library starts the shell for these by itself, and does not give its pid.
static void noteShell(void) {
    if (!keepsWatching(environ)) noteLaunch("spawned", 0, "sh", environ);
}

EXPORTED int system(const char* command) {
    noteShell();
    return NEXT(system)(command);
}

EXPORTED FILE* popen(const char* command, const char* mode) {
    noteShell();
    return NEXT(popen)(command, mode);
}

/// An allocator may ask for its settings before anything can be looked up, so this passes nothing on.
EXPORTED char* getenv(const char* name) {
    noteOnce("asked", name, "");
    return valueIn(environ, name);
}

EXPORTED char* secure_getenv(const char* name) {
    const int error = errno;
    const bool isSecure = getauxval(AT_SECURE) != 0;
    errno = error;
    return isSecure ? NULL : getenv(name);
}
