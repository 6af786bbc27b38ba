#include "model/run/stage_status.h"

#include <fmt/core.h>

#include "model/daffodil/forks.h"
#include "model/table/units.h"

namespace stagescope {

using daffodil::Caveat;

void noteStageStatus(Run& run) {
    const auto warn = [&](const std::string& cause, const std::string& action) {
        run.problems.push_back({Severity::Warning, {}, 0, cause, action});
    };
    for (const auto& part : run.parts) run.caveats.insert(part->caveats.begin(), part->caveats.end());
    for (const NameId stage : daffodil::stagesWithRepeatedTotals(run.parts)) {
        // Our own recorder gives each fork a fresh profiler, so there any likeness is chance.
        const auto recorded = [&](const Recording& recording) { return recording.stage == run.names[stage]; };
        if (std::none_of(run.recordings.begin(), run.recordings.end(), recorded))
            run.caveats.emplace(stage, Caveat::UpperBound);
    }

    // A manifest speaks of its whole folder, so a stage with no figures matters only if the folder was
    // opened.
    const bool wholeFolder = std::filesystem::is_directory(run.paths.front());
    std::map<std::string, std::string> endings;
    std::set<std::string> unfinished;
    for (const Recording& recording : run.recordings) {
        if (recording.exitCode == 0) continue;
        const bool hasFigures = std::count(run.stages.begin(), run.stages.end(), recording.stage) > 0;
        if (!hasFigures && !wholeFolder) continue;
        run.caveats.emplace(run.names.intern(recording.stage),
                            recording.exitCode ? Caveat::Failed : Caveat::Partial);
        if (!recording.exitCode) {
            if (unfinished.insert(recording.stage).second) {
                warn(fmt::format("Stage {} is still being recorded, or its recorder was killed",
                                 stageLabel(recording.stage)),
                     "Its figures are partial");
            }
        } else if (hasFigures) {
            endings[recording.stage] = " with " + recording.ending();
        } else {
            warn(fmt::format("Stage {} failed with {}", stageLabel(recording.stage), recording.ending()),
                 "It left no figures");
        }
    }

    for (const std::string& stage : run.stages) {
        const auto has = [&](Caveat caveat) {
            return run.caveats.contains({run.names.intern(stage), caveat});
        };
        const auto label = stageLabel(stage);
        if (has(Caveat::Failed))
            warn(fmt::format("Stage {} failed{}", label, endings[stage]),
                 "Its figures cover the work done until then");
        if (has(Caveat::Partial) && !unfinished.contains(stage)) {
            warn(fmt::format("Stage {} is partial: a process was killed or is still running", label),
                 "That process's last snapshot is counted");
        }
        if (has(Caveat::UpperBound)) {
            warn(
                fmt::format(
                    "The totals of stage {} are an upper bound: forked workers repeated their parent's calls",
                    label),
                "The files cannot give the true figures; record the stage with 'stagescope record' to count "
                "each call once");
        }
    }
}

}  // namespace stagescope
