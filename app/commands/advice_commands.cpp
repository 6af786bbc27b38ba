#include <fmt/core.h>

#include <utility>

#include "app/terminal.h"
#include "model/advice/advise.h"
#include "model/base/text.h"
#include "model/table/markdown.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

std::string asParagraph(const Table& findings, RowIndex row) {
    const advice::Explanation explanation = advice::explanationOf(findings, row);
    std::string text = printable(fmt::format("{} (stage {}): {}", textOf(findings.at(row, "site")),
                                             stageLabel(textOf(findings.at(row, "stage"))),
                                             textOf(findings.at(row, "rule"))));
    text += "\n  " + explanation.heading + "\n";
    for (const auto& [title, body] : explanation.parts) {
        std::string label = title + ":";
        for (const std::string_view line : split(body, '\n'))
            text += fmt::format("  {:<12}{}\n", std::exchange(label, ""), printable(line));
    }
    return text;
}

/// Code of several lines does not fit a cell, so each finding has a section after the table.
std::string asSection(const Table& findings, RowIndex row) {
    const advice::Explanation explanation = advice::explanationOf(findings, row);
    std::string text =
        fmt::format("\n### {}: {}\n\n{}\n", markdown::literal(textOf(findings.at(row, "site"))),
                    textOf(findings.at(row, "rule")), markdown::literalWords(explanation.heading));
    for (const auto& [title, body] : explanation.parts) {
        text += title == "Cheaper" ? fmt::format("\n```python\n{}\n```\n", body)
                                   : fmt::format("\n**{}:** {}\n", title, markdown::literalWords(body));
    }
    return text;
}

}  // namespace

int runAdvise(const AdviseOptions& options) {
    const RunPtr run = loadForCommand(options.input);
    Selection selection;
    if (options.stage) selection.stage = run->findStage(*options.stage);
    const Table findings =
        advice::adviceTable(Scope::of(run, selection), *sourcesOf(run, options.sources), options.all);
    if (options.print.format == Format::Markdown) {
        printTable(findings, options.print);
        for (const RowIndex row : rowsToPrint(findings, options.print)) print(asSection(findings, row));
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

}  // namespace stagescope
