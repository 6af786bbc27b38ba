// `stagescope advise`.
#include <utility>

#include "app/commands/commands.h"
#include "app/proof_options.h"
#include "app/terminal.h"
#include "model/advice/advice_views.h"
#include "model/advice/patching.h"
#include "model/document/render.h"
#include "model/tune/gathering.h"
#include "model/tune/summary.h"
#include "model/tune/tune.h"

namespace stagescope {
namespace {

struct Options {
    InputOptions input;
    std::optional<std::string> stage;
    std::vector<Path> sources;
    bool all = false, reasons = false;
    std::vector<std::string> toPrint, toApply;
    PrintOptions print;
    ProofOptions proof;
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
                "--patch ID prints a patch as a diff, and --apply ID makes the change. --apply all makes "
                "those that pass a trial, and 'stagescope tune' goes further.\n";
        paragraphs.push_back(hints);
        print(joined(paragraphs, "\n"));
    } else {
        printTable(findings, options.print);
    }
}

std::string nameOf(const advice::Finding& finding) {
    return fmt::format("{} ({} at {})", finding.id, finding.rule->name,
                       finding.cause.empty() ? finding.site : finding.cause);
}

void patch(const advice::Advice& advice, const advice::Findings& findings, bool writes) {
    const advice::Patching patching = advice::patching(advice, findings);
    if (writes) {
        patching.write();
    } else {
        print(optimize::diffOf(patching.files, std::filesystem::current_path()));
    }
    for (const advice::Finding* finding : patching.applied) {
        const std::string trial = finding->trial ? finding->trial->sentence
                                                 : "It is untried. Equal when: " + finding->fix.equalWhen;
        complain(fmt::format("{} {}. {}", writes ? "Applied" : "Patch", nameOf(*finding), trial));
    }
    for (const advice::Finding* finding : patching.leftOut)
        complain(fmt::format(
            "Left out {}, as another patch edits the same code. Record again to see if it is still needed.",
            nameOf(*finding)));
    if (patching.applied.empty()) complain("No finding that is listed has a patch.");
}

void applyWhatPasses(const Run& run, const advice::Advice& advice, const advice::Findings& findings,
                     const Options& options) {
    tune::Request request{.terms = options.proof.checked(), .only = tune::candidatesOf(advice, findings)};
    request.terms.before = run.folder();
    tune::Tuning tuning;
    try {
        if (const auto passed = tune::provenAlready(run, advice, findings))
            return patch(advice, *passed, true);
        tuning = tune::tune(request, complain);
    } catch (const Failure& failure) {
        complain(failure.what());
        throw Failure(
            "No patch was applied, as none could be tried. To apply one untried, give its id to --apply");
    }
    optimize::writeFiles(tuning.changesWith(tuning.kept()));
    for (const tune::Candidate& candidate : tuning.candidates) {
        if (!candidate.isListed()) continue;
        complain(fmt::format("{} {}. {}",
                             candidate.outcome == tune::Candidate::Outcome::Kept ? "Applied" : "Left out",
                             nameOf(*advice.find(candidate.finding)), candidate.sentence()));
    }
    std::ranges::for_each(tune::sentencesOf(tuning), complain);
    complain(tune::headlineOf(tuning));
}

int run(const Options& options) {
    const bool writes = !options.toApply.empty();
    const bool needsTrial = std::ranges::count(options.toApply, "all") > 0;
    std::optional<Supervisor> blocksSignals;  // before loading starts a thread, which would take them
    if (needsTrial) blocksSignals.emplace();
    const Scope scope = scopeForCommand(options.input, options.stage);
    const advice::Advice advice = advice::adviceFor(scope, *sourcesOf(scope.run, options.sources));
    if (options.toPrint.empty() && !writes) {
        printFindings(advice, options);
    } else if (const advice::Findings picked =
                   advice::pick(advice, writes ? options.toApply : options.toPrint, options.all);
               needsTrial && !picked.empty()) {
        applyWhatPasses(*scope.run, advice, picked, options);
    } else {
        patch(advice, picked, writes);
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
                            .help = "Make those changes in your files; for all, only those that pass a trial",
                            .excludes = "--patch",
                            .takesSeveral = true}};
    return {.name = "advise",
            .help = "Name the costly habits of a run, with patches for them",
            .arguments = together({inputArguments(options->input), own, options->proof.arguments(),
                                   printArguments(options->print)}),
            .run = [options] { return run(*options); }};
}

}  // namespace stagescope
