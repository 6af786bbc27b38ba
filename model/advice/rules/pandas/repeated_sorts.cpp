#include "model/advice/rules/rule.h"
#include "model/python/flow/call_chain.h"

namespace stagescope::advice {
namespace {

bool isSort(const Code& call) {
    return methodOf(*call) == "sort_values";
}

struct Key {
    std::string column, isAscending;  // as code
};

/// None unless the call spells them all out, and asks for nothing else.
std::vector<Key> keysOf(const Code& sort) {
    const auto itemsOf = [](const Node& node) { return node.is("List") ? node.children : Nodes{&node}; };
    const Node& ascending = keywordArgument(*sort, "ascending");
    const Nodes columns = itemsOf(argumentOf(*sort, 0, "by"));
    const Nodes orders = ascending.is("List") ? ascending.children : Nodes(columns.size(), &ascending);
    const auto isKnown = [](const Node* named) {
        return isAmong((*named)["arg"], "by ascending kind inplace");
    };
    if (sort->list("args").size() > 1 || orders.size() != columns.size() ||
        !std::ranges::all_of(sort->list("keywords"), isKnown))
        return {};
    std::vector<Key> keys;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!isText(*columns[i]) || (*orders[i] && (*orders[i])["type"] != "bool")) return {};
        keys.push_back(
            {literal(*sort.module, (*columns[i])["value"]), *orders[i] ? (*orders[i])["value"] : "True"});
    }
    return keys;
}

/// The table that a statement sorts and leaves under the same name; empty for any other statement.
std::string tableSortedBy(const Code& statement) {
    const Code sort = statement.child("value");
    if (!isSort(sort) || !isReference(*sort.receiver())) return {};
    const bool staysInPlace = keywordArgument(*sort, "inplace")["value"] == "True";
    const bool isAssignedBack = statement->is("Assign") && statement->list("targets").size() == 1 &&
                                statement.child("targets").text() == sort.receiver().text();
    return (staysInPlace ? statement->is("Expr") : isAssignedBack) ? sort.receiver().text() : "";
}

/// The sort that gets the result of this one at once.
Code nextSortOf(const Code& sort) {
    if (const Code chained = sort.at(callOn(*sort)); isSort(chained)) return chained;
    const Code next = sort.at(nextStatement(statementOf(*sort)));
    const std::string table = sort->parent == &statementOf(*sort) ? tableSortedBy(sort.parent()) : "";
    return !table.empty() && table == tableSortedBy(next) && next->kind == sort->parent->kind
               ? next.child("value")
               : Code();
}

/// The last sort decides first.
std::string argumentsForAll(const std::vector<Code>& sorts) {
    std::vector<std::string> columns, orders;
    for (std::size_t place = sorts.size(); place-- > 0;) {
        const std::vector<Key> keys = keysOf(sorts[place]);
        if (keys.empty()) return {};
        for (const Key& key : keys) {
            if (std::ranges::count(columns, key.column) > 0) continue;
            columns.push_back(key.column);
            orders.push_back(key.isAscending);
        }
    }
    std::string arguments = "[" + joined(columns, ", ") + "]";
    if (std::ranges::count(orders, "False") > 0) arguments += ", ascending=[" + joined(orders, ", ") + "]";
    // Only a sort by several columns is stable by itself.
    if (columns.size() == 1) arguments += ", kind=" + literal(*sorts.back().module, "stable");
    return arguments + (keywordArgument(*sorts.back(), "inplace")["value"] == "True" ? ", inplace=True" : "");
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    const std::vector<Code> onLine =
        site.method == "sort_values" ? stage.source.allAt(site.path.front(), isSort) : std::vector<Code>();
    if (onLine.empty()) return {};
    std::vector<Code> sorts{std::ranges::min(onLine, {}, [](const Code& sort) { return sort->end; })};
    while (const Code next = nextSortOf(sorts.back())) sorts.push_back(next);
    if (sorts.size() == 1) return {};
    const std::string arguments = argumentsForAll(sorts);
    if (arguments.empty()) return stage.passOver(site.path, otherArguments);
    const Code &first = sorts.front(), &last = sorts.back();
    const std::map<int, std::string>& comments = first.module->syntax->comments;
    const std::size_t start = startOfLastName(first->child("func"));
    const std::string_view replacedCode =
        std::string_view(first.module->syntax->source).substr(start, last->end - start);
    if (comments.lower_bound(first->line) != comments.lower_bound(last->endLine) ||
        isInFormattedString(*first) ||
        std::ranges::count(replacedCode, '(') != std::ranges::count(replacedCode, ')'))
        return stage.passOver(site.path, awkwardLayout);

    std::vector<const Site*> sites{&site};
    for (const Site* other :
         stage.facts.sitesBeside(site.path, site.path.front().line, stage.source.stepOf(last).line)) {
        if (other != &site && other->method == site.method) sites.push_back(other);
    }
    Sighting sighting = Sighting::of(sites, 1.2,
                                     fmt::format("It took {} to sort one table {} times in a row.",
                                                 formatSeconds(secondsOf(sites)), sorts.size()));
    Fix patch = Fix::patch(
        "Each sort keeps the order of the rows that tie in it, as one does with kind='stable' or several "
        "columns.",
        "A run does not note what cells hold.");
    patch.add(*first.module, {start, last->end, "sort_values(" + arguments + ")"});
    if (last->contains(*first)) {
        patch.keep(last);
    } else {
        patch.keepAfter(last.parent(), last.receiver().text());
    }
    sighting.takePatch(patch, *first.module);
    return sighting;
}

}  // namespace

extern const Rule repeatedSorts = {.name = "repeated-sorts",
                                   .library = &libraries::pandas,
                                   .habit = "A table is sorted several times in a row",
                                   .cheaper = "{instead}",
                                   .equalWhen = "The sorts are stable.",
                                   .atSite = find};

}  // namespace stagescope::advice
