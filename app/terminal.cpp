#include "app/terminal.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>

#include "model/base/text.h"
#include "model/import/load.h"

namespace stagescope {
namespace {

/// Exact formats keep control characters, which a terminal would obey. Tabs and line ends are harmless.
std::string fitForTerminal(std::string_view text) {
    std::string fit;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\t\n"), text.size());
        const bool endsWithCrLf = end > 0 && text.substr(end - 1).starts_with("\r\n");
        fit.append(printable(text.substr(0, endsWithCrLf ? end - 1 : end))).append(text.substr(end, 1));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return fit;
}

}  // namespace

void print(std::string_view text) {
    static const bool isTerminal = isatty(STDOUT_FILENO) != 0;
    const std::string fit = isTerminal ? fitForTerminal(text) : std::string();
    if (isTerminal) text = fit;
    std::signal(SIGPIPE, SIG_IGN);  // so that a closed pipe gets a sentence, like any other failed write
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw Failure("Standard output cannot be written: " + systemError());
    }
}

void complain(std::string_view sentence) {
    std::fputs(("stagescope: " + printable(sentence) + "\n").c_str(), stderr);
}

int dieBySignal(int number) {
    const rlimit noCore{0, 0};  // the command has left one already
    setrlimit(RLIMIT_CORE, &noCore);
    std::signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(number);
    return 128 + number;
}

ProgressLine::ProgressLine(std::string label) {
    if (isatty(STDERR_FILENO) == 0) return;
    painter_ = std::jthread([this, label = std::move(label)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        bool painted = false;
        while (!std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(300),
                                                       [&] { return stop.stop_requested(); })) {
            std::fputs(fmt::format("\r{} {}%", label, progress.percent()).c_str(), stderr);
            painted = true;
        }
        if (painted) std::fputs("\r\x1b[K", stderr);
    });
}

RunPtr loadForCommand(const InputOptions& input) {
    RunPtr run = [&] {
        ProgressLine line("Reading");
        return loadRun(input.paths, line.progress, {.recursive = input.recursive});
    }();
    const std::size_t damaged = run->problemCount(Severity::Damaged);
    const bool stopping = damaged > 0 && !input.skipDamaged;
    for (Problem problem : run->problems) {
        if (stopping && problem.severity != Severity::Damaged) continue;
        if (stopping) problem.action = damaged == 1 ? "Use --skip-damaged to go on without it" : "";
        if (stopping && damaged == 1) throw Failure(problem);
        complain(problem.sentence());
    }
    if (stopping)
        throw Failure(counted(damaged, "file") + " are damaged; use --skip-damaged to go on without them");
    return run;
}

Scope scopeForCommand(const InputOptions& input, const std::optional<std::string>& stage) {
    const RunPtr run = loadForCommand(input);
    return Scope::of(run, {stage ? std::optional(run->findStage(*stage)) : std::nullopt});
}

void checkSourceFolders(const std::vector<Path>& folders) {
    for (const Path& folder : folders) {
        if (!std::filesystem::is_directory(folder)) throw Failure(folder, "is not a folder of source code");
    }
}

SourcesPtr sourcesOf(const RunPtr& run, const std::vector<Path>& folders) {
    checkSourceFolders(folders);
    return std::make_shared<Sources>(run, SourceHints{folders});
}

RowOrder rowsToPrint(const Table& table, const PrintOptions& options) {
    Sort sort = options.sort.empty() ? table.defaultSort : naturalSort(table, table.column(options.sort));
    if (options.reverse) sort.descending = !sort.descending;
    RowOrder rows = filteredRows(table, sortedRows(table, sort), options.filter);
    if (options.reverse && !sort.column) std::reverse(rows.begin(), rows.end());
    if (options.top) rows.resize(std::min(rows.size(), *options.top));
    return rows;
}

void refuseSourceAsOutput(const Path& output) {
    if (output.extension() == ".py" || output.extension() == ".ipynb")
        throw UsageError(output.string() + " is named like source code, so it is not written.");
}

void printTable(const Table& table, const PrintOptions& options) {
    const RowOrder rows = rowsToPrint(table, options);
    print(exportTable(table, rows, options.format));
    if (rows.empty() && options.format == Format::Text && options.top != 0U) {
        const std::string why = table.rowCount() == 0 ? table.whyEmpty : "No row matches the filter.";
        if (!why.empty()) complain(why);
    }
}

}  // namespace stagescope
