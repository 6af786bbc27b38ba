#include "tables/call_arguments.h"

#include <unistd.h>

#include <climits>

#include "base/file_names.h"
#include "base/files.h"
#include "tables/live_tables.h"
#include "tables/table_search.h"
#include "termination.h"

namespace recorder {
namespace {

/// Of a table that no recorded call made. Daffodil's profiler counts one only when a method is called on it.
Id originOfStranger(PyObject* table, const TableLibrary& library, Id path) {
    const auto shape = library.isDaffodil() ? std::nullopt : library.shapeOf(table);
    LiveTable* followed = shape ? liveTables::follow(table, library) : nullptr;
    const std::lock_guard lock(ledger.lock);
    const Id origin = ledger.originId(path, none, library);
    if (Part* part = followed ? ledger.stages.partOf(thisThread()) : nullptr) {
        liveTables::enter(*followed, origin, *part);
        liveTables::resize(*followed, *shape, part);
    }
    return origin;
}

std::string moduleOfType(PyObject* object) {
    return textOf(attributeOf(reinterpret_cast<PyObject*>(Py_TYPE(object)), "__module__").get());
}

/// Of a file that `open` gave. Any other kind could notice being asked.
Ref nameOfOpenFile(Ref file) {
    while (file && moduleOfType(file.get()) == "_io") {
        Ref inner = attributeOf(file.get(), "buffer");
        if (!inner) inner = attributeOf(file.get(), "raw");
        if (!inner) return attributeOf(file.get(), "name");
        file = std::move(inner);
    }
    return {};
}

bool isOfPathlib(PyObject* object) {
    return moduleOfType(object).rfind("pathlib", 0) == 0;
}

/// Empty unless it is text or of pathlib.
std::string textOfPath(PyObject* path) {
    if (!isOfPathlib(path)) return PyUnicode_Check(path) ? textOf(path) : "";
    const Ref text(PyObject_Str(path));
    if (!text) PyErr_Clear();
    return textOf(text.get());
}

std::string storedNameOf(const std::string& given) {
    std::array<char, PATH_MAX> folder{};
    const Ref workingFolder(getcwd(folder.data(), folder.size()) ? PyUnicode_DecodeFSDefault(folder.data())
                                                                 : nullptr);
    return dataFileName(given, textOf(workingFolder.get()), ledger.settings.root);
}

}  // namespace

PyObject* tableCalledOn(const TableMethod& method, const Arguments& arguments) {
    if (method.tablePlace < 0 || method.tablePlace >= arguments.positional) return nullptr;
    PyObject* table = arguments.values[method.tablePlace];
    if (method.wayToTable) {
        const Ref held = fieldAlong(table, method.wayToTable);
        table = held && Py_REFCNT(held.get()) > 1 ? held.get() : nullptr;
    }
    return table && method.library->isTable(table) ? table : nullptr;
}

bool hasIterator(const TableMethod& method, const Arguments& arguments) {
    for (Py_ssize_t place = 0, count = arguments.size(); place < count && method.filePlace < 0; ++place) {
        if (place != method.tablePlace && PyIter_Check(arguments.values[place]) != 0) return true;
    }
    return false;
}

Id originsTaken(const TableMethod& method, const Arguments& arguments, Id path) {
    constexpr std::size_t most = 16;
    std::vector<Id> origins;
    for (Py_ssize_t place = 0, count = arguments.size(); place < count; ++place) {
        if (place == method.tablePlace) continue;
        forEachTable(
            *method.library, arguments.values[place], [&](PyObject* table, const TableLibrary& library) {
                const LiveTable* known = liveTables::find(table);
                const Id origin =
                    known && known->origin != none ? known->origin : originOfStranger(table, library, path);
                if (origins.size() < most && std::count(origins.begin(), origins.end(), origin) == 0)
                    origins.push_back(origin);
            });
    }
    if (origins.empty()) return none;
    const std::lock_guard lock(ledger.lock);
    return ledger.originSetId(std::move(origins));
}

PyObject* fileArgument(const TableMethod& method, const Arguments& arguments) {
    PyObject* given = method.filePlace < arguments.positional ? arguments.values[method.filePlace] : Py_None;
    for (Py_ssize_t i = 0; arguments.positional + i < arguments.size(); ++i) {
        PyObject* keyword = PyTuple_GetItem(arguments.keywords, i);
        if (PyUnicode_CompareWithASCIIString(keyword, method.fileKeyword.c_str()) == 0)
            given = arguments.values[arguments.positional + i];
    }
    const Ref inside = method.library->fileInside(given);
    if (inside) given = inside.get();
    if (PyUnicode_Check(given)) return Py_NewRef(given);
    // Any other kind of path could notice being asked twice.
    if (isOfPathlib(given)) return PyObject_Str(given);
    Ref name = nameOfOpenFile(Ref(Py_NewRef(given)));
    return name ? name.release() : Py_NewRef(Py_None);
}

Id fileIdOf(PyObject* file, bool isWritten) {
    if (!PyUnicode_Check(file) || PyUnicode_GetLength(file) >= PATH_MAX) return none;
    const std::string given = textOf(file);
    if (given.empty() || given.find('\n') != std::string::npos) return none;
    // Some readers take the data itself in place of a name, and data must not reach a recording.
    if (!isWritten && !isUrl(given) && given.rfind("~/", 0) != 0 && !files::exists(given)) return none;
    const std::string name = storedNameOf(given);
    const std::lock_guard lock(ledger.lock);
    return ledger.fileId({name, isWritten});
}

void followRenaming(PyObject* from, PyObject* to) {
    const std::string name = textOfPath(from);
    const std::string newName = textOfPath(to);
    // If it is still there, the renaming failed.
    if (name.empty() || newName.empty() || files::exists(name)) return;
    const std::pair stored(storedNameOf(name), storedNameOf(newName));
    const termination::Postponed postponed;
    const std::lock_guard lock(ledger.lock);
    ledger.renameFile(stored.first, stored.second);
}

}  // namespace recorder
