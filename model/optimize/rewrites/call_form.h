// Turns `table.method(arguments)` into `function(table, arguments)`, where that means and looks much the
// same.
#pragma once

#include "model/python/edits.h"

namespace stagescope::optimize {

using namespace python;

/// Why the call should keep its form; empty if it need not.
std::string whyNotAsFunction(const Module& module, const Node& call);

/// The call must have arguments.
Change passingReceiver(const Module& module, const Node& call, const std::string& function);

/// For a call whose arguments start on the line below its bracket: calls `function` instead, with these in
/// front, laid out as the others are.
Change withLeadingArguments(const Module& module, const Node& call, const std::string& function,
                            const std::vector<std::string>& arguments);

/// Such as `self.rows`.
bool isDottedName(const Node& node);

/// The edits that make the test of a filter one more argument of the filter that it is called on; none if a
/// bracket is in the way.
Change appendingTest(const Module& module, const Node& outer);

/// The place of the bracket that opens a call's arguments.
std::size_t openingBracketOf(const Module& module, const Node& call);

/// Whether only space, and no comment or bracket, lies between two places of the source.
bool isBlank(const Module& module, std::size_t begin, std::size_t end);

}  // namespace stagescope::optimize
