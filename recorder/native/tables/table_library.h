// What the recorder must know of a library's tables. The package's adapter says which of its methods to wrap.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/python.h"

namespace recorder {

struct Shape {
    std::int64_t rows = 0, columns = 0;
    bool isKeyed = false;
};

/// What advice must know of a table to tell which patch is equal. Most are reasons why the cells of a row
/// differ from those of its columns.
enum TypeSign : unsigned {
    TypesWereRead = 1U,
    NoText = 2U,     // so the numbers of a row are converted to one type
    Times = 4U,      // which equal their spelling as text
    Extension = 8U,  // such as nullable integers, or categories
    RepeatedKeys = 16U,
};

/// None of these runs any of the program's code or leaves an error set.
class TableLibrary {
public:
    virtual ~TableLibrary() = default;

    [[nodiscard]] virtual const char* name() const = 0;

    /// Daffodil's figures must be those that its own profiler would give. So a call of another library
    /// neither hides its calls nor makes its tables.
    [[nodiscard]] virtual bool isDaffodil() const { return false; }

    [[nodiscard]] virtual bool isTable(PyObject* object) const = 0;

    /// Whether it is of the library's own class, and no subclass.
    [[nodiscard]] virtual bool isPlainTable(PyObject* object) const = 0;

    /// Whether the calls that this file's code makes are the library's business, and not the program's.
    [[nodiscard]] virtual bool isOwnFile(const std::string& /*file*/) const { return false; }

    /// The values of a container of the library's own; null for anything else.
    [[nodiscard]] virtual Ref listInside(PyObject* /*object*/) const { return {}; }

    /// The open file, or its name, behind a reader or a writer of the library's own; null for anything else.
    [[nodiscard]] virtual Ref fileInside(PyObject* /*object*/) const { return {}; }

    /// None for a table that is not set up.
    [[nodiscard]] virtual std::optional<Shape> shapeOf(PyObject* table) const = 0;

    /// Its TypeSigns.
    [[nodiscard]] virtual unsigned typeSignsOf(PyObject* /*table*/) const { return 0; }

    /// An estimate for each table, or for some of them. What several share goes to the first.
    [[nodiscard]] virtual std::vector<std::optional<double>> bytesOf(
        const std::vector<PyObject*>& tables) const = 0;

    /// For tables that have not been measured.
    [[nodiscard]] virtual double usualBytesPerCell() const = 0;
};

std::unique_ptr<TableLibrary> daffodilLibrary(PyTypeObject* daf, PyObject* keyedList);
std::unique_ptr<TableLibrary> pandasLibrary(PyTypeObject* frame, PyTypeObject* array, PyObject* waysToFiles,
                                            const std::string& folder);

/// Those that the program has imported. They are never removed.
inline auto& libraries = *new std::vector<std::unique_ptr<TableLibrary>>;

}  // namespace recorder
