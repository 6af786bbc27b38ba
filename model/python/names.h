// Chooses names for the variables that an edit adds.
#pragma once

#include <set>

#include "model/python/nodes.h"

namespace stagescope::python {

bool isKeyword(std::string_view word);

/// Every name that the code binds or reads.
std::set<std::string> namesIn(const Node& code);

/// The first of `wish`, `wish_2` and so on that is not taken, and that hides no built-in name that columns
/// often have.
std::string freeName(std::string_view wish, const std::function<bool(const std::string&)>& isTaken);

}  // namespace stagescope::python
