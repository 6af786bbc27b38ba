#include "resident/large_blocks.h"

#include <array>
#include <set>
#include <utility>

#include "ledger.h"
#include "resident/resident_pages.h"
#include "resident/side_heap.h"
#include "stacks/stack_reader.h"

namespace recorder::largeBlocks {
namespace {

SideHeap& heap = *new SideHeap;  // under the lock

/// A copy of one is in the usual heap.
struct Block {
    std::int64_t size = 0;
    pid_t thread = 0;
    Nanoseconds askedAt = 0;
    std::pmr::vector<RawFrame> stack{heap.get()};  // until the sampler has turned it into `owner`
    Owner owner{};                                 // of what becomes resident next
    std::pmr::vector<std::pair<Owner, std::int64_t>> pieces{
        heap.get()};            // as each line that enlarges it adds one
    std::int64_t resident = 0;  // the sum of the pieces
    Nanoseconds grewAt = 0, dueAt = 0;
};

struct Freed {
    Address address;
    std::int64_t resident;
    Owner owner;
};

struct State {
    std::mutex lock;  // no other is taken while it is held
    std::pmr::unordered_map<Address, Block> blocks{heap.get()};
    std::pmr::set<std::pair<Nanoseconds, Address>> unfinished{
        heap.get()};  // not yet resident to their ends, by `dueAt`
    ByOwner held;
    std::vector<Freed> freed;  // measured ones, since the last measurement
};
State& state = *new State;

std::atomic<std::int64_t> total = 0;
std::atomic<int> beingFreed = 0;
std::atomic<bool> anyWasFreed = false;
std::atomic<bool> mayNote = true;
std::array<std::atomic<std::uint32_t>, 1U << 14U> blocksByHash{};

std::atomic<std::uint32_t>& blocksLike(Address address) {
    return blocksByHash[address * 0x9E3779B97F4A7C15U >> 50U];
}

// These need the lock.

void addToHeld(const Owner& owner, std::int64_t bytes) {
    total += bytes;
    state.held[owner] += bytes;
    if (state.held[owner] == 0) state.held.erase(owner);
}

void cutTo(Block& block, std::int64_t bytes) {
    while (block.resident > bytes) {
        auto& [owner, piece] = block.pieces.back();
        const std::int64_t cut = std::min(piece, block.resident - bytes);
        addToHeld(owner, -cut);
        block.resident -= cut;
        piece -= cut;
        if (piece == 0) block.pieces.pop_back();
    }
}

std::optional<Block> takeOut(Address address) {
    auto entry = state.blocks.extract(address);
    if (!entry) return {};
    --blocksLike(address);
    state.unfinished.erase({entry.mapped().dueAt, address});
    return std::move(entry.mapped());
}

void putIn(Address address, Block block, std::size_t size) {
    // NumPy's allocator may call Python's, and both then note the block.
    if (std::optional<Block> earlier = takeOut(address)) cutTo(*earlier, 0);
    block.size = static_cast<std::int64_t>(size);
    cutTo(block, size < leastSize ? 0 : block.size);
    const PyThreadState* thread = mayNote ? PyGILState_GetThisThreadState() : nullptr;
    if (size < leastSize || !thread) return cutTo(block, 0);
    OwnMemory memory;
    readStack(memory, innermostFrame(memory, addressOf(thread)), block.stack);
    if (block.stack.empty()) return cutTo(block, 0);
    block.thread = thisThread();
    block.askedAt = block.grewAt = now();
    // Most new blocks are about to go.
    const Nanoseconds dueAt = block.dueAt = block.askedAt + (block.resident == 0 ? millisecond / 2 : 0);
    state.blocks.emplace(address, std::move(block));
    ++blocksLike(address);
    state.unfinished.emplace(dueAt, address);
}

/// A block that the sampler looks at while the lock is free.
struct Look {
    Address address;
    Block block;
    std::int64_t resident = 0;
};

/// Those that are growing come first. With more, samples would take long and so be rare.
std::vector<Look> dueLooks() {
    constexpr std::size_t mostLooks = 32;
    const std::lock_guard lock(state.lock);
    std::vector<Look> looks;
    for (auto due = std::make_reverse_iterator(state.unfinished.lower_bound({now(), 0}));
         due != state.unfinished.rend() && looks.size() < mostLooks; ++due)
        looks.push_back({due->second, state.blocks.at(due->second)});
    return looks;
}

/// Null for the part if the block is no stage's, or its code is gone.
Owner ownerOf(const Block& block, StackReader& stacks) {
    const std::optional<ReadStack> read = stacks.pathOf({block.stack.begin(), block.stack.end()});
    const std::lock_guard lock(ledger.lock);
    const Part* part = ledger.stages.partOf(block.thread);
    if (!read || !part || block.askedAt < part->clockAtStart) return {};
    return {part, read->ownLine == none ? ledger.belowClient(block.thread, read->path) : read->path};
}

void findOwners(std::vector<Look>& looks, StackReader& stacks) {
    const Block* last = nullptr;
    for (auto& [address, block, resident] : looks) {
        if (block.stack.empty()) continue;
        const bool isLikeLast = last && last->thread == block.thread && last->stack == block.stack;
        block.owner = isLikeLast ? last->owner : ownerOf(block, stacks);
        last = &block;
    }
}

/// Returns by how much it has grown.
std::int64_t enter(const Look& look) {
    const auto found = state.blocks.find(look.address);
    if (found == state.blocks.end() || found->second.askedAt != look.block.askedAt) return 0;
    Block& block = found->second;
    block.stack.clear();
    block.stack.shrink_to_fit();
    block.owner = look.block.owner;
    const std::int64_t growth = block.owner.first ? look.resident - block.resident : 0;
    const Nanoseconds clock = now();
    if (growth > 0) block.grewAt = clock;
    state.unfinished.erase({block.dueAt, look.address});
    block.dueAt =
        clock + (clock - block.grewAt) / 2;  // one that has stopped growing is looked at ever less often
    constexpr std::int64_t trifle = 32 << 10;
    if (block.owner.first && look.resident < block.size - trifle)
        state.unfinished.emplace(block.dueAt, look.address);
    if (growth <= 0) return 0;
    if (block.pieces.empty() || block.pieces.back().first != block.owner)
        block.pieces.emplace_back(block.owner, 0);
    block.pieces.back().second += growth;
    block.resident += growth;
    addToHeld(block.owner, growth);
    return growth;
}

}  // namespace

bool mayBeNoted(void* block) noexcept {
    return blocksLike(addressOf(block)).load(std::memory_order_relaxed) > 0;
}

// With no memory to spare, a block is left to the samples.

void noteAllocated(void* block, std::size_t size) noexcept try {
    if (!isRecording) return;
    const std::lock_guard lock(state.lock);
    putIn(addressOf(block), {}, size);
} catch (const std::exception&) {
    return;
}

void noteResized(void* block, void* moved, std::size_t size) noexcept try {
    const std::lock_guard lock(state.lock);
    const auto known = state.blocks.find(addressOf(block));
    // A text that grows by a word at a time is resized at each.
    if (known != state.blocks.end() && block == moved &&
        size - static_cast<std::size_t>(known->second.size) < leastSize)
        return;
    std::optional<Block> earlier = takeOut(addressOf(block));
    if (earlier || isRecording) putIn(addressOf(moved), std::move(earlier).value_or(Block()), size);
} catch (const std::exception&) {
    return;
}

Freeing::Freeing(void* block) noexcept {
    const std::lock_guard lock(state.lock);
    std::optional<Block> known = takeOut(addressOf(block));
    if (!known || known->resident == 0) return;
    wasMeasured_ = anyWasFreed = true;
    ++beingFreed;
    // Its room was reserved, as nothing here may throw.
    if (state.freed.size() < state.freed.capacity())
        state.freed.push_back({addressOf(block), known->resident, known->pieces.back().first});
    cutTo(*known, 0);
}

Freeing::~Freeing() {
    if (wasMeasured_) --beingFreed;
}

Measurement measure(StackReader& stacks) {
    constexpr std::size_t mostFreed = 4096;
    ResidentPages pages;
    std::vector<Look> looks = dueLooks();
    findOwners(looks, stacks);
    for (auto& [address, block, resident] : looks)
        resident = pages.bytesOf(address, block.size, block.resident);

    Measurement measurement;
    std::vector<Freed> freed;
    {
        const std::lock_guard lock(state.lock);
        for (const Look& look : looks) {
            if (const std::int64_t growth = enter(look)) measurement.grownBy[look.block.thread] += growth;
        }
        measurement.held = state.held;
        measurement.total = total;
        if (beingFreed > 0) return measurement;
        measurement.anyWasFreed = anyWasFreed.exchange(false);
        freed = state.freed;
        state.freed.clear();
        state.freed.reserve(mostFreed);
    }
    for (const Freed& block : freed)
        measurement.leftBehind[block.owner] += pages.bytesOf(block.address, block.resident);
    return measurement;
}

bool isOutdated() {
    return anyWasFreed;
}

std::int64_t heldBytes() {
    return total;
}

void stopNoting() {
    mayNote = false;
}

void lockForFork() {
    state.lock.lock();
}

void unlockInParent() {
    state.lock.unlock();
}

void forgetInChild() {
    // To free the parent's would copy its pages.
    new (&heap) SideHeap;
    new (&state) State;
    total = beingFreed = 0;
    anyWasFreed = false;
    for (auto& count : blocksByHash) {
        if (count > 0) count = 0;
    }
}

}  // namespace recorder::largeBlocks
