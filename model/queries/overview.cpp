#include "model/queries/overview.h"

#include <cmath>

#include "model/base/text.h"
#include "model/io/call_tables.h"
#include "model/io/figures.h"
#include "model/queries/run_views.h"
#include "model/queries/views.h"
#include "model/run/columns.h"
#include "model/run/recorded/figures.h"
#include "model/run/tally/table_calls.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

struct Choice {
    std::string_view column;
    std::string_view page;
    const Topic* needs = nullptr;
    const Topic* givesWayTo = nullptr;
    bool isRepeatedByForks = false;
    bool isOnlyForProfiles = false;                              // a recording has better figures to show
    bool (*isNews)(const Table& table, RowIndex row) = nullptr;  // if it is set, that must hold of some row

    [[nodiscard]] bool isShown(const Run& run, const Table& table) const {
        bool hasNews = !isNews;
        for (RowIndex row = 0; !hasNews && table.findColumn(column) && row < table.rowCount(); ++row)
            hasNews = isNews(table, row);
        return hasNews && table.findColumn(column) && (!needs || run.has(*needs)) &&
               (!givesWayTo || !run.has(*givesWayTo)) && !(isOnlyForProfiles && run.has(topics::recordings));
    }
};

const Topic* const calls = &topics::tableCalls;
const Topic* const traced = &topics::io;
const Topic* const stacks = &topics::stacks;

const Topic* const recorded = &topics::recordings;

bool wasQueued(const Table& table, RowIndex row) {
    return recording::isMuchQueued(numberOf(table.at(row, "queued_seconds")),
                                   numberOf(table.at(row, "seconds")));
}

bool hasOtherPeakInAll(const Table& table, RowIndex row) {
    const Cell& together = table.at(row, "total_peak_bytes");
    const double largest = numberOf(table.at(row, "peak_bytes"));
    return !isAbsent(together) &&
           std::abs(numberOf(together) - largest) > std::max(largest / 5, 100 * slightBytes);
}

const std::vector<Choice> headlineChoices = {
    {.column = "elapsed_seconds", .page = "timeline", .needs = traced},
    {.column = "elapsed_seconds", .page = "timeline", .needs = recorded, .givesWayTo = traced},
    {.column = "elapsed_seconds", .page = "processes"},
    {.column = "seconds", .page = "processes", .givesWayTo = traced, .isRepeatedByForks = true},
    {.column = "cpu_seconds", .page = "flame", .needs = recorded},
    {.column = "queued_seconds", .page = "timeline", .needs = recorded, .isNews = wasQueued},
    {.column = "peak_bytes", .page = "memory", .needs = recorded},
    {.column = "total_peak_bytes", .page = "timeline", .needs = recorded, .isNews = hasOtherPeakInAll},
    {.column = "stack_seconds", .page = "flame", .needs = stacks, .givesWayTo = recorded},
    {.column = "stack_bytes", .page = "functions", .needs = stacks},
    {.column = "samples", .page = "functions", .needs = stacks},
    {.column = "daf_seconds", .page = "methods", .needs = calls, .isRepeatedByForks = true},
    {.column = "import_seconds", .page = "libraries", .needs = recorded, .givesWayTo = traced},
    {.column = "daf_share", .page = "processes", .givesWayTo = traced, .isOnlyForProfiles = true},
    {.column = "calls", .page = "sites", .needs = calls, .isRepeatedByForks = true},
    {.column = "tables", .page = "tables", .needs = calls, .givesWayTo = traced, .isRepeatedByForks = true},
    {.column = "io_seconds", .page = "io-calls", .needs = traced},
    {.column = "stages", .page = "compare", .givesWayTo = traced},
    {.column = "processes", .page = "processes"},
    {.column = "hosts", .page = "processes", .needs = traced, .givesWayTo = recorded},
    {.column = "files", .page = "io-files", .needs = traced, .givesWayTo = recorded},
    {.column = "bytes_read", .page = "io-sizes", .needs = traced},
    {.column = "bytes_written", .page = "io-sizes", .needs = traced},
    {.column = "bandwidth", .page = "timeline", .needs = traced, .givesWayTo = recorded},
    {.column = "metadata_share", .page = "io-calls", .needs = traced, .givesWayTo = recorded}};

const std::vector<Choice> stageChoices = {
    {"elapsed_seconds"},
    {"processes"},
    {.column = "seconds", .isOnlyForProfiles = true},
    {"cpu_seconds"},
    {.column = "queued_seconds", .isNews = wasQueued},
    {"peak_bytes"},
    {.column = "total_peak_bytes", .isNews = hasOtherPeakInAll},
    {.column = "stack_seconds", .givesWayTo = recorded},
    {"stack_bytes"},
    {"samples"},
    {"daf_seconds"},
    {"io_seconds"},
    {.column = "bytes_read", .givesWayTo = recorded},
    {.column = "bytes_written", .givesWayTo = recorded},
    {.column = "daf_share", .givesWayTo = traced, .isOnlyForProfiles = true},
    {.column = "calls", .givesWayTo = traced, .isOnlyForProfiles = true}};

std::vector<Metric> partsOfProcessTime(const Run& run) {
    std::vector<Metric> parts = run.metrics;
    std::erase_if(parts, [](const Metric& metric) { return metric.where.empty(); });
    return parts;
}

/// A parent that waits for its workers has much time, and nothing to fix.
Table linesByWork(const Scope& scope) {
    Table lines = withTitle(findView("lines").build(scope), "self_working_seconds", "Working");
    lines.sortByDefault("self_working_seconds");
    return lines;
}

Table librariesByWork(const Scope& scope) {
    const Table all = findView("libraries").build(scope);
    RowOrder rows = sortedRows(all, {});
    std::ranges::stable_sort(rows, std::greater(), [&](RowIndex row) {
        return numberOf(all.at(row, "import_seconds")) + numberOf(all.at(row, "working_seconds"));
    });
    Table ordered = subtable(all, rows);
    ordered.defaultSort = {};
    return ordered;
}

Table usersFiles(const Scope& scope) {
    return io::usersFilesTable(io::tracesOf(scope));
}

/// A sum leaves out the stages in which it was not measured.
std::string_view boundOf(const Scope& scope, const Choice& choice, const Column& column) {
    const auto lacksIt = [&](const auto& stage) { return !stage.second.contains(choice.needs); };
    if (column.sampled && column.detail) return "≈ ";
    if (choice.isRepeatedByForks && scope.has(Caveat::UpperBound)) return "≤ ";
    return choice.needs && column.additive && std::ranges::any_of(scope.topicsByStage(), lacksIt) ? "≥ " : "";
}

}  // namespace

std::vector<Headline> headlinesOf(const Scope& scope) {
    const Table totals = totalsTable(scope);
    std::vector<Headline> headlines;
    for (const Choice& choice : headlineChoices) {
        const auto isSame = [&](const Headline& shown) { return shown.column.name == choice.column; };
        if (!choice.isShown(*scope.run, totals) || std::ranges::any_of(headlines, isSame)) continue;
        const Column& column = totals.columns()[totals.column(choice.column)];
        const Cell& cell = totals.at(0, choice.column);
        // Samples alone never say how long a process ran.
        if (isAbsent(cell) && !choice.needs && !scope.run->has(*calls) && !scope.run->has(*traced)) continue;
        headlines.push_back(
            {column,
             std::string(isAbsent(cell) ? "" : boundOf(scope, choice, column)) + formatCell(cell, column),
             choice.page});
    }
    return headlines;
}

Table stageSummary(const Scope& scope) {
    const Table all = findView("stages").build(scope);
    std::vector<std::string> columns = {"stage"};
    if (!scope.run->caveats.empty()) columns.emplace_back("status");
    for (const Choice& choice : stageChoices) {
        if (choice.isShown(*scope.run, all)) columns.emplace_back(choice.column);
    }
    return withColumns(all, columns);
}

bool elapsedTimesStack(const Run& run) {
    return partsOfProcessTime(run).size() == 1 && run.has(topics::tableCalls);
}

Table elapsedTimes(const Scope& scope) {
    const Table all = findView("stages").build(scope);
    const std::vector<Metric> parts = partsOfProcessTime(*scope.run);
    const bool stack = elapsedTimesStack(*scope.run);
    // Samples alone do not say how long a stage took, so their own sum is plotted.
    if (parts.empty() && !scope.run->metrics.empty())
        return withColumns(all, {"stage", scope.run->metrics.front().name()});

    const std::string meaning = "The elapsed time, in the share that this has of the process time.";
    std::vector<Column> heading = {columns::stage};
    for (const Metric& part : parts)
        heading.push_back({part.name(), "Time " + std::string(part.where), Unit::Seconds, meaning});
    heading.push_back(stack ? Column{"other_seconds", "The rest", Unit::Seconds, meaning} : columns::elapsed);
    Table table(heading);
    table.whyEmpty = all.whyEmpty;
    for (RowIndex row = 0; row < all.rowCount(); ++row) {
        const Cell& elapsed = all.at(row, "elapsed_seconds");
        std::vector<Cell> cells = {all.key(row)};
        for (const Metric& part : parts) {
            const Cell& seconds = all.at(row, part.name());
            const Cell share = quotient(numberOf(seconds), numberOf(all.at(row, "seconds")));
            const bool isKnown = !isAbsent(seconds) && !isAbsent(share) && !isAbsent(elapsed);
            // Threads can make a part exceed the whole.
            cells.push_back(isKnown ? Cell(std::min(1.0, numberOf(share)) * numberOf(elapsed)) : Cell());
        }
        cells.push_back(stack && !isAbsent(elapsed) ? difference(cells.back(), elapsed) : elapsed);
        table.addRow(all.key(row), cells);
    }
    return table;
}

bool TopList::isShownFor(const Run& run) const {
    return findView(view).appliesTo(run) && (!needs || run.has(*needs)) &&
           std::ranges::none_of(givesWayTo, [&](const Topic* topic) { return run.has(*topic); });
}

Table TopList::build(const Scope& scope, std::string_view filter, std::size_t count) const {
    const Table all = rows ? rows(scope) : findView(view).build(scope);
    RowOrder first = filteredRows(all, sortedRows(all, all.defaultSort), filter);
    first.resize(std::min(first.size(), count));
    std::vector<std::string> present = columns;
    std::erase_if(present, [&](const std::string& name) { return !all.findColumn(name); });
    Table top = withColumns(subtable(all, first), present);
    if (all.rowCount() > 0) top.whyEmpty = "No row matches the filter.";
    return top;
}

const std::vector<TopList>& topLists() {
    static const std::vector<TopList> lists = {
        {"topLines",
         "Top lines",
         "lines",
         {"site", "self_seconds", "self_bytes", "self_samples"},
         {recorded}},
        {"hotLines",
         "Hottest lines (sampled)",
         "lines",
         {"site", "function", "self_working_seconds"},
         {},
         recorded,
         linesByWork},
        {"topFunctions",
         "Top functions",
         "functions",
         {"function", "self_seconds", "self_bytes", "self_samples"},
         {calls, traced, recorded}},
        {"topMethods", "Top methods", "methods", {"method", "calls", "seconds"}, {recorded}},
        {"topSites", "Top call sites", "sites", {"site", "method", "seconds"}},
        {"topLibraries",
         "Libraries (sampled)",
         "libraries",
         {"library", "import_seconds", "working_seconds"},
         {traced},
         recorded,
         librariesByWork},
        {"topTables", "Top creation lines", "tables", {"created_at", "how", "seconds"}, {traced, stacks}},
        {"topIoCalls", "Top traced calls", "io-calls", {"name", "calls", "self_seconds", "bytes"}, {calls}},
        {"topFiles", "Top files", "io-files", {"file", "seconds", "bytes"}, {}, nullptr, usersFiles}};
    return lists;
}

std::string_view firstPageOf(const Run& run) {
    if (run.has(*recorded)) return "flame";
    const auto first =
        std::ranges::find_if(topLists(), [&](const TopList& list) { return list.isShownFor(run); });
    return first == topLists().end() ? "processes" : first->view;
}

Table costliestOfProcess(const Scope& scope, std::string_view process) {
    constexpr std::size_t count = 25;
    Selection alone{.interval = scope.selection.interval};
    const Process* wanted = nullptr;
    for (const Process& other : scope.run->processes) {
        if (other.key == process) wanted = &other;
        if (other.key != process) alone.unticked.insert(other.key);
    }
    const Scope own = Scope::of(scope.run, alone);
    // Its imports and its waiting count too, which the Overview's list of a recording leaves out.
    const TopList& lines = topLists().front();
    if (!own.processes.empty() && wanted->topics.contains(recorded)) return lines.build(own, "", count);
    for (const TopList& list : topLists()) {
        if (!own.processes.empty() && list.isShownFor(*scope.run) &&
            wanted->topics.contains(list.needs ? list.needs : findView(list.view).needs))
            return list.build(own, "", count);
    }
    Table nothing({columns::stage});
    nothing.whyEmpty = "Its figures have been added to those of other processes.";
    return nothing;
}

std::string summaryLine(const Scope& scope) {
    const Run& run = *scope.run;
    const auto& stage = scope.selection.stage;
    const bool isWhole = scope.processes.size() == run.processes.size();
    std::vector<std::string> parts = {
        run.title(),
        stage ? "stage " + std::string(stageLabel(*stage)) : counted(std::ssize(run.stages), "stage"),
        (isWhole ? "" : withThousands(countProcesses(scope)) + " of ") +
            counted(isWhole ? countProcesses(scope) : countProcesses(Scope::of(scope.run)), "process")};
    if (const tally::TableCalls& made = tally::tableCallsOf(scope); !made.stages.empty())
        parts.push_back((scope.has(Caveat::UpperBound) ? "at most " : "") + counted(made.calls(), "call"));
    const io::Traces& traces = io::tracesOf(scope);
    std::int64_t traced = 0;
    traces.forEachHistogram([&](const io::StagedTrace&, const io::Histograms& histograms) {
        for (const std::int64_t inBand : histograms.durations) traced += inBand;
    });
    if (!traces.slices.empty()) parts.push_back(counted(traced, "traced call"));
    return joined(parts, " · ");
}

}  // namespace stagescope
