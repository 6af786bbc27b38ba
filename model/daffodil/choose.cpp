#include "model/daffodil/choose.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "model/base/text.h"

namespace stagescope::daffodil {
namespace {

/// Left on in the environment, DAFFODIL_PROFILE makes Daffodil's own combine profile itself.
bool profilesOnlyTheProfiler(const Part& part, const Names& names) {
    const auto& sites = part.totals.sites;
    return !sites.empty() && std::all_of(sites.begin(), sites.end(), [&](const SiteRow& row) {
        const std::string_view site = names[row.site];
        return site.starts_with("daf_profile.py:") || site.starts_with("daffodil.lib.daf_profile:");
    });
}

/// Where one process is to be found.
struct Sources {
    const Part* own = nullptr;  // its latest file of its own
    std::vector<const Part*> combined;
    double latest = 0;  // the wall time of its latest dump anywhere
    const Part* counted = nullptr;

    [[nodiscard]] bool needsCombinedFile() const {
        return !own || own->totals.processes.front().seconds < latest;
    }
};

class Chooser {
public:
    explicit Chooser(const std::vector<PartPtr>& parts) {
        for (const PartPtr& part : parts) {
            for (const Process& process : part->totals.processes) enter(*part, process);
        }
        for (const PartPtr& part : parts) {
            if (part->totals.processes.size() > 1 && !grouped_.contains(part.get())) coverGroupOf(*part);
        }
        for (auto& [id, sources] : processes_) {
            if (!sources.counted) sources.counted = sources.own;
        }
    }

    /// The file in which the part's first process is counted; a part counts whole or not at all.
    const Part& standIn(const Part& part) { return *members_[&part].front()->counted; }

    bool hasLaterDumpElsewhere(const Part& part) {
        const auto& sources = members_[&part];
        for (std::size_t i = 0; i < sources.size(); ++i) {
            if (part.totals.processes[i].seconds < sources[i]->latest) return true;
        }
        return false;
    }

private:
    void enter(const Part& part, const Process& process) {
        Sources& sources = processes_[{process.stage, process.host, process.pid.value, process.started}];
        members_[&part].push_back(&sources);
        sources.latest = std::max(sources.latest, process.seconds);
        if (part.totals.processes.size() > 1) {
            sources.combined.push_back(&part);
        } else if (!sources.own || age(part) > age(*sources.own)) {
            sources.own = &part;
        }
    }

    /// Of two copies of one dump, the one under Daffodil's own name for it is kept.
    static std::tuple<double, Count, bool> age(const Part& part) {
        const Process& process = part.totals.processes.front();
        return {process.seconds, part.magnitude.calls(),
                part.file.stem().string().ends_with(fmt::format("_{}", process.pid.value))};
    }

    /// Chooses among the combined files that share processes, directly or through others, with this one.
    void coverGroupOf(const Part& first) {
        std::vector<const Part*> group = {&first};
        std::vector<Sources*> needed;
        grouped_[&first] = true;
        for (std::size_t i = 0; i < group.size(); ++i) {
            for (Sources* sources : members_[group[i]]) {
                if (sources->combined.empty()) continue;
                for (const Part* other : sources->combined) {
                    if (grouped_.emplace(other, true).second) group.push_back(other);
                }
                if (sources->needsCombinedFile()) needed.push_back(sources);
                candidates_[sources] = bestFirst(std::exchange(sources->combined, {}));
            }
        }
        triesLeft_ = 10'000 + group.size();
        if (cover(needed, 0)) return;
        std::vector<std::string> files;
        files.reserve(group.size());
        for (const Part* part : group) files.push_back(part->file.string());
        throw Failure(
            fmt::format("The combined files {} share some processes but not all, so no choice among "
                        "them counts each process once; combine the original files instead",
                        listed(files)));
    }

    std::vector<const Part*> bestFirst(std::vector<const Part*> parts) {
        const auto merit = [](const Part* part) {
            return std::pair(part->totals.processes.size(), part->magnitude.calls());
        };
        std::stable_sort(parts.begin(), parts.end(),
                         [&](const Part* a, const Part* b) { return merit(a) > merit(b); });
        return parts;
    }

    /// An exact cover by backtracking. Real folders need no second try; the budget bounds contrived ones.
    bool cover(const std::vector<Sources*>& needed, std::size_t next) {
        while (next < needed.size() && needed[next]->counted) ++next;
        if (next == needed.size()) return true;
        for (const Part* part : candidates_[needed[next]]) {
            const auto& members = members_[part];
            if (std::any_of(members.begin(), members.end(), [](const Sources* s) { return s->counted; }))
                continue;
            if (triesLeft_-- <= 0) return false;
            for (Sources* sources : members) sources->counted = part;
            if (cover(needed, next + 1)) return true;
            for (Sources* sources : members) sources->counted = nullptr;
        }
        return false;
    }

    std::map<std::tuple<NameId, NameId, Count, NameId>, Sources> processes_;
    std::map<const Part*, std::vector<Sources*>> members_;
    std::map<const Sources*, std::vector<const Part*>> candidates_;
    std::map<const Part*, bool> grouped_;
    std::int64_t triesLeft_ = 0;
};

}  // namespace

std::vector<PartPtr> chooseParts(const std::vector<PartPtr>& parts, const Names& names,
                                 std::vector<Problem>& problems) {
    std::vector<PartPtr> usersParts;
    for (const PartPtr& part : parts) {
        if (profilesOnlyTheProfiler(*part, names)) {
            problems.push_back({Severity::Note, part->file, 0,
                                "is a profile of Daffodil's own combine command, not of the pipeline",
                                "Left out"});
        } else {
            usersParts.push_back(part);
        }
    }
    Chooser chooser(usersParts);
    std::vector<PartPtr> chosen;
    for (const PartPtr& part : usersParts) {
        const Part& standIn = chooser.standIn(*part);
        if (&standIn != part.get()) {
            const std::string cause = part->totals.processes.size() > 1
                                          ? "its processes are counted in other files"
                                          : "its process is counted in " + standIn.file.filename().string();
            problems.push_back({Severity::Note, part->file, 0, cause, "Left out"});
            continue;
        }
        chosen.push_back(part);
        if (chooser.hasLaterDumpElsewhere(*part)) {
            problems.push_back(
                {Severity::Warning, part->file, 0,
                 "holds an earlier dump of a process than another file does, and cannot be split",
                 "The earlier dump is counted; combine the original files for the later one"});
        }
    }
    return chosen;
}

}  // namespace stagescope::daffodil
