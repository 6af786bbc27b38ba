#include "model/python/effects/barriers.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/base/text.h"
#include "model/python/effects/ownership.h"
#include "model/python/imports.h"
#include "model/run/tally/library.h"

namespace stagescope::python {
namespace {

using Words = std::set<std::string, std::less<>>;

Words wordsOf(std::string_view text) {
    const auto words = split(text, ' ');
    return {words.begin(), words.end()};
}

/// Kinds of node that do nothing but evaluate their parts.
const std::set<NodeKind> plainNodes = {"Assign",         "AnnAssign",     "Assert",   "Break",     "Continue",
                                       "ExceptHandler",  "Expr",          "For",      "If",        "Pass",
                                       "Raise",          "Return",        "Try",      "While",     "BinOp",
                                       "BoolOp",         "Compare",       "Constant", "Dict",      "DictComp",
                                       "FormattedValue", "GeneratorExp",  "IfExp",    "JoinedStr", "Lambda",
                                       "List",           "ListComp",      "Set",      "SetComp",   "Slice",
                                       "Starred",        "Tuple",         "UnaryOp",  "NoneType",  "arg",
                                       "arguments",      "comprehension", "keyword"};
const Words pureBuiltins = wordsOf(
    "abs all any bool chr dict divmod enumerate filter float format frozenset int isinstance len list map "
    "max min ord pow range repr reversed round set sorted str sum tuple zip "
    "Exception IndexError KeyError LookupError RuntimeError TypeError ValueError ZeroDivisionError");

/// The type of a receiver is not known, so each must be harmless on every kind of plain data that has it.
/// That is why `strip` is not here: a Daf's edits its cells.
const Words readingMethods = wordsOf(
    "capitalize casefold count endswith find format get index isalnum isalpha isdigit islower isnumeric "
    "isspace isupper isoformat items ljust lower most_common partition removeprefix removesuffix replace "
    "rfind rjust rsplit split startswith strftime title upper values weekday zfill");
const Words dataAttributes = wordsOf("lol hd keyfield year month day");

/// Whether the loop gives the variable a value before this use of it, each time round.
bool isSetBefore(const Variable& variable, const Node& use, const Node& loop) {
    for (const Node* part = &use; part != &loop; part = part->parent) {
        if (&statementOf(*part) != part) continue;
        const Node& owner = *part->parent;
        if (owner.is("For") && part->field == "body" && variable.isBoundIn(owner.child("target")))
            return true;
        for (const Node* earlier : blockOf(*part)) {
            if (earlier == part) break;
            if (earlier->is("Assign") && variable.isBoundIn(*earlier)) return true;
        }
    }
    return false;
}

class Reviewer {
public:
    Reviewer(const Module& module, const Node& code, const std::set<const Variable*>* tables)
        : module_(module), code_(code), tables_(tables) {}

    Review review() && {
        visit(code_);
        return std::move(review_);
    }

private:
    [[nodiscard]] bool mayHaveEffects() const { return tables_ != nullptr; }

    void visit(const Node& node) {
        if (!review_.barrier.empty() || node.field == "annotation") return;
        if (node.is("Name")) return visitName(node);
        if (node.is("Attribute")) return visitAttribute(node);
        if (node.is("Call")) return visitCall(node);
        if (node.is("Subscript")) {
            if (node["ctx"] != "Load" &&
                !(mayHaveEffects() && isOwnDict(module_, node.child("value"), code_)))
                return stopAt(node, "assigning to " + shown(node) + " may change a table");
        } else if (node.is("AugAssign")) {
            if (mayChangeOthersList(module_, node, code_))
                return stopAt(node, "updating " + shown(node.child("target")) + " in place may change a row");
        } else if (!plainNodes.contains(node.kind) || node["is_async"] == "1") {
            return stopAt(node, describeKind(node) + " may run other code");
        }
        for (const Node* child : node.children) visit(*child);
    }

    void visitName(const Node& name) {
        if (name["ctx"] == "Store" && !name.parent->is("AugAssign")) return;
        const Variable& variable = module_.scopes.of(name);
        if (code_.contains(*variable.scope) || isSetBefore(variable, name, code_)) return;
        if (module_.scopes.isBuiltin(name) && pureBuiltins.contains(name["id"])) return;
        const auto isCode = [](const Node* binding) {
            return binding->isFunction() || binding->is("ClassDef") || binding->parent->is("Import");
        };
        if (variable.bindings.empty() || std::ranges::any_of(variable.bindings, isCode))
            return stopAt(name, name["id"] + " is not plain data");
        // The name of a caught error is unbound again when its handler ends.
        const auto isInside = [&](const Node* binding) {
            return code_.contains(*binding) || (binding->is("ExceptHandler") && !binding->contains(code_));
        };
        if (variable.shared || !std::ranges::all_of(variable.bindings, isInside)) addInput(name["id"]);
    }

    void visitAttribute(const Node& attribute) {
        if (attribute["ctx"] != "Load")
            return stopAt(attribute, "assigning to " + shown(attribute) + " may change a table");
        if (importedName(module_, attribute).starts_with("math.")) return;
        if (mayHaveEffects() &&
            !fileOfImport(module_.file, importedName(module_, attribute.child("value"))).empty())
            return addInput(module_.text(attribute));  // a variable of another of the user's modules
        if (!dataAttributes.contains(attribute["attr"]))
            return stopAt(attribute, "reading " + shown(attribute) + " may run other code");
        visit(attribute.child("value"));
    }

    void visitCall(const Node& call) {
        const Node& callee = call.child("func");
        const bool isPrint = module_.scopes.callsBuiltin(call, {"print"}) && mayHaveEffects();
        // The index would keep a local file open for longer, and files would be flushed in another order.
        if (const Node& file = keywordArgument(call, "file"); isPrint && file.is("Name"))
            return stopAt(call, "print() writes to a file");
        if (namesDaf(module_, callee) && callee.is("Name") && !hasUnpackedArguments(call) &&
            !keywordArgument(call, "schema")) {
            addInput(callee["id"]);
        } else if (isHarmlessMethod(call)) {
            visit(receiverOf(call));
        } else if (!isPrint && !callsPureBuiltin(module_, call) &&
                   !importedName(module_, callee).starts_with("math.")) {
            return stopAt(call, shown(callee) + "() is not known to be harmless");
        }
        for (const Node* argument : call.children) {
            if (argument != &callee) visit(*argument);
        }
    }

    [[nodiscard]] bool isHarmlessMethod(const Node& call) const {
        const std::string& method = methodOf(call);
        const Node& receiver = receiverOf(call);
        const auto isRisky = [](const Node* keyword) {
            return (*keyword)["arg"].empty() || (*keyword)["arg"] == "inplace";
        };
        if (method.empty() || std::ranges::any_of(call.list("keywords"), isRisky)) return false;
        if (!fileOfImport(module_.file, importedName(module_, receiver)).empty()) return false;
        if (method == "keys") return argumentCount(call) == 0;  // Daf's can give a view of its index
        if (readingMethods.contains(method) || libraries::daffodil.withoutEffects.has(method)) return true;
        if (!mayHaveEffects() || hasUnpackedArguments(call) || call.child("keywords")) return false;
        if (method == "setdefault") return isOwnDict(module_, receiver, code_);
        // With one argument, these only add to a list, a set or a table.
        if ((method != "append" && method != "extend" && method != "add") || argumentCount(call) != 1)
            return false;
        const bool isTable = receiver.is("Name") && tables_->contains(&module_.scopes.of(receiver));
        return isTable || isOwn(module_, receiver, code_);
    }

    [[nodiscard]] std::string describeKind(const Node& node) const {
        if (node.isAny({"With", "AsyncWith"})) return "the 'with' block";
        if (node.isAny({"Yield", "YieldFrom"})) return "the 'yield'";
        if (node.is("Await")) return "the 'await'";
        return node.line > 0 && node.line == node.endLine ? shown(node) : "the code";
    }

    [[nodiscard]] std::string shown(const Node& node) const {
        constexpr std::size_t longest = 40;
        std::string text = module_.text(node);
        if (text.size() <= longest && node.line == node.endLine) return text;
        return node.is("Attribute") ? "…." + node["attr"] : "an item";
    }

    void addInput(const std::string& text) {
        if (std::ranges::count(review_.inputs, text) == 0) review_.inputs.push_back(text);
    }

    void stopAt(const Node& node, const std::string& what) {
        review_.barrier =
            fmt::format("at line {}, {}", node.line > 0 ? node.line : statementOf(node).line, what);
    }

    const Module& module_;
    const Node& code_;
    const std::set<const Variable*>* tables_;  // null for a test
    Review review_;
};

}  // namespace

bool callsPureBuiltin(const Module& module, const Node& call) {
    const Node& callee = call.child("func");
    return module.scopes.isBuiltin(callee) && pureBuiltins.contains(callee["id"]);
}

Review reviewLoop(const Module& module, const Node& loop, const std::set<const Variable*>& tables) {
    return Reviewer(module, loop, &tables).review();
}

Review reviewTest(const Module& module, const Node& lambda) {
    return Reviewer(module, lambda, nullptr).review();
}

}  // namespace stagescope::python
