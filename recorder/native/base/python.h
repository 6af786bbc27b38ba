// Python's stable interface, and the few helpers that make it bearable in C++.
#pragma once

#define Py_LIMITED_API 0x030A0000
#include <Python.h>

#include <memory>
#include <string>

namespace recorder {

struct Release {
    void operator()(PyObject* object) const { Py_DecRef(object); }
};

/// Owns one reference. Never hold one across a call of the program's code: at exit Python unwinds a daemon
/// thread's stack without the global lock.
using Ref = std::unique_ptr<PyObject, Release>;

/// Null, with no error set, if there is no such attribute.
Ref attributeOf(PyObject* object, const char* name);

/// The same, but it never asks the object's `__getattr__`.
Ref fieldOf(PyObject* object, PyObject* name);

/// Follows a tuple of names.
Ref fieldAlong(PyObject* object, PyObject* names);

/// As UTF-8, with "?" for a lone surrogate. Empty for anything but a str.
std::string textOf(PyObject* text);

/// Functions that every supported Python exports, though not all as part of the stable interface.
struct Exports {
    PyObject* (*vectorcall)(PyObject* function, PyObject* const* arguments, std::size_t count,
                            PyObject* keywords);
    PyObject* (*bindMethod)(PyObject* function, PyObject* self);
    PyThreadState* (*firstThread)(PyInterpreterState* interpreter);

    /// False if one is missing.
    bool find();
};
inline Exports exports;

/// Python sets the top bit of the count that it passes with a vector of arguments.
inline Py_ssize_t argumentCount(std::size_t count) {
    return static_cast<Py_ssize_t>(count & PY_SSIZE_T_MAX);
}

}  // namespace recorder
