#include "model/queries/stacks/flame.h"

#include <gmock/gmock.h>

#include <random>

#include "model/queries/flow/flow.h"

namespace stagescope::testing {
namespace {

/// Stacks of any kinds of frame in any order, with recursion.
Costs randomCosts(unsigned seed) {
    using Kind = Costs::FrameKind;
    const std::vector<Costs::Frame> frames = {{"job", "main", "", 1},
                                              {"job", "main", "", 2},
                                              {"job", "<module>", "", 3},
                                              {"re", "search", "", 4, Kind::Library},
                                              {"pandas", "<module>", "", 5, Kind::Library},
                                              {"importlib._bootstrap", "_load", "", 6, Kind::Library},
                                              {"daffodil.daf", "Daf.append", "", 0, Kind::TableMethod}};
    std::mt19937 dice(seed);
    Costs costs;
    for (int stack = 0; stack < 60; ++stack) {
        Costs::Id path = Costs::none;
        for (auto depth = 1 + dice() % 7; depth > 0; --depth)
            path = costs.pathId(path, costs.frameId(frames[dice() % frames.size()]));
        costs.add(metrics::stackSeconds().name(), path, static_cast<double>(1 + dice() % 9));
    }
    return costs;
}

TEST(Flame, KeepsAllTheTimeHoweverItIsTurnedOrFolded) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        const Costs costs = randomCosts(seed);
        const Flame flame(costs, {.isBottomUp = seed % 2 == 0, .foldsLibraries = seed % 4 < 2});
        const auto& nodes = flame.nodes();
        EXPECT_EQ(nodes[Flame::root].total, costs.total(metrics::stackSeconds().name())) << seed;
        for (Flame::Id id = 0; id < nodes.size(); ++id) {
            double end = nodes[id].start;
            for (Flame::Id child = nodes[id].firstChild; child < nodes[id].firstChild + nodes[id].children;
                 ++child) {
                EXPECT_EQ(flame.childAt(id, end + 0.5), child) << seed;
                end += nodes[child].total;
            }
            EXPECT_EQ(end + nodes[id].self, nodes[id].start + nodes[id].total) << seed;
        }
        EXPECT_NEAR(flame.search("").share, 1, 1e-9) << seed;
    }
}

TEST(Flow, OfThousandsOfSitesFoldsToTheCostlyOnesAndStaysJoined) {
    constexpr std::size_t tables = 5000;
    Flow chain;
    for (std::size_t i = 0; i < tables; ++i) {
        chain.nodes.push_back(
            {.key = "job:" + std::to_string(i), .secondsMaking = i % 1000 == 500 ? 9.0 : 0.001});
        if (i > 0) chain.edges.push_back({i - 1, i, {nullptr, "copy"}});
    }
    for (int part = 0; part < 300; ++part) {
        chain.edges.push_back({chain.nodes.size(), 0, {nullptr, "from_csv"}});
        chain.nodes.push_back(
            {.key = "part" + std::to_string(part), .name = "part" + std::to_string(part), .isFile = true});
    }
    const Flow shown = chain.folded(7, "JOB:4321");
    std::vector<std::string> ways;
    ways.reserve(shown.edges.size());
    for (const Flow::Edge& edge : shown.edges)
        ways.push_back(shown.nodes[edge.from].key + " " + shown.nodes[edge.to].key);
    EXPECT_THAT(
        ways, ::testing::UnorderedElementsAre("part0 job:500", "job:500 job:1500", "job:1500 job:2500",
                                              "job:2500 job:3500", "job:3500 job:4321", "job:4321 job:4500"));
    EXPECT_EQ(shown.nodes.back().name, "part0 and 299 more");
    EXPECT_EQ(shown.foldedNodes, tables - 6);
}

}  // namespace
}  // namespace stagescope::testing
