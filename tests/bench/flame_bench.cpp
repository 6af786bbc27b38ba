// Builds and repaints the flame graph of a million stacks, beside a plain loop that draws every node.
#include <benchmark/benchmark.h>

#include <QApplication>
#include <QPainter>

#include <random>

#include "views/plot/flame/flame_canvas.h"
#include "views/widgets/theme.h"

using namespace stagescope;

namespace {

constexpr int stacks = 1'000'000;

/// `skew` is 0 for stacks that spread evenly, which leaves the most bars wide enough to be drawn.
Costs millionStacks(double skew) {
    std::mt19937 dice(1);
    Costs costs;
    std::vector<Costs::Id> frames;
    frames.reserve(2000);
    for (int i = 0; i < 2000; ++i)
        frames.push_back(costs.frameId({"pipeline.step", "function_" + std::to_string(i), "", i + 1}));
    std::bernoulli_distribution takesFirst(skew);
    for (int stack = 0; stack < stacks; ++stack) {
        Costs::Id path = Costs::none;
        // A stack's digits choose its callers, with a run of single calls after each.
        for (int rest = stack, level = 0; level < 6; rest /= 10, ++level) {
            for (int step = 0; step < (level < 3 ? 8 : 1); ++step)
                path = costs.pathId(path, frames[(level * 10 + rest % 10) * 20 + step]);
        }
        costs.add(metrics::stackSeconds().name(), path, stack % 100 < 3 && takesFirst(dice) ? 100 : 1);
    }
    return costs;
}

void add(const std::string& name, int iterations, const std::function<void()>& work) {
    const auto run = [work](benchmark::State& state) {
        for ([[maybe_unused]] auto round : state) work();
    };
    benchmark::RegisterBenchmark(name.c_str(), run)->Iterations(iterations)->Unit(benchmark::kMillisecond);
}

void paintEveryNode(const FlameCanvas& canvas) {
    QPixmap picture(canvas.size());
    QPainter painter(&picture);
    for (Flame::Id node = 0; node < canvas.picture().flame->nodes().size(); ++node)
        painter.fillRect(canvas.areaOf(node), theme::cost());
}

}  // namespace

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);
    for (const auto& [name, skew] : {std::pair<std::string, double>("even", 0), {"skewed", 0.5}}) {
        const auto costs = std::make_shared<const Costs>(millionStacks(skew));
        const auto canvas = std::make_shared<FlameCanvas>();
        canvas->resize(1900, 700);
        canvas->present({std::make_shared<const Flame>(*costs, FlameOptions())}, Flame::root, Flame::root);
        canvas->show();
        QApplication::processEvents();
        add(name + "_build", 1, [=] { benchmark::DoNotOptimize(Flame(*costs, {}).nodes().size()); });
        add(name + "_build_bottom_up", 1,
            [=] { benchmark::DoNotOptimize(Flame(*costs, {.isBottomUp = true}).nodes().size()); });
        add(name + "_search", 5,
            [=] { benchmark::DoNotOptimize(canvas->picture().flame->search("function_20").share); });
        add(name + "_repaint", 50, [=] { canvas->viewport()->repaint(); });
        add(name + "_every_node", 1, [=] { paintEveryNode(*canvas); });
    }
    benchmark::RunSpecifiedBenchmarks();
    benchmark::ClearRegisteredBenchmarks();  // they own widgets, which must go before the application
}
