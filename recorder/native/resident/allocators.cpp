#include "resident/allocators.h"

#include <dlfcn.h>

#include <atomic>
#include <utility>

#include "resident/large_blocks.h"

namespace recorder::allocators {
namespace {

/// As Python and NumPy both lay it out. NumPy's `release` is also given the size.
template <class... Size>
struct Allocator {
    void* context;
    void* (*allocate)(void* context, std::size_t size);
    void* (*allocateZeros)(void* context, std::size_t count, std::size_t size);
    void* (*resize)(void* context, void* block, std::size_t size);
    void (*release)(void* context, void* block, Size... size);
};

void* noted(void* block, std::size_t size) {
    if (block && size >= largeBlocks::leastSize) largeBlocks::noteAllocated(block, size);
    return block;
}

/// Of smaller blocks, one stands for all that were allocated since the last such one. Threads may lose a
/// count.
void* notedOrSampled(void* block, std::size_t size) {
    using largeBlocks::leastSize;
    if (!block || size >= leastSize) return noted(block, size);
    static std::atomic<std::int64_t> bytesToNext = leastSize;
    std::int64_t left = bytesToNext.load(std::memory_order_relaxed) - static_cast<std::int64_t>(size);
    if (left <= 0) {
        // Uneven steps keep it from falling into step with a loop.
        left += static_cast<std::int64_t>(leastSize / 2 + now() % leastSize);
        largeBlocks::noteAllocated(block, leastSize);
    }
    bytesToNext.store(left, std::memory_order_relaxed);
    return block;
}

/// It keeps the context, as another thread may call the allocator while it is being replaced.
template <void* (*note)(void*, std::size_t), class... Size>
Allocator<Size...> watched(const Allocator<Size...>& allocator) {
    static Allocator<Size...> inner;
    inner = allocator;
    return {allocator.context,
            [](void* context, std::size_t size) { return note(inner.allocate(context, size), size); },
            [](void* context, std::size_t count, std::size_t size) {
                return note(inner.allocateZeros(context, count, size), count * size);
            },
            [](void* context, void* block, std::size_t size) {
                const bool matters = size >= largeBlocks::leastSize || largeBlocks::mayBeNoted(block);
                void* moved = inner.resize(context, block, size);
                if (moved && matters) largeBlocks::noteResized(block, moved, size);
                return moved;
            },
            [](void* context, void* block, Size... size) {
                if (!largeBlocks::mayBeNoted(block)) return inner.release(context, block, size...);
                const largeBlocks::Freeing freeing(block);
                inner.release(context, block, size...);
            }};
}

/// Of the blocks that Python carves its small objects from.
struct ArenaAllocator {
    void* context;
    void* (*allocate)(void* context, std::size_t size);
    void (*release)(void* context, void* block, std::size_t size);
};

void watchArenas() {
    using Access = void (*)(ArenaAllocator* allocator);
    const auto get = reinterpret_cast<Access>(dlsym(RTLD_DEFAULT, "PyObject_GetArenaAllocator"));
    const auto set = reinterpret_cast<Access>(dlsym(RTLD_DEFAULT, "PyObject_SetArenaAllocator"));
    if (!get || !set) return;
    static ArenaAllocator inner;
    get(&inner);
    ArenaAllocator watching{
        inner.context,
        [](void* context, std::size_t size) { return noted(inner.allocate(context, size), size); },
        [](void* context, void* block, std::size_t size) {
            if (!largeBlocks::mayBeNoted(block)) return inner.release(context, block, size);
            const largeBlocks::Freeing freeing(block);
            inner.release(context, block, size);
        }};
    set(&watching);
}

struct NumpyHandler {
    std::array<char, 127> name;
    std::uint8_t version;
    Allocator<std::size_t> allocator;
};

}  // namespace

void watchPython() {
    static bool isWatched = false;  // the package may be imported again
    if (std::exchange(isWatched, true)) return;
    watchArenas();
    constexpr int rawDomain = 0;  // Python asks it for whatever is over 512 bytes
    using Access = void (*)(int domain, Allocator<>* allocator);
    const auto get = reinterpret_cast<Access>(dlsym(RTLD_DEFAULT, "PyMem_GetAllocator"));
    const auto set = reinterpret_cast<Access>(dlsym(RTLD_DEFAULT, "PyMem_SetAllocator"));
    if (!get || !set) return;
    Allocator<> allocator{};
    get(rawDomain, &allocator);
    allocator = watched<notedOrSampled>(allocator);
    set(rawDomain, &allocator);
}

void watchNumpy(PyObject* interface) {
    // Places in the table, which NumPy never changes.
    constexpr std::size_t featureVersion = 211;
    constexpr std::size_t defaultHandler = 306;
    constexpr unsigned firstWithHandlers = 15;  // NumPy 1.22
    static NumpyHandler handler{};
    if (handler.version != 0 || PyCapsule_IsValid(interface, nullptr) == 0) return;
    void* const* table = static_cast<void**>(PyCapsule_GetPointer(interface, nullptr));
    if (reinterpret_cast<unsigned (*)()>(table[featureVersion])() < firstWithHandlers) return;
    PyObject* capsule = *static_cast<PyObject**>(table[defaultHandler]);
    if (PyCapsule_IsValid(capsule, "mem_handler") == 0) return;
    const auto* theirs = static_cast<NumpyHandler*>(PyCapsule_GetPointer(capsule, "mem_handler"));
    if (theirs->version != 1) return;
    handler = {theirs->name, theirs->version, watched<noted>(theirs->allocator)};
    PyCapsule_SetPointer(capsule, &handler);
}

}  // namespace recorder::allocators
