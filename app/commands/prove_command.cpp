// `stagescope prove`.
#include <fmt/core.h>

#include "app/commands/commands.h"
#include "app/diff_printing.h"
#include "app/proof_options.h"
#include "app/terminal.h"
#include "model/base/text.h"
#include "model/import/load.h"
#include "model/proof/prove.h"
#include "model/proof/verdict.h"
#include "model/record/shell_words.h"

namespace stagescope {
namespace {

using Result = OutputComparison::Result;

struct Options {
    DiffOptions diff{.needsSameOutputs = true};
    ProofOptions proof;
};

/// What quotes the outputs is said here alone, as the run must not hold it.
void showExamples(const ProofNotes& notes, const Path& keptIn) {
    constexpr int mostShown = 5;
    int shown = 0;
    for (const OutputComparison& output : notes.outputs) {
        if (output.result >= Result::Ignored || ++shown > mostShown) continue;
        if (!output.example.empty()) complain(fmt::format("In {}: {}", labelOf(output), output.example));
        const std::string options =
            output.options.empty() ? Ignored::optionFor(output.file) : joined(output.options, " ");
        if (!output.differs() || !output.options.empty())
            complain("If that does not matter, give " + options);
    }
    if (shown > 0 && !keptIn.empty() && std::filesystem::exists(keptIn))
        complain(fmt::format("The old and the new files are in {}.", keptIn.native()));
    std::set<std::string> places;
    for (const EditNote& edit : *notes.edits) {
        if (!edit.ran && !edit.isAccepted) places.insert(fmt::format("{}:{}", edit.file, edit.line));
    }
    if (places.empty() || std::ranges::any_of(notes.outputs, &OutputComparison::differs)) return;
    complain("Use data that reaches each edit, or accept one as in " +
             asShellCommand({"--accept-unrun", *places.begin()}).toStdString());
}

int run(const Options& options) {
    std::ignore = options.diff.checkedGates();  // before the stages have taken their time
    ProofRequest request = options.proof.checked();
    request.before = options.diff.before;
    request.after = options.diff.after;
    const Supervisor blocksSignals;  // before loading starts a thread, which would take them
    Progress progress;
    const ProofNotes notes = prove(request, *loadRun({request.before}, progress), complain);
    Supervisor::stepAside();
    constexpr std::size_t briefRows = 5;  // so that the verdict stays on the screen
    DiffOptions diff = options.diff;
    if (diff.isSummary() && !diff.print.top) diff.print.top = briefRows;
    const int exitCode = printDiff(diff);
    showExamples(notes, request.keepIn);
    return exitCode;
}

}  // namespace

Command proveCommand() {
    const auto options = std::make_shared<Options>();
    ProofRequest& request = options->proof.request;
    return {
        .name = "prove",
        .help = "Rehearse the old and the new source of a run, and compare their outputs and times",
        .arguments = together(
            {{{.name = "BEFORE",
               .target = &options->diff.before,
               .help = "A run that you recorded",
               .required = true},
              {"--dir", "AFTER", &options->diff.after, "The folder for the new run", {}, true},
              {"--repeat", "N", &request.repeats, "Repeat each stage N times, and not as often as before"},
              {"--replace", "", &request.replaces, "Replace the stages that are in that folder already"}},
             options->proof.arguments(),
             diffArguments(options->diff)}),
        .run = [options] { return run(*options); },
        .footer =
            "It exits with 0 if the change is proven, with 3 if an output differs or a limit was passed, and "
            "otherwise with 1."};
}

}  // namespace stagescope
