#include "model/advice/scans/outcome.h"

#include "model/python/pattern.h"

namespace stagescope::advice {
namespace {

/// The ways to get a cell of the first row, in Daffodil and in pandas. The last makes a Series of the row.
const Pattern firstCell{
    "$rows[0, $column].to_value()", "$rows.to_lod()[0][$column]",  "$rows.irow(0)[$column]",
    "$rows.iloc(0)[$column]",       "$rows[0].to_dict()[$column]", "$rows.to_dict()[$column]",
    "$rows.col($column)[0]",        "$rows.col_to_la($column)[0]", "$rows[$column].iloc[0]",
    "$rows[$column].iat[0]",        "$rows[$column].values[0]",    "$rows.iloc[0][$column]"};
const Pattern firstOfColumn{"$rows.iloc[0]", "$rows.iat[0]", "$rows.values[0]"};
const Pattern throughRow{"$_.iloc[0][$_]"};

const Pattern hasRows{"len($rows)",
                      "len($rows) > 0",
                      "len($rows) != 0",
                      "len($rows) >= 1",
                      "$rows.num_rows()",
                      "$rows.num_rows() > 0",
                      "$rows.num_rows() != 0",
                      "$rows.num_rows() >= 1",
                      "$rows"};
const Pattern hasNoRows{"$rows.empty", "len($rows) == 0", "len($rows) < 1", "$rows.num_rows() == 0",
                        "$rows.num_rows() < 1"};

/// Takes in what follows the rows, if that picks a cell of the first. `column` may have been picked already.
void takeCell(Outcome& outcome, std::size_t level, const Node* column) {
    for (Code whole = outcome.code; whole->field == "value" || whole->field == "func";) {
        whole = whole.parent();
        const Match match = (column ? firstOfColumn : firstCell).match(whole);
        if (match["rows"] != outcome.code || (*whole)["ctx"] == "Store" ||
            (*match["column"])["type"] == "int")
            continue;
        outcome = {whole, Operand{column ? column : match["column"].node, level}, {}, throughRow(whole)};
        return;
    }
}

/// Whether the test is true for rows that were found. None if it tests something else.
std::optional<bool> testsForRows(const Code& test, const std::string& rows) {
    if ((*test)["op"] == "Not") {
        const auto inner = testsForRows(test.child("operand"), rows);
        return inner ? std::optional(!*inner) : inner;
    }
    if ((*hasRows.match(test)["rows"])["id"] == rows) return true;
    return (*hasNoRows.match(test)["rows"])["id"] == rows ? std::optional(false) : std::nullopt;
}

/// What a helper returns after `rows = scan`: one value, or a test and the values if it is true and if not.
Nodes returnsOf(const Nodes& rest) {
    const auto valueOf = [](const Nodes& block) {
        return block.size() == 1 && block.front()->is("Return") ? &block.front()->child("value") : &noNode();
    };
    if (const Node* only = valueOf(rest); *only)
        return only->is("IfExp") ? Nodes{&only->child("test"), &only->child("body"), &only->child("orelse")}
                                 : Nodes{only};
    if (rest.empty() || !rest.front()->is("If")) return {};
    Nodes otherwise = rest.front()->list("orelse");
    otherwise.insert(otherwise.end(), rest.begin() + 1, rest.end());
    const Nodes parts{&rest.front()->child("test"), valueOf(rest.front()->list("body")), valueOf(otherwise)};
    return *parts[1] && *parts[2] ? parts : Nodes();
}

/// Of a helper that names the rows, and returns a cell of them or else a default.
std::optional<Outcome> lookupIn(const Nodes& body, const Code& rows, std::size_t level, const Node* column) {
    const Node& name = assignedName(*body.front());
    const Nodes returns =
        name && rows->parent == body.front() ? returnsOf({body.begin() + 1, body.end()}) : Nodes();
    if (returns.empty()) return {};
    const auto isFoundFirst = returns.size() == 1 ? true : testsForRows(rows.at(*returns[0]), name["id"]);
    if (!isFoundFirst) return {};
    const Node& ifFound = *(returns.size() > 1 && *isFoundFirst ? returns[1] : returns.back());
    for (const Node* use : rows.at(name).variable().loads) {
        Outcome outcome{rows.at(*use)};
        takeCell(outcome, level, column);
        if (!outcome.column || outcome.code.node != &ifFound) continue;
        if (returns.size() > 1) outcome.ifMissing = Operand{returns[*isFoundFirst ? 2 : 1], level};
        return outcome;
    }
    return {};
}

}  // namespace

std::optional<Outcome> outcomeAt(const Scan& scan, const CallChain& chain, std::size_t level,
                                 bool wantsCell) {
    Outcome outcome{scan.code};
    for (std::size_t at = 0;; ++at) {
        const Node* column = at == 0 ? scan.column : nullptr;
        if (wantsCell && !outcome.column) takeCell(outcome, at, column);
        if (at == level) return outcome;
        const Nodes body = bodyOf(functionAround(*outcome.code));
        if (&onlyReturnOf(functionAround(*outcome.code)) != outcome.code.node) {
            const auto lookup =
                wantsCell && !outcome.column ? lookupIn(body, outcome.code, at, column) : std::nullopt;
            if (!lookup) return {};
            outcome = *lookup;
        }
        if (column && !outcome.column && wantsCell) return {};
        outcome.code = chain[at + 1];
    }
}

}  // namespace stagescope::advice
