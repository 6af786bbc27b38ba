// `stagescope tune`.
#include "app/commands/commands.h"
#include "app/proof_options.h"
#include "app/terminal.h"
#include "model/tune/summary.h"
#include "model/tune/tune.h"

namespace stagescope {
namespace {

constexpr const char* usage = "stagescope tune [OPTIONS] RUN, or stagescope tune [OPTIONS] -- COMMAND...";

struct Options {
    tune::Request request;
    ProofOptions proof;
    std::optional<std::string> budget;
    Path stateFile;
    bool writes = false;
    Format format = Format::Text;
};

tune::Request requestOf(const Options& options) {
    tune::Request request = options.request;
    request.terms = options.proof.checked();
    if (request.terms.before.empty() == request.command.empty())
        throw UsageError(std::string("Write it as: ") + usage + " See --help.");
    if (!options.budget) return request;
    request.budget = numberIn(*options.budget);
    const bool isPositive = request.budget.value_or(0) > 0;
    if (!isPositive) throw UsageError("--budget takes a number of seconds above 0.");
    return request;
}

void printSummary(const tune::Tuning& tuning, const Options& options) {
    std::ranges::for_each(tune::linesOfCandidates(tuning), complain);
    std::ranges::for_each(tune::sentencesOf(tuning), complain);
    complain(tune::headlineOf(tuning));
    std::vector<std::string> files;
    for (const optimize::FileChange& change : tuning.changesWith(tuning.kept()))
        files.push_back(std::filesystem::proximate(change.path));
    if (files.empty()) {
        complain(
            "To try an edit of your own, see the hot lines with 'advise', and give the diff with --patch.");
    } else if (options.writes) {
        complain("Wrote " + listed(files) + ".");
    } else {
        const bool isHere = tuning.folder == std::filesystem::current_path();
        complain(fmt::format("No file was edited. Give the diff to 'git apply'{}, or run this with --write.",
                             isHere ? "" : " in " + tuning.folder.native()));
    }
}

int run(const Options& options) {
    const tune::Request request = requestOf(options);
    if (!options.stateFile.empty()) refuseSourceAsOutput(options.stateFile);
    const Path stateFile = options.stateFile.empty() ? Path() : std::filesystem::absolute(options.stateFile);
    const auto keepState = [&](const tune::Tuning& tuning, bool isFinished) {
        if (!stateFile.empty()) saveFiles({{stateFile, tune::State::textOf(tuning, isFinished)}});
    };
    const Supervisor blocksSignals;  // before loading starts a thread, which would take them
    const tune::Tuning tuning =
        tune::tune(request, complain, [&](const tune::Tuning& soFar) { keepState(soFar, false); });
    keepState(tuning, true);
    // The diff comes first, so that it is not lost if the files cannot be written.
    if (options.format != Format::Json) print(tuning.diffWith(tuning.kept()));
    try {
        if (options.writes) optimize::writeFiles(tuning.changesWith(tuning.kept()));
    } catch (const Failure&) {
        if (options.format == Format::Json) print(tune::asJson(tuning, false));
        throw;
    }
    if (options.format == Format::Json) print(tune::asJson(tuning, options.writes && !tuning.kept().empty()));
    printSummary(tuning, options);
    const auto isRefused = [](const tune::Candidate& one) {
        return one.kind == tune::Candidate::Kind::Given && one.outcome != tune::Candidate::Outcome::Kept;
    };
    return std::ranges::any_of(tuning.candidates, isRefused) ? LimitExceeded : Done;
}

}  // namespace

Command tuneCommand() {
    const auto options = std::make_shared<Options>();
    ProofRequest& terms = options->proof.request;
    return {.name = "tune",
            .help = "Try every patch on a run or a command, and print those that are proven and gain",
            .arguments = together(
                {{{.name = "RUN",
                   .target = &terms.before,
                   .help = "A run that you recorded; or give a command after '--'"},
                  {"--write", "", &options->writes, "Also make the edits in your files"},
                  {"--patch", "FILE", &options->request.patches, "Try this diff too; may be repeated"},
                  {"--budget", "SECONDS", &options->budget,
                   "Stop after this long, with the best that is proven so far"},
                  {"--format",
                   "FORMAT",
                   &options->format,
                   "json has the diff and every figure",
                   {"text", "json"}},
                  {"--state", "FILE", &options->stateFile,
                   "Keep the state of the search in this file, as the window does"},
                  {"--dir", "AFTER", &terms.after, "Also record the new source into this folder"},
                  {"--repeat", "N", &terms.repeats, "Give that run N repeats, and not as many as before"},
                  {"--replace", "", &terms.replaces, "Replace the stages that are in that folder already"}},
                 options->proof.arguments()}),
            .run = [options] { return run(*options); },
            .footer =
                "It exits with 0 when it has finished, with 1 if nothing can be proven, and with 3 if a "
                "--patch was not kept.",
            .afterDashes = &options->request.command,
            .usage = usage};
}

}  // namespace stagescope
