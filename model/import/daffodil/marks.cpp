#include "model/import/daffodil/marks.h"

namespace stagescope::daffodil {

std::string_view markOf(Caveat caveat) {
    constexpr std::array<std::string_view, 4> marks = {
        "Failed, as its command ended in error, for stage:",
        "Partial, as a process left only a snapshot, for stage:",
        "Incomplete, as files were missing or damaged, for stage:",
        "Upper bound, as forked workers repeated their parent, for stage:"};
    return marks.at(static_cast<std::size_t>(caveat));
}

}  // namespace stagescope::daffodil
