#include "model/python/flow/uses.h"

#include "model/python/flow/arguments.h"
#include "model/python/flow/bindings.h"
#include "model/python/flow/loops.h"

namespace stagescope::python {
namespace {

/// None if the function is also used as a value, and so can be called from anywhere.
Uses callsOf(Program& program, const Code& function) {
    if (program.all().empty() || !isPlainFunction(*function)) return {};
    const Code named = (*function)["name"] == "__init__" ? function.parent() : function;
    std::vector<Code> mentions;
    for (const Node* load : named.variable().loads) mentions.push_back(named.at(*load));
    for (const Code& other : program.named((*named)["name"])) {
        if (other->is("Attribute")) mentions.push_back(other);
        for (const Node* load : other->is("alias") ? other.variable().loads : Nodes())
            mentions.push_back(other.at(*load));
    }
    std::vector<Code> calls;
    for (const Code& mention : mentions) {
        if (mention->field == "annotation" || mention->field == "returns") continue;
        if (mention->field != "func") return {};
        calls.push_back(mention.parent());
    }
    return calls;
}

class Tracer {
public:
    Tracer(Program& program, const CallChain* chain) : program_(program), chain_(chain) {}

    Uses trace(const Code& value) && {
        const bool isBinding = value->is("arg") || (*value)["ctx"] == "Store";
        if (!(isBinding ? followTarget(value) : follow(value))) return {};
        return std::move(uses_);
    }

private:
    bool followAll(const std::vector<Code>& values) {
        return std::ranges::all_of(values, [&](const Code& value) { return follow(value); });
    }

    bool follow(const Code& value) {
        if (!seen_.insert(value.node).second) return true;
        const Code parent = value.parent();
        if (parent->isAny({"Expr", "Delete"})) return true;
        if (parent->isAny({"Assign", "AnnAssign"}) && value->field == "value") {
            return std::ranges::all_of(
                parent->list(parent->is("Assign") ? Field("targets") : Field("target")),
                [&](const Node* target) {
                    if (target->isAny({"Name", "Attribute"})) return followTarget(value.at(*target));
                    uses_.push_back(value);
                    return true;
                });
        }
        if (parent->is("NamedExpr")) return followTarget(parent.child("target")) && follow(parent);
        if (parent->is("IfExp") && value->field != "test") return follow(parent);
        if (parent->is("Return")) return followResultOf(value.at(functionAround(*value)));
        const Code call = parent->is("keyword") ? parent.parent() : parent;
        const bool isArgument = call->is("Call") && value->field != "func";
        if (const Code function = isArgument ? program_.functionNamedBy(call.child("func")) : Code()) {
            const Node& parameter = parameterFor(*value, *function);
            return parameter && isPlainFunction(*function) && followTarget(function.at(parameter));
        }
        uses_.push_back(value);
        return true;
    }

    bool followResultOf(const Code& function) {
        for (std::size_t level = 0; chain_ && level + 1 < chain_->size(); ++level) {
            if (&functionAround(*(*chain_)[level]) == function.node && returned_.insert(function.node).second)
                return follow((*chain_)[level + 1]);
        }
        const Uses calls = callsOf(program_, function);
        return calls && followAll(*calls);
    }

    bool followAttributes(const std::string& name) {
        std::vector<Code> loads;
        for (const Code& other : program_.named(name)) {
            if (other->is("Attribute") && ((*other)["ctx"] == "Load" || other->parent->is("AugAssign")))
                loads.push_back(other);
            for (const Node* load : other->is("alias") ? other.variable().loads : Nodes())
                loads.push_back(other.at(*load));
        }
        return !program_.all().empty() && followAll(loads);
    }

    bool followTarget(const Code& target) {
        if (target->is("Attribute")) return followAttributes((*target)["attr"]);
        const Variable& variable = target.variable();
        if (isReadIndirectly(target)) return false;
        std::vector<Code> reads;
        for (const Node* read : readsOf(target)) reads.push_back(target.at(*read));
        // Other code can import a global, or read it as an attribute of its module or its class.
        const bool othersCanName =
            !readsInLoop(target) && (program_.isImportable(target) || variable.scope->is("ClassDef"));
        return followAll(reads) && (!othersCanName || followAttributes(variable.name));
    }

    Program& program_;
    const CallChain* chain_;
    std::set<const Node*> seen_, returned_;
    std::vector<Code> uses_;
};

bool addTexts(Program& program, const Code& code, int depth, std::set<std::string>& texts) {
    const auto addAll = [&](const std::vector<Code>& parts) {
        return std::ranges::all_of(
            parts, [&](const Code& part) { return addTexts(program, part, depth + 1, texts); });
    };
    constexpr int deepest = 8;
    if (isText(*code)) {
        texts.insert((*code)["value"]);
        return true;
    }
    if (depth > deepest) return false;
    std::vector<Code> parts;
    if (code->isAny({"List", "Tuple", "Starred"}) || (code->is("BinOp") && code->child("left").is("List"))) {
        for (const Node* item : code->children) parts.push_back(code.at(*item));
        return addAll(parts);
    }
    if (!code->is("Name")) return false;
    const Variable& variable = code.variable();
    if (const Node& parameter = parameterOf(code)) {
        const Uses calls = callsOf(program, code.at(*variable.scope));
        for (const Code& call : calls.value_or(std::vector<Code>())) {
            const Node& argument = argumentFor(parameter, *call);
            parts.push_back(call->contains(argument) ? call.at(argument) : code.at(argument));
        }
        return calls && addAll(parts);
    }
    const bool isChanged =
        std::ranges::any_of(variable.loads, [](const Node* load) { return bool(callOn(*load)); });
    if (variable.bindings.size() != 1 || isChanged) return false;
    const Node& binding = *variable.bindings.front();
    const bool isOfLoop = binding.field == "target" && binding.parent->child("iter");
    return addAll({code.at(isOfLoop ? binding.parent->child("iter") : variable.onlyValue())});
}

}  // namespace

Uses usesOf(Program& program, const Code& value, const CallChain* chain) {
    return Tracer(program, chain).trace(value);
}

std::optional<std::set<std::string>> textsOf(Program& program, const Code& expression) {
    std::set<std::string> texts;
    return addTexts(program, expression, 0, texts) ? std::optional(texts) : std::nullopt;
}

}  // namespace stagescope::python
