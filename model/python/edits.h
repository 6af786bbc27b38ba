// Changes to the text of a source file, which leave the rest of it as it was.
#pragma once

#include "model/python/module.h"

namespace stagescope::python {

/// Replaces bytes of a source. Its text has "\n" for line ends, whatever the file has.
struct Edit {
    /// It tells which comes first of the texts that are inserted at one place.
    enum class Role {
        Plain,
        FollowsStatement,  // a line that belongs with the statement before
        OpensProbe,
        ClosesProbe,
        ProbeLine,  // follows a statement, and all that belongs with it
    };

    std::size_t begin = 0, end = 0;
    std::string text;
    Role role = Role::Plain;
    std::size_t reach = 0;  // of the opening of a probe: the length of the code that it wraps

    bool operator==(const Edit&) const = default;
};

/// Edits that are made together or not at all.
using Change = std::vector<Edit>;

/// Makes the changes in order, passing over any that touches an earlier one. Within a change, text that is
/// inserted at one place keeps its order.
std::string applied(const std::string& source, const std::vector<Change>& changes);

/// Bytes of a text.
struct Extent {
    std::size_t begin = 0, end = 0;
};

/// Makes edits that are in order and do not overlap. `places` gets where the text of each has come to lie.
std::string withEdits(const std::string& source, const Change& edits, std::vector<Extent>* places = nullptr);

inline Edit replacing(const Node& node, std::string text) {
    return {node.begin, node.end, std::move(text)};
}

/// Where the lines of a module's statements are, for edits that keep the layout around them.
class Layout {
public:
    explicit Layout(const Module& module);

    [[nodiscard]] bool isElif(const Node& statement) const;

    /// Whether nothing but indentation and a comment shares the statement's lines.
    [[nodiscard]] bool standsAlone(const Node& statement) const;

    /// Whether its lines can be moved and indented: it stands alone and has no string that spans lines.
    [[nodiscard]] bool isMovable(const Nodes& block) const;

    [[nodiscard]] std::string indentOf(const Node& statement) const;

    /// The start of its first line, decorators included; with `comments`, of the comments just above it.
    [[nodiscard]] std::size_t beginOf(const Node& statement, bool comments = false) const;

    /// Just past the end of its last line.
    [[nodiscard]] std::size_t endOf(const Node& statement) const { return starts_[statement.endLine]; }

    /// The whole lines of a block and the comments above it, at another indentation.
    [[nodiscard]] std::string reindented(const Nodes& block, const std::string& indent,
                                         bool comments = true) const;

    [[nodiscard]] Edit replacingLines(const Node& first, const Node& last, std::string lines) const {
        return {beginOf(first), endOf(last), std::move(lines)};
    }
    [[nodiscard]] Edit lineBefore(const Node& statement, const std::string& code) const;

    /// Deletes the statement, leaving `pass` if its block would be empty or a string would become its
    /// docstring.
    [[nodiscard]] Edit removing(const Node& statement) const;

private:
    [[nodiscard]] int firstLineOf(const Node& statement) const;

    const Module& module_;
    std::vector<std::size_t> starts_;  // of each line, then the end of the source
};

/// A Python literal.
std::string quoted(const std::string& text, char quote);

/// The quote that the module uses most.
char usualQuote(const Module& module);

}  // namespace stagescope::python
