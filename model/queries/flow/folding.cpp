// Cuts a Flow down to the nodes that matter.
#include <fmt/core.h>

#include <QString>

#include <numeric>
#include <utility>

#include "model/base/text.h"
#include "model/queries/flow/flow.h"

namespace stagescope {
namespace {

constexpr std::size_t nowhere = SIZE_MAX;

/// `places` gives each node its place in `into`, or nowhere. Edges that come to lie together are added up.
void copyEdges(const Flow& flow, const std::vector<std::size_t>& places, Flow& into) {
    std::map<std::tuple<std::size_t, std::size_t, std::string_view, Flow::Evidence>, std::size_t> known;
    for (const Flow::Edge& edge : flow.edges) {
        const std::size_t from = places[edge.from];
        const std::size_t to = places[edge.to];
        if (from == nowhere || to == nowhere) continue;
        const auto [place, isNew] =
            known.try_emplace({from, to, edge.method.label(), edge.evidence}, into.edges.size());
        if (isNew) into.edges.push_back({from, to, edge.method, edge.site, edge.evidence});
        Flow::Edge& sum = into.edges[place->second];
        sum.calls = std::min(sum.calls, INT64_MAX - edge.calls) + edge.calls;  // stops short of overflow
        sum.seconds += edge.seconds;
    }
}

Flow withFilesGrouped(const Flow& flow) {
    constexpr std::size_t mostApart = 3;
    std::vector<std::set<std::pair<bool, std::size_t>>> neighbours(flow.nodes.size());
    for (const Flow::Edge& edge : flow.edges) {
        if (flow.nodes[edge.from].isFile) neighbours[edge.from].emplace(true, edge.to);
        if (flow.nodes[edge.to].isFile) neighbours[edge.to].emplace(false, edge.from);
    }
    std::map<std::set<std::pair<bool, std::size_t>>, std::vector<std::size_t>> alike;
    for (std::size_t node = 0; node < flow.nodes.size(); ++node) {
        if (flow.nodes[node].isFile) alike[neighbours[node]].push_back(node);
    }
    Flow grouped;
    std::vector<std::size_t> places;
    for (std::size_t node = 0; node < flow.nodes.size(); ++node) {
        const std::vector<std::size_t>* group = flow.nodes[node].isFile ? &alike[neighbours[node]] : nullptr;
        const bool isGrouped = group && group->size() > mostApart;
        if (isGrouped && group->front() != node) {
            places.push_back(places[group->front()]);  // the first of a group stands for the others
            continue;
        }
        places.push_back(grouped.nodes.size());
        grouped.nodes.push_back(flow.nodes[node]);
        if (isGrouped)
            grouped.nodes.back().name += fmt::format(" and {} more", withThousands(std::ssize(*group) - 1));
    }
    copyEdges(flow, places, grouped);
    return grouped;
}

std::vector<double> weightsOf(const Flow& flow) {
    constexpr double ofAnyFile = 0.02;
    double allSeconds = 1e-9;
    double allBytes = 1;
    for (const Flow::Node& node : flow.nodes) {
        allSeconds += node.seconds();
        allBytes += static_cast<double>(node.mostBytes.value_or(0));
    }
    std::vector<double> weights;
    weights.reserve(flow.nodes.size());
    for (const Flow::Node& node : flow.nodes) {
        weights.push_back((node.isFile ? ofAnyFile : 0) + node.seconds() / allSeconds +
                          static_cast<double>(node.mostBytes.value_or(0)) / allBytes / 2);
    }
    for (const Flow::Edge& edge : flow.edges) {
        for (const std::size_t end : {edge.from, edge.to})
            weights[end] += flow.nodes[end].isFile ? edge.seconds / allSeconds : 0;
    }
    return weights;
}

/// Joins the nodes that are kept wherever data went from one to another through nodes that are not.
void addFoldedEdges(const Flow& flow, const std::vector<std::size_t>& places, Flow& into) {
    constexpr int mostFromOne = 4;
    std::vector<std::vector<std::size_t>> next(flow.nodes.size());
    for (const Flow::Edge& edge : flow.edges) next[edge.from].push_back(edge.to);
    std::vector<std::size_t> lastVisitor(flow.nodes.size(), nowhere);
    for (std::size_t start = 0; start < flow.nodes.size(); ++start) {
        if (places[start] == nowhere) continue;
        lastVisitor[start] = start;
        std::vector<std::size_t> reached;
        for (const std::size_t node : next[start]) {
            if (std::exchange(lastVisitor[node], start) != start && places[node] == nowhere)
                reached.push_back(node);
        }
        int added = 0;
        for (std::size_t i = 0; i < reached.size() && added < mostFromOne; ++i) {
            for (const std::size_t node : next[reached[i]]) {
                if (std::exchange(lastVisitor[node], start) == start) continue;
                if (places[node] == nowhere) reached.push_back(node);
                if (places[node] != nowhere && added++ < mostFromOne)
                    into.edges.push_back(
                        {.from = places[start], .to = places[node], .evidence = Flow::Evidence::Folded});
            }
        }
    }
}

Flow withOnly(const Flow& flow, const std::vector<std::size_t>& kept) {
    Flow shown{.foldedNodes = flow.nodes.size() - kept.size()};
    std::vector<std::size_t> places(flow.nodes.size(), nowhere);
    for (const std::size_t node : kept) {
        places[node] = shown.nodes.size();
        shown.nodes.push_back(flow.nodes[node]);
    }
    copyEdges(flow, places, shown);
    addFoldedEdges(flow, places, shown);
    return shown;
}

}  // namespace

bool Flow::Node::matches(std::string_view text) const {
    return !text.empty() &&
           QString::fromStdString(key).contains(QString::fromUtf8(text), Qt::CaseInsensitive);
}

Flow Flow::folded(std::size_t most, std::string_view wanted) const {
    constexpr std::size_t mostEdgesPerNode = 3;
    constexpr double weightOfMatch = 10;  // more than any node has otherwise
    const Flow grouped = withFilesGrouped(*this);
    std::vector<double> weights = weightsOf(grouped);
    for (std::size_t node = 0; node < weights.size(); ++node)
        weights[node] += grouped.nodes[node].matches(wanted) ? weightOfMatch : 0;
    std::vector<std::size_t> kept(grouped.nodes.size());
    std::iota(kept.begin(), kept.end(), 0);
    std::ranges::stable_sort(kept, std::greater(), [&](std::size_t node) { return weights[node]; });
    kept.resize(std::min(kept.size(), most));
    std::ranges::sort(kept);

    Flow shown = withOnly(grouped, kept);
    if (shown.foldedNodes > 0) {
        // A file says nothing once all that it leads to is folded away.
        std::set<std::size_t> joined;
        for (const Edge& edge : shown.edges) joined.insert({kept[edge.from], kept[edge.to]});
        std::erase_if(kept, [&](std::size_t node) {
            return grouped.nodes[node].isFile && !joined.contains(node) &&
                   !grouped.nodes[node].matches(wanted);
        });
        if (!kept.empty()) shown = withOnly(grouped, kept);
    }
    if (shown.edges.size() > mostEdgesPerNode * most) {
        std::ranges::stable_sort(shown.edges, std::greater(), &Edge::seconds);
        shown.edges.resize(mostEdgesPerNode * most);
    }
    return shown;
}

}  // namespace stagescope
