#include "tables/live_tables.h"

#include <utility>

#include "termination.h"

namespace recorder::liveTables {
namespace {

PyTypeObject* callbackType = nullptr;
auto& followed = *new std::unordered_map<Address, LiveTable*>;
auto& aliases = *new std::unordered_map<LiveTable*, std::vector<LiveTable*>>;  // by their original
std::uint64_t births = 0;

std::int64_t liveCells = 0;
std::int64_t cellsChanged = 0;  // since the last measurement
std::int64_t cellsWhenLargest = 0;
Nanoseconds nextMeasurement = 0;
std::int64_t residentWhenMeasured = 0;
bool hasNewOrigin = false;  // one whose tables have never been measured
Nanoseconds nextForNewOrigin = 0;

/// A row and a table take room even with no cell in them.
std::int64_t cellsOf(const Shape& shape) {
    constexpr std::int64_t ofTable = 12;
    return ofTable + shape.rows * (shape.columns + 1);
}

std::int64_t changeOf(const LiveTable& table) {
    return std::abs(cellsOf(table.shape) - table.cellsMeasured);
}

void count(const LiveTable& table, int sign) {
    if (table.isWeightless) return;
    Origin& origin = ledger.origins[table.origin];
    origin.tables += sign;
    origin.rows += sign * table.shape.rows;
    origin.cells += sign * cellsOf(table.shape);
    origin.mostCells = std::max(origin.mostCells, origin.cells);
    liveCells += sign * cellsOf(table.shape);
    cellsChanged += sign * changeOf(table);
}

void giveWeight(LiveTable& alias) {
    if (!std::exchange(alias.isWeightless, false)) return;
    count(alias, 1);
}

/// The first of its aliases takes its place.
void leaveAliases(LiveTable& table) {
    const auto entry = aliases.find(table.original ? table.original : &table);
    if (entry == aliases.end()) return;
    std::vector<LiveTable*>& others = entry->second;
    if (table.original) {
        others.erase(std::find(others.rbegin(), others.rend(), &table).base() - 1);
        if (others.empty()) aliases.erase(entry);
        return;
    }
    LiveTable& heir = *others.front();
    std::tie(heir.birth, heir.largest, heir.maker, heir.sums) =
        std::tie(table.birth, table.largest, table.maker, table.sums);
    giveWeight(heir);
    for (LiveTable* other : others) other->original = &heir;
    heir.original = nullptr;
    others.erase(others.begin());
    auto moved = aliases.extract(entry);
    moved.key() = &heir;
    if (!moved.mapped().empty()) aliases.insert(std::move(moved));
}

PyObject* onFreed(PyObject* self, PyObject* /*arguments*/, PyObject* /*keywords*/) {
    auto& table = *reinterpret_cast<LiveTable*>(self);
    if (!table.weakReference) Py_RETURN_NONE;
    if (const auto entry = followed.find(table.table); entry != followed.end() && entry->second == &table)
        followed.erase(entry);
    if (table.origin != none) {
        const termination::Postponed postponed;
        const std::lock_guard lock(ledger.lock);
        count(table, -1);
        if (!aliases.empty()) leaveAliases(table);
        cellsChanged += table.cellsMeasured;  // rows that it shared now belong to another
    }
    Py_CLEAR(table.weakReference);
    Py_RETURN_NONE;
}

/// Whether the collector has cleared its weak references, and is running the finalizers of its cycle. It says
/// so by a bit of the word before the object.
bool isBeingCollected(PyObject* table) {
    constexpr Address collecting = 2;
    return PyObject_GC_IsTracked(table) == 1 &&
           (OwnMemory().at(addressOf(table) - sizeof(Address)) & collecting) != 0;
}

void measure(const TableLibrary& library, const std::vector<LiveTable*>& oldestFirst) {
    std::vector<LiveTable*> entries;
    std::vector<Ref> kept;
    std::vector<PyObject*> tables;
    std::vector<Shape> shapes;
    for (LiveTable* entry : oldestFirst) {
        if (entry->library != &library) continue;
        Ref table(PyObject_CallNoArgs(entry->weakReference));
        const auto shape = table && table.get() != Py_None ? library.shapeOf(table.get()) : std::nullopt;
        if (!shape) continue;
        entries.push_back(entry);
        shapes.push_back(*shape);
        tables.push_back(kept.emplace_back(std::move(table)).get());
    }
    const auto bytes = library.bytesOf(tables);

    const std::lock_guard lock(ledger.lock);
    std::map<Id, std::pair<double, double>> sums;  // bytes and cells, by origin
    for (std::size_t i = 0; i < entries.size(); ++i) {
        resize(*entries[i], shapes[i], nullptr);  // the program may have changed its rows directly
        if (!bytes[i]) continue;
        sums[entries[i]->origin].first += *bytes[i];
        sums[entries[i]->origin].second += static_cast<double>(cellsOf(shapes[i]));
    }
    for (const auto& [id, sum] : sums) {
        Origin& origin = ledger.origins[id];
        origin.bytesPerCell = sum.first / sum.second;
        if (sum.second >= origin.cellsMeasured) std::tie(origin.bytesMeasured, origin.cellsMeasured) = sum;
    }
}

}  // namespace

bool setUp() {
    static std::array<PyType_Slot, 2> slots{{{Py_tp_call, reinterpret_cast<void*>(onFreed)}, {}}};
    static PyType_Spec spec{"stagescope_recorder.LiveTable", sizeof(LiveTable), 0,
                            Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots.data()};
    callbackType = reinterpret_cast<PyTypeObject*>(PyType_FromSpec(&spec));
    return callbackType != nullptr;
}

LiveTable* find(PyObject* table) {
    const auto entry = followed.find(addressOf(table));
    return entry == followed.end() ? nullptr : entry->second;
}

LiveTable* follow(PyObject* table, const TableLibrary& library) {
    if (LiveTable* known = find(table)) return known;
    if (isBeingCollected(table)) return nullptr;
    const Ref callback(PyType_GenericAlloc(callbackType, 0));
    auto* entry = reinterpret_cast<LiveTable*>(callback.get());
    if (entry) entry->weakReference = PyWeakref_NewRef(table, callback.get());
    if (!entry || !entry->weakReference) {
        PyErr_Clear();
        return nullptr;
    }
    entry->table = addressOf(table);
    entry->library = &library;
    entry->birth = ++births;
    entry->origin = none;
    return followed[entry->table] = entry;
}

void enterAsAlias(LiveTable& table, LiveTable& original, const Shape& shape) {
    LiveTable* first = original.original ? original.original : &original;
    aliases[first].push_back(&table);
    table.original = first;
    table.origin = first->origin;
    table.shape = shape;
    table.isWeightless = true;
    if (&original != first && !original.isWeightless) giveWeight(table);
}

void enter(LiveTable& table, Id origin, Part& part) {
    table.sums = &part.tables[origin];
    table.origin = origin;
    table.maker = &part;
    hasNewOrigin = hasNewOrigin || ledger.origins[origin].cellsMeasured == 0;
    count(table, 1);
    ++table.sums->tables;
    ++table.sums->byRows[0];
    ++table.sums->byColumns[0];
}

void resize(LiveTable& table, const Shape& shape, const Part* part) {
    if (shape.rows != table.shape.rows || shape.columns != table.shape.columns) giveWeight(table);
    count(table, -1);
    table.shape = shape;
    count(table, 1);
    LiveTable& counted = table.original ? *table.original : table;
    if (!counted.sums || counted.maker != part) return;
    TableSums& sums = *counted.sums;
    const Shape before = counted.largest;
    const Shape largest{std::max(before.rows, shape.rows), std::max(before.columns, shape.columns),
                        before.isKeyed || shape.isKeyed};
    counted.largest = largest;
    sums.rows += largest.rows - before.rows;
    if (largest.isKeyed && !before.isKeyed) ++sums.keyed;
    sums.mostRows = std::max(sums.mostRows, largest.rows);
    sums.mostColumns = std::max(sums.mostColumns, largest.columns);
    --sums.byRows[bandOf(before.rows)];
    ++sums.byRows[bandOf(largest.rows)];
    --sums.byColumns[bandOf(before.columns)];
    ++sums.byColumns[bandOf(largest.columns)];
}

bool measureIfDue(Nanoseconds clock) {
    constexpr std::int64_t slightCells = 2000;
    constexpr int restPerWork = 100;
    const std::int64_t resident = latestResidentBytes.load(std::memory_order_relaxed);
    const bool hasChanged = cellsChanged > slightCells + liveCells / 8 ||
                            resident > residentWhenMeasured + residentWhenMeasured / 4;
    // A change that outweighs all the rest cannot wait.
    const bool isUrgent = cellsChanged > 50 * slightCells && liveCells > 3 * cellsWhenLargest / 2;
    const bool isDue = hasChanged && (clock >= nextMeasurement || isUrgent);
    if (!isDue && (!hasNewOrigin || clock < nextForNewOrigin)) return false;

    std::vector<LiveTable*> tables;
    for (const auto& [address, table] : followed) {
        if (table->origin != none && !table->isWeightless) tables.push_back(table);
    }
    std::sort(tables.begin(), tables.end(),
              [](const LiveTable* a, const LiveTable* b) { return a->birth < b->birth; });
    for (const auto& library : libraries) measure(*library, tables);
    for (LiveTable* table : tables) table->cellsMeasured = cellsOf(table->shape);
    cellsChanged = 0;
    cellsWhenLargest = std::max(cellsWhenLargest, liveCells);
    residentWhenMeasured = resident;
    hasNewOrigin = false;
    // Rest that was taken in the last second counts, so that a burst of new tables is measured.
    Nanoseconds& next = isDue ? nextMeasurement : nextForNewOrigin;
    next = std::max(next, clock - second) + restPerWork * (now() - clock);
    return true;
}

void forgetMakers() {
    for (const auto& [address, table] : followed) table->sums = nullptr;
}

}  // namespace recorder::liveTables
