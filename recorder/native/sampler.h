// Looks at the stack of every thread from outside, so that the program is never stopped, signalled or slowed.
#pragma once

#include <cstdint>

#include "code_reader.h"
#include "ledger.h"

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

    [[nodiscard]] Nanoseconds lastSample() const { return lastSample_; }

private:
    struct Thread {
        Address handle = 0;
        pid_t id = 0;
        Nanoseconds cpuTime = 0;
        Address outermostCode = 0;
        Id path = none;
        Id pathOfWork = none;  // a thread that has begun to wait took its memory before
        Activity activity = Activity::Waiting;
    };

    Thread look(Address state);
    bool readFrames(Address state, Address outermostCode);
    bool readCodes();
    [[nodiscard]] Address outermostCodeOfStack() const;
    Id pathOfFrames();
    void enter(const std::vector<Thread>& threads);
    void addMemory(Part& part, Nanoseconds clock, std::int64_t resident, const std::vector<Thread>& threads);

    PyInterpreterState* interpreter_;
    ChangingMemory memory_;
    CodeReader reader_{memory_};
    Nanoseconds lastSample_;
    std::map<Address, Thread> lastSeen_;  // by thread state
    std::vector<RawFrame> stack_;
    std::vector<const Code*> codes_;
};

}  // namespace recorder
