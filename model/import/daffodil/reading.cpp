#include "model/import/daffodil/reading.h"

#include <mutex>

#include "model/base/thread_pool.h"
#include "model/import/daffodil/reader.h"

namespace stagescope::daffodil {
namespace {

using Clock = std::chrono::steady_clock;

/// What one file gave, kept so that a reload reads only what has changed.
struct FileReading {
    FileStamp stamp;
    std::chrono::steady_clock::time_point changedAt;
    PartPtr part;  // while a file is pending, its earlier figures
    std::optional<Problem> problem;
    bool pending = false;
};

using Readings = std::map<Path, FileReading>;

class FileReader {
public:
    explicit FileReader(Loading& loading)
        : loading_(loading), earlier_(std::any_cast<Readings>(&loading.memo)) {}

    FileReading readIfChanged(const Path& file) {
        const FileStamp stamp = FileStamp::of(file);
        const FileReading* before = earlier_ && earlier_->contains(file) ? &earlier_->at(file) : nullptr;
        FileReading reading = before && before->stamp == stamp ? *before : read(file, stamp);
        if (reading.problem && reading.problem->severity == Severity::Damaged) {
            reading.pending = loading_.watched && Clock::now() - reading.changedAt < settlingTime;
            reading.part = reading.pending && before ? before->part : nullptr;
        }
        return reading;
    }

private:
    FileReading read(const Path& file, const FileStamp& stamp) {
        // Once we are watching, our own clock says when a file changed; another host's may be wrong.
        const bool isOld =
            !loading_.previous && stamp.modified < std::chrono::file_clock::now() - settlingTime;
        FileReading reading{stamp, Clock::now() - (isOld ? settlingTime : std::chrono::seconds(0))};
        try {
            const std::string text = readText(file, maxProfileBytes);
            if (kindOf(text) == TextKind::Report) {
                reading.problem = {Severity::Note, file, 0, "is a report, not a profile", "Left out"};
                return reading;
            }
            Names ownNames;
            Part part = readProfile(text, file, ownNames);
            part.rename(adopt(ownNames));
            reading.part = std::make_shared<const Part>(std::move(part));
        } catch (const Failure& failure) {
            reading.problem = failure.problem();
            reading.problem->action = "None of its figures are used";
        }
        return reading;
    }

    std::vector<NameId> adopt(const Names& names) {
        const std::lock_guard lock(namesMutex_);
        return loading_.run.names.adopt(names);
    }

    Loading& loading_;
    const Readings* earlier_;
    std::mutex namesMutex_;
};

void noteProblemOf(Loading& loading, const Path& file, const FileReading& reading) {
    Run& run = loading.run;
    if (reading.pending) {
        run.problems.push_back({Severity::Warning, file, 0, "is pending, as it is still being written",
                                reading.part ? "Its earlier figures are shown" : "It is not counted yet",
                                true});
        run.settlesAt =
            std::min(run.settlesAt.value_or(Clock::time_point::max()), reading.changedAt + settlingTime);
        loading.whyNothing.push_back(*reading.problem);
    } else if (reading.problem) {
        run.problems.push_back(*reading.problem);
        if (reading.problem->severity == Severity::Note)
            loading.whyNothing.emplace_back(*reading.problem).cause +=
                "; open the pipeline's daffodil_profile_*.md files";
    }
}

}  // namespace

std::vector<PartPtr> readParts(Loading& loading) {
    const std::vector<Path>& files = loading.files;
    loading.progress.expect(files.size());
    std::vector<FileReading> readings(files.size());
    FileReader reader(loading);
    ThreadPool::shared().forEach(files.size(), [&](std::size_t i) {
        readings[i] = reader.readIfChanged(files[i]);
        loading.progress.advance(1);
    });
    Readings kept;
    std::vector<PartPtr> parts;
    for (std::size_t i = 0; i < files.size(); ++i) {
        const FileReading& reading = readings[i];
        if (reading.part || reading.problem->severity == Severity::Damaged)
            loading.run.inputs.push_back(files[i]);
        if (reading.part) parts.push_back(reading.part);
        noteProblemOf(loading, files[i], reading);
        if (loading.watched) kept[files[i]] = reading;
    }
    loading.memo = std::move(kept);
    return parts;
}

}  // namespace stagescope::daffodil
