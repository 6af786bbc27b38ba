#include "model/record/stage/recorded_stages.h"

#include <zlib.h>

#include <QRegularExpression>

#include <algorithm>
#include <list>

#include "model/base/problem.h"
#include "model/import/recording/importer.h"
#include "model/import/recording/reader.h"
#include "model/record/stage/stage_files.h"
#include "model/run/recorded/naming.h"
#include "model/source/lines.h"
#include "model/source/source_files.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

std::optional<std::int64_t> firstPidIn(const Path& trace) {
    static const QRegularExpression pid(R"("pid":\s*(\d{1,18}))");
    std::string start(4096, '\0');
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(trace.c_str(), "rb"), gzclose);
    if (!file || gzread(file.get(), start.data(), start.size()) <= 0) return {};
    const auto match = pid.match(QString::fromStdString(start));
    return match.hasMatch() ? std::optional<std::int64_t>(match.captured(1).toLongLong()) : std::nullopt;
}

class Sorter {
public:
    Sorter(const std::string& commandStage, const Path& runFolder) : runFolder_(runFolder) {
        stage(commandStage);
    }

    void addProfile(const Path& file) {
        const std::set<std::string> named = stagesIn(file);
        (named.size() == 1 ? stage(*named.begin()) : stages_.front()).profiles.push_back(file);
    }

    void addRecording(const Path& file) {
        recording::Content content;
        try {
            // The way to its sources starts at the run's folder, which it may not have reached yet.
            content =
                recording::readContent(readText(file, recording::maxFileBytes), runFolder_ / file.filename());
        } catch (const Failure&) {
            content = {};  // opening the run names the damage
        }
        RecordedStage* home = &stages_.front();
        for (const recording::Gap& gap : content.gaps) {
            home = &stage(gap.stage);
            if (std::ranges::count(home->gaps, gap.cause) == 0) home->gaps.push_back(gap.cause);
        }
        for (const auto& process : content.processes) {
            home = &stage(process->stage);
            home->hasFailed = home->hasFailed || process->state == recording::RecordedProcess::State::Failed;
            if (process->state == recording::RecordedProcess::State::Running)
                home->unfinished[process->pid] = {process->id, recording::lastSeenInWords(*process)};
            home->lives.push_back(process->life);
            // One trace covers all the stages of a process, and goes to the one that it began in.
            auto& first = firstStages_.try_emplace(process->pid, process->life.begin, home).first->second;
            if (process->life.begin < first.first) first = {process->life.begin, home};
            for (const auto& [module, source] : process->modules) files_[home][module].insert(source);
        }
        home->profiles.push_back(file);
    }

    void addTrace(const Path& file) {
        const auto pid = stages_.size() > 1 ? firstPidIn(file) : std::nullopt;
        (pid && firstStages_.contains(*pid) ? *firstStages_[*pid].second : stages_.front())
            .traces.push_back(file);
    }

    std::vector<RecordedStage> withSources(const CodeThatRan& code) && {
        for (const auto& [home, modules] : files_) {
            for (const auto& [module, named] : modules) {
                std::set<Path> files;
                std::error_code ignored;
                for (const Path& file : named) files.insert(fs::weakly_canonical(file, ignored));
                home->sources.merge(sourcesOf(module, files, code));
            }
        }
        std::vector<RecordedStage> stages(stages_.begin(), stages_.end());
        std::ranges::stable_sort(stages.begin() + 1, stages.end(), {}, [](const RecordedStage& stage) {
            return stage.lives.empty() ? 0 : std::ranges::min(stage.lives, {}, &Interval::begin).begin;
        });
        return stages;
    }

private:
    /// Files of one name get their folders too.
    [[nodiscard]] std::map<std::string, RecordedSource> sourcesOf(const std::string& module,
                                                                  const std::set<Path>& files,
                                                                  const CodeThatRan& code) const {
        std::map<std::string, RecordedSource> sources;
        for (const Path& file : files) {
            const std::optional<std::string> text = code.textOf(file);
            if (!text) return {};
            sources[files.size() == 1 ? module : nameAmong(files, file, module)] = {
                file.lexically_relative(runFolder_), fingerprintOf(*text)};
        }
        return sources;
    }

    RecordedStage& stage(const std::string& name) {
        const auto known = std::ranges::find(stages_, name, &RecordedStage::name);
        return known != stages_.end() ? *known : stages_.emplace_back(RecordedStage{name});
    }

    const Path& runFolder_;
    std::list<RecordedStage> stages_;
    std::map<std::int64_t, std::pair<std::int64_t, RecordedStage*>> firstStages_;  // by pid, with the start
    std::map<RecordedStage*, std::map<std::string, std::set<Path>>> files_;        // by module
};

}  // namespace

std::optional<std::string> CodeThatRan::textOf(const Path& source) const {
    const Path place = venue.placeOf(source);
    const Path& file = place.empty() ? source : place;  // a member of a zip file has no place
    std::error_code error;
    if (fs::last_write_time(fileOnDisk(file), error) > started || error) return {};
    try {
        return readSource(file);
    } catch (const Failure&) {
        return {};  // the source view says that it has no fingerprint
    }
}

std::vector<RecordedStage> sortIntoStages(const Staging::Contents& contents, const std::string& commandStage,
                                          const Path& runFolder, const CodeThatRan& code) {
    Sorter sorter(commandStage, runFolder);
    for (const Path& file : contents.profiles) {
        if (recording::hasRecordingName(file)) {
            sorter.addRecording(file);
        } else {
            sorter.addProfile(file);
        }
    }
    for (const Path& file : contents.traces) sorter.addTrace(file);
    return std::move(sorter).withSources(code);
}

}  // namespace stagescope
