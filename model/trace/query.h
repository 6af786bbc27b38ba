#pragma once

#include <deque>

#include "model/base/problem.h"
#include "model/trace/statistics.h"

namespace stagescope::trace {

inline constexpr int maxQueryDepth = 64;

class QueryError : public UsageError {
public:
    QueryError(std::size_t column, const std::string& cause)
        : UsageError("In the query, at column " + std::to_string(column) + ": " + cause + "."),
          column_(column) {}

    /// In characters, from 1.
    [[nodiscard]] std::size_t column() const { return column_; }

private:
    std::size_t column_;
};

/// A test of events, such as `cat == "POSIX" and (dur > 100 or name in ["read", "write"])`.
/// A comparison with a missing field is false, `!=` and `not in` included.
class Query {
public:
    /// Null for text that is blank. Throws QueryError.
    static std::shared_ptr<const Query> parse(std::string_view text);

    [[nodiscard]] bool matches(const Event& event) const;

    /// False only if the line cannot match, which is found without parsing it.
    [[nodiscard]] bool mayMatchLine(std::string_view line) const;

    enum class Verdict { None, Some, All };

    /// Which of a chunk's events match, as far as its statistics can prove.
    [[nodiscard]] Verdict judge(const ChunkStatistics& chunk) const { return judge(root_, chunk); }

    struct Node {
        enum class Op {
            And,
            Or,
            Not,
            In,
            NotIn,
            Less,
            LessOrEqual,
            Greater,
            GreaterOrEqual
        };  // == is In with one value

        Op op = Op::And;
        std::vector<Node> operands;
        std::vector<std::string> path;
        Slot slot = Slot::None;  // if the path is a bare name that has one
        std::vector<Value> values;
    };

private:
    friend class QueryParser;
    static bool test(const Node& node, const Event& event);
    static Verdict judge(const Node& node, const ChunkStatistics& chunk);
    void findFastPath();

    Node root_;
    std::deque<std::string> texts_;        // what the values point into
    std::vector<const Node*> equalities_;  // all of the query, if it is a conjunction of them
    std::string requiredText_;
};

using QueryPtr = std::shared_ptr<const Query>;

}  // namespace stagescope::trace
