// What every library needs to estimate bytes from a sample. None of it runs the program's code.
#pragma once

#include <cstdint>
#include <vector>

#include "base/python.h"

namespace recorder::estimates {

/// Places that are spread evenly, and yet do not keep step with a pattern in the data.
Py_ssize_t samplePlace(Py_ssize_t number, Py_ssize_t wanted, Py_ssize_t size);

std::vector<PyObject*> sampleOf(PyObject* list, Py_ssize_t wanted);

/// In order, the places of the largest and of an even choice among the rest. A negative size is never chosen.
std::vector<std::size_t> tablesToMeasure(const std::vector<std::int64_t>& sizes);

bool isBuiltIn(PyObject* value);

/// Without what it holds.
double sizeOf(PyObject* value);

/// With what it holds. A value that several objects hold is split evenly among them.
double deepSize(PyObject* value, int depth = 0);

/// The part of an item's size that falls to each of its holders.
double shareOf(PyObject* item, Py_ssize_t holders, int depth);

}  // namespace recorder::estimates
