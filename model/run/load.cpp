#include "model/run/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/base/text.h"
#include "model/base/thread_pool.h"
#include "model/daffodil/choose.h"
#include "model/daffodil/reader.h"
#include "model/run/archive.h"
#include "model/run/find_files.h"
#include "model/run/stage_status.h"
#include "model/run/traces.h"
#include "model/run/unread_files.h"

namespace stagescope {
namespace {

using daffodil::PartPtr;
using Clock = std::chrono::steady_clock;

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
        std::vector<Path> profiles;
        std::vector<Path> traces;
        for (const Path& file : found.files) {
            if (isLeftover(file)) {
                run_->problems.push_back(
                    {Severity::Note, file, 0, "is left over from replacing a stage", "Left out"});
            } else {
                (isTrace(file) ? traces : profiles).push_back(file);
            }
        }
        readProfiles(profiles, progress);
        refuseOverflow();
        run_->processes = daffodil::processesOf(run_->parts);
        addTraces(*run_, traces, manifests_, previous_, progress, watched_);
        if (run_->parts.empty() && run_->traces.empty()) explainEmptyRun();
        listStages(*run_);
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
                for (Recording recording : manifest.recordings) {
                    for (auto& [module, source] : recording.sources)
                        source.file = (home / source.file).lexically_normal();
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

    void readProfiles(const std::vector<Path>& files, Progress& progress) {
        progress.expect(files.size());
        std::vector<FileReading> readings(files.size());
        ThreadPool::shared().forEach(files.size(), [&](std::size_t i) {
            readings[i] = readIfChanged(files[i]);
            progress.advance(1);
        });
        std::vector<PartPtr> parts;
        for (std::size_t i = 0; i < files.size(); ++i) {
            const FileReading& reading = run_->readings[files[i]] = std::move(readings[i]);
            if (reading.part || reading.problem->severity == Severity::Damaged)
                run_->inputs.push_back(files[i]);
            if (reading.part) parts.push_back(reading.part);
            if (reading.pending) {
                run_->problems.push_back(
                    {Severity::Warning, files[i], 0, "is pending, as it is still being written",
                     reading.part ? "Its earlier figures are shown" : "It is not counted yet", true});
            } else if (reading.problem) {
                run_->problems.push_back(*reading.problem);
            }
        }
        run_->parts = daffodil::chooseParts(parts, run_->names, run_->problems);
    }

    FileReading readIfChanged(const Path& file) {
        const FileStamp stamp = FileStamp::of(file);
        const FileReading* before = nullptr;
        if (previous_ && previous_->readings.contains(file)) before = &previous_->readings.at(file);
        FileReading reading = before && before->stamp == stamp ? *before : read(file, stamp);
        if (reading.problem && reading.problem->severity == Severity::Damaged) {
            reading.pending = watched_ && Clock::now() - reading.changedAt < settlingTime;
            reading.part = reading.pending && before ? before->part : nullptr;
        }
        return reading;
    }

    FileReading read(const Path& file, const FileStamp& stamp) {
        // Once we are watching, our own clock says when a file changed; another host's may be wrong.
        const bool isOld = !previous_ && stamp.modified < std::chrono::file_clock::now() - settlingTime;
        FileReading reading{stamp, Clock::now() - (isOld ? settlingTime : std::chrono::seconds(0))};
        try {
            const std::string text = readText(file, daffodil::maxProfileBytes);
            if (daffodil::kindOf(text) == daffodil::TextKind::Report) {
                reading.problem = {Severity::Note, file, 0, "is a report, not a profile", "Left out"};
                return reading;
            }
            Names ownNames;
            daffodil::Part part = daffodil::readProfile(text, file, ownNames);
            part.rename(adopt(ownNames));
            reading.part = std::make_shared<const daffodil::Part>(std::move(part));
        } catch (const Failure& failure) {
            reading.problem = failure.problem();
            reading.problem->action = "None of its figures are used";
        }
        return reading;
    }

    std::vector<NameId> adopt(const Names& names) {
        const std::lock_guard lock(namesMutex_);
        return run_->names.adopt(names);
    }

    [[noreturn]] void explainEmptyRun() const {
        std::vector<Problem> problems = run_->problems;
        for (const auto& [file, reading] : run_->readings) {
            if (reading.pending) problems.push_back(*reading.problem);
        }
        if (problems.empty()) throw Failure(run_->paths.front(), "holds no traced call");
        Problem worst =
            *std::max_element(problems.begin(), problems.end(),
                              [](const Problem& a, const Problem& b) { return a.severity < b.severity; });
        worst.action.clear();
        if (worst.severity == Severity::Note && run_->readings.contains(worst.file))
            worst.cause += "; open the pipeline's daffodil_profile_*.md files";
        if (run_->readings.size() > 1) {
            worst.action =
                fmt::format("None of the {} files can be used", withThousands(run_->readings.size()));
        }
        throw Failure(worst);
    }

    void refuseOverflow() const {
        daffodil::Magnitude total;
        for (const PartPtr& part : run_->parts) {
            if (const auto column = total.add(part->magnitude); !column.empty()) {
                throw Failure(
                    part->file,
                    fmt::format("the sum of column '{}' overflows when this file is added", column));
            }
        }
    }

    std::shared_ptr<Run> run_ = std::make_shared<Run>();
    Manifests manifests_;
    bool watched_;
    const Run* previous_;
    std::mutex namesMutex_;
};

}  // namespace

RunPtr loadRun(const std::vector<Path>& paths, Progress& progress, const LoadOptions& options) {
    return Loader(paths, options, nullptr).load(progress);
}

RunPtr reloadRun(const RunPtr& run, Progress& progress) {
    const bool settled = std::any_of(run->readings.begin(), run->readings.end(), [](const auto& entry) {
        return entry.second.pending && Clock::now() - entry.second.changedAt >= settlingTime;
    });
    if (!settled && stampsUnder(run->paths, run->recursive) == run->watched) return run;
    return Loader(run->paths, {run->recursive, true}, run.get()).load(progress);
}

}  // namespace stagescope
