#include "locks.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

typedef int (*LockFunction)(pthread_rwlock_t*);

enum { mostLocks = 8 };

static bool learning = true;
static pthread_rwlock_t* locks[mostLocks];
static int lockCount;

static _Thread_local struct {
    pthread_rwlock_t* held;
    sigset_t maskBeforeLock;
    bool takenForFork[mostLocks];
    sigset_t maskBeforeFork;
} thread __attribute__((tls_model("initial-exec")));  // any other model may allocate

static bool isKnown(const pthread_rwlock_t* lock) {
    for (int i = 0; i < lockCount; ++i) {
        if (locks[i] == lock) return true;
    }
    return false;
}

static bool isInDftracer(const void* code) {
    Dl_info library;
    return dladdr(code, &library) && strstr(library.dli_fname, "libdftracer_core");
}

static void blockSignals(sigset_t* previous) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, previous);
}

__attribute__((visibility("default"))) int pthread_rwlock_wrlock(pthread_rwlock_t* lock) {
    static _Atomic LockFunction real;
    if (!real) real = (LockFunction)dlsym(RTLD_NEXT, "pthread_rwlock_wrlock");
    if (learning && lockCount < mostLocks && !isKnown(lock) && isInDftracer(__builtin_return_address(0)))
        locks[lockCount++] = lock;
    if (isKnown(lock) && !thread.held) {
        blockSignals(&thread.maskBeforeLock);
        thread.held = lock;
    }
    return real(lock);
}

__attribute__((visibility("default"))) int pthread_rwlock_unlock(pthread_rwlock_t* lock) {
    static _Atomic LockFunction real;
    if (!real) real = (LockFunction)dlsym(RTLD_NEXT, "pthread_rwlock_unlock");
    const int error = real(lock);
    if (lock == thread.held) {
        thread.held = NULL;
        pthread_sigmask(SIG_SETMASK, &thread.maskBeforeLock, NULL);
    }
    return error;
}

void stopLearningLocks(void) {
    learning = false;
}

void takeLocksBeforeFork(void) {
    blockSignals(&thread.maskBeforeFork);
    // The wait has an end, as a signal handler may fork while its own thread holds a lock for reading.
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 5;
    for (int i = 0; i < lockCount; ++i)
        thread.takenForFork[i] = pthread_rwlock_timedwrlock(locks[i], &deadline) == 0;
}

void releaseLocksInParent(void) {
    for (int i = 0; i < lockCount; ++i) {
        if (thread.takenForFork[i]) pthread_rwlock_unlock(locks[i]);
    }
    pthread_sigmask(SIG_SETMASK, &thread.maskBeforeFork, NULL);
}

void renewLocksInChild(void) {
    for (int i = 0; i < lockCount; ++i) pthread_rwlock_init(locks[i], NULL);
    pthread_sigmask(SIG_SETMASK, &thread.maskBeforeFork, NULL);
}
