#include "sampling/awaits.h"

#include "base/file_names.h"
#include "stacks/own_stack.h"
#include "termination.h"

namespace recorder::awaits {
namespace {

struct Wait {
    Part* part = nullptr;
    Id path = none;
    Nanoseconds end = 0, length = 0;
    Nanoseconds idle = 0;
    Nanoseconds helped = 0, parallelWork = 0;  // while native threads worked
};

/// All that wait at one place.
struct Tasks {
    long block = 0;
    Id path = none;
    std::int64_t count = 0;
    bool waitForTasks = false;    // as in `gather`, so that the cause lies elsewhere
    bool waitForLibrary = false;  // and not in the loop's own timers, sockets or threads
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
            tasks.waitForLibrary = !isOfStandardLibrary(code->file, ledger.settings.standardLibrary) &&
                                   code->file.find("/trio/") == std::string::npos;
            tasks.path = ledger.tree.below(tasks.path, code->functionIn(ledger.tree), line);
        }
        all.push_back(tasks);
    }
    return all;
}

void add(const Wait& wait, Part& part, Id path, Activity activity, Nanoseconds time) {
    part.timeline.addSample({path, activity, thisThread() == getpid()}, wait.end - part.clockAtStart,
                            wait.length, time);
}

/// Each stage that has any of the tasks gets the whole time, in equal shares for each.
void move(const Wait& wait, Activity activity, Nanoseconds time, const std::vector<Tasks>& all) {
    const termination::Postponed postponed;
    const std::lock_guard lock(ledger.lock);
    std::map<Part*, std::vector<Tasks>> byPart;
    for (const Tasks& tasks : all) {
        Part* part = ledger.stages.partOfTask(tasks.block);
        if (part && part->isActive && (activity == Activity::Waiting || tasks.waitForLibrary))
            byPart[part].push_back(tasks);
    }
    if (byPart.empty() || time == 0) return;
    add(wait, *wait.part, wait.path, activity, -time);
    for (const auto& [part, ofPart] : byPart) {
        const bool allWaitForTasks =
            std::all_of(ofPart.begin(), ofPart.end(), [](const Tasks& tasks) { return tasks.waitForTasks; });
        const auto weightOf = [&](const Tasks& tasks) {
            return tasks.waitForTasks && !allWaitForTasks ? 0 : tasks.count;
        };
        std::int64_t weights = 0;
        for (const Tasks& tasks : ofPart) weights += weightOf(tasks);
        for (const Tasks& tasks : ofPart)
            add(wait, *part, tasks.path, activity, time / weights * weightOf(tasks));
    }
}

/// A signal's handler may raise while the tasks are listed. The loop does not expect that here, so it is
/// raised again where Python would next have run the handler.
void raiseLater() {
    using Error = std::array<PyObject*, 3>;
    if (thisThread() != getpid()) return;
    auto error = std::make_unique<Error>();
    auto& [type, value, traceback] = *error;
    PyErr_Fetch(&type, &value, &traceback);
    const auto raise = [](void* kept) {
        const std::unique_ptr<Error> owned(static_cast<Error*>(kept));
        std::apply(PyErr_Restore, *owned);
        return -1;
    };
    Error* pending = error.release();
    if (Py_AddPendingCall(raise, pending) != 0) raise(pending);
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

void noteWait(const SampledThread& thread, Part& part, Nanoseconds clock, Nanoseconds span) {
    Wait& wait = waits[thread.id()];
    if (wait.part != &part || wait.path != thread.stack.path || wait.end != clock - span)
        wait = {&part, thread.stack.path};
    wait.end = clock;
    wait.length += span;
    (thread.isHelped ? wait.helped : wait.idle) += span - thread.queued;
    wait.parallelWork += thread.parallelWork;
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
        if (!list) return raiseLater();
        latest.tasks = tasksIn(Ref(list).get(), wait->path, isNativeLoop);
        latest.cost = readClock(CLOCK_THREAD_CPUTIME_ID) - before;
        latest.pathOfWait = wait->path;
        latest.madeAt = now();
    }
    move(*wait, Activity::Waiting, wait->idle, latest.tasks);
    move(*wait, Activity::Working, wait->helped, latest.tasks);
    move(*wait, Activity::ParallelWork, wait->parallelWork, latest.tasks);
}

void forget() {
    waits.clear();
    latest = {};
}

}  // namespace recorder::awaits
