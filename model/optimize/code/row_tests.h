// How code uses a row, such as the parameter of a lambda that is given to select_where.
#pragma once

#include "model/python/module.h"

namespace stagescope::optimize {

using namespace python;

/// The first parameter of a lambda that can be called with a row alone; otherwise a node of no kind.
const Node& rowParameterOf(const Node& lambda);

/// Whether the lambda does nothing with its row but read cells while it runs.
bool onlyReadsCells(const Module& module, const Node& lambda);

/// The column and the value of a test that is, or starts with, `row[column] == value`.
struct Equality {
    const Node* column = nullptr;
    const Node* value = nullptr;
};
std::optional<Equality> equalityOf(const Module& module, const Node& lambda);

}  // namespace stagescope::optimize
