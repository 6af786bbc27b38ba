// `stagescope compare`.
#include "app/commands/commands.h"
#include "app/terminal.h"
#include "model/compare/stages.h"

namespace stagescope {
namespace {

struct Options {
    StageComparison comparison;
    InputOptions input;
    PrintOptions print;
};

bool canBeCompared(const View& view) {
    return !view.leading.empty();
}

int run(const Options& options) {
    const Scope scope = scopeForCommand(options.input);
    StageComparison comparison = options.comparison;
    for (std::string& stage : comparison.stages) stage = scope.run->findStage(stage);
    printTable(compareStages(scope, comparison), options.print);
    return Done;
}

}  // namespace

Command compareCommand() {
    const auto options = std::make_shared<Options>();
    return {.name = "compare",
            .help = "Print one view with the stages side by side",
            .arguments = together(
                {{{"VIEW", "", &options->comparison.view, "The rows", viewNames(canBeCompared), true}},
                 inputArguments(options->input),
                 {{"--metric", "COLUMN", &options->comparison.metric, "The view's column to compare"},
                  {"--stage", "STAGE", &options->comparison.stages,
                   "A stage to include; repeat it. Two get a difference and a ratio"},
                  {"--share", "", &options->comparison.asShare,
                   "Give each figure as a share of its stage's total"}},
                 printArguments(options->print)}),
            .run = [options] { return run(*options); }};
}

}  // namespace stagescope
