// Memory for what the recorder notes in the middle of the program's own allocations. In the program's heap
// such notes would lie between its blocks, and keep the system from getting those back.
#pragma once

#include <sys/mman.h>

#include <memory_resource>

namespace recorder {

/// It has no lock of its own.
class SideHeap {
public:
    [[nodiscard]] std::pmr::memory_resource* get() { return &pool_; }

private:
    class Mappings final : public std::pmr::memory_resource {
        void* do_allocate(std::size_t size, std::size_t /*alignment*/) override {
            void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            if (memory == MAP_FAILED) throw std::bad_alloc();
            return memory;
        }

        void do_deallocate(void* memory, std::size_t size, std::size_t /*alignment*/) override {
            munmap(memory, size);
        }

        [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
            return this == &other;
        }
    };

    Mappings mappings_;
    std::pmr::unsynchronized_pool_resource pool_{{0, 16 << 10}, &mappings_};
};

}  // namespace recorder
