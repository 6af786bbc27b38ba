#include "model/import/daffodil/importer.h"

#include <QDateTime>

#include "model/import/daffodil/choose.h"
#include "model/import/daffodil/forks.h"
#include "model/import/daffodil/reader.h"
#include "model/import/daffodil/reading.h"
#include "model/run/spelling.h"

namespace stagescope::daffodil {
namespace {

bool isMarkdown(const Path& file) {
    return file.native().ends_with(".md") || file.native().ends_with(".md.gz");
}

bool holdsProfile(const Path& file) {
    return kindOf(readText(file, maxProfileBytes)) == TextKind::Profile;
}

std::string processKey(const ProcessRow& process, const Names& names) {
    return rowKey({names[process.stage], names[process.host], std::to_string(process.pid),
                   names[process.started], std::to_string(process.namesake)});
}

Source sourceOf(const PartPtr& part, const Names& names) {
    Source source{&libraries::daffodil, {part, &part->totals}, {}, part->magnitude,
                  part->file,           part->caveats};
    for (const ProcessRow& process : part->totals.processes)
        source.processKeys.push_back(processKey(process, names));
    return source;
}

void listProcesses(Run& run, const std::vector<PartPtr>& parts) {
    const Names& names = run.names;
    std::map<NameId, std::optional<std::int64_t>> starts;  // parsing a local time is slow
    std::vector<ProcessRow> rows;
    for (const PartPtr& part : parts) {
        std::map<NameId, std::size_t> firstOfStages;
        for (const ProcessRow& row : part->totals.processes) {
            rows.push_back(row);
            const auto [start, isNew] = starts.try_emplace(row.started);
            if (isNew) {
                const QDateTime time =
                    QDateTime::fromString(QString::fromUtf8(names[row.started]), Qt::ISODate);
                if (time.isValid()) start->second = time.toSecsSinceEpoch();
            }
            const auto [first, isFirst] = firstOfStages.try_emplace(row.stage, run.processes.size());
            run.processes.push_back({.key = processKey(row, names),
                                     .id = part->recorderId,
                                     .stage = std::string(names[row.stage]),
                                     .host = std::string(names[row.host]),
                                     .pid = row.pid,
                                     .namesake = row.namesake,
                                     .python = std::string(names[row.python]),
                                     .stated = Process::Life{start->second, row.seconds},
                                     .topics = {&topics::tableCalls},
                                     .file = part->file});
            if (!isFirst) run.processes.back().group = run.processes[first->second].group = first->second;
        }
    }
    for (const NameId stage : stagesInOrder(rows, names)) run.stages.emplace_back(names[stage]);
}

/// Parts are shared between loads, so each is copied.
std::vector<PartPtr> withModulesRenamed(std::vector<PartPtr> parts, Run& run) {
    if (run.moduleRenames.empty()) return parts;
    const auto rename = [&](NameId stage, NameId& site) {
        const std::string_view text = run.names[site];
        const std::string_view module = parseSite(text).module;
        const std::string name = run.moduleRenames.nameOf(std::string(run.names[stage]), std::string(module));
        site = run.names.intern(name + std::string(text.substr(module.size())));
    };
    for (PartPtr& part : parts) {
        const auto copy = std::make_shared<Part>(*part);
        for (auto& row : copy->totals.sites) rename(row.stage, row.site);
        for (auto& row : copy->totals.tables) rename(row.stage, row.createdAt);
        for (auto& row : copy->totals.ops) rename(row.stage, row.createdAt);
        part = copy;
    }
    return parts;
}

void addCaveats(Run& run, const std::vector<PartPtr>& parts) {
    for (const PartPtr& part : parts) run.caveats.insert(part->caveats.begin(), part->caveats.end());
    for (const NameId stage : stagesWithRepeatedTotals(parts)) {
        // Our own recorder starts each fork afresh, so there any likeness is chance.
        const auto recorded = [&](const StageEntry& recording) {
            return recording.stage == run.names[stage];
        };
        const auto hasId = [&](const Process& process) {
            return process.stage == run.names[stage] && !process.id.empty();
        };
        if (std::ranges::none_of(run.recordings, recorded) && std::ranges::none_of(run.processes, hasId))
            run.caveats.emplace(stage, Caveat::UpperBound);
    }
}

/// A combined file beside its parts is ordinary, so only a file with a process of its own is named.
void noteOtherProfiles(Run& run, const std::vector<PartPtr>& parts, const std::vector<Path>& files) {
    if (files.empty()) return;
    std::set<std::tuple<std::string_view, std::string_view, std::int64_t, std::string_view>> counting;
    const auto identityOf = [](const ProcessRow& process, const Names& names) {
        return std::tuple(names[process.stage], names[process.host], process.pid, names[process.started]);
    };
    for (const PartPtr& part : parts) {
        for (const ProcessRow& process : part->totals.processes)
            counting.insert(identityOf(process, run.names));
    }
    for (const Path& file : files) {
        Names names;
        std::vector<ProcessRow> processes;
        try {
            processes = readProfile(readText(file, maxProfileBytes), file, names).totals.processes;
        } catch (const Failure&) {
            continue;  // notes, reports and other Markdown
        }
        const auto counts = [&](const ProcessRow& process) {
            return counting.contains(identityOf(process, names));
        };
        if (std::ranges::all_of(processes, counts)) continue;
        run.problems.push_back({Severity::Warning, file, 0,
                                "is a profile of other processes, but is not named daffodil_profile_*.md",
                                "Not read; if it is part of this run, rename it or name it as a PATH"});
    }
}

void load(Loading& loading) {
    Run& run = loading.run;
    const std::vector<PartPtr> parts =
        withModulesRenamed(chooseParts(readParts(loading), run.names, run.problems), run);
    if (parts.empty()) return;
    listProcesses(run, parts);
    addCaveats(run, parts);
    noteOtherProfiles(run, parts, loading.passedOver);
    for (const PartPtr& part : parts) loading.tableCalls.push_back(sourceOf(part, run.names));
}

}  // namespace

bool hasProfileName(const Path& file) {
    return file.filename().native().starts_with("daffodil_profile_") && isMarkdown(file);
}

const Importer& importer() {
    static const Importer profiles{
        .files = "profiles (daffodil_profile_*.md)",
        .patterns = "*.md *.md.gz",
        .metrics = metricsOfCalls(true),
        .hasUsualName = hasProfileName,
        .recognises = [](const Path&) { return true; },  // what no other knows gets this reader's message
        .mayHaveName = isMarkdown,
        .holdsFigures = holdsProfile,
        .load = load};
    return profiles;
}

}  // namespace stagescope::daffodil
