// A filter on events, in the language that docs/trace-reader.md describes.
#pragma once

#include <deque>

#include "model/base/problem.h"
#include "model/trace/query/query_node.h"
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
/// A comparison with a field that is missing or of another type is false, `!=` and `not in` included.
class Query {
public:
    /// Null for text that is blank. Throws QueryError.
    static std::shared_ptr<const Query> parse(std::string_view text);

    [[nodiscard]] bool matches(const Event& event) const;

    /// False only if the line cannot match, which is found without parsing it.
    [[nodiscard]] bool mayMatchLine(std::string_view line) const;

    enum class Verdict { None, Some, All };  // in this order, `and` is the least of two and `or` the greatest

    /// Which of a chunk's events match, as far as its statistics can prove.
    [[nodiscard]] Verdict judge(const ChunkStatistics& chunk) const;

private:
    friend class QueryParser;
    void findFastPath();

    QueryNode root_;
    std::deque<std::string> texts_;             // what the constants point into
    std::vector<const QueryNode*> equalities_;  // all of the query, if it is a conjunction of them
    std::string requiredText_;
};

using QueryPtr = std::shared_ptr<const Query>;

}  // namespace stagescope::trace
