// Gathers call paths into the nodes of a Flame.
#include <utility>

#include "model/queries/stacks/flame.h"
#include "model/queries/stacks/frame_groups.h"

namespace stagescope {

namespace {

TimeKind kindOfTimeIn(const Costs::Frame& frame) {
    switch (frame.kind) {
        case Costs::FrameKind::OwnCode: return TimeKind::Own;
        case Costs::FrameKind::TableMethod: return TimeKind::Tables;
        case Costs::FrameKind::Collector: return TimeKind::Collector;
        default: return TimeKind::Libraries;
    }
}

}  // namespace

class Flame::Builder {
public:
    Builder(Flame& flame, const Costs& costs)
        : flame_(flame),
          costs_(costs),
          functions_(FrameGroups::ofFunctions(costs)),
          keys_(functions_.steadyKeys()) {
        nodes.emplace_back().label = labelId({"All", ""});
        for (const Costs::Frame& frame : costs.frames()) flame.sites_.push_back(frame.site());
    }

    void addTopDown();
    void turnBottomUp();

    std::vector<Node> nodes;  // a parent precedes its children

private:
    /// What the frames above a path decide about those below it.
    enum class Within : std::uint8_t { OwnCode, Library, ImportMachinery, ImportedLibrary, TableCall };

    struct Place {
        Id node = root;
        Id ownFrame = Costs::none;
        Within within = Within::OwnCode;
    };

    /// Some of the time of a stack, on its way up through the callers.
    struct Climb {
        Id leaf, at;
    };

    Id labelId(const Label& label);
    Id labelOfFrame(Id frame, bool isImport);
    Id childOf(Id parent, Id label);
    Place placeBelow(const Place& above, Id frame);
    void addTableCalls(Node& node, const TableCalls& calls);
    Id addCaller(Id parent, std::span<const Climb> climbs, const std::vector<Node>& topDown,
                 const std::vector<TableCalls>& calls);

    Flame& flame_;
    const Costs& costs_;
    FrameGroups functions_;
    std::vector<std::string> keys_;  // of those
    std::map<std::tuple<std::string, std::string, TimeKind>, Id> labelIds_;
    IdKeyMap<Id> labelsOfFrames_, nodeIds_;
};

Flame::Id Flame::Builder::labelId(const Label& label) {
    const auto [known, isNew] =
        labelIds_.try_emplace({label.name, label.key, label.kind}, flame_.labels_.size());
    if (isNew) flame_.labels_.push_back(label);
    return known->second;
}

Flame::Id Flame::Builder::labelOfFrame(Id frame, bool isImport) {
    const IdKey key{{frame, isImport ? 1U : 0U}};
    if (const auto known = labelsOfFrames_.find(key); known != labelsOfFrames_.end()) return known->second;
    const Costs::Frame& found = costs_.frames()[frame];
    Label label{std::string(found.function), std::string(found.module), kindOfTimeIn(found),
                keys_[functions_.ofFrame[frame]]};
    if (found.function == "<module>") label.name = (isImport ? "import " : "") + label.module;
    if (isImport) label.kind = TimeKind::Imports;
    return labelsOfFrames_[key] = labelId(label);
}

Flame::Id Flame::Builder::childOf(Id parent, Id label) {
    const auto [known, isNew] = nodeIds_.try_emplace({{parent, label}}, nodes.size());
    if (isNew) nodes.push_back({.parent = parent, .label = label});
    return known->second;
}

Flame::Builder::Place Flame::Builder::placeBelow(const Place& above, Id frame) {
    const Costs::Frame& found = costs_.frames()[frame];
    const bool folds = flame_.options_.foldsLibraries;
    const bool isImport = above.within == Within::ImportMachinery || above.within == Within::ImportedLibrary;
    const auto shown = [&](Within within, bool asImport) {
        return Place{childOf(above.node, labelOfFrame(frame, asImport)),
                     within == Within::OwnCode ? frame : above.ownFrame, within};
    };
    const auto hidden = [&](Within within) { return Place{above.node, above.ownFrame, within}; };

    if (folds && above.within == Within::TableCall) return above;
    if (found.kind == Costs::FrameKind::Collector) return shown(Within::Library, false);
    if (found.kind == Costs::FrameKind::TableMethod) return shown(Within::TableCall, false);
    if (found.kind == Costs::FrameKind::OwnCode)
        return shown(Within::OwnCode, above.within == Within::ImportMachinery);
    if (folds && above.within == Within::ImportedLibrary) return above;
    if (found.isImportMachinery())
        return folds ? hidden(Within::ImportMachinery) : shown(Within::ImportMachinery, true);
    if (folds && isImport && found.function != "<module>") return above;  // a finder or a loader
    if (isImport) return shown(Within::ImportedLibrary, true);
    return folds && above.within == Within::Library ? above : shown(Within::Library, false);
}

void Flame::Builder::addTableCalls(Node& node, const TableCalls& calls) {
    if (node.tableCalls == Costs::none) {
        node.tableCalls = flame_.tableCalls_.size();
        flame_.tableCalls_.emplace_back();
    }
    TableCalls& sum = flame_.tableCalls_[node.tableCalls];
    sum = {sum.calls + calls.calls, sum.rows + calls.rows, sum.seconds + calls.seconds};
}

void Flame::Builder::addTopDown() {
    const std::string& metric = flame_.options_.metric.name();
    const Costs::Amounts own = costs_.ownAmounts(metric);
    const Costs::Amounts whole = costs_.wholeAmounts(metric);
    const Costs::Amounts waiting =
        costs_.ownAmounts(metric == metrics::stackSeconds().name() ? metrics::waitingSeconds().name() : "");
    const Costs::Amounts calls = costs_.ownAmounts(tableCallCosts::calls);
    const Costs::Amounts rows = costs_.ownAmounts(tableCallCosts::rows);
    const Costs::Amounts seconds = costs_.ownAmounts(tableCallCosts::seconds);
    const Id findingModules = labelId({"(finding modules)", "importlib", TimeKind::Imports});
    std::vector<Place> places(own.size());
    std::vector<double> heaviestPaths;  // for each node
    for (Id path = 0; path < own.size(); ++path) {
        if (!whole[path]) continue;
        if (path % 4096 == 0) Progress::stopIfCancelled();
        const auto [caller, frame] = costs_.paths()[path];
        const Place place = places[path] =
            placeBelow(caller == Costs::none ? Place() : places[caller], frame);
        const bool isFinding = flame_.options_.foldsLibraries && place.within == Within::ImportMachinery;
        const Id id = isFinding && own[path] ? childOf(place.node, findingModules) : place.node;
        Node& node = nodes[id];
        node.self += own[path].value_or(0);
        node.waiting += waiting[path].value_or(0);
        if (calls[path] > 0)
            addTableCalls(node, {*calls[path], rows[path].value_or(0), seconds[path].value_or(0)});
        heaviestPaths.resize(nodes.size(), -1);
        if (id != root && *whole[path] > heaviestPaths[id]) {
            heaviestPaths[id] = *whole[path];
            node.site = place.ownFrame;
        }
    }
    for (Id id = nodes.size(); id-- > 0;) {
        nodes[id].total += nodes[id].self;
        if (id == root) break;
        nodes[nodes[id].parent].total += nodes[id].total;
        nodes[nodes[id].parent].waiting += nodes[id].waiting;
    }
}

Flame::Id Flame::Builder::addCaller(Id parent, std::span<const Climb> climbs,
                                    const std::vector<Node>& topDown, const std::vector<TableCalls>& calls) {
    Node node{.parent = parent, .label = topDown[climbs.front().at].label};
    for (const Climb& climb : climbs) {
        const Node& leaf = topDown[climb.leaf];
        node.total += leaf.self;
        node.waiting += leaf.waiting;
        if (leaf.tableCalls != Costs::none) addTableCalls(node, calls[leaf.tableCalls]);
    }
    const Climb& heaviest =
        *std::ranges::max_element(climbs, {}, [&](const Climb& one) { return topDown[one.leaf].self; });
    // A library's frame knows the very line that called it.
    const auto isOwn = [&](const Node& one) { return flame_.labels_[one.label].kind == TimeKind::Own; };
    const bool callsLibrary = parent != root && isOwn(node) && !isOwn(nodes[parent]);
    node.site = callsLibrary ? nodes[parent].site : topDown[heaviest.at].site;
    node.self = node.total;
    nodes[parent].self = std::max(0.0, nodes[parent].self - node.total);
    nodes.push_back(node);
    return nodes.size() - 1;
}

void Flame::Builder::turnBottomUp() {
    // Every stack with all its callers would take room in step with stacks times depth.
    constexpr double slightestShare = 1e-5;
    std::vector<Node> topDown = std::exchange(nodes, {nodes[root]});
    const std::vector<TableCalls> calls = std::exchange(flame_.tableCalls_, {});
    // Each node keeps only its own waiting, without that of its children.
    for (Id id = 1; id < topDown.size(); ++id) topDown[topDown[id].parent].waiting -= topDown[id].waiting;

    std::vector<Climb> all;
    for (Id id = 1; id < topDown.size(); ++id) {
        if (topDown[id].self > 0 || topDown[id].tableCalls != Costs::none) all.push_back({id, id});
    }
    const auto labelOf = [&](const Climb& climb) {
        return climb.at == root ? Costs::none : topDown[climb.at].label;
    };
    for (std::vector<std::pair<Id, std::span<Climb>>> open = {{root, all}}; !open.empty();) {
        Progress::stopIfCancelled();
        auto [parent, climbs] = open.back();
        open.pop_back();
        std::ranges::stable_sort(climbs, {}, labelOf);
        while (!climbs.empty() && climbs.front().at != root) {
            const auto alike = climbs.first(
                std::ranges::upper_bound(climbs, labelOf(climbs.front()), {}, labelOf) - climbs.begin());
            climbs = climbs.subspan(alike.size());
            const Id node = addCaller(parent, alike, topDown, calls);
            for (Climb& climb : alike) climb.at = topDown[climb.at].parent;
            if (nodes[node].total >= slightestShare * nodes[root].total ||
                nodes[node].tableCalls != Costs::none)
                open.emplace_back(node, alike);
        }
    }
}

Flame::Flame(const Costs& costs, FlameOptions options) : options_(std::move(options)) {
    Builder builder(*this, costs);
    builder.addTopDown();
    if (options_.isBottomUp) builder.turnBottomUp();
    layOut(builder.nodes);
}

}  // namespace stagescope
