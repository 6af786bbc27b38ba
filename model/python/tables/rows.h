// How code uses the rows of a table, such as the parameter of a lambda that is given to select_where.
#pragma once

#include "model/python/flow/uses.h"
#include "model/python/pattern.h"

namespace stagescope::python {

struct RowReads {
    std::vector<Code> items;       // `row["a"]`
    std::vector<Code> gets;        // `row.get("a")`
    std::vector<Code> attributes;  // `row.a`, which pandas allows
};

/// Of a loop's variable, a parameter or an expression. None if the code does anything but read single cells.
std::optional<RowReads> readsOfRow(Program& program, const Code& row);

/// Whether the lambda is sure to do nothing with a Daf's row but read cells while it runs.
bool onlyReadsCells(const Code& lambda);

/// Code that gets at a Daf's own rows, as `.lol` does, and may change them. The recorder cannot see that.
/// If `table` is given, only code that has that table counts. False if there is none.
Code writeToRows(Program& program, const std::vector<Code>* table = nullptr);

/// Members of a DataFrame or a Series that are not called, and so look like columns.
bool isProperty(std::string_view name);

/// The first parameter of a lambda that can be called with a row alone; otherwise a node of no kind.
const Node& rowParameterOf(const Node& lambda);

extern const Pattern applyOnRows;

/// For a call that fits that, the lambda or the user's function; otherwise nothing.
Code rowFunctionOf(Program& program, const Code& call);

/// What a lambda's test starts with: `row[column] == value`, and more such joined by `and`.
struct RowTest {
    struct Equality {
        Code cell, column, value;
    };

    std::vector<Equality> equalities;
    bool testsMore = false;
};
RowTest testOf(const Code& lambda);

}  // namespace stagescope::python
