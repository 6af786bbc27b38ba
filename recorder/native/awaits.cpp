#include "awaits.h"

#include "own_stack.h"
#include "termination.h"

namespace recorder::awaits {
namespace {

struct Wait {
    Part* part = nullptr;
    Id path = none;
    Nanoseconds end = 0, length = 0;
};

/// All that wait at one place.
struct Tasks {
    long block = 0;
    Id path = none;
    std::int64_t count = 0;
    bool waitForTasks = false;  // as in `gather`, so that the cause lies elsewhere
};

auto& waits = *new std::map<pid_t, Wait>;  // by thread, under the ledger's lock
std::atomic<bool> anyWait = false;
auto& nativeLoops = *new std::vector<RawFrame>;  // the frames that started them, under the ledger's lock

/// Listing thousands of tasks takes long, so a listing serves for several short waits.
struct Listing {
    std::vector<Tasks> tasks;
    Id pathOfWait = none;
    Nanoseconds madeAt = 0, cost = 0;
};
thread_local Listing latest;

std::optional<Wait> takeWait() {
    const termination::Postponed postponed;
    const std::lock_guard lock(ledger.lock);
    const auto entry = waits.extract(thisThread());
    anyWait = !waits.empty();
    return entry ? std::optional(entry.mapped()) : std::nullopt;
}

std::vector<Tasks> tasksIn(PyObject* list, Id pathOfWait, bool isNativeLoop) {
    const termination::Postponed postponed;
    const std::lock_guard lock(ledger.lock);
    const Id loop = isNativeLoop ? pathOfWait : ledger.tree.paths[pathOfWait].caller;
    std::vector<Tasks> all;
    for (Py_ssize_t i = 0; i < PyList_Size(list); ++i) {
        PyObject* entry = PyList_GetItem(list, i);
        PyObject* frames = PyTuple_GetItem(entry, 3);
        Tasks tasks{PyLong_AsLong(PyTuple_GetItem(entry, 0)), loop, PyLong_AsLong(PyTuple_GetItem(entry, 1)),
                    PyTuple_GetItem(entry, 2) == Py_True};
        for (Py_ssize_t depth = 0; depth < PyTuple_Size(frames); ++depth) {
            PyObject* frame = PyTuple_GetItem(frames, depth);
            const Code* code = ownStack::codeAt(addressOf(PyTuple_GetItem(frame, 0)));
            if (!code) continue;
            const auto line = static_cast<int>(PyLong_AsLong(PyTuple_GetItem(frame, 1)));
            tasks.path = ledger.tree.below(tasks.path, code->functionIn(ledger.tree), line);
        }
        all.push_back(tasks);
    }
    return all;
}

/// Each stage that has tasks gets the whole wait, in equal shares for each.
void move(const Wait& wait, const std::vector<Tasks>& all) {
    const termination::Postponed postponed;
    const std::lock_guard lock(ledger.lock);
    const auto add = [&](Part& part, Id path, Nanoseconds time) {
        part.timeline.addSample({path, Activity::Waiting, thisThread() == getpid()},
                                wait.end - part.clockAtStart, wait.length, time);
    };
    std::map<Part*, std::vector<Tasks>> byPart;
    for (const Tasks& tasks : all) {
        Part* part = ledger.stages.partOfTask(tasks.block);
        if (part && part->isActive) byPart[part].push_back(tasks);
    }
    if (byPart.empty()) return;
    add(*wait.part, wait.path, -wait.length);
    for (const auto& [part, ofPart] : byPart) {
        const bool allWaitForTasks =
            std::all_of(ofPart.begin(), ofPart.end(), [](const Tasks& tasks) { return tasks.waitForTasks; });
        const auto weightOf = [&](const Tasks& tasks) {
            return tasks.waitForTasks && !allWaitForTasks ? 0 : tasks.count;
        };
        std::int64_t weights = 0;
        for (const Tasks& tasks : ofPart) weights += weightOf(tasks);
        for (const Tasks& tasks : ofPart) add(*part, tasks.path, wait.length / weights * weightOf(tasks));
    }
}

}  // namespace

void beginNativeLoop() {
    constexpr std::size_t mostLoops = 64;
    OwnMemory memory;
    std::vector<RawFrame> stack;
    readStack(memory, ownStack::innermost(), stack);
    const termination::Postponed postponed;
    if (stack.empty() || runsNativeLoop(stack.front())) return;
    const std::lock_guard lock(ledger.lock);
    if (nativeLoops.size() == mostLoops) nativeLoops.erase(nativeLoops.begin());
    nativeLoops.push_back(stack.front());
}

bool runsNativeLoop(const RawFrame& frame) {
    const std::lock_guard lock(ledger.lock);
    return std::find(nativeLoops.begin(), nativeLoops.end(), frame) != nativeLoops.end();
}

void noteWait(pid_t thread, Part& part, Id path, Nanoseconds clock, Nanoseconds span) {
    Wait& wait = waits[thread];
    const bool goesOn = wait.part == &part && wait.path == path && wait.end == clock - span;
    wait = {&part, path, clock, span + (goesOn ? wait.length : 0)};
    anyWait = true;
}

void shareOut(PyObject* listTasks, PyObject* loop, bool isNativeLoop) {
    constexpr int restPerWork = 50;
    const std::optional<Wait> wait = anyWait.load(std::memory_order_relaxed) ? takeWait() : std::nullopt;
    if (!wait) return;
    if (wait->path != latest.pathOfWait || now() - latest.madeAt >= restPerWork * latest.cost ||
        wait->length >= 10 * latest.cost) {
        const Nanoseconds before = readClock(CLOCK_THREAD_CPUTIME_ID);
        PyObject* list = PyObject_CallFunctionObjArgs(listTasks, loop, nullptr);
        if (!list) return;  // as when the user interrupts it
        latest.tasks = tasksIn(Ref(list).get(), wait->path, isNativeLoop);
        latest.cost = readClock(CLOCK_THREAD_CPUTIME_ID) - before;
        latest.pathOfWait = wait->path;
        latest.madeAt = now();
    }
    move(*wait, latest.tasks);
}

void forget() {
    waits.clear();
    latest = {};
}

}  // namespace recorder::awaits
