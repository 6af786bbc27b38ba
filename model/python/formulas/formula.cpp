#include "model/python/formulas/formula.h"

#include "model/base/word_lists.h"
#include "model/python/effects/purity.h"
#include "model/python/flow/arguments.h"
#include "model/python/flow/bindings.h"
#include "model/python/imports.h"
#include "model/python/tables/rows.h"

namespace stagescope::python {
namespace {

std::string signOf(std::string_view name) {
    static const std::map<std::string_view, std::string> signs = {
        {"Add", "+"},    {"Sub", "-"},       {"Mult", "*"},  {"Div", "/"},    {"FloorDiv", "//"},
        {"Mod", "%"},    {"Pow", "**"},      {"BitOr", "|"}, {"BitAnd", "&"}, {"USub", "-"},
        {"Invert", "~"}, {"Not", "not"},     {"And", "and"}, {"Or", "or"},    {"Eq", "=="},
        {"Lt", "<"},     {"NotEq", "!="},    {"LtE", "<="},  {"GtE", ">="},   {"Gt", ">"},
        {"In", "in"},    {"NotIn", "not in"}};
    const auto found = signs.find(name);
    if (found == signs.end()) throw Untranslatable("the function has an operator that columns lack");
    return found->second;
}

/// Such as "len" or "numpy.log"; empty for a function that is neither built in nor imported.
std::string knownNameOf(const Code& callee) {
    if (callee->is("Name") && callee.module->scopes.isBuiltin(*callee)) return (*callee)["id"];
    return importedName(*callee.module, *callee);
}

class Lifter {
public:
    using Kind = Formula::Kind;
    using Locals = std::map<const Variable*, Formula>;

    Lifter(const Code& function, Translation& translation) : function_(function), translation_(translation) {}

    bool namesAreSeen = false;  // at the translation's place, whatever module they stand in

    Formula lift(const Turn& turn) {
        turn_ = &turn;
        return ofBlock(function_->list("body"), {{&turn.row.variable(), {Kind::Given}}});
    }

    Formula lift() {
        const Node& signature = function_->child("args");
        if (signature.children.size() != 1 || !signature.child("args"))
            throw Untranslatable("the function has more than one parameter");
        const Locals locals{{&function_.at(signature.child("args")).variable(), {Kind::Given}}};
        return function_->is("Lambda") ? ofValue(function_->child("body"), locals)
                                       : ofBlock(bodyOf(*function_), locals);
    }

private:
    static constexpr const Variable* output = nullptr;  // of a turn, among its locals

    [[nodiscard]] const Variable* localOf(const Node& node) const {
        if (!node.is("Name")) return nullptr;
        const Variable* variable = &function_.at(node).variable();
        return (turn_ ? turn_->locals.contains(variable) : variable->scope == function_.node) ? variable
                                                                                              : nullptr;
    }

    Formula ofBlock(const Nodes& block, Locals locals) {
        for (auto next = block.begin(); next != block.end();) {
            const Node& statement = **next++;
            if (!turn_ && statement.is("Return") && statement.child("value"))
                return ofValue(statement.child("value"), locals);
            if (turn_ ? statement.is("Continue") : statement.is("Return")) break;
            if (!statement.is("If")) {
                assign(statement, locals);
                continue;
            }
            const auto ofBranch = [&](Nodes branch) {
                branch.insert(branch.end(), next, block.end());
                return ofBlock(branch, locals);
            };
            return {Kind::Choice,
                    "",
                    {ofValue(statement.child("test"), locals), ofBranch(statement.list("body")),
                     ofBranch(statement.list("orelse"))}};
        }
        if (!turn_) return {Kind::Fixed, "None"};
        return locals.contains(output) ? locals.at(output) : turn_->withoutOutput;
    }

    void assign(const Node& statement, Locals& locals) {
        const Node& value = statement.child("value");
        const Node& target = statement.child(statement.is("Assign") ? Field("targets") : Field("target"));
        const Variable* holding = localOf(target.child("value"));
        const auto holder = holding ? locals.find(holding) : locals.end();
        if (turn_ && turn_->outputOf(statement) && (turn_->replacesOutput || !locals.contains(output))) {
            locals.insert_or_assign(output, ofValue(turn_->outputOf(statement), locals));
        } else if (assignedName(statement) && localOf(target)) {
            locals.insert_or_assign(localOf(target),
                                    value.is("Dict") ? ofDict(value, locals) : ofValue(value, locals));
        } else if (statement.is("AugAssign") && localOf(target)) {
            locals.insert_or_assign(localOf(target),
                                    Formula{Kind::Operator,
                                            signOf(statement["op"]),
                                            {ofValue(target, locals), ofValue(value, locals)}});
        } else if (statement.is("Assign") && isText(target.child("slice")) && holder != locals.end() &&
                   holder->second.is(Kind::Dict)) {
            const std::vector entry{ofValue(target.child("slice"), locals), ofValue(value, locals)};
            std::ranges::copy(entry, std::back_inserter(holder->second.parts));
        } else if (!statement.is("Pass")) {
            throw Untranslatable("the function does more than work out a value");
        }
    }

    Formula ofValue(const Node& node, const Locals& locals) {
        Formula formula = ofExpression(node, locals);
        // Locals and branches are copied, which could go on without end.
        constexpr int mostParts = 5000;
        if (formula.has([&](const Formula&) { return ++parts_ > mostParts; }))
            throw Untranslatable(tooLongForColumns);
        return formula;
    }

    Formula ofExpression(const Node& node, const Locals& locals) {
        const auto isLocal = [&](const Node& one) { return localOf(one) != nullptr; };
        if (!anyIn(node, isLocal)) return ofFixed(function_.at(node));
        const auto ofParts = [&](Kind kind, std::string word, const Nodes& nodes) {
            Formula whole{kind, std::move(word)};
            for (const Node* part : nodes) whole.parts.push_back(ofValue(*part, locals));
            return whole;
        };
        if (node.is("Name") && locals.contains(&function_.at(node).variable()))
            return locals.at(&function_.at(node).variable());
        if (node.isAny({"BinOp", "UnaryOp", "BoolOp"}))
            return ofParts(Kind::Operator, signOf(node["op"]), node.children);
        if (node.is("IfExp"))
            return ofParts(Kind::Choice, "",
                           {&node.child("test"), &node.child("body"), &node.child("orelse")});
        if (node.is("Subscript")) return ofParts(Kind::Item, "", node.children);
        if (node.is("Attribute")) return ofParts(Kind::Member, node["attr"], node.children);
        if (node.is("Tuple")) return ofParts(Kind::Tuple, "", node.children);
        if (node.is("Dict")) return ofDict(node, locals);
        if (node.is("Compare")) return ofComparison(node, locals);
        if (node.is("Call") && !hasUnpackedArguments(node)) return ofCall(node, locals);
        throw Untranslatable(noFormForColumns);
    }

    Formula ofDict(const Node& node, const Locals& locals) {
        Formula dict{Kind::Dict};
        const Nodes values = node.list("values");
        for (const Node* key : node.list("keys")) {
            if (key->is("NoneType")) throw Untranslatable(noFormForColumns);
            const Node& value = *values[dict.parts.size() / 2];
            dict.parts.insert(dict.parts.end(), {ofValue(*key, locals), ofValue(value, locals)});
        }
        return dict;
    }

    /// `a < b < c` is two.
    Formula ofComparison(const Node& node, const Locals& locals) {
        Formula all{Kind::Operator, "and"};
        for (const std::string_view name : split(node["ops"], ' ')) {
            const std::size_t left = all.parts.size();
            all.parts.push_back(
                {Kind::Operator,
                 signOf(name),
                 {ofValue(*node.children[left], locals), ofValue(*node.children[left + 1], locals)}});
        }
        return all.parts.size() == 1 ? all.parts.front() : all;
    }

    Formula ofCall(const Node& node, const Locals& locals) {
        Formula call{Kind::Function, knownNameOf(function_.at(node.child("func")))};
        if (call.word.empty() && methodOf(node).empty())
            throw Untranslatable("the function calls another of yours");
        if (call.word.empty()) call = {Kind::Method, methodOf(node), {ofValue(receiverOf(node), locals)}};
        for (const Node* argument : node.list("args")) call.parts.push_back(ofValue(*argument, locals));
        for (const Node* named : node.list("keywords"))
            call.parts.push_back({Kind::Keyword, (*named)["arg"], {ofValue(named->child("value"), locals)}});
        return call;
    }

    Formula ofFixed(const Code& code) {
        if (!onlyWorksOutValue(code)) throw Untranslatable("the function calls code that may have effects");
        const auto isHidden = [&](const Node& node) {
            return node.is("Name") && !function_->contains(*code.at(node).variable().scope) &&
                   !translation_.sees(code.at(node));
        };
        if (namesAreSeen || !anyIn(*code, isHidden)) return {Kind::Fixed, code.text(), {}, code};
        const std::string dotted = importedName(*code.module, *code);
        if (dotted.starts_with("numpy."))
            return {Kind::Fixed, translation_.nameOf("numpy") + dotted.substr(dotted.find('.'))};
        if (const Code value = valueOf(code); value->is("Constant")) return ofFixed(value);
        throw Untranslatable("the function uses a name that is not known at the call");
    }

    Code function_;
    Translation& translation_;
    const Turn* turn_ = nullptr;  // if `function_` is a loop
    int parts_ = 0;
};

}  // namespace

bool Formula::is(Kind wanted, std::string_view words) const {
    return kind == wanted && (words.empty() || isAmong(word, words));
}

bool Formula::isNumber() const {
    const Node& value = (*code)["op"] == "USub" ? code->child("operand") : *code;
    return isFixed() && isAmong(value["type"], "int float");
}

bool Formula::has(const std::function<bool(const Formula&)>& holds) const {
    return holds(*this) || std::ranges::any_of(parts, [&](const Formula& part) { return part.has(holds); });
}

Formula Formula::ofColumn(const Code& name) const {
    if (is(Kind::Given)) return {Kind::Item, "", {*this, {Kind::Fixed, name.text(), {}, name}}};
    Formula whole = *this;
    for (Formula& part : whole.parts) part = part.ofColumn(name);
    return whole;
}

std::string Formula::columnOfGiven(const Module& module) const {
    if (parts.empty() || !parts[0].is(Kind::Given)) return {};
    if (is(Kind::Member) && !isProperty(word)) return literal(module, word);
    const bool isName = is(Kind::Item) && (parts[1].isText() || parts[1].code->isAny({"Name", "JoinedStr"}));
    return isName ? parts[1].word : "";
}

Formula formulaOfMadeUp(const Code& lambda, Translation& translation) {
    Lifter lifter(lambda, translation);
    lifter.namesAreSeen = true;
    return lifter.lift();
}

Formula formulaOf(const Turn& turn, Translation& translation) {
    return Lifter(turn.loop, translation).lift(turn);
}

Formula formulaOf(Program& program, const Code& function, Translation& translation) {
    if (function->is("Lambda")) return Lifter(function, translation).lift();
    const Code own = program.functionNamedBy(function);
    if (own && isPlainFunction(*own) && !own->parent->is("ClassDef")) return Lifter(own, translation).lift();
    const Formula given{Formula::Kind::Given};
    const std::string owner = function->is("Attribute") ? knownNameOf(function.child("value")) : "";
    if (isAmong(owner, "str pandas.Series")) return {Formula::Kind::Method, (*function)["attr"], {given}};
    // A group-by of pandas 2 takes NumPy's spreads for its own, which are others.
    if (const std::string name = knownNameOf(function);
        !own && !name.empty() && !isAmong(name, "numpy.std numpy.var"))
        return {Formula::Kind::Function, name, {given}};
    throw Untranslatable("the function cannot be told in the source");
}

}  // namespace stagescope::python
