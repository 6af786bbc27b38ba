// Reads the stack of another thread, which runs on meanwhile.
#pragma once

#include "stacks/code_reader.h"

namespace recorder {

struct ReadStack {
    Id path = none;
    Id ownLine = none;  // the part of it that ends in the user's innermost line
    Address outermostCode = 0;
    bool endsInLibrary = false, endsInStandardLibrary = false;
    bool isInEventLoop = false;  // where that waits for all its tasks
};

class StackReader {
public:
    explicit StackReader(ChangingMemory& memory) : memory_(memory) {}

    /// None if its frames kept changing. `outermostCode` is that of the thread's last reading.
    std::optional<ReadStack> read(Address thread, Address outermostCode);

    /// Of frames that were copied earlier. None if some of their code is gone.
    std::optional<ReadStack> pathOf(const std::vector<RawFrame>& stack);

private:
    bool readFrames(Address thread, Address outermostCode);
    bool readCodes();
    [[nodiscard]] Address outermostCodeOfStack() const;
    [[nodiscard]] bool isInEventLoop() const;
    ReadStack pathOfFrames(bool knowsLine);

    ChangingMemory& memory_;
    CodeReader reader_{memory_};
    std::vector<RawFrame> stack_;
    std::vector<const Code*> codes_;
};

}  // namespace recorder
