#include "model/advice/facts/facts.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/run/recorded/figures.h"

namespace stagescope::advice {
namespace {

void nameTables(std::deque<Tables>& all) {
    std::map<std::pair<Step, std::string_view>, int> namesakes;
    for (const Tables& tables : all) ++namesakes[{tables.path.front(), tables.how}];
    for (Tables& tables : all) {
        tables.name = fmt::format("the {} made at {}", tables.tables == 1 ? "table" : "tables",
                                  tables.path.front().site());
        if (tables.path.size() > 1 && namesakes[{tables.path.front(), tables.how}] > 1)
            tables.name += " for " + tables.path[1].site();
    }
}

bool anyPair(const Site& one, const Site& other, const auto& holds) {
    if (one.periods.empty() || other.periods.empty()) return true;
    return std::ranges::any_of(one.periods, [&](const Site::Period& mine) {
        const auto theirs = std::ranges::equal_range(other.periods, mine.process, {}, &Site::Period::process);
        return !theirs.empty() && holds(mine, theirs.front());
    });
}

}  // namespace

std::string Step::site() const {
    return line > 0 ? fmt::format("{}:{}", module, line) : module;
}

Count Tables::callsOf(std::string_view method) const {
    const auto found = ops.find(method);
    return found == ops.end() ? 0 : found->second;
}

double Tables::meanRows() const {
    return numberOf(quotient(rows, tables));
}

bool Tables::areOnlyUsedBy(std::initializer_list<std::string_view> methods) const {
    return !ops.empty() && std::ranges::all_of(ops, [&](const auto& op) {
        return std::ranges::count(methods, op.first) > 0;
    });
}

bool Site::is(std::initializer_list<std::string_view> methods) const {
    return std::ranges::count(methods, method) > 0;
}

bool Site::overlaps(const Site& other) const {
    return anyPair(*this, other,
                   [](const Period& a, const Period& b) { return a.first < b.last && b.first < a.last; });
}

bool Site::goesOnAfter(const Site& other) const {
    return anyPair(*this, other, [](const Period& a, const Period& b) { return a.last > b.first; });
}

Facts Facts::of(const Scope& stage, double elapsed) {
    Facts facts;
    facts.isRecorded = recording::hasAllCallPaths(stage);
    if (facts.isRecorded) {
        addRecordings(facts, stage);
    } else {
        addProfile(facts, stage, elapsed);
    }
    for (const Costs::Frame& frame : stage.costs().frames()) {
        if (frame.kind == Costs::FrameKind::OwnCode) facts.ownModules.emplace(frame.module);
    }
    nameTables(facts.tables);
    for (const Site& site : facts.sites) facts.sitesByPath_.emplace(site.path, &site);
    return facts;
}

const Site* Facts::find(const LinePath& path, std::string_view method) const {
    const auto [first, last] = sitesByPath_.equal_range(path);
    const auto found =
        std::find_if(first, last, [&](const auto& entry) { return entry.second->method == method; });
    return found == last ? nullptr : found->second;
}

std::vector<const Site*> Facts::sitesBeside(const LinePath& path, int first, int last) const {
    std::vector<const Site*> found;
    LinePath wanted = path;
    const Step end{path.front().module, last};
    for (wanted.front().line = first; wanted.front() <= end;) {
        auto entry = sitesByPath_.lower_bound(wanted);
        for (; entry != sitesByPath_.end() && entry->first == wanted; ++entry) found.push_back(entry->second);
        if (entry == sitesByPath_.end() || entry->first.front().module != end.module) break;
        wanted.front().line = std::max(wanted.front().line + 1, entry->first.front().line);
    }
    return found;
}

}  // namespace stagescope::advice
