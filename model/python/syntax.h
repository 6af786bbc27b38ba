// Python's syntax trees, fetched from a real interpreter.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "model/base/problem.h"
#include "model/python/terms.h"
#include "model/table/files.h"

namespace stagescope::python {

/// A node of Python's `ast`, with that module's names for kinds and fields. A gap in a list, such as the key
/// of `**other` in a dict, is a node of kind NoneType.
struct Node {
    NodeKind kind;
    Field field;  // which of its parent's fields holds it
    const Node* parent = nullptr;
    std::vector<const Node*> children;
    std::map<Attribute, std::string> attributes;  // names, operators and constants
    std::size_t begin = 0, end = 0;               // bytes of the source; both 0 if it has no place
    int line = 0, endLine = 0;

    [[nodiscard]] bool is(NodeKind wanted) const { return kind == wanted; }
    [[nodiscard]] bool isAny(std::initializer_list<NodeKind> kinds) const;
    [[nodiscard]] bool isFunction() const { return isAny({"FunctionDef", "AsyncFunctionDef"}); }

    /// Empty if it has no such attribute.
    [[nodiscard]] const std::string& operator[](Attribute attribute) const;

    /// A node of no kind if the field is empty, so that lookups can be chained.
    [[nodiscard]] const Node& child(Field name) const;
    [[nodiscard]] std::vector<const Node*> list(Field name) const;
    explicit operator bool() const { return kind != NodeKind(); }

    /// Itself and all below it, parents first.
    [[nodiscard]] std::vector<const Node*> all() const;
    [[nodiscard]] bool contains(const Node& other) const;
};

struct Syntax {
    std::string source;
    std::string interpreter;  // that parsed it
    std::deque<Node> nodes;
    std::map<int, std::string> comments;  // by line
    bool isUtf8 = true;                   // if not, only the nodes' lines are right
    std::string decoded;                  // the source as UTF-8, if it is not

    [[nodiscard]] const Node& module() const { return nodes.front(); }
    [[nodiscard]] std::string text(const Node& node) const {
        return source.substr(node.begin, node.end - node.begin);
    }

    /// "Class.method", or "<module>" outside every function and class.
    [[nodiscard]] std::string functionAt(int line) const;
};

using SyntaxPtr = std::shared_ptr<const Syntax>;

struct Source {
    Path file;  // for messages
    std::string text;
};

/// A tree, or why there is none.
struct Parsed {
    SyntaxPtr syntax;
    std::optional<Problem> problem;
};

/// While one lives, each Python that this thread starts for parsing is kept for the next file.
class KeptParsers {
public:
    KeptParsers();
    KeptParsers(const KeptParsers&) = delete;
    KeptParsers& operator=(const KeptParsers&) = delete;
    ~KeptParsers();
};

/// Asks a Python, which runs none of the code. Starting it takes longer than parsing, so give it many at
/// once.
std::vector<Parsed> parseAll(std::vector<Source> sources, const std::string& interpreter);

/// Throws Failure.
SyntaxPtr parse(Source source, const std::string& interpreter);

}  // namespace stagescope::python
