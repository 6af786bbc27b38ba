// Looks at every thread from outside, so that the program is never stopped, signalled or slowed.
#pragma once

#include "resident/memory_causes.h"
#include "sampling/native_threads.h"

namespace recorder {

class Sampler {
public:
    Sampler(PyInterpreterState* interpreter, bool mayOpenPipe, Nanoseconds lastSample);

    /// Gives the time since the last call to what each thread is doing now.
    void sample();

    /// The same once the interpreter has begun to shut down, when its threads may no longer be looked at.
    void sampleExit();

    /// Whether the system lets it read at all.
    bool works() { return memory_.at(addressOf(&layout.codeType)) == layout.codeType; }

    [[nodiscard]] bool needsCloseLook() const { return memoryCauses_.needsCloseLook(); }
    [[nodiscard]] Nanoseconds lastSample() const { return lastSample_; }

private:
    void begin();
    void look(Address state, SampledThread& thread);
    std::vector<SampledThread*> likelyUsersOfNativeThreads();
    void creditNativeThreads();
    void enter(const std::vector<const SampledThread*>& threads);

    PyInterpreterState* interpreter_;
    ChangingMemory memory_;
    StackReader stacks_{memory_};
    NativeThreads nativeThreads_;
    MemoryCauses memoryCauses_;
    Nanoseconds lastSample_;
    Nanoseconds clock_ = 0, span_ = 0;  // of the sample that is being taken
    Nanoseconds lastHelped_ = 0;
    std::map<std::pair<Address, pid_t>, SampledThread> threads_;  // by their states and ids
};

}  // namespace recorder
