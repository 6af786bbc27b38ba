#include "model/proof/skipped_work.h"

#include "model/record/watch/touches.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

struct Suspect {
    Path path;
    std::string name, stage;
    enum class Use {
        Tested,
        Read,
        Listed,
        ListedAndRead
    } use = Use::Tested;  // the likeliest to be a result first
};
using Use = Suspect::Use;

bool hasAnyAtOrBelow(const std::set<Path>& files, const Path& path) {
    const auto next = files.lower_bound(path);
    return next != files.end() && (*next == path || next->native().starts_with((path / "").native()));
}

std::set<Path> filesWrittenBy(const Take& take) {
    std::set<Path> files;
    for (const SeenOutput& output : take.outputs()) {
        if (!output.path.empty() && output.note.action != OutputNote::Action::Deleted)
            files.insert(output.path);
    }
    return files;
}

/// Files that were only tested for; those that the user's code tested for and then read, as it does a cache;
/// databases that were opened for writing and left as they were; folders in which nothing was done; and what
/// was found in a listing and not written.
std::vector<Suspect> suspectsOf(const Take& take) {
    std::set<Path> made;
    std::set<Path> used = filesWrittenBy(take);
    for (const Execution& execution : take.executions) {
        made.insert(execution.footprint.created.begin(), execution.footprint.created.end());
        used.insert(execution.code.begin(), execution.code.end());
    }
    const std::set<Path> written = filesWrittenBy(take);
    std::vector<Suspect> suspects;
    for (const Execution& execution : take.executions) {
        const std::string stage = execution.stages.empty() ? "" : execution.stages.back();
        std::set<Path> read;
        for (const SeenInput& input : execution.inputs) {
            if (input.note.wasRead) read.insert(input.path);
            const bool isIdleDatabase =
                execution.footprint.openedForUpdate.contains(input.path) && !written.contains(input.path);
            if (!made.contains(input.path) &&
                (!input.note.wasRead || isIdleDatabase || execution.checked.contains(input.path)))
                suspects.push_back({input.path, input.note.file, input.stage.value_or(stage),
                                    input.note.wasRead ? Use::Read : Use::Tested});
        }
        for (const Path& path : execution.checked) {
            std::error_code ignored;
            if (fs::is_directory(path, ignored) && !hasAnyAtOrBelow(used, path) && !made.contains(path) &&
                !isNobodysData(path) && !isOfSystem(path / ""))
                suspects.push_back({path, FileNamer().nameOf(path), stage,
                                    hasAnyAtOrBelow(read, path) ? Use::Read : Use::Tested});
        }
        const FileNamer names;
        for (const Path& path : execution.listed) {
            if (!hasAnyAtOrBelow(used, path) && !made.contains(path) && !isNobodysData(path) &&
                !isOfSystem(path) && !fs::exists(path / manifestName))
                suspects.push_back({path, names.nameOf(path), stage,
                                    hasAnyAtOrBelow(read, path) ? Use::ListedAndRead : Use::Listed});
        }
    }
    return suspects;
}

}  // namespace

SkippedWork SkippedWork::of(const Take& usual, const std::function<Take(const std::set<Path>&)>& tryWithout,
                            const Ignored& ignored) {
    // Those that were never read come first. One that the job needs would spoil the trial of a whole group.
    std::map<std::tuple<Use, Path, Path>, std::vector<Suspect>> alike;
    for (Suspect& suspect : suspectsOf(usual)) {
        if (!ignored.hasWhole(suspect.name))
            alike[{suspect.use, suspect.path.parent_path(), suspect.path.extension()}].push_back(
                std::move(suspect));
    }
    std::deque<std::vector<Suspect>> groups;
    for (auto& [kind, group] : alike) groups.push_back(std::move(group));

    SkippedWork skipped;
    std::size_t filesSoFar = filesWrittenBy(usual).size();
    for (std::size_t trials = 0; trials < mostTrials && !groups.empty(); ++trials, groups.pop_front()) {
        const std::vector<Suspect> group = groups.front();
        std::set<Path> hidden = skipped.results;
        for (const Suspect& suspect : group) hidden.insert(suspect.path);
        const Take trial = tryWithout(hidden);
        const std::set<Path> written = trial.failure.empty() ? filesWrittenBy(trial) : std::set<Path>();
        const auto isMadeAfresh = [&](const Suspect& suspect) {
            return hasAnyAtOrBelow(written, suspect.path);
        };
        if (written.size() > filesSoFar || std::ranges::any_of(group, isMadeAfresh)) {
            skipped.results = hidden;
            filesSoFar = written.size();
        } else if (!trial.failure.empty() && group.size() > 1 && group.size() <= mostTrials &&
                   group.front().use != Use::ListedAndRead) {
            for (const Suspect& suspect : group) groups.push_back({suspect});
        }
    }
    for (const std::vector<Suspect>& group : groups) {
        for (const Suspect& suspect : group) {
            if (suspect.use != Use::Tested) continue;
            skipped.untried.push_back(
                {suspect.stage, suspect.name, OutputComparison::Result::Unsure,
                 "the stage only tested that it is there, and may have skipped making it"});
        }
    }
    return skipped;
}

}  // namespace stagescope
