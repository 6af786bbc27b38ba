// Where this Python keeps its frames. Reading them directly needs no lock and makes no frame objects.
#pragma once

#include <cstdint>
#include <optional>

#include "base/memory.h"
#include "base/python.h"

namespace recorder {

/// Offsets in bytes.
struct FrameLayout {
    std::size_t innermost = 0;                // in a thread's state
    std::optional<std::size_t> insideCFrame;  // 3.11 and 3.12 keep it one step further, on the C stack
    std::size_t caller = 0, code = 0, instruction = 0;
    bool countsInstructions = false;  // 3.10 has an index where later ones have a pointer
};

struct Layout {
    FrameLayout frame;

    std::size_t file = 0, name = 0, firstLine = 0, flags = 0, lineTable = 0,
                instructions = 0;              // in a code object
    std::size_t asciiText = 0, otherText = 0;  // in a str
    std::size_t threadHandle = 0;              // in a thread's state
    std::size_t threadId = 0;                  // in the C library's handle
    static constexpr std::size_t nextThread = sizeof(void*);

    Address codeType = 0;
};

inline Layout layout;

/// Tries the known layouts until one gives what Python itself says of the calling thread's stack. `probe` is
/// a code object whose names, first line and flags are all distinct. False if none does.
bool findLayout(PyObject* probe);

/// The name by which samples know a function: its qualified one, from 3.11 on.
Ref nameOfCode(PyObject* code);

/// A frame as it was read, before its code is looked at.
struct RawFrame {
    Address code = 0;
    Address instruction = 0;

    bool operator==(const RawFrame& other) const {
        return code == other.code && instruction == other.instruction;
    }
};

/// Deeper stacks keep their innermost frames.
inline constexpr std::size_t deepestStack = 512;

template <class Reader>
Address innermostFrame(Reader& memory, Address thread) {
    const Address found = memory.at(thread + layout.frame.innermost);
    return found && layout.frame.insideCFrame ? memory.at(found + *layout.frame.insideCFrame) : found;
}

template <class Reader>
Address callerOf(Reader& memory, Address frame) {
    return memory.at(frame + layout.frame.caller);
}

/// Innermost first.
template <class Reader, class Frames>
void readStack(Reader& memory, Address frame, Frames& stack) {
    constexpr Address tagBits = 3;  // of a reference, from 3.14 on
    const FrameLayout& places = layout.frame;
    for (stack.clear(); frame && stack.size() < deepestStack; frame = callerOf(memory, frame)) {
        stack.push_back({memory.at(frame + places.code) & ~tagBits,
                         places.countsInstructions
                             ? memory.template at<std::uint32_t>(frame + places.instruction)
                             : memory.at(frame + places.instruction)});
    }
}

}  // namespace recorder
