// Which call paths the resident memory is owed to, as far as samples can tell.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "base/ids.h"

namespace recorder {

class Rises {
public:
    using ByPath = std::vector<std::pair<Id, std::int64_t>>;

    /// A rise is owed to the path. A fall undoes a rise of about its size, or else the latest ones.
    void moveTo(std::int64_t resident, Id path, pid_t thread);

    /// Like moveTo, but a rise since the last look is owed to no path.
    void resumeAt(std::int64_t resident);

    /// Once for each sample. Up to this much of the last one's rise has turned out to be in a large block.
    void takeBack(std::int64_t bytes);

    /// While that holds, no rise ends the fall. Giving back one large block can take several samples.
    void setFalling(bool isFalling) { isFalling_ = isFalling; }

    [[nodiscard]] std::int64_t resident() const { return resident_; }

    /// Whether one thread keeps giving back what it has just taken, as a loop does with a temporary.
    [[nodiscard]] bool hasTemporary() const { return rounds_ >= 2; }

    /// The latest comes last.
    [[nodiscard]] const ByPath& standing() const { return standing_; }

private:
    /// What a path did in the *round* since the last large fall.
    struct Taker {
        pid_t thread = 0;
        std::int64_t inRound = 0;
        int earlierRounds = 0;
        int idleRounds = 0;  // since it last took any

        [[nodiscard]] bool isInLoop() const { return earlierRounds > 0 && idleRounds < 8; }
    };

    void bringLastWhatIsLike(std::int64_t bytes);
    pid_t threadThatGaveBack(std::int64_t bytes);
    std::int64_t undoTemporary(std::int64_t bytes);
    void undo(std::int64_t bytes);
    void undoLatest(std::int64_t bytes);

    std::int64_t resident_ = 0;
    std::int64_t fall_ = 0;  // that is not yet undone
    std::int64_t lastRise_ = 0;
    bool isFalling_ = false;
    ByPath standing_;
    std::unordered_map<Id, Taker> takers_;
    pid_t threadOfTemporary_ = 0;
    int rounds_ = 0;
};

}  // namespace recorder
