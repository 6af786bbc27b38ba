// Finds the tables in an argument or a result.
#pragma once

#include "tables/table_library.h"

namespace recorder {

/// Null if it is no table, or none that a call of `caller` deals with.
inline const TableLibrary* libraryOf(PyObject* object, const TableLibrary& caller) {
    if (caller.isTable(object)) return &caller;
    if (libraries.size() == 1 || !caller.isDaffodil()) return nullptr;
    for (const auto& library : libraries) {
        if (library->isTable(object)) return library.get();
    }
    return nullptr;
}

/// Calls visit(table, library) for the value if it is a table, or for the tables in it if it is a list, a
/// tuple or a dict that starts with some.
template <class Visit>
void forEachTable(const TableLibrary& caller, PyObject* value, const Visit& visit) {
    constexpr Py_ssize_t mostMisses = 6;
    if (const TableLibrary* library = libraryOf(value, caller)) return visit(value, *library);
    const Ref inside = caller.listInside(value);
    if (inside) value = inside.get();
    const unsigned long flags = PyType_GetFlags(Py_TYPE(value));
    Py_ssize_t misses = 0;
    const auto goesOn = [&](PyObject* item) {
        const TableLibrary* library = libraryOf(item, caller);
        if (!library) return ++misses < mostMisses;
        visit(item, *library);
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

}  // namespace recorder
