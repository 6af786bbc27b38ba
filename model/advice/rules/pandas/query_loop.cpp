#include "model/advice/rules/rule.h"
#include "model/python/flow/call_chain.h"

namespace stagescope::advice {
namespace {

const Pattern querying{"$table.query($text)"};

/// One side of a comparison as Python: a column, a variable, a number or a text. Empty for anything else.
std::string operandOf(std::string_view word, const Code& table) {
    const auto isOfName = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (word.empty()) return {};
    const bool isText =
        word.size() > 1 && (word[0] == '\'' || word[0] == '"') && word.find(word[0], 1) == word.size() - 1;
    if (isText) return word.find('\\') == std::string_view::npos ? std::string(word) : "";
    if (word.find_first_not_of("-.0123456789") == std::string_view::npos || word == "True" || word == "False")
        return std::string(word);
    const std::string name(word.substr(word.starts_with('@') ? 1 : 0));
    if (!std::ranges::all_of(name, isOfName) || name == "index" || name == "None" || name == "inf") return {};
    if (!word.starts_with('@')) return fmt::format("{}[{}]", table.text(), literal(*table.module, name));
    // In a query, being equal to a list means being in it.
    const Variable* variable = table.module->scopes.find(scopeOf(*table), name);
    if (!variable) variable = table.module->scopes.find(table.module->syntax->module(), name);
    return variable && !variable->onlyValue().isAny({"List", "Tuple", "Set", "ListComp"}) ? name : "";
}

/// For comparisons that are joined by `and`. Empty for any other query.
std::string maskOf(const std::string& query, const Code& table) {
    const std::string tests = replaced(query, " and ", "&");
    std::vector<std::string> parts;
    for (const std::string_view test : split(tests, '&')) {
        const std::size_t sign = test.find_first_of("<>=!");
        const std::size_t after = test.find_first_not_of("<>=!", sign);
        if (after == std::string_view::npos) return {};
        const std::string left = operandOf(trimmed(test.substr(0, sign)), table);
        const std::string right = operandOf(trimmed(test.substr(after)), table);
        if (left.empty() || right.empty() || !(left.ends_with(']') || right.ends_with(']'))) return {};
        parts.push_back(fmt::format("{} {} {}", left, test.substr(sign, after - sign), right));
    }
    return parts.size() == 1 ? parts.front() : "(" + joined(parts, ") & (") + ")";
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    constexpr Count fewestCalls = 20;
    constexpr double secondsToParse = 0.7e-3;
    if (site.method != "query" || site.calls < fewestCalls) return {};
    const double share =
        std::min(0.8, numberOf(quotient(secondsToParse * static_cast<double>(site.calls), site.seconds)));
    Sighting sighting = Sighting::of(
        {&site}, 1 / (1 - share),
        fmt::format("{} of query took {} each, on tables of up to {}.", counted(site.calls, "call"),
                    formatSeconds(site.seconds / static_cast<double>(site.calls)),
                    counted(site.mostRows, "row")));
    const Code call = stage.source.callOf(site);
    const Match match = querying.match(call);
    if (!call) return sighting.withoutPatch(notInSource);
    sighting.words["table"] = call.receiver().text();
    if (!match) return sighting.withoutPatch(otherArguments);
    const Code table = match["table"];
    if (!isReference(*table) || table->begin != call->begin || isInFormattedString(*call))
        return sighting.withoutPatch(awkwardLayout);
    const std::string mask = isText(*match["text"]) ? maskOf((*match["text"])["value"], table) : "";
    if (mask.empty())
        return sighting.withoutPatch("the query is more than comparisons of single values, joined by 'and'");
    sighting.fix = Fix::patch(
        "Each name in the query is a column, not the index, and no variable in it is a list.",
        "A run does not note the names of columns. If one is not a column, the patch raises an error.");
    sighting.fix.add(*call.module, {table->end, call->end, "[" + mask + "]"});
    sighting.fix.keep(call);
    return sighting;
}

}  // namespace

extern const Rule queryLoop = {.name = "query-loop",
                               .library = &libraries::pandas,
                               .habit = "A query is parsed again and again",
                               .cheaper = "{table}[{table}[column] > value]  # the same test, as a mask",
                               .equalWhen = "The mask makes the same test as the query.",
                               .atSite = find};

}  // namespace stagescope::advice
