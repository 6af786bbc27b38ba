#include "model/import/dftracer/reading/overlap.h"

#include <fmt/core.h>

#include <map>
#include <numeric>

#include "model/import/dftracer/reading/digest.h"

namespace stagescope::dftracer {
namespace {

struct Record {
    TracePtr trace;
    Id id = 0;

    [[nodiscard]] const TracedProcess& process() const { return trace->catalogue.processes[id]; }
};

/// Whether the calls of the one with fewer are the first calls of the other.
bool startAlike(const Record& one, const Record& other, Progress& progress) {
    const CallsDigest& mine = one.process().digest;
    const CallsDigest& theirs = other.process().digest;
    if (one.process().host != other.process().host) return false;
    if (mine.count == theirs.count) return mine.all == theirs.all;
    if (mine.count > theirs.count) return startAlike(other, one, progress);
    return mine.all ==
           hashOfFirstCalls(other.trace->catalogue, other.trace->calls(&progress), other.id, mine.count);
}

std::pair<std::int64_t, std::uint64_t> openingOf(const TracedProcess& process) {
    return {process.pid, process.digest.count > 0 ? process.digest.first : process.span.begin};
}

bool overlapInTime(const TracedProcess& one, const TracedProcess& other) {
    return one.span.begin < other.span.end && other.span.begin < one.span.end;
}

bool mayShareThreads(const TracedProcess& one, const TracedProcess& other) {
    const bool sameHost = one.host == other.host || one.host.empty() || other.host.empty();
    return sameHost && (one.hasFunctions || other.hasFunctions) && overlapInTime(one, other) &&
           !ranSideBySide(one, other);
}

}  // namespace

bool ranSideBySide(const TracedProcess& one, const TracedProcess& other) {
    const bool traceTheSame = (one.hasIo && other.hasIo) || (one.hasFunctions && other.hasFunctions);
    return one.started && other.started && traceTheSame && overlapInTime(one, other);
}

void removeCopies(std::vector<StagedTrace>& parts, std::vector<Problem>& problems, Progress& progress) {
    std::multimap<std::pair<std::int64_t, std::uint64_t>, Record> counted;
    std::vector<StagedTrace> kept;
    for (StagedTrace& part : parts) {
        const std::vector<TracedProcess>& processes = part.catalogue().processes;
        TracePtr original;
        std::size_t repeated = 0;
        bool cutShort = false;
        for (Id id = 0; id < processes.size(); ++id) {
            const auto [first, last] = counted.equal_range(openingOf(processes[id]));
            const auto earlier = std::find_if(first, last, [&](const auto& entry) {
                return startAlike({part.trace, id}, entry.second, progress);
            });
            if (earlier == last) continue;
            original = earlier->second.trace;
            const std::uint64_t count = earlier->second.process().digest.count;
            repeated += processes[id].digest.count <= count ? 1 : 0;
            cutShort = cutShort || processes[id].digest.count < count;
        }
        if (!original) {
            for (Id id = 0; id < processes.size(); ++id)
                counted.emplace(openingOf(processes[id]), Record{part.trace, id});
            kept.push_back(std::move(part));
        } else if (repeated == processes.size()) {
            problems.push_back(
                {Severity::Note, part.trace->path(), 0,
                 fmt::format("{}its calls are counted in {}", cutShort ? "is a copy that is cut short; " : "",
                             original->path().filename().string()),
                 "Left out"});
        } else {
            throw Failure(part.trace->path(),
                          "repeats calls of " + original->path().filename().string() +
                              " and adds others, so they cannot be counted once; move one of the two away");
        }
    }
    parts = std::move(kept);
}

std::vector<std::vector<std::size_t>> groupsSharingThreads(const std::vector<StagedTrace>& parts) {
    std::vector<std::size_t> leaders(parts.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leaderOf = [&](std::size_t part) {
        while (leaders[part] != part) part = leaders[part] = leaders[leaders[part]];
        return part;
    };
    std::map<std::pair<std::string_view, std::int64_t>,
             std::vector<std::pair<std::size_t, const TracedProcess*>>>
        byPid;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        for (const TracedProcess& process : parts[part].catalogue().processes) {
            auto& namesakes = byPid[{parts[part].stage, process.pid}];
            for (const auto& [other, known] : namesakes) {
                if (mayShareThreads(process, *known)) leaders[leaderOf(part)] = leaderOf(other);
            }
            namesakes.emplace_back(part, &process);
        }
    }
    std::map<std::size_t, std::size_t> places;
    std::vector<std::vector<std::size_t>> groups;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const auto [place, isNew] = places.try_emplace(leaderOf(part), groups.size());
        if (isNew) groups.emplace_back();
        groups[place->second].push_back(part);
    }
    return groups;
}

}  // namespace stagescope::dftracer
