#include "lifecycle.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include "announcements.h"
#include "resident/large_blocks.h"
#include "sampling/awaits.h"
#include "sampling/helper.h"
#include "saving.h"
#include "tables/live_tables.h"
#include "tables/outer_calls.h"
#include "termination.h"

namespace recorder::lifecycle {
namespace {

pid_t owner = 0;  // a child that has only been forked has no recording yet
bool wasForked = false;
int pauses = 0;
const Part* partThatForked = nullptr;

void matchHelperToStages() {
    if (isRecording && pauses == 0) {
        helper::start();
        termination::arm();
    } else {
        helper::stop();
    }
}

void atExit(int status, void* /*argument*/) {
    end(status & 0xFF, false);
}

void lockForFork() {
    termination::postpone();
    ledger.lock.lock();
    largeBlocks::lockForFork();
    partThatForked = ledger.stages.partOf(thisThread());
}

void unlockInParent() {
    largeBlocks::unlockInParent();
    ledger.lock.unlock();
    termination::allow();
}

void unlockInChild() {
    largeBlocks::forgetInChild();
    ledger.lock.unlock();
    new (&savingLock) std::mutex;  // the parent's helper may have held it
    isRecording = false;
    pauses = 0;
    forgetThisThread();
    helper::forget();
    termination::forget();
}

void beginWith(const Destination& destination, Nanoseconds age) {
    const termination::Postponed postponed;
    termination::arm();
    {
        const std::lock_guard lock(ledger.lock);
        ledger.stages.beginProcess(destination, age);
    }
    saveSnapshot();  // so that even a process that is killed at once is known to be missing
    matchHelperToStages();
}

}  // namespace

void setUp(const Settings& settings) {
    if (owner != 0) return;  // the package has been imported again
    owner = getpid();
    ledger.settings = settings;
    pthread_atfork(lockForFork, unlockInParent, unlockInChild);
    // Only the GNU C library tells a handler the exit status.
    using OnExit = int (*)(void (*)(int, void*), void*);
    if (const auto onExit = reinterpret_cast<OnExit>(dlsym(RTLD_DEFAULT, "on_exit"))) {
        onExit(atExit, nullptr);
    } else {
        std::atexit([] { atExit(0, nullptr); });
    }
}

void beginProcess(const Destination& destination) {
    // Python has used this much to start. Much more than that was used by a program that then ran exec.
    constexpr Nanoseconds longestStart = 100 * millisecond;
    const Nanoseconds used = readClock(CLOCK_PROCESS_CPUTIME_ID);
    beginWith(destination, used < longestStart ? used : 0);
}

long enterBlock(const Destination& destination, std::optional<long> aroundTask) {
    if (owner != getpid()) beginForkedChild();
    const termination::Postponed postponed;
    long number = 0;
    {
        const std::lock_guard lock(ledger.lock);
        number = ledger.stages.enterBlock(destination, aroundTask);
    }
    matchHelperToStages();
    return number;
}

void leaveBlock(long number, bool hasFailed) {
    if (owner != getpid()) return;
    const termination::Postponed postponed;
    Part* part = nullptr;
    {
        const std::lock_guard lock(ledger.lock);
        part = ledger.stages.leaveBlock(number);
        if (part && hasFailed) part->hasFailed = true;
    }
    matchHelperToStages();
    if (part) savePart(*part);
}

void end(int exitCode, bool isExec) {
    if (owner != getpid()) return;
    const termination::Postponed postponed;
    helper::stop();
    // A fork that only starts another program is not a process worth listing.
    const Part* part = ledger.stages.ofProcess;
    const bool onlyStarts = isExec && wasForked && part && part->calls.empty() &&
                            ledger.stages.parts.size() == 1 && now() - part->clockAtStart < second;
    if (onlyStarts) return discardRecording();
    endRecording(exitCode);
}

void resume() {
    if (owner != getpid()) return;
    const termination::Postponed postponed;
    {
        const std::lock_guard lock(ledger.lock);
        ledger.stages.setEnded(false);
    }
    matchHelperToStages();
}

void pauseHelper() {
    termination::postpone();
    ++pauses;
    helper::stop();
}

void resumeHelper() {
    if (pauses == 0) return;  // in the child of a fork
    --pauses;
    matchHelperToStages();
    termination::allow();
}

void beginForkedChild() {
    if (owner == getpid()) return;
    owner = getpid();
    wasForked = true;
    announcements::stopFollowing();
    outerCalls::forget();
    awaits::forget();
    liveTables::forgetMakers();
    std::optional<Destination> destination;
    if (partThatForked) destination = partThatForked->destination;
    ledger.stages = {};
    ledger.linesThatGaveTasks.clear();
    ledger.lineThatWaits = none;
    ledger.settings.isCommand = false;
    ledger.settings.isWorker = true;
    if (destination) beginWith(*destination, 0);
}

}  // namespace recorder::lifecycle
