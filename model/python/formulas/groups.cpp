#include "model/python/formulas/groups.h"

#include <fmt/core.h>

#include "model/base/word_lists.h"
#include "model/python/effects/purity.h"
#include "model/python/flow/bindings.h"
#include "model/python/flow/call_chain.h"
#include "model/python/pattern.h"

namespace stagescope::python {
namespace {

using Part = Formula::Kind;

constexpr std::string_view reductions =
    "sum mean median min max std var count nunique prod any all quantile idxmax idxmin";
constexpr const char* tableHasNoName = "the table or its keys have no name by which to group it again";

/// A call of a method of pandas, whichever way it was spelled.
struct Reduction {
    Formula call;
    bool skipsMissing = false;  // where the user's spelling does not
};

Formula callOf(std::string method, Formula operand, std::vector<Formula> arguments = {}) {
    arguments.insert(arguments.begin(), std::move(operand));
    return {Part::Method, std::move(method), std::move(arguments)};
}

Formula keyword(std::string name, std::string value) {
    return {Part::Keyword, std::move(name), {{Part::Fixed, std::move(value)}}};
}

std::optional<Reduction> reductionIn(const Formula& formula) {
    if (formula.is(Part::Method, reductions)) return Reduction{formula};
    if (formula.parts.empty()) return {};
    const Formula& operand = formula.parts[0];
    if (formula.is(Part::Member, "size")) return Reduction{callOf("size", operand)};
    if (formula.is(Part::Item) && formula.parts[1].isFixed()) {
        const std::string& place = formula.parts[1].word;
        if (operand.is(Part::Member, "shape") && place == "0")
            return Reduction{callOf("size", operand.parts[0])};
        if (operand.is(Part::Member, "iloc iat values") && isAmong(place, "0 -1"))
            return Reduction{callOf(place == "0" ? "first" : "last", operand.parts[0]), true};
    }
    if (!formula.is(Part::Function) || formula.parts.size() != 1) return {};
    const std::string name = formula.word.substr(formula.word.rfind('.') + 1);
    if (formula.word == "len") {
        if (operand.is(Part::Method, "unique") || operand.is(Part::Function, "set"))
            return Reduction{callOf("nunique", operand.parts.at(0), {keyword("dropna", "False")}),
                             operand.is(Part::Function)};
        return Reduction{callOf("size", operand.is(Part::Member, "index") ? operand.parts[0] : operand)};
    }
    // NumPy hands these to the Series' own method.
    if (formula.is(Part::Function, "numpy.sum numpy.mean numpy.min numpy.max"))
        return Reduction{callOf(name, operand)};
    if (formula.is(Part::Function, "numpy.std numpy.var"))
        return Reduction{callOf(name, operand, {keyword("ddof", "0")})};
    if (formula.is(Part::Function, "sum min max any all numpy.median"))
        return Reduction{callOf(name, operand), true};
    return {};
}

/// `np.average(a, weights=w)` as a quotient of sums.
std::optional<Formula> weightedMeanIn(const Formula& formula) {
    if (!formula.is(Part::Function, "numpy.average") || formula.parts.size() != 2 ||
        !formula.parts[1].is(Part::Keyword, "weights"))
        return {};
    const Formula& weights = formula.parts[1].parts[0];
    return Formula{
        Part::Operator,
        "/",
        {callOf("sum", {Part::Operator, "*", {formula.parts[0], weights}}), callOf("sum", weights)}};
}

/// Takes the mask out of `g[mask]`, `g[mask]["a"]` or `g.loc[mask, "a"]`, and returns it.
std::optional<Formula> takeMask(Formula& rows) {
    if (!rows.is(Part::Item) && !rows.is(Part::Member)) return {};
    if (rows.is(Part::Member) || rows.parts[1].isFixed()) return takeMask(rows.parts[0]);
    const Formula key = rows.parts[1];
    const Formula whole = rows.parts[0].is(Part::Member, "loc") ? rows.parts[0].parts[0] : rows.parts[0];
    const bool namesColumn = key.is(Part::Tuple) && key.parts.size() == 2;
    if (reductionIn(namesColumn ? key.parts[0] : key)) throw Untranslatable(noFormForColumns);  // a label
    rows = namesColumn ? Formula{Part::Item, "", {whole, key.parts[1]}} : whole;
    return namesColumn ? key.parts[0] : key;
}

/// Notes the arguments of `groupby`, with columns in the place of their names.
void addKeys(Grouping& grouping, const Code& call) {
    const Code given = call.at(argumentOf(*call, 0, "by"));
    const Code listed = valueOf(given)->is("List") ? valueOf(given) : given;
    if (!given || call->list("args").size() > 1 || !onlyWorksOutValue(listed)) return;
    std::vector<std::string> keys;
    for (const Node* node : listed->is("List") ? listed->children : Nodes{listed.node}) {
        const Code key = call.at(*node);
        const bool isName = isText(*key) || isText(*valueOf(key));
        const bool isColumn =
            key.text().starts_with(grouping.table + "[") || key.text().starts_with(grouping.table + ".");
        if (!isName && !isColumn && !isText(call->child("func").child("value").child("slice"))) return;
        keys.push_back(isName ? fmt::format("{}[{}]", grouping.table, key.text()) : key.text());
    }
    grouping.keyCount = keys.size();
    grouping.keys = keys.size() == 1 ? keys.front() : "[" + joined(keys, ", ") + "]";
    for (const Node* named : call->list("keywords")) {
        if (isAmong((*named)["arg"], "sort dropna observed")) grouping.keys += ", " + call.at(*named).text();
    }
}

}  // namespace

Grouping Grouping::of(const Code& groups) {
    static const Pattern grouped{"$table.groupby(...)"};
    const auto resolved = [](const Code& code) { return code->is("Name") ? valueOf(code) : code; };
    Grouping grouping;
    Code call = resolved(groups);
    if (call->isAny({"Subscript", "Attribute"})) {
        const Code selected = call.child("slice");
        grouping.isOfSeries = !selected->is("List") && !valueOf(selected)->is("List");
        if (grouping.isOfSeries)
            grouping.columns =
                "[" + (selected ? selected.text() : literal(*call.module, (*call)["attr"])) + "]";
        call = resolved(call.child("value"));
    }
    const Code table = grouped.match(call)["table"];
    if (!table) throw Untranslatable("the group-by cannot be told in the source");
    grouping.isOfSeries = grouping.isOfSeries || isText(table->child("slice"));
    grouping.keysAreLabels =
        !keywordArgument(*call, "as_index") || keywordArgument(*call, "as_index")["value"] == "True";
    const auto isSetSince = [&](const Node& name) {
        return name.is("Name") &&
               std::ranges::any_of(call.at(name).variable().bindings, [&](const Node* binding) {
                   return binding->begin > call->end && binding->begin < statementOf(*groups).begin;
               });
    };
    if (!isReference(*table) || anyIn(*call, isSetSince)) return grouping;
    grouping.table = table.text();
    addKeys(grouping, call);
    return grouping;
}

std::string reductionNameOf(const Formula& formula) {
    const std::optional<Reduction> reduction = reductionIn(formula);
    const bool isPlain = reduction && !reduction->skipsMissing && reduction->call.parts.size() == 1 &&
                         reduction->call.parts[0].is(Part::Given);
    return isPlain ? reduction->call.word : "";
}

GroupPrinter::GroupPrinter(Translation& translation, Grouping grouping)
    : translation_(translation),
      grouping_(std::move(grouping)),
      ofGroups_(translation, std::string(Translation::receiver) + ".size()",
                [this](const Formula& formula) { return ofReduction(formula, false); }),
      ofRows_(translation, std::string(Translation::receiver) + ".ngroup()", [this](const Formula& formula) {
          if (std::optional<Printed> window = ofWindow(formula)) return window;
          if (std::optional<Printed> reduced = ofReduction(formula, true)) return reduced;
          return ofColumn(formula);
      }) {
    ofGroups_.countsTruths = ofRows_.countsTruths = false;
}

const std::string& GroupPrinter::table() const {
    if (grouping_.table.empty()) throw Untranslatable(tableHasNoName);
    return grouping_.table;
}

Printed GroupPrinter::regrouped(const Printed& column) {
    if (grouping_.keys.empty()) throw Untranslatable(tableHasNoName);
    translation_.need("each key is a column");
    return column.then(".groupby(" + grouping_.keys + ")");
}

Printed GroupPrinter::groupsOf(const Formula& formula) {
    Printed groups{Translation::receiver};
    if (formula.is(Part::Given)) return groups;
    const std::string column = grouping_.isOfSeries ? "" : formula.columnOfGiven(translation_.module());
    return column.empty() ? regrouped(ofRows_.column(formula)) : groups.then("[" + column + "]");
}

std::optional<Printed> GroupPrinter::ofReduction(const Formula& formula, bool isForEachRow) {
    CellPrinter& printer = isForEachRow ? ofRows_ : ofGroups_;
    constexpr const char* noGaps = "no cell that it reads is missing";
    if (const std::optional<Formula> mean = weightedMeanIn(formula)) {
        translation_.need(noGaps);
        return printer.column(*mean);
    }
    // A reduction gives one of NumPy's numbers, which rounds as a column does.
    if (formula.is(Part::Function, "round numpy.round") && formula.parts.size() == 2)
        return printer.column(formula.parts[0]).then(".round(" + printer.arguments(formula) + ")");
    std::optional<Reduction> reduction = reductionIn(formula);
    if (!reduction) return {};
    if (reduction->skipsMissing) translation_.need(noGaps);
    std::string name = reduction->call.word;
    Formula& operand = reduction->call.parts[0];
    const std::string arguments = printer.arguments(reduction->call);
    Printed groups;
    if (const std::optional<Formula> test = takeMask(operand); !test) {
        if (operand.is(Part::Given) && !grouping_.isOfSeries && name != "size")
            throw Untranslatable("the function reduces every column");
        groups = groupsOf(operand);
    } else if (name == "size") {
        groups = regrouped(ofRows_.mask(*test));
        name = "sum";
    } else if (isAmong(name, "sum mean median min max std var count nunique") && arguments.empty()) {
        if (!isAmong(name, "count nunique"))
            translation_.need(isAmong(name, "min max") ? "what it reduces are fractions"
                                                       : "what it reduces are numbers");
        groups = regrouped(ofRows_.column(operand).then(
            fmt::format(".where({}{})", ofRows_.mask(*test).text, name == "sum" ? ", 0" : "")));
    } else {
        throw Untranslatable(noFormForColumns);
    }
    const bool isTruth = isAmong(name, "any all");
    if (!isForEachRow) return groups.then(fmt::format(".{}({})", name, arguments), isTruth);
    translation_.need("no key is missing");
    return groups.then(fmt::format(".transform({}{}{})", literal(translation_.module(), name),
                                   arguments.empty() ? "" : ", ", arguments),
                       isTruth);
}

/// Such as `s.rolling(3).mean()`, which a group-by gives in the order of the groups and under their keys.
std::optional<Printed> GroupPrinter::ofWindow(const Formula& formula) {
    if (!formula.is(Part::Method, reductions) || !formula.parts[0].is(Part::Method, "rolling expanding ewm"))
        return {};
    const Formula& window = formula.parts[0];
    if (grouping_.keys.empty() || !grouping_.keysAreLabels) throw Untranslatable(tableHasNoName);
    std::vector<std::string> levels(grouping_.keyCount);
    for (std::size_t level = 0; level < levels.size(); ++level) levels[level] = std::to_string(level);
    translation_.need("each label names one row");
    return groupsOf(window.parts[0])
        .then(fmt::format(".{}({}).{}({}).droplevel({}).reindex({}.index)", window.word,
                          ofRows_.arguments(window), formula.word, ofRows_.arguments(formula),
                          levels.size() == 1 ? "0" : "[" + joined(levels, ", ") + "]", table()));
}

/// The function has whole columns already, so most of its steps stay as they are.
std::optional<Printed> GroupPrinter::ofColumn(const Formula& formula) {
    if (grouping_.isOfSeries && formula.is(Part::Given)) return Printed{table() + grouping_.columns};
    if (const std::string column = formula.columnOfGiven(translation_.module());
        !grouping_.isOfSeries && !column.empty())
        return Printed{fmt::format("{}[{}]", table(), column)};
    if (formula.is(Part::Member, "str dt") ||
        (formula.is(Part::Member) && formula.parts[0].is(Part::Member, "dt")))
        return ofRows_.column(formula.parts[0]).then("." + formula.word);
    if (formula.is(Part::Item) || formula.is(Part::Member)) throw Untranslatable(noFormForColumns);
    if (!formula.is(Part::Method)) return {};
    if (formula.is(Part::Method, "shift diff rank pct_change ffill bfill cumsum cumprod cummax cummin")) {
        translation_.need("no key is missing");
        return groupsOf(formula.parts[0])
            .then(fmt::format(".{}({})", formula.word, ofRows_.arguments(formula)));
    }
    const bool isTest = formula.is(Part::Method,
                                   "isna isnull notna notnull isin between eq ne lt le gt ge "
                                   "contains startswith endswith");
    const bool isOfCells =
        formula.is(Part::Method, "abs astype clip round where mask lower upper strip len total_seconds") ||
        (formula.is(Part::Method, "fillna") && !formula.parts.back().is(Part::Keyword, "method"));
    if (!isTest && !isOfCells) throw Untranslatable(noFormForColumns);
    return ofRows_.column(formula.parts[0])
        .then(fmt::format(".{}({})", formula.word, ofRows_.arguments(formula, formula.word != "isin")),
              isTest);
}

}  // namespace stagescope::python
