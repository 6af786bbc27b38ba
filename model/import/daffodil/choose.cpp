#include "model/import/daffodil/choose.h"

#include <fmt/core.h>

#include <QDateTime>

#include <algorithm>
#include <list>
#include <map>
#include <set>

#include "model/base/text.h"
#include "model/import/daffodil/growth.h"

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

/// Finds what Daffodil's own profiler wrote of a process that our recorder was recording too.
class RecordedProcesses {
public:
    RecordedProcesses(const std::vector<PartPtr>& parts, const Names& names) : names_(names) {
        for (const PartPtr& part : parts) {
            if (part->recorderId.empty() || part->totals.processes.size() != 1) continue;
            const ProcessRow& process = part->totals.processes.front();
            recorded_.emplace(std::pair(process.host, process.pid), &process);
        }
    }

    [[nodiscard]] bool repeatsOne(const Part& part) const {
        if (!part.recorderId.empty() || part.totals.processes.size() != 1) return false;
        const ProcessRow& process = part.totals.processes.front();
        const auto [first, last] = recorded_.equal_range({process.host, process.pid});
        return std::any_of(first, last, [&](const auto& entry) {
            // A profiler that was never started gives no time, and so no difference.
            const double after = static_cast<double>(startOf(*entry.second).secsTo(startOf(process)));
            return after >= 0 && after <= entry.second->seconds + 1;
        });
    }

private:
    [[nodiscard]] QDateTime startOf(const ProcessRow& process) const {
        return QDateTime::fromString(QString::fromUtf8(names_[process.started]), Qt::ISODate);
    }

    const Names& names_;
    std::multimap<std::pair<NameId, Count>, const ProcessRow*> recorded_;
};

/// What a file says of who a process is. Workers in sandboxes can share all of it.
using Identity = std::tuple<NameId, NameId, Count, NameId>;

Identity identityOf(const ProcessRow& process) {
    return {process.stage, process.host, process.pid, process.started};
}

/// Where one process is to be found.
struct Whereabouts {
    const Part* own = nullptr;  // its latest file of its own
    std::vector<const Part*> combined;
    double latest = 0;          // the seconds of its latest dump anywhere
    std::vector<double> dumps;  // the seconds of each
    const Part* counted = nullptr;

    [[nodiscard]] bool needsCombinedFile() const {
        return !own || own->totals.processes.front().seconds < latest;
    }
};

class Chooser {
public:
    explicit Chooser(const std::vector<PartPtr>& parts) {
        std::multimap<Age, const Part*, std::greater<>> latestFirst;
        for (const PartPtr& part : parts) {
            if (part->totals.processes.size() == 1) latestFirst.emplace(age(*part), part.get());
        }
        for (const auto& [itsAge, part] : latestFirst) enterOwnFile(*part);
        for (const PartPtr& part : parts) {
            if (part->totals.processes.size() > 1) enterCombinedFile(*part);
        }
        for (const PartPtr& part : parts) {
            if (part->totals.processes.size() > 1 && !grouped_.contains(part.get())) coverGroupOf(*part);
        }
        for (auto& [identity, namesakes] : processes_) {
            for (Whereabouts& sources : namesakes) {
                if (!sources.counted) sources.counted = sources.own;
            }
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
    /// How far a process had got when it was dumped: its seconds, its calls, and a tie-break.
    using Age = std::tuple<double, Count, bool>;

    void enter(const Part& part, const ProcessRow& process, Whereabouts& sources) {
        members_[&part].push_back(&sources);
        sources.dumps.push_back(process.seconds);
        sources.latest = std::max(sources.latest, process.seconds);
    }

    /// Later dumps are entered first.
    void enterOwnFile(const Part& part) {
        const ProcessRow& process = part.totals.processes.front();
        auto& namesakes = processes_[identityOf(process)];
        const auto later = std::find_if(namesakes.begin(), namesakes.end(), [&](const Whereabouts& one) {
            const bool haveIds = !part.recorderId.empty() && !one.own->recorderId.empty();
            return haveIds ? part.recorderId == one.own->recorderId : growth_.isPossible(part, *one.own);
        });
        enter(part, process, later != namesakes.end() ? *later : namesakes.emplace_back(Whereabouts{&part}));
    }

    void enterCombinedFile(const Part& part) {
        std::map<Identity, int> listings;
        for (const ProcessRow& process : part.totals.processes) ++listings[identityOf(process)];
        for (const ProcessRow& process : part.totals.processes) {
            auto& namesakes = processes_[identityOf(process)];
            const auto isSameDump = [&](const Whereabouts& one) {
                return (one.combined.empty() || one.combined.back() != &part) &&
                       std::count(one.dumps.begin(), one.dumps.end(), process.seconds) > 0;
            };
            auto same = std::find_if(namesakes.begin(), namesakes.end(), isSameDump);
            if (same == namesakes.end() && listings[identityOf(process)] == 1) {
                same = std::find_if(namesakes.begin(), namesakes.end(), [&](const Whereabouts& one) {
                    return mayBeOtherDump(one, part, process);
                });
            }
            Whereabouts& sources = same != namesakes.end() ? *same : namesakes.emplace_back();
            sources.combined.push_back(&part);
            enter(part, process, sources);
        }
    }

    /// A combined file has added the process's rows to others, so less can be told than from a file of its
    /// own.
    bool mayBeOtherDump(const Whereabouts& known, const Part& combined, const ProcessRow& process) {
        if (known.own) return known.latest > process.seconds || growth_.isPossible(*known.own, combined);
        const Part& other = *known.combined.front();
        const auto [verdict, isNew] = related_.try_emplace({&other, &combined});
        if (isNew)
            verdict->second = growth_.isPossible(other, combined) || growth_.isPossible(combined, other);
        return verdict->second;
    }

    /// Of two copies of one dump, the one under Daffodil's own name for it is kept.
    static Age age(const Part& part) {
        const ProcessRow& process = part.totals.processes.front();
        return {process.seconds, part.magnitude.calls(),
                part.file.stem().string().ends_with(fmt::format("_{}", process.pid))};
    }

    /// Chooses among the combined files that share processes, directly or through others, with this one.
    void coverGroupOf(const Part& first) {
        std::vector<const Part*> group = {&first};
        std::vector<Whereabouts*> needed;
        grouped_.insert(&first);
        for (std::size_t i = 0; i < group.size(); ++i) {
            for (Whereabouts* sources : members_[group[i]]) {
                if (sources->combined.empty()) continue;
                for (const Part* other : sources->combined) {
                    if (grouped_.insert(other).second) group.push_back(other);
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
    bool cover(const std::vector<Whereabouts*>& needed, std::size_t next) {
        while (next < needed.size() && needed[next]->counted) ++next;
        if (next == needed.size()) return true;
        for (const Part* part : candidates_[needed[next]]) {
            const auto& members = members_[part];
            if (std::any_of(members.begin(), members.end(), [](const Whereabouts* s) { return s->counted; }))
                continue;
            if (triesLeft_-- <= 0) return false;
            for (Whereabouts* sources : members) sources->counted = part;
            if (cover(needed, next + 1)) return true;
            for (Whereabouts* sources : members) sources->counted = nullptr;
        }
        return false;
    }

    Growth growth_;
    std::map<std::pair<const Part*, const Part*>, bool> related_;
    std::map<Identity, std::list<Whereabouts>> processes_;
    std::map<const Part*, std::vector<Whereabouts*>> members_;
    std::map<const Whereabouts*, std::vector<const Part*>> candidates_;
    std::set<const Part*> grouped_;
    std::int64_t triesLeft_ = 0;
};

/// Parts are shared between loads, so one whose processes get a number is copied.
void numberNamesakes(std::vector<PartPtr>& parts) {
    std::map<Identity, Count> seen;
    for (PartPtr& part : parts) {
        std::shared_ptr<Part> copy;
        for (std::size_t i = 0; i < part->totals.processes.size(); ++i) {
            const Count number = seen[identityOf(part->totals.processes[i])]++;
            if (number == 0) continue;
            if (!copy) copy = std::make_shared<Part>(*part);
            copy->totals.processes[i].namesake = number;
        }
        if (copy) part = copy;
    }
}

}  // namespace

std::vector<PartPtr> chooseParts(const std::vector<PartPtr>& parts, const Names& names,
                                 std::vector<Problem>& problems) {
    const RecordedProcesses recorded(parts, names);
    std::vector<PartPtr> usersParts;
    for (const PartPtr& part : parts) {
        if (profilesOnlyTheProfiler(*part, names)) {
            problems.push_back({Severity::Note, part->file, 0,
                                "is a profile of Daffodil's own combine command, not of the pipeline",
                                "Left out"});
        } else if (recorded.repeatsOne(*part)) {
            problems.push_back(
                {Severity::Note, part->file, 0, "is of a process that Stagescope recorded too", "Left out"});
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
                 "The earlier dump is counted; combine the original files for the later one", true});
        }
        if (part->mayCountTwice) {
            problems.push_back({Severity::Warning, part->file, 0,
                                "lists one host, pid and start time more than once",
                                "They count as distinct workers; if they are dumps of one process, combine "
                                "the original files"});
        }
    }
    numberNamesakes(chosen);
    return chosen;
}

}  // namespace stagescope::daffodil
