#include "table_calls.h"

#include <pthread.h>

#include <utility>

#include "call_arguments.h"
#include "live_tables.h"
#include "outer_calls.h"
#include "own_stack.h"
#include "reference_counts.h"
#include "saving.h"
#include "table_search.h"
#include "termination.h"
#include "timed_iterator.h"

namespace recorder {
namespace {

using Gives = TableMethod::Gives;

/// While this lives, none of the program's code runs, and SIGTERM waits.
class Bookkeeping {
public:
    Bookkeeping() { bookkeeper.store(Address(pthread_self()), std::memory_order_relaxed); }
    Bookkeeping(const Bookkeeping&) = delete;
    Bookkeeping& operator=(const Bookkeeping&) = delete;
    ~Bookkeeping() {
        bookkeeper.store(0, std::memory_order_relaxed);
        if (wasCollecting_) PyGC_Enable();
    }

private:
    termination::Postponed postponed_;
    bool wasCollecting_ = PyGC_Disable() != 0;
};

/// It has no destructor, for the reason given at Ref.
struct Call {
    const TableMethod& method;
    Address caller = 0;
    Id path = none;
    Id origin = none;  // of the table that it is called on
    Id taken = none;
    Id file = none;
    Id originMade = none;
    std::int64_t rows = -1;
    Nanoseconds start = 0, end = 0, time = 0;
    bool isStep = false;  // of an iterator, and so no call of its own
};

Id pathOf(const Call& call) {
    const Id path = ownStack::pathTo(call.caller, call.method);
    // In `concat(map(read_csv, files))` no frame of the program's lies between the two.
    const OuterCall* outer =
        path == none && call.method.filePlace >= 0 ? outerCalls::around(call.caller) : nullptr;
    return outer && outer->drainsIterator ? outer->path : path;
}

void begin(Call& call, PyObject* table, const Arguments& arguments, PyObject* file) {
    const Bookkeeping bookkeeping;
    const TableMethod& method = call.method;
    call.path = pathOf(call);
    const bool drains = call.path != none && !method.library->isDaffodil() && hasIterator(method, arguments);
    outerCalls::enter({call.caller, method.library, call.path, drains});
    if (call.path == none) return;
    const LiveTable* known = table && !method.isConstructor ? liveTables::find(table) : nullptr;
    if (known) call.origin = known->origin;
    if (call.origin != none && method.keepsShape) {
        call.rows = known->shape.rows;
    } else if (table && !method.isConstructor) {
        call.rows = method.library->shapeOf(table).value_or(Shape{-1}).rows;
    }
    call.taken = originsTaken(method, arguments, call.path);
    if (file) call.file = fileIdOf(file, method.writesFile);
}

struct Seen {
    LiveTable* table;
    Shape shape;
};

std::optional<Seen> see(const TableLibrary& library, PyObject* table) {
    const auto shape = library.shapeOf(table);
    LiveTable* followed = liveTables::follow(table, library);
    return followed ? std::optional<Seen>({followed, shape.value_or(followed->shape)}) : std::nullopt;
}

/// Hold the ledger's lock.
void addCall(Part& part, const Call& call, std::int64_t tablesMade) {
    const Id method = call.method.id;
    CallSums& sums = ledger.sumsFor(part, {call.path, method, call.origin, call.taken, call.file});
    if (part.methods.size() <= method) part.methods.resize(method + 1);
    sums.time += call.time;
    sums.tablesMade += tablesMade;
    if (tablesMade > 0) sums.originMade = call.originMade;
    if (call.isStep) return;
    ++sums.calls;
    if (call.rows < 0) return;
    sums.rows += call.rows;
    sums.mostRows = std::max(sums.mostRows, call.rows);
    ++part.methods[method].rows[bandOf(call.rows)];
    part.methods[method].mostRows = std::max(part.methods[method].mostRows, call.rows);
}

/// Returns the part that it went to.
Part* enterCall(Call& call, const std::optional<Seen>& own, const std::vector<Seen>& results) {
    const std::lock_guard lock(ledger.lock);
    Part* part = ledger.stages.partOf(thisThread());
    if (!part) return nullptr;
    std::int64_t tablesMade = 0;
    const auto note = [&](const Seen& seen, bool isMadeHere) {
        if (seen.table->origin == none) {
            const Id origin =
                ledger.originId(call.path, isMadeHere ? call.method.id : none, *seen.table->library);
            // A worker's tables of unknown origin came from its parent, which counts them.
            liveTables::enter(*seen.table, origin, *part, isMadeHere || !ledger.settings.isWorker);
            if (isMadeHere) std::tie(call.originMade, tablesMade) = std::pair(origin, tablesMade + 1);
        }
        liveTables::resize(*seen.table, seen.shape, part);
        if (isMadeHere && call.rows < 0) call.rows = seen.shape.rows;
    };
    if (own) note(*own, call.method.isConstructor);
    for (const Seen& result : results) note(result, true);
    if (own && !call.method.isConstructor) call.origin = own->table->origin;
    addCall(*part, call, tablesMade);
    return part;
}

void enterRaised(const Call& call) {
    if (call.method.isProbed) return;
    const std::lock_guard lock(ledger.lock);
    Part* part = ledger.stages.partOf(thisThread());
    if (!part) return;
    // What was given for a file that could not be opened may be no name at all.
    CallSums& sums = ledger.sumsFor(*part, {call.path, call.method.id, call.origin, call.taken, none});
    ++sums.raised;
    sums.timeRaising += call.time;
}

/// To the program, a view that the library makes for itself is still the table that it was made of.
void passOriginOn(const Call& call, const Arguments& arguments, PyObject* view) {
    const TableLibrary& library = *call.method.library;
    if (!view || !library.isTable(view)) return;
    LiveTable* original = liveTables::find(tableCalledOn(call.method, arguments));
    const auto seen = original && original->origin != none ? see(library, view) : std::nullopt;
    const std::lock_guard lock(ledger.lock);
    if (seen && seen->table->origin == none) liveTables::enterAsAlias(*seen->table, *original, seen->shape);
}

/// Takes out the time of the calls that were recorded inside it, and takes the tables that they left.
void takeOverInnerCalls(Call& call) {
    OuterCall ended = outerCalls::leave(call.caller);
    call.time = call.end - call.start - ended.timeOfInnerCalls;
    if (ended.originsLeftByInnerCalls.empty() || call.taken != none) return;
    const std::lock_guard lock(ledger.lock);
    call.taken = ledger.originSetId(std::move(ended.originsLeftByInnerCalls));
}

void tellOuterCall(const Call& call) {
    constexpr std::size_t mostOrigins = 16;
    OuterCall* outer = outerCalls::around(call.caller);
    if (!outer) return;
    outer->timeOfInnerCalls += call.end - call.start;
    if (!outer->drainsIterator || call.originMade == none) return;
    std::vector<Id>& left = outer->originsLeftByInnerCalls;
    const std::lock_guard lock(ledger.lock);
    const std::vector<Id> taken = call.taken == none ? std::vector<Id>() : ledger.originSets[call.taken];
    const auto isUsedUp = [&](Id origin) {
        return origin == call.origin || origin == call.originMade ||
               std::count(taken.begin(), taken.end(), origin) > 0;
    };
    left.erase(std::remove_if(left.begin(), left.end(), isUsedUp), left.end());
    if (left.size() < mostOrigins) left.push_back(call.originMade);
}

void notePeak(Part& part, const Call& call) {
    const bool wasMeasured = liveTables::measureIfDue(call.end);
    // The tables that this call was building were alive at a peak that came during it.
    if (!wasMeasured && latestPeakClock.load(std::memory_order_relaxed) < call.start) return;
    const std::lock_guard lock(ledger.lock);
    const bool isNearPeak =
        latestResidentBytes.load(std::memory_order_relaxed) >= part.sampledPeak - part.sampledPeak / 50;
    if (part.clockAtPeak >= call.start || (wasMeasured && isNearPeak)) ledger.noteTablesAtPeak(part);
}

void enterResult(Call& call, const Arguments& arguments, PyObject* result) {
    const TableMethod& method = call.method;
    PyObject* table = method.keepsShape && call.origin != none ? nullptr : tableCalledOn(method, arguments);
    static auto& results = *new std::vector<Seen>;
    results.clear();
    if (result != table && result != Py_None) {
        forEachTable(*method.library, result, [&](PyObject* found, const TableLibrary& library) {
            if (const auto seen = see(library, found)) results.push_back(*seen);
        });
    }
    Part* part = enterCall(call, table ? see(*method.library, table) : std::nullopt, results);
    static PyObject* const tableOfHelper = PyUnicode_InternFromString("obj");
    if (method.gives == Gives::Helper) passOriginOn(call, arguments, fieldOf(result, tableOfHelper).get());
    if (part) notePeak(*part, call);
}

void finish(Call& call, const Arguments& arguments, PyObject* result) {
    const Bookkeeping bookkeeping;
    takeOverInnerCalls(call);
    if (call.path != none) {
        result ? enterResult(call, arguments, result) : enterRaised(call);
        tellOuterCall(call);
    } else if (!call.method.library->isDaffodil() && !outerCalls::around(call.caller)) {
        passOriginOn(call, arguments, result);
    }
}

template <class Work>
void withoutFailing(const Work& work) {
    try {
        work();
    } catch (const std::exception&) {
        const termination::Postponed postponed;
        noteGap("the recorder ran out of memory");
    }
}

bool isProgramsCall(Address caller, const TableLibrary& library) {
    return isRecording.load(std::memory_order_relaxed) && !outerCalls::hide(caller, library);
}

/// False if the process has forked meanwhile, so that the call is its parent's.
template <class Work>
bool timed(Call& call, PyObject*& result, const Work& work) {
    const unsigned generation = outerCalls::generation;
    call.start = now();
    result = work();
    call.end = now();
    return outerCalls::generation == generation;
}

}  // namespace

PyObject* callTableMethod(const TableMethod& method, PyObject* function, PyObject* const* arguments,
                          std::size_t count, PyObject* keywords) {
    const auto callFunction = [&] {
        return (method.countsReferences ? referenceCounts::call : exports.vectorcall)(function, arguments,
                                                                                      count, keywords);
    };
    const Address caller = ownStack::innermost();
    if (!isProgramsCall(caller, *method.library)) return callFunction();
    const Arguments given{arguments, argumentCount(count), keywords};
    PyObject* file = method.filePlace >= 0 ? fileArgument(method, given) : nullptr;
    if (method.filePlace >= 0 && !file) return nullptr;
    PyObject* table = tableCalledOn(method, given);
    const bool counts =
        table ? !method.needsPlainTable || method.library->isPlainTable(table) : !method.needsTable;
    Call call{method, caller};
    if (counts) withoutFailing([&] { begin(call, table, given, file); });
    Py_XDECREF(file);
    if (!counts) return callFunction();

    PyObject* result = nullptr;
    if (timed(call, result, callFunction)) withoutFailing([&] { finish(call, given, result); });
    const bool givesIterator = method.gives == Gives::Iterator || method.gives == Gives::IteratorOfTables;
    if (!givesIterator || !result || call.path == none) return result;
    return timedIterator::around(result, {&method, call.path, call.origin, 0});
}

PyObject* advance(Iteration& iteration, PyObject* iterator) {
    const auto step = [&] {
        return reinterpret_cast<iternextfunc>(PyType_GetSlot(Py_TYPE(iterator), Py_tp_iternext))(iterator);
    };
    const TableMethod& method = *iteration.method;
    const Address caller = ownStack::innermost();
    if (!isProgramsCall(caller, *method.library)) return step();
    withoutFailing([&] { outerCalls::enter({caller, method.library, iteration.path}); });
    Call call{method, caller, iteration.path, iteration.origin};
    call.isStep = true;
    PyObject* result = nullptr;
    if (!timed(call, result, step)) return result;
    if (result && method.gives == Gives::IteratorOfTables) {
        withoutFailing([&] { finish(call, {}, result); });
        return result;
    }
    // Entering each step would cost as much as taking it.
    takeOverInnerCalls(call);
    tellOuterCall(call);
    iteration.timeNotEntered += call.time;
    if (!result || iteration.timeNotEntered > millisecond) enterTimeOf(iteration);
    return result;
}

void enterTimeOf(Iteration& iteration) {
    Call call{*iteration.method, 0, iteration.path, iteration.origin};
    call.isStep = true;
    call.time = std::exchange(iteration.timeNotEntered, 0);
    const termination::Postponed postponed;
    if (call.time > 0) withoutFailing([&] { enterCall(call, {}, {}); });
}

}  // namespace recorder
