// The large blocks of memory that are alive, and the lines that asked for them. Samples alone cannot tell
// which of several blocks a fall of the resident memory was.
#pragma once

#include <map>
#include <vector>

#include "part.h"
#include "stacks/layout.h"

namespace recorder {

class StackReader;

namespace largeBlocks {

inline constexpr std::size_t leastSize = 128 << 10;

// For an allocator, on any thread, with or without the global lock.

void noteAllocated(void* block, std::size_t size) noexcept;

/// Quick, and false for nearly all small blocks.
bool mayBeNoted(void* block) noexcept;

void noteResized(void* block, void* moved, std::size_t size) noexcept;

/// Lives while the block is being freed.
class Freeing {
public:
    explicit Freeing(void* block) noexcept;
    Freeing(const Freeing&) = delete;
    Freeing& operator=(const Freeing&) = delete;
    ~Freeing();

private:
    bool wasMeasured_ = false;
};

// For the sampler.

/// The part and the call path that asked for memory.
using Owner = std::pair<const Part*, Id>;
using ByOwner = std::map<Owner, std::int64_t>;

struct Measurement {
    ByOwner held;  // the resident bytes of the blocks
    std::int64_t total = 0;
    ByOwner
        leftBehind;  // of blocks that were freed since the last one, and that the allocator keeps resident
    std::map<pid_t, std::int64_t> grownBy;  // since the last one, by thread
    bool anyWasFreed = false;
};

/// Do not hold the ledger's lock.
Measurement measure(StackReader& stacks);

/// Whether a block that the last measurement counted is being freed, or has been since.
bool isOutdated();

/// The total of the last measurement, less what was freed since.
std::int64_t heldBytes();

/// Once Python shuts down, a thread's frames may no longer be read.
void stopNoting();

void lockForFork();
void unlockInParent();
void forgetInChild();

}  // namespace largeBlocks
}  // namespace recorder
