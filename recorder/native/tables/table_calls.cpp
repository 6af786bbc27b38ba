#include "tables/table_calls.h"

#include <pthread.h>

#include <utility>

#include "saving.h"
#include "stacks/own_stack.h"
#include "tables/call_arguments.h"
#include "tables/call_entry.h"
#include "tables/live_tables.h"
#include "tables/outer_calls.h"
#include "tables/reference_counts.h"
#include "tables/timed_iterator.h"
#include "termination.h"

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
    if (table && method.notesTypes) call.typeSigns = method.library->typeSignsOf(table);
    call.taken = originsTaken(method, arguments, call.path);
    if (file) call.file = fileIdOf(file, method.writesFile);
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
    takeOverInnerCalls(call);
    tellOuterCall(call);
    // Entering each step would cost as much as taking it.
    iteration.timeNotEntered += call.time;
    if (!result || iteration.timeNotEntered > millisecond) enterTimeOf(iteration);
    return result;
}

void enterTimeOf(Iteration& iteration) {
    Call call{*iteration.method, 0, iteration.path, iteration.origin};
    call.isStep = true;
    call.time = std::exchange(iteration.timeNotEntered, 0);
    call.start = call.end = now();
    const termination::Postponed postponed;
    if (call.time > 0) withoutFailing([&] { enterTime(call); });
}

}  // namespace recorder
