#include "app/diff_printing.h"

#include "app/terminal.h"
#include "model/base/text.h"
#include "model/document/render.h"
#include "model/report/diff_report.h"

namespace stagescope {
namespace {

bool canBeDiffed(const View& view) {
    return !view.diffed.empty();
}

}  // namespace

bool DiffOptions::isSummary() const {
    return view.empty() && (print.format == Format::Text || print.format == Format::Markdown);
}

std::vector<Gate> DiffOptions::checkedGates() const {
    if (isSummary() && (!print.filter.empty() || !print.sort.empty() || print.reverse))
        throw UsageError("--filter, --sort and --reverse act on one table; name it with --view.");
    std::vector<Gate> gates;
    std::ranges::transform(limits, std::back_inserter(gates), Gate::parse);
    return gates;
}

Arguments diffArguments(DiffOptions& options) {
    return together(
        {{{"--view", "VIEW", &options.view, "One whole table instead of the summary", viewNames(canBeDiffed)},
          {"--fail-over", "COLUMN=PERCENT", &options.limits,
           "Exit with 3 if a stage's total grows by more; may be repeated. COLUMN is " +
               joined(Gate::columns(), ", ")},
          {"--allow-gone", "STAGE", &options.mayBeGone,
           "A stage of the baseline that the later run may lack; may be repeated"}},
         printArguments(options.print)});
}

int printDiff(const DiffOptions& options) {
    const std::vector<Gate> gates = options.checkedGates();
    const RunPtr before = loadForCommand(options.input.of(options.before));
    const RunPtr after = loadForCommand(options.input.of(options.after));
    Selection selection;
    if (options.stage) selection.stage = after->findStage(*options.stage);
    const RunDiff diff{Scope::of(before, selection), Scope::of(after, selection),
                       sourcesOf(before, options.baselineSources), sourcesOf(after, options.sources),
                       options.ignoredOutputs};

    const GateResult result = checkGates(diff, gates, options.mayBeGone);
    std::optional<DiffOverview> overview;
    if (options.isSummary() || options.needsSameOutputs) overview.emplace(diff);
    if (options.isSummary()) {
        const Document report = diffReport(diff, *overview, options.print.top, result.exceeded);
        print(options.print.format == Format::Markdown ? asMarkdown(report) : asPlainText(report));
    } else {
        printTable(diff.table(options.view.empty() ? "stages" : options.view), options.print);
    }
    std::ranges::for_each(result.doubtful, complain);
    std::ranges::for_each(result.exceeded, complain);
    const Verdict verdict =
        options.needsSameOutputs ? overview->outputs.verdict : Verdict{Verdict::Kind::Proven};
    if (verdict.kind != Verdict::Kind::Proven) complain(verdict.sentence);
    if (verdict.kind == Verdict::Kind::Differs || !result.exceeded.empty()) return LimitExceeded;
    return verdict.kind == Verdict::Kind::Proven ? Done : BadInput;
}

}  // namespace stagescope
