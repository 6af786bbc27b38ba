// `stagescope diff`.
#include "app/commands/commands.h"
#include "app/terminal.h"
#include "model/base/text.h"
#include "model/compare/gates.h"
#include "model/document/render.h"
#include "model/report/diff_report.h"

namespace stagescope {
namespace {

struct Options {
    Path before;
    Path after;
    InputOptions input;  // for both, without paths
    std::string view;
    std::optional<std::string> stage;
    std::vector<Path> sources;
    std::vector<Path> baselineSources;
    std::vector<std::string> limits;
    std::vector<std::string> mayBeGone;
    PrintOptions print;
};

bool canBeDiffed(const View& view) {
    return !view.diffed.empty();
}

int run(const Options& options) {
    std::vector<Gate> gates;
    gates.reserve(options.limits.size());
    for (const std::string& limit : options.limits) gates.push_back(Gate::parse(limit));
    const PrintOptions& printing = options.print;
    const bool summarising =
        options.view.empty() && (printing.format == Format::Text || printing.format == Format::Markdown);
    if (summarising && (!printing.filter.empty() || !printing.sort.empty() || printing.reverse))
        throw UsageError("--filter, --sort and --reverse act on one table; name it with --view.");
    const RunPtr before = loadForCommand(options.input.of(options.before));
    const RunPtr after = loadForCommand(options.input.of(options.after));
    Selection selection;
    if (options.stage) selection.stage = after->findStage(*options.stage);
    const RunDiff diff{Scope::of(before, selection), Scope::of(after, selection),
                       sourcesOf(before, options.baselineSources), sourcesOf(after, options.sources)};

    const std::vector<std::string> passed = limitsPassed(diff, gates, options.mayBeGone);
    if (summarising) {
        const Document report = diffReport(diff, printing.top, passed);
        print(printing.format == Format::Markdown ? asMarkdown(report) : asPlainText(report));
    } else {
        printTable(diff.table(options.view.empty() ? "stages" : options.view), printing);
    }
    for (const std::string& sentence : passed) complain(sentence);
    return passed.empty() ? Done : LimitPassed;
}

}  // namespace

Command diffCommand() {
    const auto options = std::make_shared<Options>();
    return {.name = "diff",
            .help = "Compare a run with an earlier one",
            .arguments = together(
                {{{.name = "BEFORE",
                   .target = &options->before,
                   .help = "The baseline's folder or file",
                   .required = true},
                  {.name = "AFTER", .target = &options->after, .help = "The later run's", .required = true}},
                 readingArguments(options->input),
                 {{"--view", "VIEW", &options->view, "One whole table instead of the summary",
                   viewNames(canBeDiffed)},
                  {"--stage", "STAGE", &options->stage, "Only this stage"},
                  sourceArgument(options->sources),
                  baselineSourceArgument(options->baselineSources),
                  {"--fail-over", "COLUMN=PERCENT", &options->limits,
                   "Exit with 3 if a stage's total grows by more; may be repeated. COLUMN is " +
                       joined(Gate::columns(), ", ")},
                  {"--allow-gone", "STAGE", &options->mayBeGone,
                   "A stage of the baseline that the later run may lack; may be repeated"}},
                 printArguments(options->print)}),
            .run = [options] { return run(*options); }};
}

}  // namespace stagescope
