// Who calls a line or a function, and what it calls.
#pragma once

#include "model/queries/view.h"

namespace stagescope {

/// Every pair of a line and the line that called its function.
View callersView();

enum class CodeUnit { Line, Function };

// `key` is that of a row of `lines` or of `functions`.

/// A tree, in which each row's children are its own callers, as far as the ways still part.
Table callersOfCode(const Scope& scope, CodeUnit unit, std::string_view key);
Table calleesOfCode(const Scope& scope, CodeUnit unit, std::string_view key);

}  // namespace stagescope
