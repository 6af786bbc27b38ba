#include "model/report/pictures.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/queries/flow/flow_views.h"
#include "model/queries/flow/graph_layout.h"
#include "model/queries/stacks/flame_views.h"
#include "model/queries/stacks/stack_views.h"
#include "model/report/home_folders.h"
#include "model/run/recorded/figures.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

using pictures::Graph;

/// The least total that leaves no more than this many bars.
double narrowestOf(const Flame& flame) {
    constexpr std::ptrdiff_t mostBars = 2500;
    constexpr double leastShare = 1e-4;
    std::vector<double> totals;
    std::ranges::transform(flame.nodes(), std::back_inserter(totals), &Flame::Node::total);
    const double least = leastShare * totals.front();
    if (std::ssize(totals) <= mostBars) return least;
    std::ranges::nth_element(totals, totals.begin() + mostBars, std::greater());
    return std::max(least, totals[mostBars]);
}

QSizeF sizeOf(const std::vector<std::string>& lines) {
    std::size_t longest = 0;
    for (const std::string& line : lines) longest = std::max(longest, characterCount(line));
    return {static_cast<double>(longest) * Graph::characterWidth,
            static_cast<double>(lines.size()) * Graph::lineHeight};
}

}  // namespace

pictures::Flame flamePicture(const Scope& scope) {
    constexpr int deepest = 60;
    const Flame flame(scope.costs(), {leadingStackMetric(*scope.run)});
    const Column column = wholeColumnOf(flame.options().metric);
    const double all = flame.nodes()[Flame::root].total;
    const double narrowest = narrowestOf(flame);
    pictures::Flame picture;
    for (const TimeKindName& kind : timeKinds) picture.kinds.emplace_back(kind.title);
    for (std::vector<Flame::Id> waiting(all > 0 ? 1 : 0, Flame::root); !waiting.empty();) {
        const Flame::Id id = waiting.back();
        waiting.pop_back();
        const Flame::Node& node = flame.nodes()[id];
        picture.bars.push_back({.name = flame.labelOf(id).name,
                                .figure = formatCell(cellOf(node.total, column.unit), column),
                                .description = joined(describeNode(flame, id, {}), "\n"),
                                .site = std::string(flame.siteOf(id)),
                                .kind = placeOf(flame.kindOf(id)),
                                .depth = node.depth,
                                .start = node.start / all,
                                .width = node.total / all});
        for (Flame::Id child = node.firstChild + node.children;
             node.depth < deepest && child-- > node.firstChild;) {
            if (flame.nodes()[child].total > narrowest) waiting.push_back(child);
        }
    }
    return picture;
}

pictures::Graph flowPicture(Flow flow) {
    Graph graph;
    GraphShape shape;
    const double most = flow.mostSeconds();
    for (std::size_t i = 0; i < flow.nodes.size(); ++i) {
        Flow::Node& node = flow.nodes[i];
        node.name = withoutHomeFolders(node.name);  // now, as a caption may cut one in two
        graph.boxes.push_back(
            {{}, captionOf(node), describe(node), flow.siteOf(i), node.isFile, node.seconds() / most});
        shape.boxes.push_back(sizeOf(graph.boxes.back().lines) + QSizeF(2 * Graph::padding, Graph::padding));
    }
    for (const Flow::Edge& edge : flow.edges)
        shape.arrows.push_back({edge.from, edge.to, sizeOf(captionOf(edge))});
    const GraphLayout layout = layOutGraph(shape);
    for (std::size_t i = 0; i < flow.nodes.size(); ++i) graph.boxes[i].area = layout.boxes[i];
    for (std::size_t i = 0; i < flow.edges.size(); ++i) {
        const Flow::Edge& edge = flow.edges[i];
        const auto& [curve, tip, label] = layout.arrows[i];
        graph.arrows.push_back({curve, tip, label, captionOf(edge), describe(edge),
                                edge.evidence == Flow::Evidence::Recorded, edge.seconds / most});
    }
    return graph;
}

pictures::Curves memoryPicture(const Scope& scope) {
    constexpr std::size_t mostCurves = 12;
    constexpr std::size_t points = 120;
    auto processes = recording::recordingsOf(scope).largestOfEachStage();
    std::erase_if(processes,
                  [](const auto* process) { return process->resident.empty() || process->peakBytes <= 0; });
    std::ranges::stable_sort(processes, std::greater(), &recording::RecordedProcess::peakBytes);
    processes.resize(std::min(processes.size(), mostCurves));
    if (processes.empty()) return {};
    const auto highest = static_cast<double>(*processes.front()->peakBytes);
    std::ranges::stable_sort(processes, {}, [](const auto* process) { return process->life.begin; });

    pictures::Curves picture;
    for (const recording::RecordedProcess* process : processes) {
        auto& curve = picture.curves.emplace_back(pictures::Curves::Curve{
            std::string(stageLabel(process->stage)),
            fmt::format("peaks at {}, in {}", formatBytes(static_cast<double>(*process->peakBytes)),
                        formatSeconds(process->life.seconds()))});
        const std::span resident(process->resident);
        for (std::size_t point = 0; point < points; ++point) {
            const std::size_t first = point * resident.size() / points;
            const std::size_t end = std::max(first + 1, (point + 1) * resident.size() / points);
            const auto most = std::ranges::max(resident.subspan(first, end - first));
            // A slice that met no sample has the memory of the one before.
            curve.heights.push_back(most ? std::optional(std::min(1.0, static_cast<double>(*most) / highest))
                                    : point > 0 ? curve.heights.back()
                                                : std::nullopt);
        }
    }
    return picture;
}

}  // namespace stagescope
