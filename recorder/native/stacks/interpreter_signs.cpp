#include "stacks/interpreter_signs.h"

#include <dlfcn.h>

#include <algorithm>

namespace recorder::signs {
namespace {

constexpr std::size_t word = sizeof(Address);

Address collecting = 0;                        // of the collector's flag
PyThreadState* (*threadWithLock)() = nullptr;  // up to 3.11, where any thread may ask
std::size_t lockByte = 0;                      // later, a thread's own state tells
unsigned lockBits = 0;
std::size_t executorOfThread = 0, executorsOfCode = 0;

/// The collector's state has a word that is set during a collection, and then the two lists.
void findCollector(Memory& memory, PyObject* garbage, PyObject* callbacks) {
    const Address interpreter = addressOf(PyInterpreterState_Get());
    for (Address place = interpreter + word; place < interpreter + (1U << 16U); place += word) {
        if (memory.at(place) != addressOf(garbage) || memory.at(place + word) != addressOf(callbacks))
            continue;
        collecting = place - word;
        return;
    }
}

void findLockBits() {
    std::array<unsigned char, 64> held{}, released{}, heldAgain{};
    PyThreadState* thread = PyThreadState_Get();
    std::memcpy(held.data(), thread, held.size());
    PyEval_SaveThread();
    std::memcpy(released.data(), thread, released.size());
    PyEval_RestoreThread(thread);
    std::memcpy(heldAgain.data(), thread, heldAgain.size());
    for (std::size_t place = 0; place < held.size() && lockBits == 0; ++place) {
        lockByte = place;
        lockBits = held.at(place) & heldAgain.at(place) & ~unsigned{released.at(place)};
    }
}

/// It follows the two words of the thread's exception state, which is its first field that it points to.
void findExecutor(Memory& memory) {
    constexpr std::size_t stateSize = 320;
    const Address thread = addressOf(PyThreadState_Get());
    std::size_t first = stateSize;
    for (std::size_t place = 0; place < stateSize; place += word)
        first = std::min(first, memory.at(thread + place) - thread);
    if (first < stateSize) executorOfThread = first + 2 * word;
}

}  // namespace

void find(PyObject* garbage, PyObject* callbacks, int minorVersion) {
    ChangingMemory memory(true);
    findCollector(memory, garbage, callbacks);
    if (minorVersion <= 11) {
        threadWithLock =
            reinterpret_cast<decltype(threadWithLock)>(dlsym(RTLD_DEFAULT, "_PyThreadState_UncheckedGet"));
    } else {
        findLockBits();
    }
    if (minorVersion == 13) executorsOfCode = layout.lineTable + 2 * word;
    if (minorVersion >= 14) findExecutor(memory);
}

bool showCollections() {
    return collecting != 0 && (threadWithLock || lockBits != 0);
}

bool holdsGlobalLock(Memory& memory, Address thread) {
    if (threadWithLock) return addressOf(threadWithLock()) == thread;
    return (memory.at<unsigned char>(thread + lockByte) & lockBits) != 0;
}

bool isCollectingGarbage(Memory& memory, Address thread) {
    return collecting != 0 && memory.at<std::uint32_t>(collecting) != 0 && holdsGlobalLock(memory, thread);
}

bool runsMachineCode(Memory& memory, Address thread, Address code) {
    const bool isCompiled = (executorOfThread != 0 && memory.at(thread + executorOfThread) != 0) ||
                            (executorsOfCode != 0 && memory.at(code + executorsOfCode) != 0);
    // The instruction is stored before any call that could give up the lock.
    return isCompiled && holdsGlobalLock(memory, thread);
}

}  // namespace recorder::signs
