#include "model/import/stage_status.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/run/completeness.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

class StatusWriter {
public:
    explicit StatusWriter(Run& run) : run_(run) {}

    void addEnding(const StageEntry& recording, bool wholeFolder) {
        const std::string& stage = recording.stage;
        const bool hasFigures = std::count(run_.stages.begin(), run_.stages.end(), stage) > 0;
        if (!hasFigures && !wholeFolder) return;
        if (!recording.exitCode) {
            explain(stage, Caveat::Partial, "is still being recorded, or its recorder was killed",
                    "Its figures are partial");
        } else if (recording.exitCode != 0) {
            const bool wasKilled = recording.wasKilledForMemory.has_value();
            if (wasKilled) run_.explainedCaveats.emplace(run_.names.intern(stage), Caveat::Partial);
            explain(
                stage, Caveat::Failed,
                "failed with " + recording.ending() + (wasKilled ? ": " + whatBecameOfProcess(stage) : ""),
                hasFigures ? "Its figures cover the work done until then" : "It left no figures");
        } else if (recording.lostFigures) {
            explain(stage, Caveat::Incomplete, "lacks the figures of a process that could not save them",
                    "Record it again");
        } else if (recording.profiles ? recording.profiles->empty() && recording.traces.empty()
                                      : !hasFigures) {
            explain(stage, Caveat::Incomplete, "was recorded, but its command left no profile",
                    "Its work is not counted");
        }
    }

    void explainMarks(const std::string& stage) {
        if (has(stage, Caveat::Failed))
            explain(stage, Caveat::Failed, "failed", "Its figures cover the work done until then");
        if (has(stage, Caveat::Partial)) {
            explain(stage, Caveat::Partial, "is partial: " + whatBecameOfProcess(stage),
                    "That process's last snapshot is counted");
        }
        if (has(stage, Caveat::Incomplete)) {
            explain(stage, Caveat::Incomplete,
                    "is incomplete: files were missing or damaged when it was combined",
                    "Their figures are not counted");
        }
        if (has(stage, Caveat::UpperBound)) {
            run_.problems.push_back({Severity::Warning,
                                     {},
                                     0,
                                     fmt::format("The totals of stage {} are an upper bound: forked workers "
                                                 "repeated their parent's calls",
                                                 stageLabel(stage)),
                                     "The files cannot give the true figures; record the stage with "
                                     "'stagescope record' to count each call once",
                                     false,
                                     stage});
        }
    }

    /// Gaps in files have their own problems. The mark shows them in the stage's status and in a combined
    /// file.
    void markOtherGaps(const std::string& stage) {
        if (!has(stage, Caveat::Failed) && !has(stage, Caveat::Partial) && !gapsOf(run_, stage).empty())
            run_.caveats.emplace(run_.names.intern(stage), Caveat::Incomplete);
    }

private:
    [[nodiscard]] std::string whatBecameOfProcess(const std::string& stage) const {
        std::string text = "a process was killed or is still running";
        for (const StageEntry& recording : run_.recordings) {
            if (recording.stage == stage && recording.wasKilledForMemory)
                text = "a process " + killedInWords(recording.wasKilledForMemory);
        }
        std::vector<std::string> places;
        for (const Process& process : run_.processes) {
            if (process.stage == stage && !process.lastSeen.empty()) places.push_back(process.lastSeen);
        }
        return places.empty() ? text : text + ". Last seen: " + listed(places, 3);
    }

    bool has(const std::string& stage, Caveat caveat) {
        return run_.caveats.contains({run_.names.intern(stage), caveat});
    }

    /// Only the first cause of each caveat is given.
    void explain(const std::string& stage, Caveat caveat, const std::string& cause,
                 const std::string& action) {
        const NameId name = run_.names.intern(stage);
        run_.caveats.emplace(name, caveat);
        if (!run_.explainedCaveats.emplace(name, caveat).second) return;
        run_.problems.push_back({Severity::Warning,
                                 {},
                                 0,
                                 fmt::format("Stage {} {}", stageLabel(stage), cause),
                                 action,
                                 true,
                                 stage});
    }

    Run& run_;
};

}  // namespace

void noteStageStatus(Run& run, bool wholeFolder) {
    StatusWriter writer(run);
    for (const StageEntry& recording : run.recordings) writer.addEnding(recording, wholeFolder);
    for (const std::string& stage : run.stages) {
        writer.explainMarks(stage);
        writer.markOtherGaps(stage);
    }
}

}  // namespace stagescope
