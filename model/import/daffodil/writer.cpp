#include "model/import/daffodil/writer.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/import/daffodil/marks.h"
#include "model/import/daffodil/sections.h"
#include "model/run/tally/table_calls.h"
#include "model/table/markdown.h"

namespace stagescope::daffodil {
namespace {

struct Speller {
    const Names& names;
    std::string operator()(NameId name) const { return std::string(names[name]); }
    std::string operator()(Count count) const { return std::to_string(count); }
    std::string operator()(double seconds) const { return spelledAsReal(seconds); }
};

template <class Row>
std::string tableOf(const std::vector<Row>& rows, const Speller& spell) {
    if (rows.empty()) return "*(no rows)*\n";
    std::vector<std::vector<std::string>> grid(1);
    forEachField([&](std::string_view column, const auto&) { grid.back().emplace_back(column); },
                 rows.front());
    for (const Row& row : rows) {
        auto& cells = grid.emplace_back();
        forEachField([&](std::string_view, const auto& field) { cells.push_back(spell(field)); }, row);
    }
    const std::string alignment(grid.front().size(), '>');
    return markdown::pipeTable(std::move(grid), alignment);
}

}  // namespace

std::string writeProfile(const Scope& scope) {
    const LibraryCalls profile = tableCallsOf(scope).of(libraries::daffodil);
    std::string text;
    // What gave rise to a caveat is not in the combined tables, so the caveat has to travel with them.
    for (const NameId stage : profile.stages) {
        for (const auto& [name, caveat] : caveatsOfStage(profile.caveats, stage)) {
            text += fmt::format("{} {}\n\n", markOf(caveat), profile.name(name));
        }
    }
    const auto& processes = profile.byStage->processes;
    if (std::any_of(processes.begin(), processes.end(),
                    [](const ProcessRow& one) { return one.namesake > 0; }))
        text += fmt::format("{}\n\n", namesakesMark);
    forEachSection(
        [&](const auto& rows) {
            text += fmt::format("## {}\n\n\n{}\n\n", sectionOf<RowOf<decltype(rows)>>,
                                tableOf(rows, {*profile.names}));
        },
        *profile.byStage);
    text.pop_back();
    return text;
}

}  // namespace stagescope::daffodil
