#include "model/python/formulas/cells.h"

#include <fmt/core.h>

#include "model/base/word_lists.h"
#include "model/python/flow/bindings.h"
#include "model/python/flow/call_chain.h"

namespace stagescope::python {
namespace {

using Rank = Printed::Rank;
using Step = Formula::Kind;

constexpr const char* noMissingCell = "no cell that it reads is missing";

bool varies(const Formula& formula) {
    return formula.has([](const Formula& part) { return part.is(Step::Given); });
}

Rank rankOfFixed(const Node& code) {
    if (!code || isAtom(code)) return Rank::Atom;
    return code["op"] == "USub" ? Rank::Sign : Rank::Loosest;
}

/// Whether it is a text, or a variable that holds one.
bool isKnownText(const Formula& formula) {
    return formula.isText() || (formula.isFixed() && isText(*valueOf(formula.code)));
}

}  // namespace

CellPrinter CellPrinter::ofRows(Translation& translation) {
    return {translation, Translation::receiver, [&](const Formula& part) -> std::optional<Printed> {
                const std::string column = part.columnOfGiven(translation.module());
                if (column.empty()) return {};
                return Printed{fmt::format("{}[{}]", Translation::receiver, column)};
            }};
}

Printed CellPrinter::column(const Formula& formula) {
    if (!varies(formula)) throw Untranslatable(noFormForColumns);
    return print(formula);
}

Printed CellPrinter::mask(const Formula& formula) {
    if (formula.is(Step::Operator, "and or")) {
        const bool isAnd = formula.word == "and";
        std::vector<std::string> tests;
        tests.reserve(formula.parts.size());
        for (const Formula& part : formula.parts) tests.push_back(mask(part).at(Rank::Sum));
        return {joined(tests, isAnd ? " & " : " | "), isAnd ? Rank::And : Rank::Or, true};
    }
    const Printed test = column(formula);
    return test.isTruth ? test : test.then(".astype(bool)", true);
}

std::string CellPrinter::arguments(const Formula& call, bool mayVary) {
    std::vector<std::string> given;
    for (auto part = call.parts.begin() + 1; part != call.parts.end(); ++part) {
        if (!mayVary && varies(*part)) throw Untranslatable(noFormForColumns);
        given.push_back(part->is(Step::Keyword) ? part->word + "=" + print(part->parts[0]).text
                                                : print(*part).text);
    }
    return joined(given, ", ");
}

Printed CellPrinter::print(const Formula& formula) {
    if (formula.isFixed()) {
        const bool hasOwnBrackets = formula.code->is("Tuple") && formula.word.starts_with('(');
        return {formula.word, hasOwnBrackets ? Rank::Atom : rankOfFixed(*formula.code)};
    }
    if (std::optional<Printed> leaf = leaves_(formula)) return *leaf;
    if (formula.is(Step::Operator)) return ofOperator(formula);
    if (formula.is(Step::Choice)) return ofChoice(formula);
    if (formula.is(Step::Member) || formula.is(Step::Method)) return ofMember(formula);
    if (formula.is(Step::Function) && !formula.parts.empty()) return ofFunction(formula);
    if (!formula.is(Step::Item)) throw Untranslatable(noFormForColumns);
    const Formula& holder = formula.parts[0];
    const Formula& key = formula.parts[1];
    if (holder.isFixed() && (holder.code->is("Dict") || valueOf(holder.code)->isAny({"Dict", "DictComp"})))
        return column(key).then(".map(" + holder.word + ")");
    if (!key.isNumber() && !key.code->is("Slice")) throw Untranslatable(noFormForColumns);
    return column(holder).then(".str[" + key.word + "]");
}

Printed CellPrinter::ofOperator(const Formula& formula) {
    const std::string& sign = formula.word;
    const Formula& left = formula.parts[0];
    if (sign == "not") return {"~" + mask(left).at(Rank::Atom), Rank::Sign, true};
    if (sign == "in" || sign == "not in") return ofMembership(formula);
    if (isAmong(sign, "and or")) {
        // Otherwise Python gives one of the operands.
        if (std::ranges::all_of(formula.parts, [&](const Formula& part) { return column(part).isTruth; }))
            return mask(formula);
        throw Untranslatable(noFormForColumns);
    }
    if (formula.parts.size() == 1) return {sign + print(left).at(Rank::Atom), Rank::Sign, sign == "~"};
    if (isAmong(sign, "& |"))
        return {
            fmt::format("{} {} {}", print(left).at(Rank::Sum), sign, print(formula.parts[1]).at(Rank::Sum)),
            sign == "&" ? Rank::And : Rank::Or, print(left).isTruth};
    if (!isAmong(sign, "== != < <= > >=")) return ofArithmetic(formula);
    if (formula.parts[1].word == "None") throw Untranslatable(noFormForColumns);
    return {fmt::format("{} {} {}", print(left).at(Rank::Sum), sign, print(formula.parts[1]).at(Rank::Sum)),
            Rank::Comparison, true};
}

Printed CellPrinter::ofArithmetic(const Formula& formula) {
    const std::string& sign = formula.word;
    if (sign == "%" && isKnownText(formula.parts[0])) throw Untranslatable(noFormForColumns);
    const Rank rank = sign == "**" ? Rank::Power : isAmong(sign, "+ -") ? Rank::Sum : Rank::Product;
    translation_.need("its arithmetic is on 64-bit numbers that do not overflow, or joins texts");
    if (sign == "**" && varies(formula.parts[1])) translation_.need("no power is negative");
    if (sign == "*" && isKnownText(formula.parts[0])) throw Untranslatable(noFormForColumns);
    if (isAmong(sign, "/ // %") && varies(formula.parts[1])) translation_.need("no divisor is 0");
    const auto operand = [&](const Formula& part, bool bindsTighter) {
        const Printed printed = print(part);
        return (printed.isTruth && countsTruths ? printed.then(".astype(int)") : printed)
            .at(bindsTighter ? Rank(static_cast<int>(rank) + 1) : rank);
    };
    return {fmt::format("{} {} {}", operand(formula.parts[0], sign == "**"), sign,
                        operand(formula.parts[1], true)),
            rank};
}

Printed CellPrinter::ofMembership(const Formula& formula) {
    const Formula& sought = formula.parts[0];
    const Formula& holder = formula.parts[1];
    Printed test;
    if (!varies(holder) && !isKnownText(holder)) {
        translation_.need("what it searches is a list, a tuple, a set or a dict");
        test = column(sought).then(".isin(" + print(holder).text + ")", true);
    } else if (sought.isFixed()) {
        translation_.need("the cells that it searches are texts");
        test = column(holder).then(".str.contains(" + sought.word + ", regex=False)", true);
    } else {
        throw Untranslatable(noFormForColumns);
    }
    return formula.word == "in" ? test : Printed{"~" + test.text, Rank::Sign, true};
}

Printed CellPrinter::ofChoice(const Formula& formula) {
    const Formula& ifSo = formula.parts[1];
    const Formula& ifNot = formula.parts[2];
    if (std::optional<Printed> selection = ofManyChoices(formula)) return *selection;
    Printed test = mask(formula.parts[0]);
    if (varies(ifSo) || varies(ifNot)) {
        translation_.need("each branch can be worked out for every row");
        const bool startsFromElse = !varies(ifSo) || ifNot.is(Step::Choice);
        const Printed usual = column(startsFromElse ? ifNot : ifSo);
        const Printed other = print(startsFromElse ? ifSo : ifNot);
        return usual.then(
            fmt::format(".{}({}, {})", startsFromElse ? "mask" : "where", test.text, other.text),
            usual.isTruth && other.isTruth);
    }
    if (ifSo.word == "True" && ifNot.word == "False") return test;
    if (ifSo.word == "1" && ifNot.word == "0") return test.then(".astype(int)");
    return test.then(fmt::format(".map({{True: {}, False: {}}})", print(ifSo).text, print(ifNot).text));
}

/// For a chain of tests that gives only texts, or only numbers. NumPy would turn a mixture into texts.
std::optional<Printed> CellPrinter::ofManyChoices(const Formula& formula) {
    std::vector<const Formula*> links;
    const Formula* last = &formula;
    for (; last->is(Step::Choice); last = &last->parts[2]) links.push_back(last);
    const auto isLikeLast = [&](const Formula* link) {
        const Formula& value = link->parts[1];
        return (value.isText() && last->isText()) || (value.isNumber() && last->isNumber());
    };
    if (links.size() < 2 || !std::ranges::all_of(links, isLikeLast)) return {};
    std::vector<std::string> tests, values;
    for (const Formula* link : links) {
        tests.push_back(mask(link->parts[0]).text);
        values.push_back(link->parts[1].word);
    }
    const std::string array = fmt::format("{}.select([{}], [{}], default={})", translation_.nameOf("numpy"),
                                          joined(tests, ", "), joined(values, ", "), last->word);
    return Printed{
        .text = fmt::format("{}.Series({}, index={}.index)", translation_.nameOf("pandas"), array, labelled_),
        .asArray = array};
}

Printed CellPrinter::ofMember(const Formula& formula) {
    const Printed cells = column(formula.parts[0]);
    const std::string call = fmt::format("{}({})", formula.word, arguments(formula));
    const bool takesNothing = formula.parts.size() == 1;
    if (formula.is(Step::Method,
                   "startswith endswith isdigit isalpha isalnum isspace isupper islower isnumeric"))
        return cells.then(".str." + call, true);
    // A column's own `split` is slower than a loop, and its parts lose their type.
    if (formula.is(Step::Method, "lower upper title capitalize casefold strip lstrip rstrip") ||
        (formula.is(Step::Method, "replace") && formula.parts.size() == 3 && formula.parts[1].isText()))
        return cells.then(".str." + call);
    translation_.need("its dates have pandas' own type");
    if (formula.is(Step::Method, "strftime day_name month_name normalize total_seconds"))
        return cells.then(".dt." + call);
    if (formula.is(Step::Method, "date time") && takesNothing) return cells.then(".dt." + formula.word);
    if (formula.is(Step::Member, "days")) return cells.then(".dt.days");
    if (!formula.is(Step::Member, "year quarter month day hour minute second dayofweek dayofyear seconds") &&
        !formula.is(Step::Method, "weekday"))
        throw Untranslatable(noFormForColumns);
    translation_.need(noMissingCell);
    return cells.then(".dt." + formula.word + ".astype(int)");  // pandas gives these in 32 bits
}

Printed CellPrinter::ofFunction(const Formula& formula) {
    const std::string& name = formula.word;
    const std::string last = name.substr(name.rfind('.') + 1);
    const auto call = [&](const std::string& library, const std::string& function, const std::string& more) {
        return Printed{fmt::format("{}.{}({}{}{})", translation_.nameOf(library), function,
                                   print(formula.parts[0]).text, more.empty() ? "" : ", ", more)};
    };
    if (isAmong(name, "min max") && formula.parts.size() == 2 && !formula.parts[1].is(Step::Keyword)) {
        translation_.need(noMissingCell);
        translation_.need("what it compares are numbers");
        return call("numpy", name + "imum", arguments(formula, true));
    }
    const Printed cells = column(formula.parts[0]);
    if (isAmong(name, "pandas.to_datetime pandas.to_numeric pandas.to_timedelta")) {
        translation_.need("all the cells that it parses are written in one way");
        return call("pandas", last, arguments(formula));
    }
    if (name == "datetime.datetime.strptime") {
        translation_.need("each date is between the years 1678 and 2261");
        return call("pandas", "to_datetime", "format=" + arguments(formula));
    }
    if (formula.parts.size() != 1) throw Untranslatable(noFormForColumns);
    if (name == "pandas.Timestamp") {
        translation_.need("all the cells that it parses are written in one way");
        return call("pandas", "to_datetime", "");
    }
    if (isAmong(name, "pandas.isna pandas.isnull numpy.isnan math.isnan")) return cells.then(".isna()", true);
    if (isAmong(name, "pandas.notna pandas.notnull")) return cells.then(".notna()", true);
    if (isAmong(name, "abs numpy.abs")) return cells.then(".abs()");
    if (name == "len") return cells.then(".str.len()");
    if (name == "str") translation_.need("what it turns into text is no date, and is not missing");
    if (isAmong(name, "int float str")) return cells.then(".astype(" + name + ")");
    const bool isOfBoth = isAmong(last, "sqrt exp log log2 log10 log1p sin cos tan radians degrees");
    const bool isOfNumpy = isAmong(last, "floor ceil sign square arcsin arccos arctan");
    if ((name.starts_with("math.") && isOfBoth) || (name == "numpy." + last && (isOfBoth || isOfNumpy)))
        return call("numpy", last, "");
    throw Untranslatable(noFormForColumns);
}

}  // namespace stagescope::python
