// `stagescope advise`.
#include <fmt/core.h>

#include <utility>

#include "app/commands/commands.h"
#include "app/terminal.h"
#include "model/advice/advise.h"
#include "model/base/text.h"
#include "model/document/render.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

struct Options {
    InputOptions input;
    std::optional<std::string> stage;
    std::vector<Path> sources;
    bool all = false;
    PrintOptions print;
};

std::string asParagraph(const Table& findings, RowIndex row) {
    const advice::Explanation explanation = advice::explanationOf(findings, row);
    std::string text = printable(fmt::format("{} (stage {}): {}", textOf(findings.at(row, "site")),
                                             stageLabel(textOf(findings.at(row, "stage"))),
                                             textOf(findings.at(row, "rule"))));
    text += "\n  " + explanation.heading + "\n";
    for (const auto& [title, body, kind] : explanation.items) {
        std::string label = title + ":";
        for (const std::string_view line : split(body, '\n'))
            text += fmt::format("  {:<12}{}\n", std::exchange(label, ""), printable(line));
    }
    return text;
}

int run(const Options& options) {
    const Scope scope = scopeForCommand(options.input, options.stage);
    const Table findings = advice::adviceTable(scope, *sourcesOf(scope.run, options.sources), options.all);
    if (options.print.format == Format::Markdown) {
        print(asMarkdown(advice::adviceDocument(findings, rowsToPrint(findings, options.print))));
    } else if (options.print.format == Format::Text && findings.rowCount() > 0) {
        std::vector<std::string> paragraphs;
        for (const RowIndex row : rowsToPrint(findings, options.print))
            paragraphs.push_back(asParagraph(findings, row));
        print(joined(paragraphs, "\n"));
    } else {
        printTable(findings, options.print);
    }
    return Done;
}

}  // namespace

Command adviseCommand() {
    const auto options = std::make_shared<Options>();
    return {
        .name = "advise",
        .help = "Name the costly habits of a run, and what to write instead",
        .arguments = together({inputArguments(options->input),
                               {{"--stage", "STAGE", &options->stage, "Only this stage"},
                                sourceArgument(options->sources),
                                {"--all", "", &options->all, "Also list findings that would save little"}},
                               printArguments(options->print)}),
        .run = [options] { return run(*options); }};
}

}  // namespace stagescope
