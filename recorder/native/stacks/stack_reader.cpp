#include "stacks/stack_reader.h"

#include "base/file_names.h"
#include "ledger.h"
#include "sampling/awaits.h"
#include "stacks/interpreter_signs.h"

namespace recorder {

bool StackReader::readCodes() {
    codes_.clear();
    for (const RawFrame& frame : stack_) {
        const Code* code = reader_.read(frame.code);
        if (!code) return false;
        codes_.push_back(code);
    }
    return true;
}

/// A reading is taken again if its innermost frame has changed or any frame
/// makes no sense. So is one that does not lead back to where the last did: a generator that has just yielded
/// has no caller.
bool StackReader::readFrames(Address thread, Address outermostCode) {
    constexpr int tries = 8;
    std::optional<std::vector<RawFrame>> deepest;
    for (int attempt = 1; attempt <= tries; ++attempt) {
        memory_.forgetPages();
        const Address innermost = innermostFrame(memory_, thread);
        readStack(memory_, innermost, stack_);
        memory_.forgetPages();
        if ((attempt <= 3 && innermostFrame(memory_, thread) != innermost) || !readCodes()) continue;
        if (stack_.size() == deepestStack || outermostCodeOfStack() == outermostCode) return true;
        if (!deepest || stack_.size() > deepest->size()) deepest = stack_;
    }
    if (deepest) stack_ = *deepest;
    return deepest && readCodes();
}

Address StackReader::outermostCodeOfStack() const {
    return stack_.empty() ? 0 : stack_.back().code;
}

ReadStack StackReader::pathOfFrames(bool knowsLine) {
    const std::lock_guard lock(ledger.lock);
    Id path = stack_.size() == deepestStack ? CallTree::elided : none;
    Id ownLine = none;
    for (std::size_t i = stack_.size(); i-- > 0;) {
        const Code& code = *codes_[i];
        const int line = i > 0 || knowsLine ? code.lineAt(stack_[i]) : 0;
        if (!code.isInternal) path = ledger.tree.below(path, code.functionIn(ledger.tree), line);
        if (code.isOwn) ownLine = path;
    }
    return {path, ownLine};
}

std::optional<ReadStack> StackReader::pathOf(const std::vector<RawFrame>& stack) {
    memory_.forgetPages();
    stack_ = stack;
    return readCodes() ? std::optional(pathOfFrames(true)) : std::nullopt;
}

bool StackReader::isInEventLoop() const {
    const std::string& file = codes_.front()->file;
    const bool isAsyncios = codes_.size() > 1 && endsWith(file, "/selectors.py") &&
                            endsWith(codes_[1]->file, "/asyncio/base_events.py");
    return isAsyncios || endsWith(file, "/trio/_core/_io_epoll.py") || awaits::runsNativeLoop(stack_.front());
}

std::optional<ReadStack> StackReader::read(Address thread, Address outermostCode) {
    reader_.forgetIfFull();
    if (!readFrames(thread, outermostCode)) return {};
    if (stack_.empty()) return ReadStack();
    // A function that the JIT has copied into its caller seems never to leave its first line.
    const bool mayBeCopied =
        stack_.size() > 1 && codes_.front()->lineAt(stack_.front()) == codes_.front()->firstLine;
    const bool knowsLine = !signs::runsMachineCode(memory_, thread, stack_.front().code) &&
                           (!mayBeCopied || !signs::runsMachineCode(memory_, thread, stack_[1].code));
    const std::string& file = codes_.front()->file;
    const ReadStack found = pathOfFrames(knowsLine);
    return ReadStack{found.path,
                     found.ownLine,
                     outermostCodeOfStack(),
                     isOfLibrary(file, ledger.settings.standardLibrary),
                     isOfStandardLibrary(file, ledger.settings.standardLibrary),
                     isInEventLoop()};
}

}  // namespace recorder
