#include "model/advice/rules/rule.h"
#include "model/python/flow/bindings.h"
#include "model/python/imports.h"
#include "model/python/long_lines.h"

namespace stagescope::advice {
namespace {

const Pattern storing{"$table[$name] = $value"};

/// Whether the loop uses the table in a way that could see a column which it adds.
bool maySeeNewColumns(const Code& loop, const Match& store) {
    const Variable& table = store["table"].variable();
    return table.isBoundIn(*loop) || std::ranges::any_of(table.loads, [&](const Node* load) {
               if (!loop->contains(*load) || load == store["table"].node) return false;
               const auto isSetInLoop = [&](const Node* binding) {
                   return loop->contains(*binding) && binding->field != "target";
               };
               const Code key = loop.at(load->parent->child("slice"));
               const bool readsOther =
                   (*load->parent)["ctx"] == "Load" &&
                   (key->is("Constant") ||
                    (key->is("Name") && std::ranges::none_of(key.variable().bindings, isSetInLoop))) &&
                   key.text() != store["name"].text();
               return !readsOther && (*load->parent)["attr"] != "index";
           });
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    constexpr Count fewestColumns = 100;
    const Tables* tables = onlyTableOf(site);
    if (site.method != "[]=" || !tables || std::min(site.calls, tables->mostColumns) < fewestColumns)
        return {};
    const Code target =
        stage.source.onlyAt(site.path.front(), [](const Code& code) { return (*code)["ctx"] == "Store"; });
    const Match store = storing.match(target.parent());
    const Nodes loops = loopsAround(*target);
    if (!store || loops.empty() || !store["table"]->is("Name") || isText(*store["name"])) return {};
    const Code table = store["table"];
    const auto isAssignedHere = [&](const Node* binding) {
        return !binding->is("arg") && &scopeOf(*binding) == &scopeOf(*table);
    };
    if (!std::ranges::all_of(table.variable().bindings, isAssignedHere))
        return stage.passOver(site.path, "other code holds the table");
    Code loop;
    for (const Node* outer : loops) {
        const auto leaves = [](const Node& node) { return node.isAny({"Return", "Yield"}); };
        if (maySeeNewColumns(target.at(*outer), store) || anyIn(*outer, leaves) ||
            !Layout(*target.module).standsAlone(*outer))
            break;
        loop = target.at(*outer);
    }
    const std::string pandas = nameOfImport(*target.module, "pandas");
    if (!loop || pandas.empty())
        return stage.passOver(site.path, "the loop may read the columns that it adds");
    const std::string columns = stage.names.nameFor(loop, "new_columns", table.text());
    Fix patch = Fix::patch(
        "Each column is new, no value is changed once it is added, and no other variable holds the table.",
        "A run does not note the names of columns.");
    patch.addLineBefore(loop, columns + " = {}");
    patch.replace(table, columns);
    const bool startsEmpty =
        lastNameOf(valueOf(table)->child("func")) == "DataFrame" && argumentCount(*valueOf(table)) == 0;
    const std::string whole =
        startsEmpty ? fmt::format("{}.DataFrame({})", pandas, columns)
                    : fmt::format("{0}.concat([{1}, {0}.DataFrame({2}, index={1}.index)], axis=1)", pandas,
                                  table.text(), columns);
    patch.addLineAfter(loop, assignmentBefore(loop, table.text(), whole));
    patch.keepAfter(loop, table.text());
    Sighting sighting = Sighting::of({&site}, 5,
                                     fmt::format("It took {} to add {}, one at a time.",
                                                 formatSeconds(site.seconds), counted(site.calls, "column")));
    sighting.takePatch(patch, *table.module);
    return sighting;
}

}  // namespace

extern const Rule columnLoop = {.name = "column-loop",
                                .library = &libraries::pandas,
                                .habit = "Many columns are added one at a time",
                                .cheaper = "{instead}",
                                .equalWhen = "The loop does not read the columns that it adds.",
                                .atSite = find};

}  // namespace stagescope::advice
