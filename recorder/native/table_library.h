// What the recorder must know of a library's tables. The package's adapter says which of its methods to wrap.
#pragma once

#include <optional>
#include <vector>

#include "python.h"

namespace recorder {

struct Shape {
    std::int64_t rows = 0, columns = 0;
    bool isKeyed = false;
};

/// None of these runs any of the program's code or leaves an error set.
class TableLibrary {
public:
    virtual ~TableLibrary() = default;

    [[nodiscard]] virtual bool isTable(PyObject* object) const = 0;

    /// Whether it is of the library's own class, and no subclass.
    [[nodiscard]] virtual bool isPlainTable(PyObject* object) const = 0;

    /// The values of a container of the library's own; null for anything else.
    [[nodiscard]] virtual Ref listInside(PyObject* object) const = 0;

    /// None for a table that is not set up.
    [[nodiscard]] virtual std::optional<Shape> shapeOf(PyObject* table) const = 0;

    /// An estimate for each table, or for some of them. What several share goes to the first.
    [[nodiscard]] virtual std::vector<std::optional<double>> bytesOf(
        const std::vector<PyObject*>& tables) const = 0;
};

std::unique_ptr<TableLibrary> daffodilLibrary(PyTypeObject* daf, PyObject* keyedList);

}  // namespace recorder
