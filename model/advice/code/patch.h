// A few lines that fix a finding, and the tools that rules make them with.
#pragma once

#include "model/advice/code/program.h"
#include "model/python/edits.h"

namespace stagescope::advice {

struct Patch {
    std::map<Path, Change> changes;
    std::string equalWhen;
    /// If not, the run cannot tell. A patch that the run speaks against is not offered.
    bool isBorneOut = false;
    std::string check;  // what the run or the source shows of the condition

    void add(const Module& module, Edit edit) { changes[module.file].push_back(std::move(edit)); }
    void replace(const Code& code, std::string text);

    /// Replaces all of `outer` but `kept`, which another patch may then edit.
    void replaceAround(const Code& outer, const Node& kept, std::string before, std::string after);

    void addLineBefore(const Code& statement, const std::string& line);
    void addLineAfter(const Code& statement, const std::string& line);

    /// Such as "fast=True". False if the call is laid out so that it cannot be added.
    bool addArgument(const Code& call, const std::string& argument);
};

/// Gives names to the variables that patches add. Patches that add the same line share it.
class NewNames {
public:
    /// For a variable that is given this value at this statement. No other name in the file is the same.
    std::string nameFor(const Code& statement, std::string_view wish, const std::string& value);

private:
    std::map<std::pair<Path, std::string>, std::pair<const Node*, std::string>> given_;
};

/// A name that hides none that is used in `scope`.
std::string localName(const Code& scope, std::string_view wish);

/// "unit_price" for the text "Unit price"; for other code its last name, or else `otherwise`.
std::string wordFor(const Node& expression, std::string_view otherwise);

/// As the module would write it.
std::string literal(const Module& module, const std::string& text);

/// `["a", "b"]`, or with other brackets.
std::string literals(const Module& module, const std::set<std::string>& texts,
                     std::string_view brackets = "[]");

}  // namespace stagescope::advice
