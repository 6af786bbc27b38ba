#include "model/queries/stacks/flame.h"

#include <QString>
#include <QStringList>

#include <numeric>

namespace stagescope {

void Flame::layOut(const std::vector<Node>& unordered) {
    // A counting sort by parent: the children of node n lie in byParent from firstBelow[n] to firstBelow[n +
    // 1].
    std::vector<Id> firstBelow(unordered.size() + 1);
    for (Id id = 1; id < unordered.size(); ++id) ++firstBelow[unordered[id].parent + 1];
    std::partial_sum(firstBelow.begin(), firstBelow.end(), firstBelow.begin());
    std::vector<Id> byParent(unordered.size() - 1);
    std::vector<Id> nextBelow = firstBelow;
    for (Id id = 1; id < unordered.size(); ++id) byParent[nextBelow[unordered[id].parent]++] = id;

    const auto goesFirst = [&](Id a, Id b) {
        if (unordered[a].total != unordered[b].total) return unordered[a].total > unordered[b].total;
        const Label& first = labels_[unordered[a].label];
        const Label& second = labels_[unordered[b].label];
        return std::tie(first.name, first.module) < std::tie(second.name, second.module);
    };
    std::vector<Id> order = {root};
    nodes_.reserve(unordered.size());
    nodes_ = {unordered[root]};
    for (Id parent = 0; parent < order.size(); ++parent) {
        const auto children = std::span(byParent).subspan(
            firstBelow[order[parent]], firstBelow[order[parent] + 1] - firstBelow[order[parent]]);
        std::ranges::sort(children, goesFirst);
        nodes_[parent].firstChild = nodes_.size();
        nodes_[parent].children = children.size();
        double start = nodes_[parent].start;
        for (const Id child : children) {
            Node node = unordered[child];
            node.parent = parent;
            node.depth = nodes_[parent].depth + 1;
            node.start = start;
            start += node.total;
            nodes_.push_back(node);
            order.push_back(child);
        }
    }
}

std::string_view Flame::siteOf(Id node) const {
    return nodes_[node].site == Costs::none ? std::string_view() : sites_[nodes_[node].site];
}

const Flame::TableCalls* Flame::tableCallsOf(Id node) const {
    return nodes_[node].tableCalls == Costs::none ? nullptr : &tableCalls_[nodes_[node].tableCalls];
}

TimeKind Flame::kindOf(Id node) const {
    return 2 * nodes_[node].waiting > nodes_[node].total ? TimeKind::Waiting : labelOf(node).kind;
}

Flame::Id Flame::childAt(Id node, double position) const {
    const auto children = std::span(nodes_).subspan(nodes_[node].firstChild, nodes_[node].children);
    const auto found = std::ranges::partition_point(
        children, [&](const Node& child) { return child.start + child.total <= position; });
    const bool covers = found != children.end() && found->start <= position;
    return covers ? static_cast<Id>(&*found - nodes_.data()) : Costs::none;
}

std::vector<Flame::Id> Flame::counterpartsIn(const Flame& other) const {
    std::map<std::pair<std::string_view, std::string_view>, Id> theirLabels;
    for (Id id = 0; id < other.labels_.size(); ++id)
        theirLabels[{other.labels_[id].name, other.labels_[id].key}] = id;
    std::vector<Id> labelThere;
    for (const Label& label : labels_) {
        const auto found = theirLabels.find({label.name, label.key});
        labelThere.push_back(found == theirLabels.end() ? Costs::none : found->second);
    }
    IdKeyMap<Id> theirNodes;
    for (Id id = 1; id < other.nodes_.size(); ++id)
        theirNodes[{{other.nodes_[id].parent, other.nodes_[id].label}}] = id;
    std::vector<Id> counterparts = {root};
    for (const Node& node : std::span(nodes_).subspan(1)) {
        const auto found = theirNodes.find({{counterparts[node.parent], labelThere[node.label]}});
        counterparts.push_back(found == theirNodes.end() ? Costs::none : found->second);
    }
    return counterparts;
}

Flame::Matches Flame::search(std::string_view words) const {
    const QStringList wanted = QString::fromUtf8(words).split(' ', Qt::SkipEmptyParts);
    std::vector<bool> labelMatches;
    for (const Label& label : labels_) {
        const QString text = QString::fromStdString(label.name + " " + label.module);
        labelMatches.push_back(std::ranges::all_of(
            wanted, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); }));
    }
    Matches matches{std::vector<bool>(nodes_.size())};
    std::vector<bool> isCounted(nodes_.size());
    for (Id id = 1; id < nodes_.size(); ++id) {
        const Node& node = nodes_[id];
        matches.nodes[id] = labelMatches[node.label];
        isCounted[id] = matches.nodes[id] || isCounted[node.parent];
        if (matches.nodes[id] && !isCounted[node.parent] && node.total > 0)
            matches.share += node.total / nodes_[root].total;
    }
    return matches;
}

}  // namespace stagescope
