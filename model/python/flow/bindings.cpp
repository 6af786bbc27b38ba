#include "model/python/flow/bindings.h"

namespace stagescope::python {
namespace {

/// Those that may have given the variable its value at some point. Null stands for no binding yet, so the set
/// is empty only where control cannot get.
using Bindings = std::set<const Node*>;

Bindings operator|(Bindings some, const Bindings& others) {
    some.insert(others.begin(), others.end());
    return some;
}

/// Follows one variable through the statements of its scope.
class BindingFlow {
public:
    explicit BindingFlow(const Variable& variable) : variable_(variable) {
        const Bindings all(variable.bindings.begin(), variable.bindings.end());
        if (all.size() == 1 || variable.shared ||
            !(variable.scope->isFunction() || variable.scope->is("Module"))) {
            for (const Node* load : variable.loads) reaching[load] = all;
            return;
        }
        for (const Nodes* mentions : {&variable.bindings, &variable.loads}) {
            for (const Node* node : *mentions) {
                while (node && mentioning_.insert(node).second) node = node->parent;
            }
        }
        const auto parameter = std::ranges::find_if(all, [](const Node* one) { return one->is("arg"); });
        block(*variable.scope, "body", {parameter == all.end() ? nullptr : *parameter});
    }

    std::map<const Node*, Bindings> reaching;  // by read

private:
    struct Loop {
        const Node* node;
        Bindings atBreaks, atContinues;
    };

    // Each of these takes the bindings before some code, and returns those after it.

    Bindings block(const Node& owner, Field field, Bindings state) {
        for (const Node* one : owner.list(field)) state = statement(*one, state);
        return state;
    }

    Bindings statement(const Node& node, const Bindings& before) {
        if (before.empty()) return {};
        if (isLoop(node)) return loop(node, before);
        if (node.isAny({"Try", "TryStar"})) return attempt(node, before);
        if (node.is("If")) {
            const Bindings tested = evaluate(node.child("test"), before);
            return block(node, "body", tested) | block(node, "orelse", tested);
        }
        if (node.isAny({"With", "AsyncWith"})) {
            Bindings entered = before;
            for (const Node* item : node.list("items")) entered = evaluate(*item, entered);
            return block(node, "body", entered) | entered | within(node);  // it may swallow an error
        }
        if (node.is("Match")) {
            Bindings unmatched = evaluate(node.child("subject"), before);
            Bindings after;
            for (const Node* one : node.list("cases")) {
                unmatched =
                    evaluate(one->child("guard"), unmatched | evaluate(one->child("pattern"), unmatched));
                after = after | block(*one, "body", unmatched);
            }
            return after | unmatched;
        }
        if (node.isAny({"Break", "Continue"}) && !loops_.empty())
            (node.is("Break") ? loops_.back().atBreaks : loops_.back().atContinues)
                .insert(before.begin(), before.end());
        const Bindings after = evaluate(node, before);
        return node.isAny({"Break", "Continue", "Return", "Raise"}) ? Bindings() : after;
    }

    Bindings loop(const Node& node, const Bindings& before) {
        Bindings atHead = evaluate(node.child("iter"), before);
        loops_.push_back({&node});
        for (std::size_t known = 0; known < atHead.size();) {
            known = atHead.size();
            const Bindings tested = evaluate(node.child("test"), atHead);
            const Bindings atEnd = block(node, "body", evaluate(node.child("target"), tested));
            atHead = atHead | tested | atEnd | loops_.back().atContinues;
        }
        const Bindings atBreaks = loops_.back().atBreaks;
        loops_.pop_back();
        return block(node, "orelse", atHead) | atBreaks;
    }

    /// An error may come anywhere.
    Bindings attempt(const Node& node, const Bindings& before) {
        Bindings atError = before;
        for (const Node* one : node.list("body")) atError = atError | within(*one);
        Bindings after = block(node, "orelse", block(node, "body", before));
        for (const Node* handler : node.list("handlers")) {
            const Bindings caught = evaluate(handler->child("type"), atError);
            after = after | block(*handler, "body",
                                  (*handler)["name"] == variable_.name ? Bindings{handler} : caught);
        }
        if (!node.child("finalbody")) return after;
        const Bindings onLeaving = block(node, "finalbody", before | within(node));
        if (!loops_.empty()) loops_.back().atBreaks = loops_.back().atBreaks | onLeaving;
        if (!loops_.empty()) loops_.back().atContinues = loops_.back().atContinues | onLeaving;
        return block(node, "finalbody", after);
    }

    /// Of code that has no block which runs now.
    Bindings evaluate(const Node& part, Bindings state) {
        if (state.empty() || !mentioning_.contains(&part)) return state;
        Bindings certain;
        for (const Node* binding : within(part)) {
            const bool mayNotBind = binding->parent->is("NamedExpr") ||
                                    (binding->parent->is("AnnAssign") && !binding->parent->child("value"));
            (mayNotBind ? state : certain).insert(binding);
        }
        for (const Node* load : part.all()) {
            if (!load->is("Name") || !loads_.contains(load)) continue;
            const bool isInTarget = part.is("Assign") && !part.child("value").contains(*load);
            reaching[load] = reaching[load] | state | (isInTarget ? certain : Bindings()) |
                             (mayRunLater(*load) ? after(part) : Bindings());
        }
        return certain.empty() ? state : certain;
    }

    [[nodiscard]] bool mayRunLater(const Node& load) const {
        for (const Node* scope = &scopeOf(load); scope != variable_.scope; scope = &scopeOf(*scope)) {
            const bool isUsedAtOnce =
                scope->field == "args" || scope->field == "iter" || scope->parent->is("keyword");
            if (scope->isFunction() || (scope->isAny({"Lambda", "GeneratorExp"}) && !isUsedAtOnce))
                return true;
        }
        return false;
    }

    [[nodiscard]] Bindings within(const Node& part) const {
        Bindings found;
        for (const Node* binding : mentioning_.contains(&part) ? variable_.bindings : Nodes()) {
            if (part.contains(*binding)) found.insert(binding);
        }
        return found;
    }

    /// Those that may run once this code has begun.
    [[nodiscard]] Bindings after(const Node& part) const {
        const Node& start = loops_.empty() ? statementOf(part) : *loops_.front().node;
        Bindings found;
        for (const Node* binding : variable_.bindings) {
            if (!binding->is("arg") && statementOf(*binding).begin >= start.begin) found.insert(binding);
        }
        return found;
    }

    const Variable& variable_;
    std::set<const Node*> loads_{variable_.loads.begin(), variable_.loads.end()};
    std::set<const Node*> mentioning_;  // the nodes that hold a binding or a read
    std::vector<Loop> loops_;
};

}  // namespace

Nodes readsOf(const Code& binding) {
    BindingFlow flow(binding.variable());
    Nodes reads = binding.variable().loads;
    std::erase_if(reads, [&](const Node* load) { return !flow.reaching[load].contains(binding.node); });
    return reads;
}

Code valueOf(const Code& name) {
    if (!name->is("Name") || name.variable().shared) return {};
    if ((*name)["ctx"] == "Store") return name.at(name.variable().onlyValue());
    const Bindings bindings = BindingFlow(name.variable()).reaching[name.node];
    const Node* only = bindings.size() == 1 ? *bindings.begin() : nullptr;
    return only && &assignedName(*only->parent) == only ? name.at(only->parent->child("value")) : Code();
}

bool isReadIndirectly(const Code& name) {
    const Variable& variable = name.variable();
    if (!name.module->scopes.isIntrospective(*variable.scope)) return false;
    return anyIn(*variable.scope, [&](const Node& node) {
        return (isText(node) && node["value"].find("@" + variable.name) != std::string::npos) ||
               callsBuiltin(name.at(node), {"locals", "globals", "vars", "eval", "exec"});
    });
}

}  // namespace stagescope::python
