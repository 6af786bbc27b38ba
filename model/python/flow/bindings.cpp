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
        Bindings atHead, atBreaks, atContinues;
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
            (node.is("Break") ? loops_.back()->atBreaks : loops_.back()->atContinues)
                .insert(before.begin(), before.end());
        const Bindings after = evaluate(node, before);
        return node.isAny({"Break", "Continue", "Return", "Raise"}) ? Bindings() : after;
    }

    Bindings loop(const Node& node, const Bindings& before) {
        // What an earlier turn of an outer loop found still holds, and spares a walk for each level of
        // nesting.
        Loop& known = seenLoops_.try_emplace(&node, Loop{&node}).first->second;
        Bindings atHead = known.atHead | evaluate(node.child("iter"), before);
        loops_.push_back(&known);
        while (atHead != known.atHead) {
            known.atHead = atHead;
            const Bindings tested = evaluate(node.child("test"), atHead);
            const Bindings atEnd = block(node, "body", evaluate(node.child("target"), tested));
            atHead = atHead | tested | atEnd | known.atContinues;
        }
        loops_.pop_back();
        return block(node, "orelse", atHead) | known.atBreaks;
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
            if (node.is("TryStar")) atError = atError | within(*handler);  // several may run in turn
        }
        if (!node.child("finalbody")) return after;
        const Bindings onLeaving = block(node, "finalbody", before | within(node));
        if (!loops_.empty()) loops_.back()->atBreaks = loops_.back()->atBreaks | onLeaving;
        if (!loops_.empty()) loops_.back()->atContinues = loops_.back()->atContinues | onLeaving;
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
                             (mayRunLater(*load) ? after(part, *load) : Bindings());
        }
        return certain.empty() ? state : certain;
    }

    [[nodiscard]] bool mayRunLater(const Node& load) const {
        for (const Node* scope = &scopeOf(load); scope != variable_.scope; scope = &scopeOf(*scope)) {
            if (scope->isFunction() || scope->isAny({"Lambda", "GeneratorExp"})) return true;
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

    /// Those that may run once this code has begun. A closure over a loop's variable is taken to be done with
    /// by the end of that loop, as each turn changes what it sees.
    [[nodiscard]] Bindings after(const Node& part, const Node& load) const {
        const auto bindsIt = [&](const Loop* loop) { return !within(loop->node->child("target")).empty(); };
        const auto own = std::ranges::find_if(loops_, bindsIt);
        const Node& start = loops_.empty() ? statementOf(part) : *loops_.front()->node;
        Bindings found;
        for (const Node* binding : variable_.bindings) {
            const bool isOfLaterLoop = own != loops_.end() && statementOf(*binding).is("For") &&
                                       !statementOf(*binding).contains(load);
            if (!binding->is("arg") && statementOf(*binding).begin >= start.begin && !isOfLaterLoop)
                found.insert(binding);
        }
        return found;
    }

    const Variable& variable_;
    std::set<const Node*> loads_{variable_.loads.begin(), variable_.loads.end()};
    std::set<const Node*> mentioning_;  // the nodes that hold a binding or a read
    std::map<const Node*, Loop> seenLoops_;
    std::vector<Loop*> loops_;  // around the code that is being walked
};

const Bindings& bindingsReaching(const Node& load, const Variable& variable) {
    if (!variable.reaching) variable.reaching = BindingFlow(variable).reaching;
    return (*variable.reaching)[&load];
}

}  // namespace

Nodes readsOf(const Code& binding) {
    Nodes reads = binding.variable().loads;
    std::erase_if(reads, [&](const Node* load) {
        return !bindingsReaching(*load, binding.variable()).contains(binding.node);
    });
    return reads;
}

Code valueOf(const Code& name) {
    if (!name->is("Name") || name.variable().shared) return {};
    if ((*name)["ctx"] == "Store") return name.at(name.variable().onlyValue());
    const Bindings& bindings = bindingsReaching(*name, name.variable());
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
