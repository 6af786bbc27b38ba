// Call stacks as the tree that a flame graph draws.
#pragma once

#include "model/run/scope.h"
#include "model/run/time_kind.h"

namespace stagescope {

struct FlameOptions {
    Metric metric = metrics::stackSeconds();
    bool isBottomUp = false;  // the first level is where the time went, and each further one its callers

    /// A library is shown only where the user's code enters it, and a table call is a leaf.
    bool foldsLibraries = true;
};

/// It is laid out, so that drawing looks at no node too narrow to be seen.
class Flame {
public:
    using Id = Costs::Id;
    static constexpr Id root = 0;

    struct Label {
        std::string name, module;
        TimeKind kind = TimeKind::Own;
        std::string key;  // the same in every run, and another for each function of one name
    };

    struct TableCalls {
        double calls = 0, rows = 0, seconds = 0;
    };

    /// A node's children follow one another, widest first.
    struct Node {
        Id parent = Costs::none, firstChild = 0, children = 0;
        Id label = 0;
        Id site = Costs::none;        // the line of the user's code that stands for it
        Id tableCalls = Costs::none;  // if it is a table method
        int depth = 0;
        double start = 0, total = 0, self = 0, waiting = 0;
    };

    /// Throws Cancelled.
    Flame(const Costs& costs, FlameOptions options);

    [[nodiscard]] const FlameOptions& options() const { return options_; }
    [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
    [[nodiscard]] const std::vector<Label>& labels() const { return labels_; }
    [[nodiscard]] const Label& labelOf(Id node) const { return labels_[nodes_[node].label]; }

    /// Empty if none is known.
    [[nodiscard]] std::string_view siteOf(Id node) const;

    /// Exact figures; null for any node but a table method's.
    [[nodiscard]] const TableCalls* tableCallsOf(Id node) const;

    /// That of its frame, unless it mostly waited.
    [[nodiscard]] TimeKind kindOf(Id node) const;

    /// The child that covers a position, which counts in the metric's unit; Costs::none if none does.
    [[nodiscard]] Id childAt(Id node, double position) const;

    /// For each node, the one with the same stack in the other; Costs::none if there is none.
    [[nodiscard]] std::vector<Id> counterpartsIn(const Flame& other) const;

    struct Matches {
        std::vector<bool> nodes;
        double share = 0;  // of the whole, with nothing counted twice
    };

    /// The nodes whose name and module hold every word, in any case.
    [[nodiscard]] Matches search(std::string_view words) const;

private:
    class Builder;

    void layOut(const std::vector<Node>& unordered);

    FlameOptions options_;
    std::vector<Node> nodes_;
    std::vector<Label> labels_;
    std::vector<std::string> sites_;
    std::vector<TableCalls> tableCalls_;
};

}  // namespace stagescope
