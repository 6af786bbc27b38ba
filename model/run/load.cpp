#include "model/run/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/base/text.h"
#include "model/base/thread_pool.h"
#include "model/daffodil/choose.h"
#include "model/daffodil/reader.h"
#include "model/run/find_files.h"
#include "model/run/stage_status.h"
#include "model/run/traces.h"

namespace stagescope {
namespace {

using daffodil::PartPtr;
using Clock = std::chrono::steady_clock;

class Loader {
public:
    Loader(const std::vector<Path>& paths, bool watched, const Run* previous)
        : watched_(watched), previous_(previous) {
        run_->paths = paths;
        if (watched) run_->watched = stampsUnder(paths);
        if (previous) run_->names.adopt(previous->names);  // keeps the ids of its parts valid
    }

    RunPtr load(Progress& progress) && {
        std::vector<Path> files = findRunFiles(run_->paths);
        readManifests(files);
        std::vector<Path> profiles;
        std::vector<Path> traces;
        for (const Path& file : files) (isTrace(file) ? traces : profiles).push_back(file);
        readProfiles(profiles, progress);
        refuseOverflow();
        run_->processes = daffodil::processesOf(run_->parts);
        addTraces(*run_, traces, previous_, progress, watched_);
        if (run_->parts.empty() && run_->traces.empty() && (!profiles.empty() || run_->problems.empty()))
            explainEmptyRun();
        listStages(*run_);
        noteStageStatus(*run_);
        return std::move(run_);
    }

private:
    void readManifests(std::vector<Path>& files) {
        std::set<Path> folders;
        for (const Path& file : files) folders.insert(file.parent_path());
        for (const Path& given : folders) {
            const Path folder = std::filesystem::weakly_canonical(std::filesystem::absolute(given / "."));
            run_->inputs.push_back(folder / manifestName);
            try {
                Manifest manifest = readManifest(folder);
                std::erase_if(files, [&](const Path& file) {
                    return file.parent_path() == given && manifest.leftovers.contains(file.filename());
                });
                for (Recording& recording : manifest.recordings) {
                    for (auto& [module, source] : recording.sources)
                        source.file = (folder / source.file).lexically_normal();
                    run_->recordings.push_back(std::move(recording));
                }
            } catch (const Failure& failure) {
                Problem& problem = run_->problems.emplace_back(failure.problem());
                problem.severity = Severity::Warning;
                problem.action = "Which stages failed, and which sources ran, is not known";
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
                     reading.part ? "Its earlier figures are shown" : "It is not counted yet"});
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
        if (worst.severity == Severity::Note)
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
    bool watched_;
    const Run* previous_;
    std::mutex namesMutex_;
};

}  // namespace

RunPtr loadRun(const std::vector<Path>& paths, Progress& progress, bool watched) {
    return Loader(paths, watched, nullptr).load(progress);
}

RunPtr reloadRun(const RunPtr& run, Progress& progress) {
    const bool settled = std::any_of(run->readings.begin(), run->readings.end(), [](const auto& entry) {
        return entry.second.pending && Clock::now() - entry.second.changedAt >= settlingTime;
    });
    if (!settled && stampsUnder(run->paths) == run->watched) return run;
    return Loader(run->paths, true, run.get()).load(progress);
}

}  // namespace stagescope
