// Short lists of names, written as one text.
#pragma once

#include <algorithm>

#include "model/base/text.h"

namespace stagescope {

/// `words` has spaces between them.
inline bool isAmong(std::string_view word, std::string_view words) {
    return std::ranges::count(split(words, ' '), word) > 0;
}

}  // namespace stagescope
