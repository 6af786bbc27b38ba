#include <sys/resource.h>

#include <csignal>

#include "app/terminal.h"
#include "model/compare/diff_report.h"
#include "model/compare/gates.h"

namespace stagescope {

int runDiff(const DiffOptions& options) {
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
        print(diffReport(diff, printing.format, printing.top, passed));
    } else {
        printTable(diff.table(options.view.empty() ? "stages" : options.view), printing);
    }
    for (const std::string& sentence : passed) complain(sentence);
    return passed.empty() ? Done : LimitPassed;
}

int runRecord(const RecordRequest& request) {
    if (request.command.empty())
        throw UsageError("Name the command to record after '--', as in: -- python stage.py");
    const RecordResult result = record(request);
    for (const std::string& remark : result.remarks) complain(remark);
    if (result.exitCode >= 0) return result.exitCode;

    // Die as the command did, so that a shell loop stops on Ctrl-C, but leave no second core file.
    const int number = -result.exitCode;
    const rlimit noCore{0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
    std::signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(number);
    return 128 + number;
}

}  // namespace stagescope
