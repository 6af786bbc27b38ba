#include "model/import/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/base/text.h"
#include "model/import/archive.h"
#include "model/import/find_files.h"
#include "model/import/importers.h"
#include "model/import/stage_status.h"
#include "model/import/unread_files.h"

namespace stagescope {
namespace {

/// A timed event or a recording gives a start to the microsecond, and a profile only to the second. Without
/// any, the order is the one that the importers gave.
void orderStages(Run& run) {
    std::map<std::string, double> stated;
    std::map<std::string, double> exact;
    const auto note = [](std::map<std::string, double>& starts, const Process& process, double start) {
        double& first = starts.try_emplace(process.stage, start).first->second;
        first = std::min(first, start);
    };
    for (const Process& process : run.processes) {
        if (process.clocked) note(exact, process, inSeconds(process.clocked->begin));
        if (process.stated && process.stated->exactStart) note(exact, process, *process.stated->exactStart);
        if (process.stated && process.stated->start)
            note(stated, process, static_cast<double>(*process.stated->start));
    }
    if (exact.empty()) return;
    std::ranges::stable_sort(run.stages, {}, [&](const std::string& stage) {
        return exact.contains(stage) ? exact[stage] : stated[stage];
    });
}

class Loader {
public:
    Loader(const std::vector<Path>& paths, const LoadOptions& options, const Run* previous)
        : watched_(options.watched), previous_(previous) {
        run_->paths = paths;
        run_->recursive = options.recursive;
        if (watched_) run_->watched = stampsUnder(paths, options.recursive);
        if (previous) run_->names.adopt(previous->names);  // keeps the ids of its parts valid
    }

    RunPtr load(Progress& progress) && {
        try {
            read(findRunFiles(withArchivesUnpacked(progress), run_->recursive), progress);
        } catch (const OnlyInSubfolders& failure) {
            throw OnlyInSubfolders(asUserKnowsIt(failure.problem()));
        } catch (const Failure& failure) {
            throw Failure(asUserKnowsIt(failure.problem()));
        }
        for (Problem& problem : run_->problems) problem = asUserKnowsIt(problem);
        return std::move(run_);
    }

private:
    void read(const FoundFiles& found, Progress& progress) {
        run_->problems = found.problems;
        readManifests(found);
        run_->moduleRenames = ModuleRenames::of(run_->recordings);
        const std::set<Path> mixing = profilesThatMixNamesakes(found);
        std::map<const Importer*, std::vector<Path>> files;
        for (const Path& file : found.files) {
            if (isLeftover(file)) {
                run_->problems.push_back(
                    {Severity::Note, file, 0, "is left over from replacing a stage", "Left out"});
            } else if (!mixing.contains(file.filename())) {
                files[&importerOf(file)].push_back(file);
            }
        }
        std::vector<Problem> whyNothing;
        std::vector<tally::Source> tableCalls;
        for (const Importer* importer : importers()) {
            if (!files.contains(importer)) continue;
            Loading loading{*run_,
                            std::move(files[importer]),
                            found.passedOver,
                            tableCalls,
                            manifests_,
                            progress,
                            watched_,
                            previous_};
            std::erase_if(loading.passedOver,
                          [&](const Path& file) { return &importerOf(file) != importer; });
            if (previous_ && previous_->memos.contains(importer->files))
                loading.memo = previous_->memos.at(importer->files);
            importer->load(loading);
            run_->memos[importer->files] = std::move(loading.memo);
            whyNothing.insert(whyNothing.end(), loading.whyNothing.begin(), loading.whyNothing.end());
        }
        tally::addToRun(std::move(tableCalls), *run_);
        if (run_->figures.empty()) explainEmptyRun(whyNothing, found.files.size());
        orderStages(*run_);
        noteUnreadFiles(*run_, found, manifests_);
        noteStageStatus(*run_, !found.folders.empty());
    }

    std::vector<Path> withArchivesUnpacked(Progress& progress) {
        std::vector<Path> paths = run_->paths;
        for (Path& path : paths) {
            if (!isArchive(path)) continue;
            run_->inputs.push_back(path);
            path = run_->archives.emplace_back(std::make_shared<UnpackedArchive>(path, progress))->folder();
        }
        return paths;
    }

    [[nodiscard]] std::string asUserKnowsIt(std::string text) const {
        for (const auto& archive : run_->archives) text = archive->named(text);
        return text;
    }

    [[nodiscard]] Problem asUserKnowsIt(Problem problem) const {
        problem.file = asUserKnowsIt(problem.file.native());
        problem.cause = asUserKnowsIt(problem.cause);
        return problem;
    }

    [[nodiscard]] bool isLeftover(const Path& file) const {
        return std::any_of(manifests_.begin(), manifests_.end(), [&](const auto& entry) {
            return !entry.second.leftovers.empty() && entry.second.leftovers.contains(file.filename()) &&
                   entry.first == folderOf(file);
        });
    }

    /// A profile does not say which file a module was. The recording beside it has the same calls, and does.
    [[nodiscard]] std::set<Path> profilesThatMixNamesakes(const FoundFiles& found) const {
        std::set<Path> profiles;
        if (run_->moduleRenames.empty()) return profiles;
        std::set<std::string> given;
        for (const Path& file : found.files) given.insert(file.filename());
        const auto isProfile = [](const std::string& name) { return name.ends_with(".md"); };
        const auto canStandIn = [&](const std::string& name) {
            return isProfile(name) || given.contains(name);
        };
        for (const StageEntry& recording : run_->recordings) {
            if (recording.profiles && run_->moduleRenames.needsFiles(recording.stage) &&
                std::ranges::all_of(*recording.profiles, canStandIn))
                std::ranges::copy_if(*recording.profiles, std::inserter(profiles, profiles.end()), isProfile);
        }
        return profiles;
    }

    void readManifests(const FoundFiles& found) {
        std::set<Path> asGiven(found.folders.begin(), found.folders.end());
        for (const Path& file : found.files) asGiven.insert(file.parent_path());
        std::set<Path> folders;
        for (const Path& folder : asGiven) folders.insert(folderOf(folder / manifestName));
        for (const Path& folder : folders) {
            run_->inputs.push_back(folder / manifestName);
            try {
                const Manifest manifest = readManifest(folder);
                if (!manifest.recordings.empty() || !manifest.leftovers.empty())
                    manifests_[folder] = manifest;
                const Path home = std::filesystem::absolute(asUserKnowsIt(folder.native()));
                for (StageEntry recording : manifest.recordings) {
                    for (auto& [module, source] : recording.sources) {
                        source.place = source.file;
                        source.file = (home / source.file).lexically_normal();
                    }
                    run_->recordings.push_back(std::move(recording));
                }
            } catch (const Failure& failure) {
                Problem& problem = run_->problems.emplace_back(failure.problem());
                problem.severity = Severity::Warning;
                problem.action =
                    "Which stages failed, which files are missing and which sources ran is not known";
                problem.losesFigures = true;
            }
        }
    }

    [[noreturn]] void explainEmptyRun(std::vector<Problem> problems, std::size_t files) const {
        problems.insert(problems.end(), run_->problems.begin(), run_->problems.end());
        if (problems.empty()) throw Failure(run_->paths.front(), "holds no figures");
        Problem worst = *std::ranges::max_element(problems, {}, &Problem::severity);
        worst.action = files > 1 ? fmt::format("None of the {} files can be used", withThousands(files)) : "";
        throw Failure(worst);
    }

    std::shared_ptr<Run> run_ = std::make_shared<Run>();
    Manifests manifests_;
    bool watched_;
    const Run* previous_;
};

}  // namespace

RunPtr loadRun(const std::vector<Path>& paths, Progress& progress, const LoadOptions& options) {
    return Loader(paths, options, nullptr).load(progress);
}

RunPtr reloadRun(const RunPtr& run, Progress& progress) {
    const bool settled = run->settlesAt && std::chrono::steady_clock::now() >= *run->settlesAt;
    if (!settled && stampsUnder(run->paths, run->recursive) == run->watched) return run;
    return Loader(run->paths, {run->recursive, true}, run.get()).load(progress);
}

}  // namespace stagescope
