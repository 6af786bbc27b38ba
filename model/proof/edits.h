// The pieces of code that differ from the baseline's, and whether each ran.
#pragma once

#include <algorithm>

#include "model/proof/rehearser.h"

namespace stagescope {

class Edits {
public:
    /// `oldTexts` has the edited files. Any other is new if it is `served`, or if `edited` ran it, the
    /// baseline did not, and it was saved after `since` (in seconds since 1970). The list of pieces is
    /// written into `folder`.
    Edits(const SourceTexts& oldTexts, const SourceTexts& served, const std::vector<KeptCommand>& baseline,
          const Take& edited, double since, const Path& folder);

    /// The pieces that must run in one of the two sources.
    class Pieces {
    public:
        [[nodiscard]] bool allRan() const { return std::ranges::all_of(notes_, &EditNote::ran); }

        /// With these variables a take notes which pieces run.
        [[nodiscard]] Environment settings() const;
        void add(const Take& take);

    private:
        friend class Edits;
        Path list_;
        std::vector<EditNote> notes_;  // by the number of the piece
    };

    Pieces written, deleted;

    /// That the edits make an output follow the order of a set. See stagescope_set_orders.py.
    enum class Risk { None, Remote, Direct };
    Risk riskOfSetOrder = Risk::None;

    /// `accepted` are files, or places such as job.py:7, that need not have run.
    [[nodiscard]] std::vector<EditNote> notes(const std::vector<std::string>& accepted) const;
};

}  // namespace stagescope
