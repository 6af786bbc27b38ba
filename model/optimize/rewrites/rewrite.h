// The one list of rewrites, and what each has to work with.
#pragma once

#include "model/optimize/project.h"
#include "model/optimize/rewrites/plan.h"
#include "model/optimize/settings.h"
#include "model/python/tables/rows.h"

// A rewrite turns a call of Daffodil into one of resources/python/daf_shortcuts.py, with the same arguments.
namespace stagescope::optimize {

/// What a rewrite works with, for one module.
struct Workbench {
    const Project& project;
    const Module& module;
    const Settings& settings;
    Plan& plan;

    /// The calls of a method of this name, on anything but the shortcuts and their indexes.
    [[nodiscard]] Nodes callsOf(std::string_view method) const;
};

struct Rewrite {
    Setting enabled;

    /// Gives each place that it could apply to either an entry in the plan or a reason.
    void (*planFor)(const Workbench& bench);
};

/// In the order they are tried. A call gets the first that takes it.
extern const std::vector<Rewrite> rewrites;

void planNarrowReads(const Workbench& bench);
void planJoins(const Workbench& bench);
void planLookups(const Workbench& bench);
void planGroupSums(const Workbench& bench);
void planFilters(const Workbench& bench);

/// Why a call of select_where cannot be given to a shortcut; empty if it can.
std::string whyNotAPlainFilter(const Module& module, const Node& call);

/// None unless its test starts with one.
std::optional<RowTest::Equality> firstEqualityOf(const Module& module, const Node& call);

/// Whether its test starts with an equality and has no effects, so that `where_equal` can take it.
bool isPureEquality(const Module& module, const Node& call);

}  // namespace stagescope::optimize
