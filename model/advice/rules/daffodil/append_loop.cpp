#include "model/advice/rules/daffodil/appends.h"
#include "model/python/flow/arguments.h"
#include "model/python/flow/bindings.h"
#include "model/python/flow/loops.h"

namespace stagescope::advice {
namespace {

const Pattern append{"$table.append($row)"};
const Pattern newTable{"Daf(...)", "$_.Daf(...)"};

/// Stands for the keys of a row of some table, which are not known but are the same in each.
const std::string keysOfARow = "\n";

using Keys = std::optional<std::vector<std::string>>;

/// The value of a variable or an attribute that can have only one; otherwise the code itself.
Code resolved(Program& program, const Code& code) {
    if (const Code value = valueOf(code)) return value;
    const Code store = code->is("Attribute") ? program.onlyStoreOf(code) : Code();
    return store ? store.parent().child("value") : code;
}

/// Whether the code does nothing to a dict but read it, pass it to `append`, and set the same keys each time.
bool keepsItsKeys(const Code& name, std::vector<std::string>& added) {
    const Node& binding = *name.variable().bindings.front();
    const Node& block = statementOf(binding).is("For") ? statementOf(binding) : *statementOf(binding).parent;
    return std::ranges::all_of(
        readsInLoop(name.at(binding)).value_or(name.variable().loads), [&](const Node* use) {
            const Node& parent = *use->parent;
            if (parent.is("Subscript") && parent["ctx"] == "Store") {
                added.push_back(parent.child("slice")["value"]);
                return isText(parent.child("slice")) && statementOf(parent).parent == &block &&
                       use->begin < name->begin;
            }
            return (parent.is("Subscript") && parent["ctx"] == "Load") || use == name.node ||
                   use->field == "test" || parent.isAny({"Dict", "Compare", "UnaryOp"}) ||
                   methodOf(callOn(*use)) == "get";
        });
}

/// The items that a loop gives to this variable, through `zip` and `enumerate`.
Code itemsOf(const Code& target) {
    if (target->field == "target") return target.parent().child("iter");
    const Code items = target->parent->is("Tuple") ? itemsOf(target.parent()) : Code();
    const std::size_t place =
        std::ranges::find(target->parent->children, target.node) - target->parent->children.begin();
    if (items && callsBuiltin(items, {"zip"})) return items.at(argumentOf(*items, place, ""));
    return items && callsBuiltin(items, {"enumerate"}) && place == 1 ? items.child("args") : Code();
}

/// In order. None unless the source shows that each dict has just these.
Keys keysOf(Program& program, const Code& dict, int depth = 0) {
    constexpr int deepest = 4;
    std::vector<std::string> keys;
    if (depth > deepest) return {};
    if (dict->is("Dict")) {
        const Nodes names = dict->list("keys");
        for (std::size_t place = 0; place < names.size(); ++place) {
            Keys more;
            if (isText(*names[place])) {
                more = Keys({(*names[place])["value"]});
            } else if (names[place]->is("NoneType")) {  // `**other`
                more = keysOf(program, dict.at(*dict->list("values")[place]), depth + 1);
            }
            if (!more) return {};
            keys.insert(keys.end(), more->begin(), more->end());
        }
        return keys;
    }
    if (dict->is("Name") && dict.variable().bindings.size() == 1 && !parameterOf(dict)) {
        const Code items = itemsOf(dict.at(*dict.variable().bindings.front()));
        Keys first;
        if (!items) {
            first = keysOf(program, dict.at(dict.variable().onlyValue()), depth + 1);
        } else if (methodOf(*resolved(program, items)) == "to_lod") {
            first = Keys({keysOfARow});
        }
        return first && keepsItsKeys(dict, *first) ? first : std::nullopt;
    }
    const Code function = dict->is("Call") ? program.functionNamedBy(dict.child("func")) : Code();
    if (!function || !isPlainFunction(*function)) return {};
    std::set<Keys> returned;
    for (const Node* node : function->all()) {
        if (node->is("Return") && node->child("value") && node->child("value")["type"] != "NoneType")
            returned.insert(node->child("value").is("Dict")
                                ? keysOf(program, function.at(node->child("value")), depth + 1)
                                : std::nullopt);
    }
    return returned.size() == 1 ? *returned.begin() : std::nullopt;
}

/// Whether the source shows that each row is whole and in order. The fast form checks little of that.
bool rowsFit(const Subject& stage, const Code& row, const Tables& tables) {
    const auto isStarred = [](const Node* item) { return item->isAny({"Starred", "Dict"}); };
    if (row->is("List"))
        return std::ssize(row->children) == tables.mostColumns &&
               std::ranges::none_of(row->children, isStarred);
    const Keys keys = keysOf(stage.program, row);
    const Code making = stage.source.onlyAt(tables.path.front(), newTable);
    if (!keys || !making) return false;
    const auto isAppend = [](const Site* use) {
        return use->is({"append", "extend", "concat", "record_append", "set_cols", "insert_col"});
    };
    if (argumentCount(*making) == 0) return std::ranges::count_if(tables.uses, isAppend) == 1;
    const Code columns = resolved(stage.program, making.at(keywordArgument(*making, "cols")));
    return columns->isAny({"List", "Tuple"}) && std::ssize(*keys) == tables.mostColumns &&
           std::ranges::equal(columns->children, *keys, {},
                              [](const Node* name) { return isText(*name) ? (*name)["value"] : ""; });
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    constexpr Count fewestEach = 100;
    const auto isFilled = [&](const Tables* tables) {
        return !tables->isKeyed && site.calls >= fewestEach * tables->tables;
    };
    const auto filled = std::ranges::find_if(site.on, isFilled);
    if (site.method != "append" || filled == site.on.end() || !site.took.empty()) return {};
    const Code call = stage.source.callOf(site);
    if (keywordArgument(*call, "fast")) return {};
    Sighting sighting = Sighting::of({&site}, 1.25,
                                     fmt::format("{} to {} took {}.", counted(site.calls, "append"),
                                                 (*filled)->name, formatSeconds(site.seconds)));
    sighting.inferred = "which table it was";
    sighting.leastDaffodil = "0.7.0";
    const Match match = append.match(call);
    if (!match) return sighting.withoutPatch(call ? otherArguments : notInSource);
    sighting.words = {{"table", match["table"].text()},
                      {"row", match["row"]->is("Name") ? match["row"].text() : "row"}};
    if (!stage.hasDaffodil("0.7.0")) return sighting.withoutPatch("the run's Daffodil is too old");
    if (site.on.size() != 1 || site.raised > 0 || !rowsFit(stage, match["row"], **filled))
        return sighting.withoutPatch("the source does not show that each row has every column, in order");
    sighting.fix = Fix::patch("Each row has every column, in the table's order.",
                              "The source builds each row so, and the table was as wide as that.");
    keepLastRow(sighting.fix, match);
    return sighting.fix.addArgument(call, "fast=True") ? sighting : sighting.withoutPatch(awkwardLayout);
}

}  // namespace

extern const Rule appendLoop = {
    .name = "append-loop",
    .library = &libraries::daffodil,
    .habit = "Each of many appends checks its row",
    .cheaper = "{table}.append({row}, fast=True)",
    .equalWhen =
        "Each row has every column, in the table's order. A row that is a list is not changed later.",
    .atSite = find};

}  // namespace stagescope::advice
