// Reads the arrays and indexes of pandas through their stored fields. A property could build what it gives.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/python.h"

namespace recorder {

class PandasArrays {
public:
    /// What has been counted: objects, and the addresses of Arrow's buffers.
    using Counted = std::unordered_set<const void*>;

    enum class Content { Numbers, Text, Times, Other };  // text stands for any Python objects

    explicit PandasArrays(PyTypeObject* numpyArray);

    Content contentOf(PyObject* array) const;

    /// Of an index or an array.
    std::optional<std::int64_t> lengthOf(PyObject* array);

    /// Of an index, an array, a block or a list of those. A view counts as all the memory that it keeps
    /// alive.
    double bytesOf(PyObject* part, Counted& counted);

    /// Null if the object has none, or would compute it.
    static Ref storedField(PyObject* object, PyObject* name);

private:
    const std::vector<PyObject*>& fieldsOf(PyObject* object);
    double bytesOfNumpyArray(PyObject* array, Counted& counted) const;

    PyTypeObject* numpyArray_;
    PyObject* arrowField_;
    std::vector<PyObject*> fields_;
    std::unordered_map<PyTypeObject*, std::vector<PyObject*>> fieldsOfTypes_;
};

}  // namespace recorder
