#include "model/import/unread_files.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

/// Compressed or not, whichever it was at first.
bool isThere(const Path& file) {
    std::error_code ignored;
    return exists(file, ignored) ||
           exists(file.extension() == ".gz" ? file.parent_path() / file.stem() : Path(file.native() + ".gz"),
                  ignored);
}

/// The processes that count, as stage and pid, but for those in files that a manifest lists.
std::multiset<std::pair<std::string, std::string>> unlistedProcesses(const Run& run,
                                                                     const Manifests& manifests) {
    std::set<std::string> listedNames;
    for (const auto& [folder, manifest] : manifests) {
        for (const StageEntry& recording : manifest.recordings) {
            if (recording.profiles)
                listedNames.insert(recording.profiles->begin(), recording.profiles->end());
        }
    }
    std::multiset<std::pair<std::string, std::string>> processes;
    for (const Process& process : run.processes) {
        const Path& file = process.file;
        if (!file.empty() && process.pid &&
            !listedNames.contains(file.extension() == ".gz" ? file.stem() : file.filename()))
            processes.emplace(process.stage, std::to_string(*process.pid));
    }
    return processes;
}

void noteMissingFiles(Run& run, const FoundFiles& found, const Manifests& manifests) {
    if (manifests.empty()) return;
    auto elsewhere = unlistedProcesses(run, manifests);
    std::set<std::string> moved;  // into a folder that is read too, and has no manifest to claim them
    for (const Path& file : found.files) {
        if (!manifests.contains(folderOf(file))) moved.insert(file.filename());
    }
    for (const Path& folder : found.folders) {
        const auto manifest = manifests.find(folderOf(folder / manifestName));
        if (manifest == manifests.end()) continue;
        for (const StageEntry& recording : manifest->second.recordings) {
            const auto noteMissing = [&](const std::string& name) {
                if (moved.contains(name)) return;
                run.problems.push_back(
                    {Severity::Warning, folder / name, 0,
                     fmt::format("was recorded for stage {} and is missing", stageLabel(recording.stage)),
                     "The stage lacks its figures; if it was renamed, give it its name back", true,
                     recording.stage});
            };
            for (const std::string& name : recording.traces) {
                if (!isThere(folder / name)) noteMissing(name);
            }
            for (const std::string& name : recording.profiles.value_or(std::vector<std::string>())) {
                if (isThere(folder / name)) continue;
                const auto isNamed = [&](const Process& process) {
                    // A recording may have all that the profile beside it had.
                    const bool isWhole = process.topics.contains(&topics::tableCalls);
                    return !process.id.empty() && process.topics.contains(&topics::recordings) &&
                           name.find(process.id + (isWhole ? "" : ".recording.json")) != std::string::npos;
                };
                if (std::ranges::any_of(run.processes, isNamed)) continue;
                // It may have been renamed, or added into a combined file. Its name ends in its pid.
                const std::string stem = Path(name).stem();
                if (!elsewhere.extract({recording.stage, stem.substr(stem.rfind('_') + 1)}))
                    noteMissing(name);
            }
        }
    }
}

void noteSubfolders(Run& run, const FoundFiles& found, const Manifests& manifests) {
    run.hasUnreadFolders = !found.unreadFolders.empty();
    std::map<Path, std::vector<Path>> belowEach;
    for (const Path& unread : found.unreadFolders) {
        const auto holdsIt = [&](const Path& folder) {
            return unread.native().starts_with((folder / "").native());
        };
        const auto top = std::find_if(found.folders.begin(), found.folders.end(), holdsIt);
        if (top != found.folders.end()) belowEach[*top].push_back(unread);
    }
    for (const auto& [top, folders] : belowEach) {
        std::vector<std::string> names;
        for (const Path& folder : folders) names.push_back(folder.lexically_relative(top));
        // A manifest shows where a run ends. Without one, the subfolders may hold most of this run.
        const auto isOtherRun = [](const Path& folder) { return isThere(folder / manifestName); };
        const bool endsHere =
            manifests.contains(folderOf(top / manifestName)) || std::ranges::all_of(folders, isOtherRun);
        run.problems.push_back({Severity::Warning, folderOf(top / manifestName).filename(), 0,
                                fmt::format("the profiles or traces in {} were not read: {}",
                                            counted(std::ssize(names), "subfolder"), listed(names)),
                                "If they are part of this run, read them with --recursive", !endsHere});
    }
}

}  // namespace

void noteUnreadFiles(Run& run, const FoundFiles& found, const Manifests& manifests) {
    noteMissingFiles(run, found, manifests);
    noteSubfolders(run, found, manifests);
}

}  // namespace stagescope
