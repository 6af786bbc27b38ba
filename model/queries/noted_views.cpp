#include "model/queries/noted_views.h"

#include "model/queries/keyed_sums.h"
#include "model/run/columns.h"
#include "model/run/manifest/stage_notes.h"
#include "model/run/recorded/figures.h"

namespace stagescope {
namespace {

std::string_view noteOn(const OutputNote& output) {
    if (output.isUnstable) return "unstable";
    if (output.wasWrittenOnce) return "once";
    if (output.action == OutputNote::Action::Appended) return "appended";
    if (output.action == OutputNote::Action::Updated) return "updated";
    return output.action == OutputNote::Action::Deleted ? "deleted" : "";
}

Table outputs(const Scope& scope) {
    Table table(
        {columns::stage,
         outputFileColumn,
         {.name = "bytes", .title = "Size", .unit = Unit::Bytes, .meaning = "Its size.", .additive = true},
         {"sha256", "SHA-256", Unit::Text, "The hash of its bytes."},
         {"note", "Note", Unit::Text,
          "Unstable: it differed between repeats of the same code. Appended: the size and hash are of the "
          "new part."}});
    table.whyEmpty = "No output was noted.";
    for (const std::string& stage : notedStages(*scope.run, scope.selection)) {
        for (const auto& [file, output] :
             outputsOf(*scope.run, stage).value_or(std::map<std::string, OutputNote>())) {
            if (output.isStream() && output.bytes == 0) continue;
            table.addRow(rowKey({stage, file}), {stage, file, output.bytes, textOrNothing(output.sha256),
                                                 textOrNothing(noteOn(output))});
        }
    }
    return table;
}

Table inputs(const Scope& scope) {
    Table table(
        {columns::stage,
         {"file", "Input", Unit::Text, "A file that the stage read, other than its code.", true},
         {.name = "bytes", .title = "Size", .unit = Unit::Bytes, .meaning = "Its size.", .additive = true}});
    table.whyEmpty = "No input was noted.";
    std::set<std::string> listed;
    for (const StageEntry& recording : scope.run->recordings) {
        if (!recording.watched || recording.stage != scope.selection.stage.value_or(recording.stage))
            continue;
        for (const InputNote& input : recording.watched->inputs) {
            const std::string key = rowKey({recording.stage, input.file});
            if (input.wasRead && listed.insert(key).second)
                table.addRow(key, {recording.stage, input.file, input.bytes ? Cell(*input.bytes) : Cell()});
        }
    }
    return table;
}

Table repeats(const Scope& scope) {
    Table table({columns::stage,
                 {"repeat", "Repeat", Unit::Id, "Its number.", true},
                 columns::meaning(columns::elapsed, "How long the stage took with no recorder."),
                 {"queued_seconds", "Queued", Unit::Seconds,
                  "The part of that in which it waited for a free core, or for the rehearsal."},
                 recording::columns::cpu,
                 recording::columns::peak});
    table.whyEmpty = "No stage was recorded with --repeat.";
    for (const std::string& stage : notedStages(*scope.run, scope.selection)) {
        std::int64_t number = 0;
        for (const Repeat& repeat : repeatsOf(*scope.run, stage)) {
            ++number;
            table.addRow(rowKey({stage, std::to_string(number)}),
                         {stage, number, repeat.elapsedSeconds, repeat.queuedSeconds, repeat.cpuSeconds,
                          cellOf(repeat.peakBytes, Unit::Bytes)});
        }
    }
    return table;
}

}  // namespace

View inputsView() {
    return {.name = "inputs",
            .title = "Inputs",
            .build = inputs,
            .needs = &topics::recordings,
            .isInRunReport = false};
}

View outputsView() {
    return {.name = "outputs",
            .title = "Outputs",
            .build = outputs,
            .needs = &topics::recordings,
            .diffed = {"bytes"},
            .isInRunReport = false,
            .isInDiffReport = false};
}

View repeatsView() {
    return {.name = "repeats",
            .title = "Repeats",
            .build = repeats,
            .needs = &topics::recordings,
            .isInRunReport = false};
}

}  // namespace stagescope
