// `stagescope export`.
#include "app/commands/commands.h"
#include "app/terminal.h"
#include "model/import/speedscope/writer.h"

namespace stagescope {
namespace {

struct Options {
    InputOptions input;
    Path output;
    std::optional<std::string> stage;
    std::string metric;
};

int run(const Options& options) {
    if (options.output.extension() != ".json") throw UsageError("The export's name must end in .json.");
    const Scope scope = scopeForCommand(options.input, options.stage);
    saveFiles({{options.output, speedscope::writeFile(scope, options.metric)}}, scope.run->inputs);
    return Done;
}

}  // namespace

Command exportCommand() {
    const auto options = std::make_shared<Options>();
    return {.name = "export",
            .help = "Write a run's call paths as a speedscope file",
            .arguments = together({inputArguments(options->input),
                                   {{"-o,--output",
                                     "FILE",
                                     &options->output,
                                     "The file to write, such as run.speedscope.json",
                                     {},
                                     true},
                                    {"--stage", "STAGE", &options->stage, "Only this stage"},
                                    {"--metric", "COLUMN", &options->metric,
                                     "What to weigh the calls by, as named in 'show stages'"}}}),
            .run = [options] { return run(*options); }};
}

}  // namespace stagescope
