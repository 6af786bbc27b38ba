#include "model/advice/facts/changes.h"

#include <set>

namespace stagescope::advice {
namespace {

bool changesItsTable(const Site& site) {
    return site.library->changesTable(site.method, site.made && site.made->tables >= site.calls);
}

bool sharesRows(const Site& site) {
    return site.made && site.library->sharingRows.has(site.method);
}

}  // namespace

const Site* changeTo(const Tables& tables, const std::function<bool(const Site&)>& matters) {
    std::set<const Tables*> seen{&tables};
    for (std::vector<const Tables*> pending{&tables}; !pending.empty();) {
        const Tables& relative = *pending.back();
        pending.pop_back();
        const auto follow = [&](const Tables* other) {
            if (seen.insert(other).second) pending.push_back(other);
        };
        for (const Site* use : relative.uses) {
            if (changesItsTable(*use) &&
                (&relative == &tables || !use->library->keepingRows.has(use->method)) && matters(*use))
                return use;
            if (sharesRows(*use)) follow(use->made);
        }
        if (relative.maker && sharesRows(*relative.maker)) {
            for (const Tables* source : relative.maker->on) follow(source);
        }
    }
    return nullptr;
}

const Site* changeDuring(const Site& site) {
    for (const Tables* tables : site.on) {
        if (tables == site.made) continue;
        if (const Site* change = changeTo(*tables, [&](const Site& one) { return one.overlaps(site); }))
            return change;
    }
    return nullptr;
}

const Site* anyChangeTo(const Tables& tables) {
    return changeTo(tables, [](const Site&) { return true; });
}

std::string callAndSite(const Site& site) {
    return site.method + " at " + site.path.front().site();
}

}  // namespace stagescope::advice
