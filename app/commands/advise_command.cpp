// `stagescope advise`.
#include <utility>

#include "app/commands/commands.h"
#include "app/terminal.h"
#include "model/advice/advice_views.h"
#include "model/advice/patching.h"
#include "model/document/render.h"

namespace stagescope {
namespace {

struct Options {
    InputOptions input;
    std::optional<std::string> stage;
    std::vector<Path> sources;
    bool all = false, reasons = false;
    std::vector<std::string> toPrint, toApply;
    PrintOptions print;
};

std::string asParagraph(const Table& findings, RowIndex row) {
    const advice::Explanation explanation = advice::explanationOf(findings, row);
    const auto cell = [&](const char* column) { return textOf(findings.at(row, column)); };
    const char* fix = cell("fix") == "patch"     ? ", with a patch to review"
                      : cell("fix") == "rewrite" ? ", with a safe rewrite"
                                                 : "";
    std::string text = printable(fmt::format("{}  {} (stage {}): {}{}", cell("id"), cell("site"),
                                             stageLabel(cell("stage")), cell("rule"), fix));
    text += "\n  " + explanation.heading + "\n";
    for (const auto& [title, body, kind] : explanation.items) {
        std::string label = title + ":";
        const bool isDiff = kind == advice::Explanation::Item::Kind::Diff;
        const std::string shown = isDiff ? joined(advice::changedLinesOf(body), "\n") : body;
        for (const std::string_view line : split(shown, '\n'))
            text += fmt::format("  {:<12}{}\n", std::exchange(label, ""), printable(line));
    }
    return text;
}

void printFindings(const advice::Advice& advice, const Options& options) {
    const advice::Listed listed = options.all ? advice::Listed::All : advice::Listed::Worthwhile;
    const Table findings = advice::adviceTable(advice, listed);
    const std::string coverage = advice::coverageOf(advice, listed);
    if (options.print.format == Format::Markdown) {
        const RowOrder rows = rowsToPrint(findings, options.print);
        Table inOrder = subtable(findings, rows);
        inOrder.defaultSort = {};
        Document document;
        if (!coverage.empty()) document.addParagraph(coverage);
        document.addTable(std::move(inOrder));
        document.append(advice::sectionsOn(findings, rows));
        print(asMarkdown(document));
    } else if (options.print.format == Format::Text && !advice.findings.empty()) {
        std::vector<std::string> paragraphs;
        std::string hotLines;
        for (const RowIndex row : rowsToPrint(findings, options.print)) {
            if (advice::isHotLine(findings, row)) {
                hotLines += printable(fmt::format("  {} {}", textOf(findings.at(row, "site")),
                                                  advice::hotLineInBrief(findings, row))) +
                            "\n";
            } else {
                paragraphs.push_back(asParagraph(findings, row));
            }
        }
        if (!hotLines.empty()) paragraphs.push_back("Hot lines that fit no rule:\n" + hotLines);
        std::string hints =
            coverage +
            (std::cmp_less(findings.rowCount(), advice.findings.size()) ? " --all lists every one.\n" : "\n");
        if (!advice::pick(advice, {"all"}, options.all).empty())
            hints +=
                "--patch ID prints a patch as a diff, and --apply ID makes the change. Both take 'all' "
                "too.\n";
        paragraphs.push_back(hints);
        print(joined(paragraphs, "\n"));
    } else {
        printTable(findings, options.print);
    }
}

void patch(const advice::Advice& advice, const Options& options) {
    const bool writes = !options.toApply.empty();
    const advice::Patching patching = advice::patching(
        advice, advice::pick(advice, writes ? options.toApply : options.toPrint, options.all));
    if (writes) {
        patching.write();
    } else {
        print(patching.diff(std::filesystem::current_path()));
    }
    const auto nameOf = [](const advice::Finding& finding) {
        return fmt::format("{} ({} at {})", finding.id, finding.rule->name,
                           finding.cause.empty() ? finding.site : finding.cause);
    };
    for (const advice::Finding* finding : patching.applied) {
        complain(
            fmt::format("{} {}. Equal when: {} {} {}", writes ? "Applied" : "Patch", nameOf(*finding),
                        finding->fix.equalWhen,
                        finding->fix.isBorneOut ? "Borne out:" : "Check that yourself:", finding->fix.check));
    }
    for (const advice::Finding* finding : patching.leftOut)
        complain(fmt::format(
            "Left out {}, as another patch edits the same code. Record again to see if it is still needed.",
            nameOf(*finding)));
    if (patching.applied.empty()) complain("No finding that is listed has a patch.");
}

int run(const Options& options) {
    const Scope scope = scopeForCommand(options.input, options.stage);
    const advice::Advice advice = advice::adviceFor(scope, *sourcesOf(scope.run, options.sources));
    if (options.toPrint.empty() && options.toApply.empty()) {
        printFindings(advice, options);
    } else {
        patch(advice, options);
    }
    if (options.reasons)
        std::ranges::for_each(advice::reasonsIn(advice), [](const std::string& one) { complain(one); });
    return Done;
}

}  // namespace

Command adviseCommand() {
    const auto options = std::make_shared<Options>();
    const Arguments own = {{"--stage", "STAGE", &options->stage, "Only this stage"},
                           sourceArgument(options->sources),
                           {"--all", "", &options->all, "Take in the findings that would save little"},
                           {"--reasons", "", &options->reasons,
                            "Say why rules gave no finding or no patch at the lines that they looked at"},
                           {.name = "--patch",
                            .valueName = "ID...",
                            .target = &options->toPrint,
                            .help = "Print the patches of these findings, or of all, as one diff",
                            .takesSeveral = true},
                           {.name = "--apply",
                            .valueName = "ID...",
                            .target = &options->toApply,
                            .help = "Make those changes in your files",
                            .excludes = "--patch",
                            .takesSeveral = true}};
    return {.name = "advise",
            .help = "Name the costly habits of a run, with patches for them",
            .arguments = together({inputArguments(options->input), own, printArguments(options->print)}),
            .run = [options] { return run(*options); }};
}

}  // namespace stagescope
