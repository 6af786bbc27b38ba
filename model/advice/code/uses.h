#pragma once

#include "model/advice/code/project.h"

namespace stagescope::advice {

using Uses = std::vector<std::pair<const Module*, const Node*>>;

/// Every name and dotted name in the project that may mean the variable; none if it can be reached in a way
/// that cannot be listed. Which file an import finds depends on sys.path, so this goes by names alone, and
/// errs towards too many.
std::optional<Uses> usesOf(const Project& project, const Module& module, const Variable& variable);

}  // namespace stagescope::advice
