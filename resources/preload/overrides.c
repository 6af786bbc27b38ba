// `stagescope record --io` preloads this ahead of DFTracer, so the exported functions here take the place of
// those that DFTracer would call. See "How traces are kept" in docs/traces.md.
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

#include "locks.h"
#include "opens.h"
#include "trace_file.h"

#define EXPORTED __attribute__((visibility("default")))
#define OPEN_SYMBOL "_ZN8dftracer11STDIOBypass5fopenEPKcS2_"  // dftracer::STDIOBypass::fopen
#define FINALIZE_SYMBOL "_Z12dft_finalizeb"                   // dft_finalize

static pid_t tracedProcess;

static void inChild(void) {
    dropInheritedTraceFile();
    renewLocksInChild();
}

/// DFTracer opens its trace with this as a process starts, and again in each forked child.
EXPORTED FILE* openTrace(void* self, const char* path, const char* mode) __asm__(OPEN_SYMBOL);
FILE* openTrace(void* self, const char* path, const char* mode) {
    (void)self;
    (void)mode;
    // DFTracer registers its own handler after this, so ours runs first in a child.
    if (!tracedProcess) pthread_atfork(takeLocksBeforeFork, releaseLocksInParent, inChild);
    tracedProcess = getpid();
    return openTraceFile(path);
}

/// A child of vfork whose exec fails calls _exit in its parent's memory, which would end the parent's trace.
EXPORTED void finalize(bool force) __asm__(FINALIZE_SYMBOL);
void finalize(bool force) {
    if (tracedProcess && tracedProcess != getpid()) return;
    void (*real)(bool) = dlsym(RTLD_NEXT, FINALIZE_SYMBOL);
    if (real) real(force);
}

/// Preloaded libraries are started last to first, so DFTracer has had its turn.
__attribute__((constructor)) static void afterDftracerStarted(void) {
    stopLearningLocks();
    correctOpens();
    if (!tracedProcess)
        reportLoss("DFTracer did not start in a process, or is of a version that is not known\n");
}
