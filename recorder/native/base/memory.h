// Two ways to read the interpreter's own structures.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

namespace recorder {

using Address = std::uintptr_t;

template <class Object>
Address addressOf(Object* object) {
    return reinterpret_cast<Address>(object);
}

class Memory {
public:
    virtual ~Memory() = default;

    /// False if the bytes are not there.
    virtual bool read(Address address, void* out, std::size_t size) = 0;

    /// Later reads see the memory as it then is.
    virtual void forgetPages() {}

    /// Zero if it is not there.
    template <class Value = Address>
    Value at(Address address) {
        Value value{};
        return read(address, &value, sizeof value) ? value : Value{};
    }
};

/// For the frames of the calling thread, while it holds the global lock.
class OwnMemory final : public Memory {
public:
    bool read(Address address, void* out, std::size_t size) override {
        std::memcpy(out, reinterpret_cast<const void*>(address), size);  // NOLINT(performance-no-int-to-ptr)
        return true;
    }

    /// Every table call reads frames, so this one can be inlined.
    template <class Value = Address>
    Value at(Address address) {
        Value value{};
        OwnMemory::read(address, &value, sizeof value);
        return value;
    }
};

/// For structures that other threads may change or free meanwhile. The kernel does the reading, so a bad
/// address is an error and never a crash.
class ChangingMemory final : public Memory {
public:
    /// Copying through a pipe needs no permission, but only descriptors that the program cannot close are
    /// safe.
    explicit ChangingMemory(bool mayOpenPipe);
    ChangingMemory(const ChangingMemory&) = delete;
    ChangingMemory& operator=(const ChangingMemory&) = delete;
    ~ChangingMemory() override;

    /// A page is read whole and kept, so that the frames on it are seen as they were at one moment.
    bool read(Address address, void* out, std::size_t size) override;
    void forgetPages() override { pagesKept_ = 0; }

private:
    static constexpr std::size_t pageSize = 4096;

    struct Page {
        Address start;
        std::array<char, pageSize> bytes;
    };

    const Page* pageAt(Address start);

    std::array<int, 2> pipe_{-1, -1};
    std::vector<Page> pages_ = std::vector<Page>(16);
    std::size_t pagesKept_ = 0;
};

}  // namespace recorder
