#include "model/optimize/rewrites/plan.h"

#include <fmt/core.h>

#include <algorithm>

namespace stagescope::optimize {

std::string Remark::sentence(const Path& base) const {
    const std::string place =
        std::filesystem::proximate(file, base).string() + (line > 0 ? ":" + std::to_string(line) : "");
    return key.empty()
               ? fmt::format("{}: {}.", place, text)
               : fmt::format("{}: {} ({}): {}.", place, fix.isSafe() ? "rewritten" : "left", key, text);
}

std::string Plan::obstacleTo(const Module& module, const Node& place) {
    if (isInFormattedString(place)) return "it is inside a formatted string";
    const Node& callee = place.child("func");
    if (place.is("Call") &&
        (callee.begin != place.begin || !isBlank(module, callee.end, openingBracketOf(module, place))))
        return "the method is in brackets of its own";
    if (receiverOf(place).child("func")["id"] == "super") return "it calls the method of a base class";
    const ShortcutsHome& home = homes_.of(module);
    if (!home.obstacle.empty()) return home.obstacle;
    return place.begin < home.importEdit.begin ? "it comes before the module's imports" : "";
}

bool Plan::offers(const Module& module, const Node& place) {
    if (hasTaken(place)) return false;
    std::string why = veto_(module, place);
    if (why.empty()) why = obstacleTo(module, place);
    if (!why.empty()) leave(module, place, why);
    return why.empty();
}

Remark Plan::remarkOn(const Module& module, const Node& place, const std::string& text, Fix fix) const {
    return {module.file, place.is("Call") ? place.child("func").endLine : place.line, key_, text,
            std::move(fix)};
}

void Plan::leave(const Module& module, const Node& place, const std::string& why) {
    remarks_.emplace_back(&place, remarkOn(module, place, why, Fix::declined(why)));
}

void Plan::take(const Module& module, const Node& place, const std::string& summary, const Change& change) {
    taken_.insert(&place);
    entries_[&module].push_back({&place, change});
    remarks_.emplace_back(&place,
                          remarkOn(module, place, summary, {Fix::Kind::Safe, {{module.file, change}}}));
}

void Plan::takeAsFunction(const Module& module, const Node& call, const std::string& summary,
                          const std::string& function) {
    const std::string why = whyNotAsFunction(module, call);
    if (!why.empty()) return leave(module, call, why);
    take(module, call, summary, passingReceiver(module, call, function));
}

std::string Plan::textOf(const Module& module) {
    if (!entries_.contains(&module)) return module.syntax->source;
    // In a chain of calls the new names all go in at its start, and the outermost must come first.
    std::vector<Entry> entries = entries_[&module];
    std::ranges::stable_sort(entries, std::greater(),
                             [](const Entry& entry) { return entry.place->end - entry.place->begin; });
    Change all = {homes_.of(module).importEdit};
    for (const Entry& entry : entries) all.insert(all.end(), entry.change.begin(), entry.change.end());
    return applied(module.syntax->source, {all});
}

std::set<Path> Plan::shortcutsFiles() {
    std::set<Path> files;
    for (const auto& [module, entries] : entries_) files.insert(homes_.of(*module).file);
    return files;
}

std::vector<Remark> Plan::remarks() const {
    std::vector<Remark> remarks;
    for (const auto& [place, remark] : remarks_) {
        if (remark.fix.isSafe() || !hasTaken(*place)) remarks.push_back(remark);
    }
    const auto wording = [](const Remark& one) { return std::tie(one.file, one.line, one.key, one.text); };
    std::ranges::sort(remarks, {}, wording);
    const auto isRepeat = [&](const Remark& a, const Remark& b) {
        return !a.fix.isSafe() && wording(a) == wording(b);
    };
    remarks.erase(std::unique(remarks.begin(), remarks.end(), isRepeat), remarks.end());
    return remarks;
}

}  // namespace stagescope::optimize
