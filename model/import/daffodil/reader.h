// Reads the text of a Daffodil profile.
#pragma once

#include "model/import/daffodil/part.h"

namespace stagescope::daffodil {

inline constexpr std::uintmax_t maxProfileBytes = 512U << 20U;

enum class TextKind { Profile, Report, Other };
TextKind kindOf(std::string_view text);

/// Reads and checks a whole profile, interning into `names`. Throws Failure with the line and the cause for
/// anything less; `file` is used only in messages and to label the part.
Part readProfile(std::string_view text, const std::filesystem::path& file, Names& names);

}  // namespace stagescope::daffodil
