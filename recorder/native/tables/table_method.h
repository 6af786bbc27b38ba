// What an adapter says about a function that it wraps.
#pragma once

#include "base/ids.h"
#include "tables/table_library.h"

namespace recorder {

struct TableMethod {
    enum class Gives {
        Value,
        Helper,  // such as a group-by, which keeps its table in the attribute `obj`
        Iterator,
        IteratorOfTables,
    };

    const TableLibrary* library = nullptr;
    Id id = 0;  // in the ledger
    bool isConstructor = false;
    Gives gives = Gives::Value;

    Py_ssize_t tablePlace = -1;      // of the table that it is called on, among the arguments
    PyObject* wayToTable = nullptr;  // a tuple of attributes, if that argument only holds the table
    bool keepsShape = false;         // of that table
    bool notesTypes = false;         // of its columns

    // On anything else it only stands for the calls that it makes.
    bool needsTable = false, needsPlainTable = false;

    // Other code tries it to see whether it fails, so its errors are not the program's.
    bool isProbed = false;

    bool servesSetattr = false;     // `df.a = 1` calls it from one frame inside the library
    bool countsReferences = false;  // see reference_counts.h

    Py_ssize_t filePlace = -1;
    std::string fileKeyword;
    bool writesFile = false;
};

/// As a function is given them. The values of the keywords follow the others.
struct Arguments {
    PyObject* const* values;
    Py_ssize_t positional;
    PyObject* keywords;

    [[nodiscard]] Py_ssize_t size() const { return positional + (keywords ? PyTuple_Size(keywords) : 0); }
};

}  // namespace recorder
