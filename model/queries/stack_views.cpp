#include "model/queries/stack_views.h"

#include <fmt/core.h>

#include "model/run/cost_sums.h"

namespace stagescope {
namespace {

using Id = Costs::Id;

const Column functionColumn{"function", "Function", Unit::Text, "The function's name.", true};
const Column moduleColumn{"module", "Module", Unit::Text, "The module that it is in.", true};
const Column busiestLine{"site", "Busiest line", Unit::Text, "The line of the function that cost most."};

/// A table with a whole and a self figure for each metric of call stacks that the run has.
class CostTable {
public:
    CostTable(const Scope& scope, std::vector<Column> heading, const std::string& selfMeaning)
        : metrics(scope.run->metricsOf(topics::stacks)), table_({}) {
        for (const Metric& metric : metrics) {
            const std::string name(metric.viewColumn);
            const std::string mark = metric.column.sampled && !metric.column.detail ? " (sampled)" : "";
            const Column whole{.name = name,
                               .title = std::string(metric.marginTitle) + mark,
                               .unit = metric.column.unit,
                               .meaning = "With all that it calls. A recursive call counts once.",
                               .bar = true,
                               .sampled = metric.column.sampled};
            Column self = whole;
            self.name = "self_" + name;
            self.title =
                (&metric != &metrics.front() ? "Self: " + std::string(metric.marginTitle) : "Self") + mark;
            self.meaning = selfMeaning;
            self.additive = true;
            self.detail = metric.column.detail;
            heading.insert(heading.end(), {whole, self});
        }
        heading.push_back({.name = "measured",
                           .title = "Measured",
                           .meaning = "Whether the figures are sampled or exact.",
                           .detail = true});
        table_ = Table(std::move(heading));
        table_.whyEmpty = "No call stack was recorded.";
    }

    /// `sums` has one for each metric. Adds no row if none of them is known.
    std::optional<RowIndex> add(std::string_view key, std::vector<Cell> cells,
                                const std::vector<CostSum>& sums, std::optional<RowIndex> parent = {}) {
        bool isKnown = false;
        bool isSampled = false;
        for (std::size_t i = 0; i < metrics.size(); ++i) {
            const Column& column = metrics[i].column;
            cells.insert(cells.end(), {cellOf(sums[i].whole, column.unit),
                                       sums[i].whole ? cellOf(sums[i].own, column.unit) : Cell()});
            isKnown = isKnown || sums[i].whole;
            isSampled = isSampled || (sums[i].whole && column.sampled);
        }
        cells.emplace_back(isSampled ? "sampled" : "exact");
        return isKnown ? std::optional(table_.addRow(key, cells, parent)) : std::nullopt;
    }

    Table sortedBy(const std::string& prefix, const std::string& view) && {
        if (!metrics.empty()) table_.sortByDefault(prefix + std::string(metrics.front().viewColumn));
        table_.linkView = view;
        return std::move(table_);
    }

    const std::vector<Metric> metrics;

private:
    Table table_;
};

/// Numbers the frames by a key of theirs; one with an empty key is in no group.
struct FrameGroups {
    Names keys;
    std::vector<Id> ofFrame;

    FrameGroups(const Costs& costs, std::string (*keyOf)(const Costs::Frame&)) {
        for (const Costs::Frame& frame : costs.frames()) {
            const std::string key = keyOf(frame);
            ofFrame.push_back(key.empty() ? Costs::none : static_cast<Id>(keys.intern(key)));
        }
    }

    [[nodiscard]] std::string_view key(Id group) const { return keys[static_cast<NameId>(group)]; }

    /// For each group, a sum for each metric.
    [[nodiscard]] std::vector<std::vector<CostSum>> sums(const Costs& costs,
                                                         const std::vector<Metric>& metrics) const {
        std::vector<std::vector<CostSum>> all(keys.size());
        for (const Metric& metric : metrics) {
            const std::vector<CostSum> ofMetric = sumByGroup(costs, metric.name(), ofFrame, keys.size());
            for (std::size_t group = 0; group < all.size(); ++group) all[group].push_back(ofMetric[group]);
        }
        return all;
    }
};

std::string functionKey(const Costs::Frame& frame) {
    return rowKey({frame.function, frame.module});
}

Cell textOrNothing(std::string_view text) {
    return text.empty() ? Cell() : Cell(text);
}

/// Finds, for each of some rows, the frame that cost most.
class BusiestFrames {
public:
    void add(Id row, Id frame, const std::optional<double>& amount) {
        if (!amount) return;
        const double sum = sums_[{{row, frame}}] += *amount;
        auto& best = best_.try_emplace(row, sum, frame).first->second;
        if (sum > best.first) best = {sum, frame};
    }

    [[nodiscard]] std::string siteOf(const Costs& costs, Id row) const {
        const auto best = best_.find(row);
        return best == best_.end() ? "" : costs.frames()[best->second.second].site();
    }

private:
    IdKeyMap<double> sums_;
    std::map<Id, std::pair<double, Id>> best_;
};

Table functions(const Scope& scope) {
    CostTable table(scope, {functionColumn, moduleColumn, busiestLine},
                    "In the function itself, and not in those that it calls.");
    const Costs& costs = scope.costs();
    const FrameGroups groups(costs, functionKey);
    BusiestFrames busiest;
    for (const Metric& metric : table.metrics) {
        const Costs::Amounts whole = costs.wholeAmounts(metric.name());
        for (Id path = 0; path < whole.size(); ++path)
            busiest.add(groups.ofFrame[costs.paths()[path].frame], costs.paths()[path].frame, whole[path]);
    }
    const auto sums = groups.sums(costs, table.metrics);
    for (Id group = 0; group < sums.size(); ++group) {
        const auto names = keyNames(groups.key(group));
        table.add(groups.key(group),
                  {names[0], textOrNothing(names[1]), textOrNothing(busiest.siteOf(costs, group))},
                  sums[group]);
    }
    return std::move(table).sortedBy("self_", "functions");
}

bool isNameless(std::string_view function) {
    return function.ends_with('>') && function != "<module>";
}

/// "load" for "load.<locals>.<lambda>".
std::string_view functionAround(std::string_view function) {
    return function.substr(0, function.find(".<locals>.<"));
}

Table lines(const Scope& scope) {
    CostTable table(
        scope, {{"site", "Line", Unit::Text, "A line of your own code.", true}, functionColumn},
        "On the line and in the libraries that it calls, but not in other lines of your own code.");
    const FrameGroups groups(scope.costs(), [](const Costs::Frame& frame) {
        return frame.kind == Costs::FrameKind::OwnCode ? frame.site() : std::string();
    });
    // A lambda or a comprehension is part of its line, which is named after the function around it.
    std::map<Id, std::string_view> functions;
    for (Id frame = 0; frame < groups.ofFrame.size(); ++frame) {
        const std::string_view function = functionAround(scope.costs().frames()[frame].function);
        std::string_view& known = functions[groups.ofFrame[frame]];
        if (known.empty() || isNameless(known)) known = function.empty() ? known : function;
    }
    const auto sums = groups.sums(scope.costs(), table.metrics);
    for (Id group = 0; group < sums.size(); ++group)
        table.add(rowKey({groups.key(group), functions[group]}), {groups.key(group), functions[group]},
                  sums[group]);
    Table built = std::move(table).sortedBy("self_", "lines");
    built.whyEmpty = "No call stack has a line of your own code.";
    return built;
}

/// A short key that depends on the whole stack, and is the same in every run. It is the FNV-1a hash.
std::string keyBelow(std::string_view callerKey, std::string_view function) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : rowKey({callerKey, function}))
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

/// A row stands for all the paths through the same functions, whatever their lines, so that edits do not
/// change it.
Table stacks(const Scope& scope) {
    CostTable table(scope,
                    {functionColumn,
                     busiestLine,
                     {.name = "id",
                      .title = "Id",
                      .meaning = "What the rows below it give as their parent.",
                      .detail = true}},
                    "In the function itself, when called in this way.");
    const Costs& costs = scope.costs();
    const FrameGroups groups(costs, functionKey);
    struct Node {
        Id parent, function;
        std::vector<CostSum> sums;
        std::string key;
        std::optional<RowIndex> row;
    };
    std::vector<Node> nodes;
    std::vector<Id> nodeOfPath;
    IdKeyMap<Id> nodeIds;
    for (const auto& [caller, frame] : costs.paths()) {
        const Id parent = caller == Costs::none ? caller : nodeOfPath[caller];
        const auto [node, isNew] = nodeIds.try_emplace({{parent, groups.ofFrame[frame]}}, nodes.size());
        if (isNew)
            nodes.push_back({parent, groups.ofFrame[frame], std::vector<CostSum>(table.metrics.size())});
        nodeOfPath.push_back(node->second);
    }
    BusiestFrames busiest;
    for (std::size_t metric = 0; metric < table.metrics.size(); ++metric) {
        const Costs::Amounts own = costs.ownAmounts(table.metrics[metric].name());
        const Costs::Amounts whole = costs.wholeAmounts(table.metrics[metric].name());
        for (Id path = 0; path < whole.size(); ++path) {
            CostSum& sum = nodes[nodeOfPath[path]].sums[metric];
            addTo(sum.whole, whole[path]);
            sum.own += own[path].value_or(0);
            busiest.add(nodeOfPath[path], costs.paths()[path].frame, whole[path]);
        }
    }
    for (Id id = 0; id < nodes.size(); ++id) {
        Node& node = nodes[id];
        const Node* parent = node.parent == Costs::none ? nullptr : &nodes[node.parent];
        node.key = keyBelow(parent ? parent->key : "", groups.key(node.function));
        node.row = table.add(
            node.key,
            {keyNames(groups.key(node.function)).front(), textOrNothing(busiest.siteOf(costs, id)), node.key},
            node.sums, parent ? parent->row : std::nullopt);
    }
    return std::move(table).sortedBy("", "stacks");
}

View ofStacks(std::string_view name, std::string_view title, Table (*build)(const Scope&),
              const std::string& leadingPrefix) {
    View view{.name = name, .title = title, .build = build, .needs = &topics::stacks};
    for (const Metric* metric : {&metrics::stackSeconds(), &metrics::stackBytes(), &metrics::samples()}) {
        const std::string column(metric->viewColumn);
        view.leading.push_back(leadingPrefix + column);
        view.diffed.insert(view.diffed.end(), {column, "self_" + column});
    }
    for (const Metric* metric : {&metrics::waitingSeconds(), &metrics::raisedBytes()}) {
        const std::string column(metric->viewColumn);
        view.diffed.insert(view.diffed.end(), {column, "self_" + column});
    }
    return view;
}

}  // namespace

View functionsView() {
    return ofStacks("functions", "Functions", functions, "self_");
}

View linesView() {
    View view = ofStacks("lines", "Lines", lines, "self_");
    view.lines = {"lines"};
    return view;
}

View stacksView() {
    View view = ofStacks("stacks", "Stacks", stacks, "");
    view.isTree = true;
    return view;
}

}  // namespace stagescope
