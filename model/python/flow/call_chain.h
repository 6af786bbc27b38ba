// Follows a recorded call path through the source, so that a helper's code can be read in its caller's terms.
#pragma once

#include "model/python/program.h"

namespace stagescope::python {

/// An expression as it would be written at some level of a chain.
struct Phrase {
    std::string text;
    Code code;                // if it is just one node at that level
    std::vector<Code> parts;  // the code at that level that went into it
    bool isAtom = true;       // it needs no brackets before a dot

    [[nodiscard]] std::string atom() const { return isAtom ? text : "(" + text + ")"; }
    [[nodiscard]] bool has(std::initializer_list<NodeKind> kinds) const;
};

/// Level 0 is some code. Each further level is the call that ran the function of the
/// level before. The chain ends where such a call cannot be told in the source.
class CallChain {
public:
    explicit CallChain(const Code& code) : levels_{code} {}

    /// Adds a level, and returns true, if just one of these calls can have run the function of the last.
    bool addCaller(std::vector<Code> calls);

    [[nodiscard]] std::size_t size() const { return levels_.size(); }
    [[nodiscard]] const Code& operator[](std::size_t level) const { return levels_[level]; }

    /// The first level whose value is not simply returned to the next.
    [[nodiscard]] std::size_t levelOfReceiver() const;

    /// An expression of level `from`, with each parameter replaced by its argument until level `to`. None if
    /// it needs a name that is not to be had there.
    [[nodiscard]] std::optional<Phrase> spell(const Node& expression, std::size_t from, std::size_t to) const;

    /// What gave a name its value, through parameters and variables that can have only one value there.
    [[nodiscard]] std::pair<Code, std::size_t> originOf(const Node& expression, std::size_t level = 0) const;

    /// An expression of level 0; if it is a parameter, what the callers gave for it.
    [[nodiscard]] std::string inCallersWords(const Node& expression) const;

private:
    [[nodiscard]] std::optional<Phrase> spellName(const Node& name, std::size_t from, std::size_t to) const;

    std::vector<Code> levels_;
};

bool isAtom(const Node& expression);

/// Whether it is a name, or attributes and constant subscripts of one. Such code can be repeated.
bool isReference(const Node& expression);

}  // namespace stagescope::python
