#include "model/run/views.h"

#include <QString>

#include "model/base/text.h"
#include "model/daffodil/columns.h"
#include "model/daffodil/creation_tables.h"
#include "model/daffodil/process_tables.h"
#include "model/io/process_tables.h"
#include "model/run/elapsed.h"
#include "model/table/join.h"

namespace stagescope {
namespace {

bool always(const Run& /*run*/) {
    return true;
}

template <Table (*build)(const io::Profile&, const io::Focus&)>
Table ofTraces(const Scope& scope) {
    return build(scope.io, {});
}

/// A run has the columns of its profiles, of its traces, or of both. Whatever is traced is counted as a
/// process.
Table ofEither(const Run& run, Table profiled, Table traced, const std::vector<std::string>& order = {}) {
    if (hasProfiles(run) && hasTraces(run)) return joinTables(profiled, traced, {"processes"}, order);
    return hasProfiles(run) ? std::move(profiled) : std::move(traced);
}

Table stages(const Scope& scope) {
    const Run& run = *scope.run;
    const Table figures = ofEither(run, daffodil::stagesTable(scope.profile),
                                   io::stagesTable(scope.io, run.stages), run.stages);
    Column status = daffodil::columns::status;
    status.detail = run.caveats.empty();
    Table ofRun({status, daffodil::columns::elapsed});
    const Elapsed elapsed = Elapsed::of(scope);
    for (RowIndex row = 0; row < figures.rowCount(); ++row) {
        const std::string_view stage = figures.key(row);
        const auto name = run.names.find(stage);
        const auto seconds = elapsed.ofStages.find(stage);
        ofRun.addRow(stage, {statusOf(name ? caveatsOfStage(run.caveats, *name) : daffodil::Caveats()),
                             seconds != elapsed.ofStages.end() ? Cell(seconds->second) : Cell()});
    }
    return joinTables(figures, ofRun, {"status", "elapsed_seconds"});
}

template <Table (*build)(const daffodil::Profile&)>
Table ofProfile(const Scope& scope) {
    return build(scope.profile);
}

/// Unticked processes are listed too: this is where they are ticked again.
Table processes(const Scope& scope) {
    const Run& run = *scope.run;
    std::vector<daffodil::ProcessEntry> entries = run.processes;
    if (const auto& stage = scope.selection.stage) {
        std::erase_if(entries, [&](const auto& entry) { return run.names[entry.process->stage] != *stage; });
    }
    const bool allTicked = scope.selection.unticked.empty() || !hasTraces(run);
    const io::Profile traces =
        allTicked ? scope.io : Scope::of(scope.run, {scope.selection.stage, {}, scope.selection.interval}).io;
    return ofEither(run, daffodil::processesTable(entries, run.names), io::processesTable(traces));
}

Table problems(const Scope& scope) {
    constexpr std::array<std::string_view, 3> kinds = {"note", "warning", "damaged"};
    Table table({{"kind", "Kind", Unit::Text,
                  "Damaged: figures are missing. Warning: figures need care. Note: the figures are right."},
                 {"file", "File", Unit::Text, "The file it concerns."},
                 {"line", "Line", Unit::Id, "Where in the file."},
                 {"cause", "Cause", Unit::Text, "What is wrong."},
                 {"action", "What was done", Unit::Text, "What that means for the figures."}});
    table.whyEmpty = "Every file was read whole.";
    for (const Severity severity : {Severity::Damaged, Severity::Warning, Severity::Note}) {
        for (const Problem& problem : scope.run->problems) {
            if (problem.severity != severity) continue;
            const auto asUtf8 = [](const std::string& bytes) {
                return QString::fromStdString(bytes).toStdString();
            };
            const std::string file = asUtf8(problem.file.filename());
            table.addRow(
                problem.sentence(),
                {kinds.at(static_cast<std::size_t>(severity)), file.empty() ? Cell() : Cell(file),
                 problem.line > 0 ? Cell(problem.line) : Cell(), asUtf8(problem.cause), problem.action});
        }
    }
    return table;
}

}  // namespace

bool hasProfiles(const Run& run) {
    return !run.parts.empty();
}

bool hasTraces(const Run& run) {
    return !run.traces.empty();
}

Table totalsTable(const Scope& scope) {
    const auto elapsed = Elapsed::of(scope).total;
    Table ofRun(
        {daffodil::columns::processes,
         {"stages", "Stages", Unit::Count, "Stages with a process that counts."},
         daffodil::columns::meaning(daffodil::columns::elapsed, "The time in which any stage was running. " +
                                                                    daffodil::columns::elapsed.meaning)});
    ofRun.addRow("", {static_cast<std::int64_t>(scope.processCount()), std::int64_t{stages(scope).rowCount()},
                      elapsed ? Cell(*elapsed) : Cell()});
    return joinTables(ofRun,
                      ofEither(*scope.run, daffodil::totalsTable(scope.profile), io::totalsTable(scope.io)));
}

Table elapsedTimesTable(const Scope& scope) {
    const Table all = stages(scope);
    const Run& run = *scope.run;
    const auto shareColumn = [](const std::string& name, const std::string& title) {
        return Column{name, title, Unit::Seconds,
                      "The elapsed time, in the share that this has of the process time."};
    };
    std::vector<Column> heading = {daffodil::columns::stage};
    if (hasProfiles(run)) heading.push_back(shareColumn("daf_seconds", "Share in Daf"));
    if (hasTraces(run)) heading.push_back(shareColumn("io_seconds", "Share in I/O"));
    heading.push_back(hasTraces(run) ? daffodil::columns::elapsed : shareColumn("other_seconds", "The rest"));
    Table table(heading);
    table.whyEmpty = all.whyEmpty;
    for (RowIndex row = 0; row < all.rowCount(); ++row) {
        const Cell& elapsed = all.at(row, "elapsed_seconds");
        std::vector<Cell> cells = {all.key(row)};
        for (const Column& column : std::span(heading).subspan(1)) {
            const Cell& seconds = all.at(row, column.name);
            const Cell share = quotient(numberOf(seconds), numberOf(all.at(row, "seconds")));
            const bool isKnown = !isAbsent(seconds) && !isAbsent(share) && !isAbsent(elapsed);
            // Threads can make a part exceed the whole.
            const Cell part = isKnown ? Cell(std::min(1.0, numberOf(share)) * numberOf(elapsed)) : Cell();
            cells.push_back(column.name == "elapsed_seconds" ? elapsed : part);
        }
        table.addRow(all.key(row), cells);
    }
    return table;
}

const std::vector<View>& allViews() {
    static const std::vector<View> views = {
        {"stages",
         "Stages",
         stages,
         always,
         "",
         {"calls", "tables", "daf_seconds", "io_calls", "bytes", "io_seconds", "seconds", "elapsed_seconds"}},
        {"processes", "Processes", processes, always},
        {"methods",
         "Methods",
         ofProfile<daffodil::methodsTable>,
         hasProfiles,
         "seconds",
         {"calls", "seconds"}},
        {"sites",
         "Call sites",
         ofProfile<daffodil::sitesTable>,
         hasProfiles,
         "seconds",
         {"calls", "seconds"}},
        {"tables",
         "Creation lines",
         ofProfile<daffodil::creationLinesTable>,
         hasProfiles,
         "tables",
         {"tables", "seconds"}},
        {"ops", "Operations", ofProfile<daffodil::opsTable>, hasProfiles, "calls"},
        {"sizes", "Size bands", ofProfile<daffodil::sizesTable>, hasProfiles, "tables_by_rows"},
        {"io-calls",
         "I/O calls",
         ofTraces<io::callsTable>,
         hasTraces,
         "seconds",
         {"calls", "bytes", "seconds"}},
        {"io-files", "Files", ofTraces<io::filesTable>, hasTraces, "seconds", {"calls", "bytes", "seconds"}},
        {"io-callers",
         "Callers",
         ofTraces<io::callersTable>,
         hasTraces,
         "seconds",
         {"calls", "bytes", "seconds"}},
        {"io-sizes",
         "Transfer sizes",
         ofTraces<io::sizesTable>,
         hasTraces,
         "calls",
         {"calls", "bytes", "seconds"}},
        {"problems", "Problems", problems, always},
    };
    return views;
}

const View& findView(std::string_view name) {
    std::vector<std::string> names;
    for (const View& view : allViews()) {
        if (view.name == name) return view;
        names.emplace_back(view.name);
    }
    throw UsageError("There is no view " + excerpt(name) + "; the views are " + listed(names, names.size()) +
                     ".");
}

}  // namespace stagescope
