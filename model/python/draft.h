// One file with the changes of several fixes, and which of its lines come from where.
#pragma once

#include <set>

#include "model/python/edits.h"

namespace stagescope::python {

/// Counted from 1.
using LineNumbers = std::set<int>;

/// Changes that need the same line share it, and any number of lines can be added at one place.
bool clash(const Change& one, const Change& other);

/// The lines of the source in which the change replaces or inserts something. A line that it adds is none.
LineNumbers linesEditedBy(const Change& change, const std::string& source);

class Draft {
public:
    /// No two of the changes may clash.
    Draft(const std::string& source, const std::vector<Change>& changes);

    [[nodiscard]] const std::string& text() const { return text_; }

    /// The lines that hold text of the change with this index.
    [[nodiscard]] const LineNumbers& linesWrittenBy(std::size_t change) const { return written_[change]; }

    /// The lines that hold what is left of these lines of the source.
    [[nodiscard]] LineNumbers linesFrom(const LineNumbers& ofSource) const;

private:
    std::string text_;
    std::vector<LineNumbers> written_;
    std::multimap<int, int> moves_;  // from a line of the source
};

}  // namespace stagescope::python
