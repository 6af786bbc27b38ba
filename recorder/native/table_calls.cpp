#include "table_calls.h"

#include <pthread.h>
#include <unistd.h>

#include <climits>

#include "file_names.h"
#include "live_tables.h"
#include "own_stack.h"
#include "saving.h"
#include "termination.h"

namespace recorder {
namespace {

/// The frames from which this thread made the outer calls that are in progress. A flag would not do, as
/// greenlets take turns on one thread.
thread_local std::vector<Address> outerCallers;
unsigned forks = 0;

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
    PyObject* table;
    Id path = none;
    Id taken = none;
    Id file = none;
    std::int64_t rows = -1;
    Nanoseconds start = 0;
};

/// Visits the value if it is a table, or the tables in it if it is a list, a tuple or a dict that starts with
/// some.
template <class Visit>
void forEachTable(const TableLibrary& library, PyObject* value, const Visit& visit) {
    constexpr Py_ssize_t mostMisses = 6;
    if (library.isTable(value)) return visit(value);
    const Ref inside = library.listInside(value);
    if (inside) value = inside.get();
    const unsigned long flags = PyType_GetFlags(Py_TYPE(value));
    Py_ssize_t misses = 0;
    const auto goesOn = [&](PyObject* item) {
        if (!library.isTable(item)) return ++misses < mostMisses;
        visit(item);
        misses = -PY_SSIZE_T_MAX;
        return true;
    };
    Py_ssize_t at = 0;
    if (flags & Py_TPFLAGS_LIST_SUBCLASS) {
        while (at < PyList_Size(value) && goesOn(PyList_GetItem(value, at))) ++at;
    } else if (flags & Py_TPFLAGS_TUPLE_SUBCLASS) {
        while (at < PyTuple_Size(value) && goesOn(PyTuple_GetItem(value, at))) ++at;
    } else if (flags & Py_TPFLAGS_DICT_SUBCLASS) {
        for (PyObject* item = nullptr; PyDict_Next(value, &at, nullptr, &item);) {
            if (!goesOn(item)) break;
        }
    }
}

Id unknownOriginAt(Id path) {
    const std::lock_guard lock(ledger.lock);
    return ledger.originId(path, none);
}

Id originsTaken(const Call& call, PyObject* const* arguments, Py_ssize_t count) {
    constexpr std::size_t most = 16;
    std::vector<Id> origins;
    for (Py_ssize_t place = 0; place < count; ++place) {
        if (place == call.method.tablePlace) continue;
        forEachTable(*call.method.library, arguments[place], [&](PyObject* table) {
            const LiveTable* known = liveTables::find(table);
            const Id origin = known && known->origin != none ? known->origin : unknownOriginAt(call.path);
            if (origins.size() < most && std::count(origins.begin(), origins.end(), origin) == 0)
                origins.push_back(origin);
        });
    }
    if (origins.empty()) return none;
    const std::lock_guard lock(ledger.lock);
    return ledger.originSetId(std::move(origins));
}

/// A new reference to the file's name as a str, or to None. Null if an error came up, as Ctrl-C can.
PyObject* fileArgument(const TableMethod& method, PyObject* const* arguments, Py_ssize_t count,
                       PyObject* keywords) {
    PyObject* given = method.filePlace < count ? arguments[method.filePlace] : Py_None;
    for (Py_ssize_t i = 0; keywords && i < PyTuple_Size(keywords); ++i) {
        if (PyUnicode_CompareWithASCIIString(PyTuple_GetItem(keywords, i), method.fileKeyword.c_str()) == 0)
            given = arguments[count + i];
    }
    if (PyUnicode_Check(given)) return Py_NewRef(given);
    // Any other kind of path could notice being asked twice.
    const bool isOfPathlib =
        textOf(attributeOf(reinterpret_cast<PyObject*>(Py_TYPE(given)), "__module__").get())
            .rfind("pathlib", 0) == 0;
    return isOfPathlib ? PyObject_Str(given) : Py_NewRef(Py_None);
}

Id fileIdOf(PyObject* file, bool isWritten) {
    const std::string given = textOf(file);
    if (given.empty() || given.size() >= PATH_MAX || given.find('\n') != std::string::npos) return none;
    std::array<char, PATH_MAX> folder{};
    const Ref workingFolder(getcwd(folder.data(), folder.size()) ? PyUnicode_DecodeFSDefault(folder.data())
                                                                 : nullptr);
    const std::string name = dataFileName(given, textOf(workingFolder.get()), ledger.settings.root);
    const std::lock_guard lock(ledger.lock);
    return ledger.fileId({name, isWritten});
}

void begin(Call& call, Address caller, PyObject* const* arguments, Py_ssize_t count, PyObject* file) {
    const Bookkeeping bookkeeping;
    outerCallers.push_back(caller);
    call.path = ownStack::pathTo(caller);
    if (call.path == none) return;
    if (call.table && !call.method.isConstructor)
        call.rows = call.method.library->shapeOf(call.table).value_or(Shape{-1}).rows;
    call.taken = originsTaken(call, arguments, count);
    if (file) call.file = fileIdOf(file, call.method.writesFile);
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

/// Returns the part that it went to.
Part* enterCall(Call& call, Nanoseconds time, const std::optional<Seen>& own,
                const std::vector<Seen>& results) {
    const std::lock_guard lock(ledger.lock);
    Part* part = ledger.stages.partOf(thisThread());
    if (!part) return nullptr;
    const Id method = call.method.id;
    std::int64_t made = 0;
    const auto note = [&](const Seen& seen, bool isMadeHere) {
        if (seen.table->origin == none) {
            // A worker's tables of unknown origin came from its parent, which counts them.
            liveTables::enter(*seen.table, ledger.originId(call.path, isMadeHere ? method : none), *part,
                              isMadeHere || !ledger.settings.isWorker);
            if (isMadeHere) ++made;
        }
        liveTables::resize(*seen.table, seen.shape, part);
        if (isMadeHere && call.rows < 0) call.rows = seen.shape.rows;
    };
    if (own) note(*own, call.method.isConstructor);
    for (const Seen& result : results) note(result, true);

    const Id table = own && !call.method.isConstructor ? own->table->origin : none;
    CallSums& sums = ledger.sumsFor(*part, {call.path, method, table, call.taken, call.file});
    if (part->methods.size() <= method) part->methods.resize(method + 1);
    ++sums.calls;
    sums.time += time;
    sums.tablesMade += made;
    if (call.rows >= 0) {
        sums.rows += call.rows;
        sums.mostRows = std::max(sums.mostRows, call.rows);
        ++part->methods[method].rows[bandOf(call.rows)];
        part->methods[method].mostRows = std::max(part->methods[method].mostRows, call.rows);
    }
    return part;
}

void enterRaised(const Call& call, Nanoseconds time) {
    const LiveTable* known = call.table ? liveTables::find(call.table) : nullptr;
    const std::lock_guard lock(ledger.lock);
    Part* part = ledger.stages.partOf(thisThread());
    if (!part) return;
    // What was given for a file that could not be opened may be no name at all.
    CallSums& sums =
        ledger.sumsFor(*part, {call.path, call.method.id, known ? known->origin : none, call.taken, none});
    ++sums.raised;
    sums.timeRaising += time;
}

void finish(Call& call, PyObject* result, Nanoseconds end) {
    const Bookkeeping bookkeeping;
    if (!result) return enterRaised(call, end - call.start);
    const TableLibrary& library = *call.method.library;
    static auto& results = *new std::vector<Seen>;
    results.clear();
    if (result != call.table && result != Py_None) {
        forEachTable(library, result, [&](PyObject* table) {
            if (const auto seen = see(library, table)) results.push_back(*seen);
        });
    }
    Part* part =
        enterCall(call, end - call.start, call.table ? see(library, call.table) : std::nullopt, results);
    if (!part) return;

    // The tables that this call was building were alive at a peak that came during it.
    const bool wasMeasured = liveTables::measureIfDue(end);
    const std::lock_guard lock(ledger.lock);
    const bool isNearPeak =
        latestResidentBytes.load(std::memory_order_relaxed) >= part->sampledPeak - part->sampledPeak / 50;
    if (part->clockAtPeak >= call.start || (wasMeasured && isNearPeak && liveTables::areMostEver()))
        ledger.noteTablesAtPeak(*part);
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

}  // namespace

PyObject* callTableMethod(const TableMethod& method, PyObject* function, PyObject* const* arguments,
                          std::size_t count, PyObject* keywords) {
    const Address caller = ownStack::innermost();
    const Py_ssize_t positional = argumentCount(count);
    PyObject* table =
        method.tablePlace >= 0 && method.tablePlace < positional ? arguments[method.tablePlace] : nullptr;
    if (!isRecording.load(std::memory_order_relaxed) || ownStack::passesThrough(caller, outerCallers) ||
        (method.needsPlainTable && !(table && method.library->isPlainTable(table))))
        return exports.vectorcall(function, arguments, count, keywords);

    PyObject* file = method.filePlace >= 0 ? fileArgument(method, arguments, positional, keywords) : nullptr;
    if (method.filePlace >= 0 && !file) return nullptr;
    Call call{method, table && method.library->isTable(table) ? table : nullptr};
    const unsigned forksBefore = forks;
    withoutFailing(
        [&] { begin(call, caller, arguments, positional + (keywords ? PyTuple_Size(keywords) : 0), file); });
    Py_XDECREF(file);

    call.start = now();
    PyObject* result = exports.vectorcall(function, arguments, count, keywords);
    const Nanoseconds end = now();

    if (forks != forksBefore) return result;
    outerCallers.erase(std::remove(outerCallers.begin(), outerCallers.end(), caller), outerCallers.end());
    if (call.path != none) withoutFailing([&] { finish(call, result, end); });
    return result;
}

void forgetCallsInProgress() {
    ++forks;
    outerCallers.clear();
}

}  // namespace recorder
