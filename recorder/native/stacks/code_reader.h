// Reads the names and the line numbers of a code object without calling Python.
#pragma once

#include <map>
#include <string>
#include <tuple>

#include "stacks/call_tree.h"
#include "stacks/layout.h"

namespace recorder {

struct Code {
    std::string file, name;
    int firstLine = 0;
    bool isInternal = false;  // the interpreter's own glue, which no traceback shows
    bool isDecorators = false;
    bool isOwn = false;  // it is not of a library
    int firstColumn = 0;
    std::vector<std::pair<int, int>> lines;  // where each run of instructions ends, and its line
    mutable Id function = none;              // in the call tree, once it is there
    mutable bool knowsModule = false;

    [[nodiscard]] int lineAt(const RawFrame& frame) const;

    /// Hold the ledger's lock.
    Id functionIn(CallTree& tree) const;
};

class CodeReader {
public:
    explicit CodeReader(Memory& memory) : memory_(memory) {}

    /// Null if there is no code there, as when the frame was read while it changed. The result lasts until
    /// forgetIfFull().
    const Code* read(Address code);

    void forgetIfFull();

private:
    bool readText(Address text, std::string& utf8);
    bool readLines(Address table, Code& code);

    /// A code object's address is soon used again, but not with the same parts.
    using Identity = std::tuple<Address, Address, Address, Address, int>;

    Identity identityOf(Address code);
    bool isAlive(Address code);
    const Code* inWorkingFolder(const Identity& identity, const Code& code);

    Memory& memory_;
    std::map<Identity, Code> known_;
    std::map<std::pair<Identity, std::string>, Code> inFolders_;  // those with a relative name, by their file
    std::map<Identity, const Code*> latestInFolders_;
};

}  // namespace recorder
