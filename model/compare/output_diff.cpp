#include "model/compare/output_diff.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/proof/stored_runs.h"
#include "model/queries/keyed_sums.h"
#include "model/queries/noted_views.h"
#include "model/run/columns.h"

namespace stagescope {
namespace {

using Result = OutputComparison::Result;

std::string_view wordFor(Result result) {
    constexpr std::array<std::string_view, 7> inOrder = {"changed", verdict::added, verdict::gone, "unstable",
                                                         "unsure",  "ignored",      verdict::same};
    return inOrder.at(static_cast<std::size_t>(result));
}

Table tableOf(const ProofNotes& notes) {
    Table table(
        {columns::stage,
         outputFileColumn,
         {"verdict", "Verdict", Unit::Text,
          "Unstable: it varies between executions of the same code. Unsure: it could not be compared."},
         {"bytes_before", "Size before", Unit::Bytes, "Its size from the baseline's code."},
         {"bytes_after", "Size after", Unit::Bytes, "Its size in the later run."},
         {.name = "sha256_before", .title = "SHA-256 before", .detail = true},
         {.name = "sha256_after", .title = "SHA-256 after", .detail = true},
         {"detail", "Detail", Unit::Text, "Where the content differs, and by how much."}});
    table.whyEmpty = "Neither run has an output.";
    const auto size = [](const std::optional<OutputNote>& note) { return note ? Cell(note->bytes) : Cell(); };
    const auto hash = [](const std::optional<OutputNote>& note) {
        return note ? textOrNothing(note->sha256) : Cell();
    };
    for (const OutputComparison& output : notes.outputs) {
        const std::string detail =
            output.setAside.empty() ? output.detail : "set aside: " + joined(output.setAside, ", ");
        table.addRow(rowKey({output.stage, output.file}),
                     {output.stage, output.file, wordFor(output.result), size(output.before),
                      size(output.after), hash(output.before), hash(output.after), textOrNothing(detail)});
    }
    return table;
}

std::string countsOf(const ProofNotes& notes) {
    std::map<Result, std::vector<std::string>> labels;
    for (const OutputComparison& output : notes.outputs) labels[output.result].push_back(labelOf(output));
    std::vector<std::string> parts;
    for (const auto& [result, files] : labels) {
        const std::string count = withThousands(std::ssize(files));
        parts.push_back(result == Result::Same
                            ? count + " identical"
                            : fmt::format("{} {} ({})", count, wordFor(result), listed(files)));
    }
    return parts.empty() ? "none" : joined(parts, "; ");
}

}  // namespace

OutputDiff OutputDiff::of(const RunDiff& diff) {
    const Run& before = *diff.before.run;
    const Run& after = *diff.after.run;
    const ProofNotes notes = proofNotesOf(before, after, diff.after.selection.stage, {diff.ignoredOutputs});
    const auto hasNotes = [](const Run& run) {
        return std::ranges::any_of(run.recordings,
                                   [](const StageEntry& one) { return one.outputs.has_value(); });
    };
    return {tableOf(notes), hasNotes(before) || hasNotes(after) ? "Outputs: " + countsOf(notes) + "." : "",
            Verdict::of(notes)};
}

}  // namespace stagescope
