#include "model/queries/flow/flow.h"

#include "model/queries/flow/copies.h"
#include "model/run/recorded/figures.h"
#include "model/run/recorded/naming.h"

namespace stagescope {
namespace {

using recording::RecordedProcess;

class Builder {
public:
    void add(const RecordedProcess& process) {
        if (root_.empty()) root_ = process.root;
        std::vector<std::size_t> nodes;
        nodes.reserve(process.origins.size());
        for (std::size_t origin = 0; origin < process.origins.size(); ++origin)
            nodes.push_back(addOrigin(process, origin));
        const RowSources sources(process);
        for (const RecordedProcess::Calls& call : process.calls) {
            if (call.calls == 0) continue;
            if (call.made) flow.nodes[nodes[*call.made]].secondsMaking += call.seconds;
            if (call.on) flow.nodes[nodes[*call.on]].secondsUsing += call.seconds;
            addRecordedEdges(process, call, nodes);
            if (const auto filled = originFilledBy(call)) {
                for (const std::size_t source : sources.of(call, *filled))
                    addEdge(process, call, nodes[source], nodes[*filled], Flow::Evidence::Inferred);
            }
        }
    }

    Flow flow;

private:
    std::size_t nodeFor(const Flow::Node& node) {
        const auto [known, isNew] = nodes_.try_emplace(node.key, flow.nodes.size());
        if (isNew) flow.nodes.push_back(node);
        return known->second;
    }

    std::size_t addOrigin(const RecordedProcess& process, std::size_t place) {
        const RecordedProcess::Origin& origin = process.origins[place];
        const std::string key = originKey(process, place);
        const auto names = keyNames(key);
        const std::size_t id = nodeFor({.key = key,
                                        .name = std::string(names[0]),
                                        .how = origin.how,
                                        .callers = std::string(names[2]),
                                        .stage = process.stage});
        Flow::Node& node = flow.nodes[id];
        node.tables = cappedSum(node.tables, origin.tables);
        node.mostRows = std::max(node.mostRows, origin.mostRows);
        node.mostColumns = std::max(node.mostColumns, origin.mostColumns);
        node.mostBytes = std::max(node.mostBytes, origin.mostBytes);
        return id;
    }

    /// Stages may start in different folders, so each file is named from that of the first.
    std::size_t addFile(const RecordedProcess& process, std::string name) {
        const bool isRelative =
            !name.starts_with('/') && !name.starts_with('(') && name.find("://") == std::string::npos;
        if (isRelative && process.root != root_)
            name = (process.root / name).lexically_normal().lexically_relative(root_);
        return nodeFor({.key = name, .name = name, .stage = process.stage, .isFile = true});
    }

    void addRecordedEdges(const RecordedProcess& process, const RecordedProcess::Calls& call,
                          const std::vector<std::size_t>& nodes) {
        std::vector<std::size_t> sources;
        if (!call.read.empty()) sources.push_back(addFile(process, call.read));
        if (call.on) sources.push_back(nodes[*call.on]);
        for (const std::size_t origin : call.took) sources.push_back(nodes[origin]);
        std::optional<std::size_t> target;
        if (call.on && mayChangeItsTable(call)) target = nodes[*call.on];
        if (call.made) target = nodes[*call.made];
        if (!call.wrote.empty()) target = addFile(process, call.wrote);
        std::ranges::sort(sources);
        sources.erase(std::ranges::unique(sources).begin(), sources.end());
        for (const std::size_t source : sources) {
            // A call that leaves its own table as the result carries nothing anywhere.
            if (target && (source != *target || call.made))
                addEdge(process, call, source, *target, Flow::Evidence::Recorded);
        }
    }

    void addEdge(const RecordedProcess& process, const RecordedProcess::Calls& call, std::size_t from,
                 std::size_t to, Flow::Evidence evidence) {
        const auto [known, isNew] =
            edges_.try_emplace({from, to, call.method.label(), evidence}, flow.edges.size());
        if (isNew) flow.edges.push_back({from, to, call.method, siteOf(process, call.path), evidence});
        Flow::Edge& edge = flow.edges[known->second];
        edge.calls = cappedSum(edge.calls, call.calls);
        edge.seconds += call.seconds;
    }

    /// No real count comes near the cap; a damaged file's could overflow.
    static std::int64_t cappedSum(std::int64_t sum, std::int64_t more) {
        return std::min(sum + more, std::int64_t{1} << 62U);
    }

    Path root_;
    std::map<std::string, std::size_t> nodes_;
    std::map<std::tuple<std::size_t, std::size_t, std::string, Flow::Evidence>, std::size_t> edges_;
};

/// Calls visit(chain, last) with the site and then with each longer chain of its callers, until it gives
/// false.
void forEachChain(const Flow::Node& node, const auto& visit) {
    std::string_view rest = node.callers;
    std::string_view last;
    while (true) {
        // The key ends in the callers, so a chain is the key without the rest of them.
        const std::string_view chain = std::string_view(node.key).substr(0, node.key.size() - rest.size());
        if (!visit(chain, last) || rest.empty()) return;
        last = rest.substr(0, rest.find(recording::calledBy));
        rest.remove_prefix(std::min(rest.size(), last.size() + recording::calledBy.size()));
    }
}

void findTellingCallers(std::vector<Flow::Node>& nodes) {
    TextMap<int> sharers;
    for (const Flow::Node& node : nodes) {
        forEachChain(node, [&](std::string_view chain, std::string_view /*last*/) {
            ++sharers[chain];
            return true;
        });
    }
    for (Flow::Node& node : nodes) {
        forEachChain(node, [&](std::string_view chain, std::string_view last) {
            node.tellingCaller = last;
            return sharers[chain] > 1;
        });
    }
}

}  // namespace

std::string Flow::siteOf(std::size_t node) const {
    const Node& found = nodes[node];
    if (!found.isFile) return found.tellingCaller.empty() ? found.name : found.tellingCaller;
    const auto use = std::ranges::find_if(edges, [&](const Edge& edge) {
        return (edge.from == node || edge.to == node) && !edge.site.empty();
    });
    return use == edges.end() ? "" : use->site;
}

double Flow::mostSeconds() const {
    double most = 1e-9;
    for (const Node& node : nodes) most = std::max(most, node.seconds());
    for (const Edge& edge : edges) most = std::max(most, edge.seconds);
    return most;
}

Flow Flow::of(const Scope& scope) {
    Builder builder;
    for (const recording::Listed* listed : recording::recordingsOf(scope).listed) {
        Progress::stopIfCancelled();
        builder.add(*listed->process);
    }
    findTellingCallers(builder.flow.nodes);
    return std::move(builder.flow);
}

}  // namespace stagescope
