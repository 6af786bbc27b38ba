#include "model/run/views.h"

#include "model/base/text.h"
#include "model/daffodil/creation_tables.h"
#include "model/daffodil/process_tables.h"

namespace stagescope {
namespace {

bool always(const Run& /*run*/) {
    return true;
}

bool hasProfiles(const Run& run) {
    return !run.parts.empty();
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
    return daffodil::processesTable(entries, run.names);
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
            const std::string file = problem.file.filename().string();
            table.addRow(problem.sentence(),
                         {kinds.at(static_cast<std::size_t>(severity)), file.empty() ? Cell() : Cell(file),
                          problem.line > 0 ? Cell(problem.line) : Cell(), problem.cause, problem.action});
        }
    }
    return table;
}

}  // namespace

const std::vector<View>& allViews() {
    static const std::vector<View> views = {
        {"stages",
         "Stages",
         ofProfile<daffodil::stagesTable>,
         always,
         "",
         {"calls", "tables", "daf_seconds", "seconds"}},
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
