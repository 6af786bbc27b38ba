#include "model/queries/stacks/stack_views.h"

#include "model/queries/keyed_sums.h"
#include "model/queries/stacks/frame_groups.h"
#include "model/run/cost_sums.h"
#include "model/run/recorded/figures.h"

namespace stagescope {
namespace {

using Id = Costs::Id;

const Column busiestLine{"site", "Busiest line", Unit::Text,
                         "The line of the function that cost most. Where a library's file is not known, it "
                         "is the line of your own code that led there."};

/// A table with a whole and a self figure for each metric of call stacks that the run has.
class CostTable {
public:
    CostTable(const Scope& scope, std::vector<Column> heading, const std::string& selfMeaning,
              bool isTree = false)
        : metrics(scope.run->metricsOf(topics::stacks)),
          countsTableCalls_(countsTableCalls(*scope.run)),
          table_({}) {
        for (const Metric& metric : metrics) {
            const std::string name(metric.viewColumn);
            const std::string mark = metric.column.sampled && !metric.column.detail ? " (sampled)" : "";
            Column whole = wholeColumnOf(metric);
            Column self = whole;
            self.name = "self_" + name;
            self.title =
                (&metric != &metrics.front() ? "Self: " + std::string(metric.marginTitle) : "Self") + mark;
            self.meaning = selfMeaning;
            self.additive = true;
            // Of a lesser metric, a tree shows the whole and a list the self figure.
            whole.detail = metric.column.detail && !isTree;
            self.detail = metric.column.detail && isTree;
            heading.insert(heading.end(), {whole, self});
            summed.push_back(metric.name());
        }
        if (countsTableCalls_) {
            const Column scanned = asDetail(recording::columns::rowsScanned);
            Column self = scanned;
            self.name.insert(0, "self_");
            self.title.insert(0, "Self: ");
            heading.insert(heading.end(), {tableCallsColumn(), scanned, self});
            summed.insert(summed.end(), {tableCallCosts::calls, tableCallCosts::rowsScanned});
        }
        heading.push_back({.name = "measured",
                           .title = "Measured",
                           .meaning = "Whether the figures are sampled or exact.",
                           .detail = true});
        table_ = Table(std::move(heading));
        table_.whyEmpty = "No call stack was recorded.";
    }

    /// `sums` has one for each of `summed`. Adds no row if none of them is known.
    std::optional<RowIndex> add(std::string_view key, std::vector<Cell> cells,
                                const std::vector<CostSum>& sums, std::optional<RowIndex> parent = {}) {
        bool isSampled = false;
        for (std::size_t i = 0; i < metrics.size(); ++i) {
            const Column& column = metrics[i].column;
            cells.insert(cells.end(), {cellOf(sums[i].whole, column.unit),
                                       sums[i].whole ? cellOf(sums[i].own, column.unit) : Cell()});
            isSampled = isSampled || (sums[i].whole && column.sampled);
        }
        if (countsTableCalls_) {
            const CostSum& scanned = sums.back();
            cells.insert(cells.end(),
                         {cellOf(sums[metrics.size()].whole, Unit::Count), cellOf(scanned.whole, Unit::Count),
                          scanned.whole ? cellOf(scanned.own, Unit::Count) : Cell()});
        }
        cells.emplace_back(isSampled ? "sampled" : "exact");
        const bool isKnown =
            std::ranges::any_of(sums, [](const CostSum& sum) { return sum.whole.has_value(); });
        return isKnown ? std::optional(table_.addRow(key, cells, parent)) : std::nullopt;
    }

    /// For each group, what add() takes.
    [[nodiscard]] std::vector<std::vector<CostSum>> sumsOf(const Costs& costs,
                                                           const FrameGroups& groups) const {
        std::vector<std::vector<CostSum>> all(groups.size());
        for (const std::string& name : summed) {
            const std::vector<CostSum> ofMetric = sumByGroup(costs, name, groups.ofFrame, groups.size());
            for (std::size_t group = 0; group < all.size(); ++group) all[group].push_back(ofMetric[group]);
        }
        return all;
    }

    Table sortedBy(const std::string& prefix, const std::string& view) && {
        if (!metrics.empty()) table_.sortByDefault(prefix + std::string(metrics.front().viewColumn));
        table_.linkView = view;
        return std::move(table_);
    }

    const std::vector<Metric> metrics;
    std::vector<std::string> summed;

private:
    bool countsTableCalls_;
    Table table_;
};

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

/// For each path, its last frame, or the user's line that led there if that frame is of a library without a
/// file.
std::vector<Id> framesToShow(const Costs& costs) {
    std::vector<Id> shown = innermostOwnFrames(costs);
    for (Id path = 0; path < shown.size(); ++path) {
        if (shown[path] == Costs::none || !costs.frameOf(path).file.empty())
            shown[path] = costs.paths()[path].frame;
    }
    return shown;
}

Table functions(const Scope& scope) {
    CostTable table(scope, {functionColumn, moduleColumn, busiestLine},
                    "In the function itself, and not in those that it calls.");
    const Costs& costs = scope.costs();
    const FrameGroups groups = FrameGroups::ofFunctions(costs);
    const std::vector<Id> shown = framesToShow(costs);
    BusiestFrames busiest;
    for (const Metric& metric : table.metrics) {
        if (metric.column.detail) continue;
        const Costs::Amounts whole = costs.wholeAmounts(metric.name());
        for (Id path = 0; path < whole.size(); ++path)
            busiest.add(groups.ofFrame[costs.paths()[path].frame], shown[path], whole[path]);
    }
    const auto sums = table.sumsOf(costs, groups);
    const std::vector<std::string> titles = groups.titles();
    for (Id group = 0; group < sums.size(); ++group) {
        const auto names = keyNames(groups.key(group));
        table.add(groups.key(group),
                  {std::string_view(titles[group]), textOrNothing(names[1]),
                   textOrNothing(busiest.siteOf(costs, group))},
                  sums[group]);
    }
    return std::move(table).sortedBy("self_", "functions");
}

Table lines(const Scope& scope) {
    CostTable table(
        scope, {{"site", "Line", Unit::Text, "A line of your own code.", true}, functionColumn},
        "On the line and in the libraries that it calls, but not in other lines of your own code.");
    const FrameGroups groups = FrameGroups::ofLines(scope.costs());
    const auto sums = table.sumsOf(scope.costs(), groups);
    for (Id group = 0; group < sums.size(); ++group) {
        const auto names = keyNames(groups.key(group));
        table.add(groups.key(group), {names[0], names[1]}, sums[group]);
    }
    Table built = std::move(table).sortedBy("self_", "lines");
    built.whyEmpty = "No call stack has a line of your own code.";
    return built;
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
                    "In the function itself, when called in this way.", true);
    const Costs& costs = scope.costs();
    const FrameGroups groups = FrameGroups::ofFunctions(costs);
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
            nodes.push_back({parent, groups.ofFrame[frame], std::vector<CostSum>(table.summed.size())});
        nodeOfPath.push_back(node->second);
    }
    const std::vector<Id> shown = framesToShow(costs);
    BusiestFrames busiest;
    for (std::size_t metric = 0; metric < table.summed.size(); ++metric) {
        const Costs::Amounts own = costs.ownAmounts(table.summed[metric]);
        const Costs::Amounts whole = costs.wholeAmounts(table.summed[metric]);
        for (Id path = 0; path < whole.size(); ++path) {
            CostSum& sum = nodes[nodeOfPath[path]].sums[metric];
            addTo(sum.whole, whole[path]);
            sum.own += own[path].value_or(0);
            if (metric < table.metrics.size() && !table.metrics[metric].column.detail)
                busiest.add(nodeOfPath[path], shown[path], whole[path]);
        }
    }
    const std::vector<std::string> steadyKeys = groups.steadyKeys();
    for (Id id = 0; id < nodes.size(); ++id) {
        Node& node = nodes[id];
        const Node* parent = node.parent == Costs::none ? nullptr : &nodes[node.parent];
        node.key = keyBelow(parent ? parent->key : "", steadyKeys[node.function]);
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
    for (const std::string& column : wholeColumnNames()) view.leading.push_back(leadingPrefix + column);
    for (const Metric* metric :
         {&metrics::stackSeconds(), &metrics::stackBytes(), &metrics::samples(), &metrics::workingSeconds(),
          &metrics::waitingSeconds(), &metrics::queuedSeconds(), &metrics::raisedBytes()}) {
        const std::string column(metric->viewColumn);
        view.diffed.insert(view.diffed.end(), {column, "self_" + column});
    }
    view.diffed.insert(view.diffed.end(), {"rows_scanned", "self_rows_scanned"});
    return view;
}

}  // namespace

Metric leadingStackMetric(const Run& run) {
    const std::vector<Metric> all = run.metricsOf(topics::stacks);
    return all.empty() ? metrics::stackSeconds() : all.front();
}

bool countsTableCalls(const Run& run) {
    return run.has(topics::recordings) && run.has(topics::tableCalls);
}

Column tableCallsColumn() {
    return {tableCallCosts::calls, "Table calls", Unit::Count,
            "The exact count, with those of all that it calls."};
}

Column wholeColumnOf(const Metric& metric) {
    const bool isMarked = metric.column.sampled && !metric.column.detail;
    return {.name = std::string(metric.viewColumn),
            .title = std::string(metric.marginTitle) + (isMarked ? " (sampled)" : ""),
            .unit = metric.column.unit,
            .meaning = "With all that it calls. A recursive call counts once.",
            .bar = true,
            .sampled = metric.column.sampled};
}

std::vector<std::string> wholeColumnNames() {
    return {std::string(metrics::stackSeconds().viewColumn), std::string(metrics::stackBytes().viewColumn),
            std::string(metrics::samples().viewColumn)};
}

View functionsView() {
    View view = ofStacks("functions", "Functions", functions, "self_");
    view.lines.endsInFirstLine = true;
    return view;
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
