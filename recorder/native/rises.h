// Which call paths the resident memory is owed to, as far as samples can tell.
#pragma once

#include <cstdint>
#include <unordered_set>
#include <utility>
#include <vector>

#include "ids.h"

namespace recorder {

class Rises {
public:
    using ByPath = std::vector<std::pair<Id, std::int64_t>>;

    /// A rise is owed to the path. A fall undoes a rise of about its size, or else the latest ones.
    void moveTo(std::int64_t resident, Id path);

    /// Like moveTo, but a rise since the last look is owed to no path.
    void resumeAt(std::int64_t resident);

    [[nodiscard]] std::int64_t resident() const { return resident_; }

    /// The latest comes last.
    [[nodiscard]] const ByPath& standing() const { return standing_; }

private:
    void bringLastWhatIsLike(std::int64_t bytes);
    std::int64_t undoTemporary(std::int64_t bytes);
    void undo(std::int64_t bytes);

    std::int64_t resident_ = 0;
    std::int64_t fall_ = 0;  // since the last rise; giving back one large block can take several samples
    ByPath standing_;
    std::unordered_map<Id, std::int64_t> sinceLastFall_;
    std::unordered_set<Id> beforeEarlierFalls_;
};

}  // namespace recorder
