// `stagescope combine`.
#include "app/commands/commands.h"
#include "app/terminal.h"
#include "model/import/daffodil/writer.h"
#include "model/import/recording/merge.h"
#include "model/report/run_report.h"
#include "model/run/tally/table_calls.h"

namespace stagescope {
namespace {

struct Options {
    InputOptions input;
    Path report;
    Path data;
    std::optional<std::size_t> top;
    bool compareStages = false;
};

int run(const Options& options) {
    for (const Path& output : {options.report, options.data}) refuseSourceAsOutput(output);
    const Scope scope = scopeForCommand(options.input);
    const std::string report =
        reportFile(scope, {options.top.value_or(ReportOptions().top), options.compareStages});
    const bool hasProfiles = tally::hasCallsOf(libraries::daffodil, *scope.run);
    const bool hasRecordings = scope.run->has(topics::recordings);
    if (!options.data.empty() && !hasProfiles && !hasRecordings)
        throw Failure("--data combines Daffodil profiles and recordings, and the run has none");
    std::vector<Output> outputs;
    if (!options.report.empty()) outputs.push_back({options.report, report});
    if (!options.data.empty() && hasProfiles)
        outputs.push_back({options.data, daffodil::writeProfile(scope)});
    if (!options.data.empty() && hasRecordings)
        outputs.push_back(recording::mergedBeside(options.data, scope));
    saveFiles(outputs, scope.run->inputs);
    if (!options.data.empty() && !hasProfiles)
        complain("The run has no calls to Daf, so the data is in " + outputs.back().file.string() +
                 " alone.");
    if (options.report.empty()) print(report + "\n");
    return Done;
}

}  // namespace

Command combineCommand() {
    const auto options = std::make_shared<Options>();
    return {
        .name = "combine",
        .help = "Add profiles together and write the report",
        .arguments = together(
            {inputArguments(options->input),
             {{"-o,--output", "FILE", &options->report, "Write the report to FILE instead of printing it"},
              {"--data", "FILE", &options->data,
               "Also write the combined tables to FILE, and any recordings beside it"},
              {"--top", "N", &options->top, "The most rows in each table of the report (30)"},
              {"--compare-stages", "", &options->compareStages,
               "Add the stages side by side to the report"}}}),
        .run = [options] { return run(*options); }};
}

}  // namespace stagescope
