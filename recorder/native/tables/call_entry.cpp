#include "tables/call_entry.h"

#include "announcements.h"
#include "tables/call_arguments.h"
#include "tables/live_tables.h"
#include "tables/table_search.h"

namespace recorder {
namespace {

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
    if (sums.lastClock == 0) sums.firstClock = call.start;
    sums.lastClock = call.end;
    sums.typeSigns |= call.typeSigns;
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
    announcements::catchUp();
    Part* part = ledger.stages.partOf(thisThread());
    if (!part) return nullptr;
    std::int64_t tablesMade = 0;
    const auto note = [&](const Seen& seen, bool isMadeHere) {
        if (seen.table->origin == none) {
            const Id origin =
                ledger.originId(call.path, isMadeHere ? call.method.id : none, *seen.table->library);
            liveTables::enter(*seen.table, origin, *part);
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

void notePeak(Part& part, const Call& call) {
    const bool wasMeasured = liveTables::measureIfDue(call.end);
    // The tables that this call was building were alive at a peak that came during it.
    if (!wasMeasured && latestPeakClock.load(std::memory_order_relaxed) < call.start) return;
    const std::lock_guard lock(ledger.lock);
    const bool isNearPeak =
        latestResidentBytes.load(std::memory_order_relaxed) >= part.sampledPeak - part.sampledPeak / 50;
    if (part.clockAtPeak >= call.start || (wasMeasured && isNearPeak)) ledger.noteTablesAtPeak(part);
}

}  // namespace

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
    if (method.gives == TableMethod::Gives::Helper)
        passOriginOn(call, arguments, fieldOf(result, tableOfHelper).get());
    if (part) notePeak(*part, call);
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

void enterTime(Call& call) {
    enterCall(call, {}, {});
}

void passOriginOn(const Call& call, const Arguments& arguments, PyObject* view) {
    const TableLibrary& library = *call.method.library;
    if (!view || !library.isTable(view)) return;
    LiveTable* original = liveTables::find(tableCalledOn(call.method, arguments));
    const auto seen = original && original->origin != none ? see(library, view) : std::nullopt;
    const std::lock_guard lock(ledger.lock);
    if (seen && seen->table->origin == none) liveTables::enterAsAlias(*seen->table, *original, seen->shape);
}

}  // namespace recorder
