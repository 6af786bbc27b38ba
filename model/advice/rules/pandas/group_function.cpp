#include "model/advice/rules/rule.h"
#include "model/python/formulas/groups.h"

namespace stagescope::advice {
namespace {

using Kind = Formula::Kind;

/// The functions that a call of `agg` is given, wherever they stand among its arguments.
std::vector<Code> functionsIn(const Code& given) {
    if (!given->isAny({"Call", "Dict", "List", "Tuple", "keyword"})) return {given};
    std::vector<Code> found;
    for (const Node* part : given->children) {
        const bool namesColumn = given->is("Tuple") && part == given->children.front();
        if (part->field != "func" && part->field != "keys" && !namesColumn)
            std::ranges::copy(functionsIn(given.at(*part)), std::back_inserter(found));
    }
    std::erase_if(found, [](const Code& one) { return one->is("Constant"); });
    return found;
}

class Translator {
public:
    Translator(const Subject& stage, const Code& call) : stage_(stage), call_(call), translation_(call) {}

    Fix patch() && {
        const std::string& method = methodOf(*call_);
        const bool isAggregation = method.starts_with("agg");
        if (std::optional<Fix> named = isAggregation || method == "transform" ? withNames() : std::nullopt)
            return *named;
        const Grouping grouping = Grouping::of(call_.receiver());
        const Code function = call_.at(argumentOf(*call_, 0, "func"));
        if (!grouping.keysAreLabels && (isAggregation || method == "apply"))
            throw Untranslatable("the keys become columns");
        if (isAggregation && (!function || function->is("Dict"))) return patchOf(ofEntries(grouping));
        if (argumentCount(*call_) != (keywordArgument(*call_, "include_groups") ? 2U : 1U))
            throw Untranslatable(otherArguments);
        const Formula formula = formulaOf(stage_.program, function, translation_);
        GroupPrinter printer(translation_, grouping);
        if (method == "filter" && !grouping.table.empty())
            return patchOf(
                {grouping.table + grouping.columns + "[" + printer.maskOfRows(formula).text + "]"});
        if (method == "filter" || (method != "apply" && !grouping.isOfSeries))
            throw Untranslatable(method == "filter" ? "the table has no name"
                                                    : "the function gets every column");
        if (method == "transform") return patchOf(printer.forEachRow(formula));
        if (formula.is(Kind::Function, "pandas.Series") && !grouping.isOfSeries)
            return ofFields(printer, formula);
        const Printed values = printer.forEachGroup(formula);
        return patchOf(grouping.isOfSeries || isNameDropped() ? values : values.then(".rename(None)"));
    }

private:
    Fix patchOf(const Printed& printed) { return translation_.patch(printed, stage_.names, "groups"); }

    [[nodiscard]] bool isNameDropped() const {
        return translation_.tableThatGetsIt() || keywordArgument(callOn(*call_), "name") ||
               isAmong(methodOf(callOn(*call_)), "to_dict tolist to_list");
    }

    /// If each function is a built-in reduction, its name takes its place. In a list, it would name a column.
    std::optional<Fix> withNames() {
        Fix patch = Fix::patch("The built-in reduction gives the type that the function did.",
                               "A run does not note the types of the columns.");
        for (const Code& function : functionsIn(call_)) {
            const std::string name = reductionNameOf(formulaOf(stage_.program, function, translation_));
            const bool losesColumns = name == "size" && function->parent == call_.node &&
                                      !Grouping::of(call_.receiver()).isOfSeries;
            if (name.empty() || losesColumns || function->parent->is("List") ||
                isInFormattedString(*function))
                return {};
            patch.replace(function, literal(*call_.module, name));
        }
        patch.keep(call_);
        return patch;
    }

    /// Of `agg(total=("price", function))`, `agg(total=function)` and `agg({"price": function})`.
    Printed ofEntries(const Grouping& grouping) {
        std::vector<std::string> entries;
        const auto add = [&](const std::string& name, const Code& column, const Code& function) {
            Formula formula = isText(*function) ? Formula{Kind::Method, (*function)["value"], {{Kind::Given}}}
                                                : formulaOf(stage_.program, function, translation_);
            if (isText(*function) && isAmong(formula.word, "size first last")) {
                const std::string selection = column ? "[" + column.text() + "]" : "";
                return entries.push_back(
                    fmt::format("{}: {}{}.{}()", name, Translation::receiver, selection, formula.word));
            }
            if (column) formula = formula.ofColumn(column);
            entries.push_back(name + ": " + GroupPrinter(translation_, grouping).forEachGroup(formula).text);
        };
        const Nodes keys = call_->child("args").list("keys");
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const Code key = call_.at(*keys[i]);
            add(key.text(), key, call_.at(*key->parent->list("values")[i]));
        }
        for (const Node* named : call_->list("keywords")) {
            const Code value = call_.at(named->child("value"));
            const bool isPair = value->is("Tuple") && value->children.size() == 2;
            add(literal(*call_.module, (*named)["arg"]), isPair ? value.child("elts") : Code(),
                isPair ? value.at(*value->children.back()) : value);
        }
        return {fmt::format("{}.DataFrame({{{}}})", translation_.nameOf("pandas"), joined(entries, ", "))};
    }

    /// Of a function that gives a Series. That makes fractions of all its numbers if one is a fraction.
    Fix ofFields(GroupPrinter& printer, const Formula& series) {
        if (series.parts.size() != 1 || !series.parts[0].is(Kind::Dict))
            throw Untranslatable(noFormForColumns);
        const std::vector<Formula>& fields = series.parts[0].parts;
        std::vector<std::string> entries;
        for (std::size_t i = 0; i < fields.size(); i += 2) {
            if (!fields[i].isFixed()) throw Untranslatable(noFormForColumns);
            entries.push_back(fields[i].word + ": " + printer.forEachGroup(fields[i + 1]).text);
        }
        const Printed table{
            fmt::format("{}.DataFrame({{{}}})", translation_.nameOf("pandas"), joined(entries, ", "))};
        const bool onlyCounts = !series.has([](const Formula& part) {
            return part.is(Kind::Operator, "/") ||
                   part.is(Kind::Method, "sum mean median std var quantile min max") ||
                   (part.is(Kind::Function) && part.word.starts_with("numpy."));
        });
        translation_.need(onlyCounts ? "each value is a whole number"
                                     : "each value is a number, and one is a fraction");
        std::vector<Fix> forms{patchOf(table), patchOf(table.then(".astype(float)"))};
        if (!onlyCounts) std::ranges::reverse(forms);
        return Fix::ofForms(forms);
    }

    const Subject& stage_;
    Code call_;
    Translation translation_;
};

std::optional<Sighting> find(const Subject& stage, const Site& site) try {
    if (!site.is(
            {"groupby.apply", "groupby.agg", "groupby.aggregate", "groupby.transform", "groupby.filter"}))
        return {};
    const Code call = stage.source.callOf(site);
    if (!call || hasUnpackedArguments(*call) || functionsIn(call).empty()) return {};
    Sighting sighting = Sighting::of({&site}, 6,
                                     fmt::format("It took {} to call a function for each group of {}.",
                                                 formatSeconds(site.seconds), counted(site.rows, "row")));
    sighting.takePatch(Translator(stage, call).patch(), *call.module);
    return sighting;
} catch (const Untranslatable& reason) {
    return stage.passOver(site.path, reason.what());
}

}  // namespace

extern const Rule groupFunction = {.name = "group-function",
                                   .library = &libraries::pandas,
                                   .habit = "A function is called for each group",
                                   .cheaper = "{instead}",
                                   .equalWhen = "The built-in reductions work out what the function does.",
                                   .atSite = find};

}  // namespace stagescope::advice
