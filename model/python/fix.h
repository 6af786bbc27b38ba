// What can be done about costly code, and the tools that rules and rewrites make that with.
#pragma once

#include "model/python/edits.h"

namespace stagescope::python {

inline constexpr const char* awkwardLayout = "the code is laid out in a way that the patch does not handle";

struct Fix {
    enum class Kind {
        ToShow,  // it has no changes, and the user is only told what to write
        ToTry,   // a *patch*, which gives the same results under a condition
        Safe,    // a *rewrite*, which always does
    };

    /// `check` is what the run or the source shows of the condition. Only a trial settles it.
    static Fix patch(std::string equalWhen, std::string check) {
        return {.kind = Kind::ToTry, .equalWhen = std::move(equalWhen), .check = std::move(check)};
    }

    /// The first of these patches, with the rest as its other forms. There must be one.
    static Fix ofForms(std::vector<Fix> forms);

    /// `reason` is a clause, such as "the loop reads the table that it builds".
    static Fix declined(std::string reason) { return {.reason = std::move(reason)}; }

    Kind kind = Kind::ToShow;
    std::map<Path, Change> changes;
    std::string reason;  // why it is no patch
    std::string equalWhen, check;

    /// Edits that a trial makes in the old source and in the new, to note the values that the patch keeps.
    std::map<Path, Change> probes;
    std::vector<Fix> otherForms;  // to try in turn if this one is not kept

    /// Of a form that gains more than those before it, but is less sure to be right.
    bool isTriedFirst = false;

    [[nodiscard]] bool isPatch() const { return kind == Kind::ToTry; }
    [[nodiscard]] bool isSafe() const { return kind == Kind::Safe; }

    /// Itself and its other forms, each of them with none.
    [[nodiscard]] std::vector<Fix> forms() const;

    void add(const Module& module, Edit edit) { changes[module.file].push_back(std::move(edit)); }
    void replace(const Code& code, std::string text);

    /// Replaces all of `outer` but `kept`, which another patch may then edit.
    void replaceAround(const Code& outer, const Node& kept, std::string before, std::string after);

    void addLineBefore(const Code& statement, const std::string& line);
    void addLineAfter(const Code& statement, const std::string& line);

    /// Such as "fast=True". False if the call is laid out so that it cannot be added.
    bool addArgument(const Code& call, const std::string& argument);

    /// The name by which `user` can reach a library, which is imported as `usual` if need be. Empty if that
    /// name is taken, or the import has no place.
    std::string nameOfLibrary(const Code& user, const std::string& library, const std::string& usual);

    /// Says that an expression has the same value after the patch, whose edits lie inside it or apart from
    /// it. If `columns` are given, no others of a table count.
    void keep(const Code& expression, const std::set<std::string>& columns = {});

    /// The same of any code, worked out just after a statement.
    void keepAfter(const Code& statement, const std::string& expression);

    /// Whether the two cannot both be made, or tried.
    [[nodiscard]] bool clashesWith(const Fix& other) const;
};

/// Whether a line before its statement has the same names, and runs once each time that the statement does.
bool hasRoomBefore(const Code& code);

/// Whether the code is also worked out each time, and so could be on such a line.
bool canComeBeforeItsStatement(const Code& code);

/// What a probe calls. See recorder/stagescope_recorder/_kept_values.py.
inline const std::string probeName = "__stagescope_keep__";

/// Gives names to the variables that patches add. Patches that add the same line share it.
class NewNames {
public:
    /// For a variable that is given this value at this statement. The file has no such name yet.
    std::string nameFor(const Code& statement, std::string_view wish, const std::string& value);

private:
    std::map<std::pair<const Node*, std::string>, std::pair<const Node*, std::string>> given_;  // by scope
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

}  // namespace stagescope::python
