// `stagescope diff`.
#include "app/commands/commands.h"
#include "app/diff_printing.h"

namespace stagescope {

Command diffCommand() {
    const auto options = std::make_shared<DiffOptions>();
    return {.name = "diff",
            .help = "Compare a run with an earlier one",
            .arguments = together(
                {{{.name = "BEFORE",
                   .target = &options->before,
                   .help = "The baseline's folder or file",
                   .required = true},
                  {.name = "AFTER", .target = &options->after, .help = "The later run's", .required = true}},
                 readingArguments(options->input),
                 {{"--stage", "STAGE", &options->stage, "Only this stage"},
                  sourceArgument(options->sources),
                  baselineSourceArgument(options->baselineSources),
                  {"--same-outputs", "", &options->needsSameOutputs,
                   "Exit with 3 if an output differs, and with 1 if that is not proven"},
                  {"--ignore", "GLOB", &options->ignoredOutputs,
                   "Leave these outputs out of that; may be repeated"}},
                 diffArguments(*options)}),
            .run = [options] { return printDiff(*options); }};
}

}  // namespace stagescope
