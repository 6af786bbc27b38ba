// The way of data from files through tables to files, as a recording's calls show it.
#pragma once

#include "model/run/scope.h"
#include "model/run/tally/library.h"

namespace stagescope {

struct Flow {
    /// The tables that one call path made, or a file.
    struct Node {
        std::string key;   // for tables, rowKey({site, how, callers})
        std::string name;  // the site, or the file's name
        Method how;
        std::string callers;
        std::string tellingCaller;  // the caller that sets it apart from a helper's other tables
        std::string stage;          // the first that used it
        bool isFile = false;
        std::int64_t tables = 0, mostRows = 0, mostColumns = 0;
        std::optional<std::int64_t> mostBytes;
        double secondsMaking = 0, secondsUsing = 0;

        [[nodiscard]] double seconds() const { return secondsMaking + secondsUsing; }

        /// Whether its key holds the text, in any case. No node matches an empty one.
        [[nodiscard]] bool matches(std::string_view text) const;
    };

    enum class Evidence {
        Recorded,
        Inferred,  // a function read rows out of one table, and then filled the other
        Folded,    // it stands for a way through nodes that are not shown
    };

    struct Edge {
        std::size_t from = 0, to = 0;
        Method method;
        std::string site;
        Evidence evidence = Evidence::Recorded;
        std::int64_t calls = 0;
        double seconds = 0;
    };

    std::vector<Node> nodes;
    std::vector<Edge> edges;
    std::size_t foldedNodes = 0;

    /// The line that says most of a node: the one that made its tables, or that used its file. Empty if there
    /// is none.
    [[nodiscard]] std::string siteOf(std::size_t node) const;

    /// Of any node or edge; never 0. The *heat* of each is its time as a share of this.
    [[nodiscard]] double mostSeconds() const;

    /// Throws Cancelled.
    static Flow of(const Scope& scope);

    /// With no more than `most` nodes: those with most time or bytes, and the files. Many files that are used
    /// alike become one node. Nodes that have `wanted` in their key come before all others.
    [[nodiscard]] Flow folded(std::size_t most, std::string_view wanted = {}) const;
};

}  // namespace stagescope
