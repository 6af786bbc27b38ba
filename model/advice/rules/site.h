// What a rule is given to look at: a call site with its figures and its code.
#pragma once

#include "model/import/daffodil/profile.h"
#include "model/optimize/code/row_tests.h"
#include "model/source/sources.h"

namespace stagescope::advice {

using daffodil::Count;
using optimize::Module;
using optimize::ModulePtr;
using optimize::Nodes;
using python::Node;

/// The tables that one line made by one method, and what was done to them.
struct Tables {
    const daffodil::TableRow* row = nullptr;
    std::string_view createdAt, how;
    std::map<std::string_view, Count> ops;

    [[nodiscard]] Count callsOf(std::string_view method) const;
    [[nodiscard]] double meanRows() const;
    [[nodiscard]] bool areOnlyUsedBy(std::initializer_list<std::string_view> methods) const;
};

class StageFacts;

/// The calls of one method on one line.
struct Site {
    const StageFacts* stage = nullptr;
    std::string_view name, method;
    Count calls = 0;
    double seconds = 0;
    const Tables* made = nullptr;

    /// The tables that it may have been called on. A profile does not say, so these are the ones that had the
    /// fewest calls of its method that are still enough.
    [[nodiscard]] std::vector<const Tables*> targets() const;

    /// The call in the source; both null unless the file can be trusted and the line has just one such call.
    [[nodiscard]] std::pair<ModulePtr, const Node*> code() const;

    /// The nearest site of this method in the same module, from `linesOn` lines further down, or in either
    /// direction if that is not given. Null if there is none.
    [[nodiscard]] const Site* nearest(std::string_view wanted, std::optional<int> linesOn = {}) const;
};

/// One stage's profile, linked up for the rules. The profile and the sources must outlive it.
class StageFacts {
public:
    StageFacts(const daffodil::Profile& stage, Sources& sources);
    StageFacts(const StageFacts&) = delete;
    StageFacts& operator=(const StageFacts&) = delete;

    [[nodiscard]] const Site* find(std::string_view site, std::string_view method) const;

    using Place = std::pair<std::string_view, std::string_view>;  // a site and a method
    std::map<Place, Site> sites;

private:
    friend Site;
    std::map<Place, Tables> tables_;
    std::multimap<std::pair<std::string_view, Count>, const Tables*> tablesByOp_;
    Sources& sources_;
    mutable std::map<SourceFilePtr, ModulePtr> modules_;
};

}  // namespace stagescope::advice
