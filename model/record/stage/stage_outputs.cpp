#include "model/record/stage/stage_outputs.h"

#include <algorithm>

namespace stagescope {
namespace {

RecordedStage& stageOf(const std::optional<std::string>& label, std::int64_t time,
                       std::vector<RecordedStage>& stages) {
    // Of stages inside one another, the innermost began last.
    const auto claimOf = [&](const RecordedStage& stage) {
        std::tuple<bool, bool, bool, std::int64_t> best(stage.hasFigures(), stage.name == label, false, 0);
        for (const Interval& life : stage.lives) {
            if (life.begin <= time)
                best = std::max(best, {true, stage.name == label, time <= life.end, life.begin});
        }
        return best;
    };
    return *std::ranges::max_element(stages, {}, claimOf);
}

}  // namespace

void shareOut(Execution& execution, std::vector<RecordedStage>& stages) {
    constexpr auto atEnd = std::numeric_limits<std::int64_t>::max();
    for (SeenOutput& output : execution.outputs) {
        RecordedStage& stage = stageOf(output.stage, output.changedAt > 0 ? output.changedAt : atEnd, stages);
        output.stage = stage.name;
        stage.outputs.push_back(output.note);
    }
    for (const SeenInput& input : execution.inputs)
        stageOf(input.stage, 0, stages).watched.inputs.push_back(input.note);
    Watched& ofCommand = stageOf({}, atEnd, stages).watched;
    ofCommand.unwatched = execution.unwatched;
    ofCommand.serverWrites = execution.footprint.connections.serverWrites;
}

}  // namespace stagescope
