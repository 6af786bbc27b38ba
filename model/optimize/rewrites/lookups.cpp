// A filter for one value becomes daf_shortcuts.where_equal(t, test), which is safe anywhere. In a loop with
// no barrier it uses a daf_shortcuts.Index, and so does a key lookup in a table that the loop appends to.
#include <fmt/core.h>

#include "model/base/text.h"
#include "model/optimize/rewrites/rewrite.h"
#include "model/python/effects/barriers.h"
#include "model/python/flow/loops.h"
#include "model/python/imports.h"
#include "model/python/names.h"
#include "model/python/tables/rows.h"

namespace stagescope::optimize {
namespace {

/// Those of the loops around the node that are sure to be done with it by the end of their statement.
Nodes loopsToIndex(const Module& module, const Node& node) {
    Nodes loops = loopsToPrepareFor(node);
    std::erase_if(loops, [&](const Node* loop) {
        const Node& statement = statementOf(*loop);
        const bool isPlain =
            loop == &statement || statement.isAny({"Assign", "AnnAssign", "AugAssign", "Return", "Expr"});
        return !isPlain || !runsAtOnce(module.scopes, node, statement);
    });
    for (const Node*& loop : loops)
        loop = loop->is("GeneratorExp") ? loop->parent : loop;  // the call that runs it
    return loops;
}

class LookupPlanner {
public:
    explicit LookupPlanner(const Workbench& bench)
        : bench_(bench), module_(bench.module), plan_(bench.plan), layout_(module_) {}

    void planScans() {
        std::map<std::pair<const Node*, std::string>, int> scans;
        const auto subjectOf = [&](const Node& call) {
            return std::pair(&scopeOf(statementOf(call)), module_.text(receiverOf(call)));
        };
        const Nodes calls = bench_.callsOf("select_where");
        for (const Node* call : calls) scans[subjectOf(*call)] += firstEqualityOf(module_, *call) ? 1 : 0;
        for (const Node* call : calls) {
            if (!plan_.offers(module_, *call)) continue;
            const std::string why = whyNotAnEquality(*call);
            if (!why.empty()) {
                plan_.leave(module_, *call, why);
            } else if (!loopsToIndex(module_, *call).empty()) {
                planRepeatedScan(*call);
            } else if (scans[subjectOf(*call)] > 1 || looksUpAnArgument(*call) ||
                       isComprehension(scopeOf(*call))) {
                takePlainScan(*call, "");
            } else {
                plan_.leave(module_, *call, "nothing here repeats the scan");
            }
        }
        for (const char* method : {"select_by_dict", "select_first_row_by_dict"}) {
            for (const Node* call : bench_.callsOf(method)) {
                if (!loopsToIndex(module_, *call).empty())
                    plan_.leave(module_, *call,
                                "only select_where has a shortcut; a keyfield or one groupby would spare "
                                "these scans");
            }
        }
    }

    void planKeyLookups() {
        for (const Node& table : module_.syntax->nodes) {
            if (!table.is("Name")) continue;
            const bool listsKeys = methodOf(callOn(table)) == "keys" && callOn(table).field == "comparators";
            const bool isUncertain = !isKeyLookupIn(table) && isTestedForMembers(table) && mayBeATable(table);
            if (!listsKeys && !isUncertain && !isKeyLookupIn(table)) continue;
            const Nodes loops = loopsToIndex(module_, table);
            if (loops.empty() || !appendsTo(module_.scopes.of(table), *loops.front()) ||
                !plan_.offers(module_, table))
                continue;
            if (isUncertain) {
                plan_.leave(module_, table, "if " + table["id"] + " is a table, annotate it as Daf");
                continue;
            }
            if (listsKeys) {
                plan_.leave(module_, table,
                            "keys() lists every key each time; test 'in' on the table itself");
                continue;
            }
            Change change;
            const auto [index, barrier] = indexFor(table, table, change);
            if (index.empty()) {
                plan_.leave(module_, table, barrier);
                continue;
            }
            change.push_back(replacing(table, fmt::format("{}.keyed({})", index, table["id"])));
            plan_.take(module_, table, "the index of the keys is kept from one append to the next", change);
        }
    }

private:
    [[nodiscard]] std::string whyNotAnEquality(const Node& call) const {
        if (std::string why = whyNotAPlainFilter(module_, call); !why.empty()) return why;
        if (!firstEqualityOf(module_, call)) return "its test does not start with row[column] == value";
        return whyNotAsFunction(module_, call);
    }

    /// As a function does that finds the rows of one key, and is called for many.
    [[nodiscard]] bool looksUpAnArgument(const Node& call) const {
        return scopeOf(statementOf(call)).isFunction() &&
               anyIn(*firstEqualityOf(module_, call)->value,
                     [](const Node& node) { return node.is("Name"); });
    }

    void takePlainScan(const Node& call, const std::string& whyNoIndex) {
        const std::string effect = reviewTest(module_, call.child("args")).barrier;
        std::string summary =
            effect.empty()
                ? "the scan compares the column directly"
                : "the scan no longer makes an object for each row; its test is still run for each, as " +
                      effect;
        if (effect.empty() && !whyNoIndex.empty()) summary += "; it has no index, as " + whyNoIndex;
        plan_.take(
            module_, call, summary,
            passingReceiver(module_, call, shortcutsName + (effect.empty() ? ".where_equal" : ".where")));
    }

    void planRepeatedScan(const Node& call) {
        if (!isPureEquality(module_, call)) return takePlainScan(call, "");
        Change change;
        const auto [index, barrier] = indexFor(call, receiverOf(call), change);
        if (index.empty()) return takePlainScan(call, barrier);
        const Change passing = passingReceiver(module_, call, index + ".where_equal");
        change.insert(change.end(), passing.begin(), passing.end());
        plan_.take(module_, call, "the scans of the loop share an index", change);
    }

    static bool isTestedForMembers(const Node& node) {
        return node.field == "comparators" && isMembershipTest(*node.parent);
    }

    /// A parameter of no stated type, in a module that uses Daffodil.
    [[nodiscard]] bool mayBeATable(const Node& name) const {
        const auto isBare = [](const Node* binding) {
            return binding->is("arg") && !binding->child("annotation");
        };
        return std::ranges::any_of(module_.scopes.of(name).bindings, isBare) &&
               module_.syntax->source.find("daffodil") != std::string::npos;
    }

    [[nodiscard]] bool isKeyLookupIn(const Node& table) const {
        if (methodOf(callOn(table)) == "select_record") return true;
        if (!isTestedForMembers(table)) return false;
        // Lists and sets are tested in this way too.
        const Variable& variable = module_.scopes.of(table);
        return std::ranges::any_of(variable.bindings, [&](const Node* binding) {
            const Node& value = binding->parent->child("value");
            return namesDaf(module_, value.child("func")) ||
                   namesDaf(module_, binding->child("annotation")) || keywordArgument(value, "keyfield");
        });
    }

    static bool appendsTo(const Variable& table, const Node& loop) {
        return std::ranges::any_of(table.loads, [&](const Node* use) {
            return methodOf(callOn(*use)) == "append" && loop.contains(*use);
        });
    }

    /// The variables in the loop that are scanned or looked up, which only a table can be.
    [[nodiscard]] std::set<const Variable*> tablesIn(const Node& loop) const {
        std::set<const Variable*> tables;
        for (const Node* node : loop.all()) {
            if (node->is("Name") && (methodOf(callOn(*node)) == "select_where" || isKeyLookupIn(*node)))
                tables.insert(&module_.scopes.of(*node));
        }
        return tables;
    }

    /// The name of the index of the outermost loop that can have one, adding the line that makes it to
    /// `change` if it is new; or else why there is none.
    std::pair<std::string, std::string> indexFor(const Node& place, const Node& table, Change& change) {
        if (!table.is("Name")) return {"", "the table is not in a plain variable"};
        const Node& scope = scopeOf(statementOf(place));
        if (scope.is("ClassDef") || module_.scopes.isIntrospective(scope))
            return {"", "a new variable here could be seen by other code"};
        std::string barrier;
        for (const Node* loop : loopsToIndex(module_, place)) {
            const Node& statement = statementOf(*loop);
            if (!reviews_.contains(loop)) reviews_[loop] = reviewLoop(module_, *loop, tablesIn(*loop));
            if (module_.scopes.of(table).isBoundIn(*loop)) {
                barrier = table["id"] + " is assigned in the loop";
            } else if (!layout_.standsAlone(statement)) {
                barrier = "the loop shares its line with other code";
            } else {
                barrier = reviews_[loop].barrier;
            }
            if (!barrier.empty()) continue;
            if (!indexes_.contains(loop)) {
                indexes_[loop] = unusedName(*loop);
                const std::vector<std::string>& inputs = reviews_[loop].inputs;
                const std::string values =
                    inputs.size() == 1 ? inputs.front() : "(" + joined(inputs, ", ") + ")";
                change.push_back(layout_.lineBefore(
                    statement,
                    fmt::format("{} = {}.Index(lambda: {})", indexes_[loop], shortcutsName, values)));
            }
            return {indexes_[loop], ""};
        }
        return {"", barrier};
    }

    /// Loops that follow one another can use the same name. A module's gets an underscore, to be left out of
    /// `import *`.
    [[nodiscard]] std::string unusedName(const Node& loop) const {
        const std::string stem = scopeOf(statementOf(loop)).is("Module") ? "_daf_index" : "daf_index";
        return freeName(stem, [&](const std::string& name) {
            const bool isLive = std::ranges::any_of(indexes_, [&](const auto& other) {
                return other.second == name &&
                       (statementOf(*other.first).contains(loop) || statementOf(loop).contains(*other.first));
            });
            return isLive || module_.syntax->source.find(name) != std::string::npos;
        });
    }

    const Workbench& bench_;
    const Module& module_;
    Plan& plan_;
    Layout layout_;
    std::map<const Node*, Review> reviews_;
    std::map<const Node*, std::string> indexes_;
};

}  // namespace

void planLookups(const Workbench& bench) {
    LookupPlanner planner(bench);
    planner.planScans();
    planner.planKeyLookups();
}

}  // namespace stagescope::optimize
