// The steps of a proof that run both sources over the results of an earlier execution.
#include <fmt/core.h>
#include <sys/stat.h>

#include "model/proof/prover/prover.h"

namespace stagescope {

namespace fs = std::filesystem;

/// The files that both wrote, but not with the same bytes.
std::set<Path> Prover::filesRespelled(const Take& old, const Take& edited) {
    std::map<Path, std::string> written;
    for (const SeenOutput& output : old.outputs()) written[output.path] = output.note.sha256;
    std::set<Path> files;
    for (const SeenOutput& output : edited.outputs()) {
        if (!output.path.empty() && written.contains(output.path) &&
            written[output.path] != output.note.sha256)
            files.insert(output.path);
    }
    return files;
}

/// A cache that knows of the edit is filled again, and a result that is right may be left as it is.
/// One that holds the time is the same only for now.
void Prover::setAsideWhatIsAlreadyRight(std::vector<ComparedOutput>& outputs, const Take& edited) {
    const auto isWrittenAgain = [&](const ComparedOutput& output) {
        return output.comparison.after && findings_.changesNothing(output.comparison);
    };
    std::set<std::string> stamped;
    if (std::ranges::any_of(outputs, isWrittenAgain)) {
        for (const ComparedOutput& output : compareTakes({edited}, edited, request_.leniency, true)) {
            if (output.followsClock) stamped.insert(output.comparison.file);
        }
    }
    std::erase_if(outputs, [&](const ComparedOutput& output) {
        if (!findings_.changesNothing(output.comparison) || stamped.contains(output.comparison.file))
            return false;
        if (output.comparison.before) leftAlone_.insert(output.path);
        return true;
    });
}

/// The recording may have been the job's first execution, and have made the file that later ones update.
void Prover::compareWithResultsVaried(const Take& second, const Start& today) {
    const auto isUpdatedResult = [&](const SeenOutput& output) {
        return output.note.action == OutputNote::Action::Updated && start_.created.contains(output.path);
    };
    if (start_.edited.empty() || !findings_.allPass() ||
        std::ranges::none_of(second.outputs(), isUpdatedResult))
        return;
    UpdatedFiles updated(second, today, request_.leniency.ignored);
    trialsOf(updated, second).varyResults();
    findings_.addRows(updated.unvaried(start_.created));
}

/// To append and to replace are alike while there is no file yet, and so are a cache that is kept right
/// and one that is not.
void Prover::compareSecondExecutions() {
    compareFrom(start_.asToday(), "over the results of the recording", Trial::OverResults);
    if (leftAlone_.empty()) return;
    Start spoilt = start_.asToday();
    for (const Path& file : leftAlone_) {
        struct stat status{};
        stat(file.c_str(), &status);
        spoilt.earlier[file] = {.bytes = status.st_size, .modified = status.st_mtime * 1'000'000'000};
    }
    compareFrom(spoilt, "over results that hold something else", Trial::OfSameOutputs);
}

Start Prover::startAfter(const Take& take) const {
    Start start = start_.asToday();
    for (const SeenOutput& output : take.outputs()) {
        if (!output.path.empty() && output.place != output.path && fs::is_regular_file(output.place))
            start.earlier[output.path] = {.copyOf = output.place};
    }
    return start;
}

/// What a job adds to a file that it reads may keep its next execution from adding the same again. And
/// what a comparison forgives, such as quoting, may matter to the code that reads the file back.
void Prover::compareOverOwnResults(const Take& usual, const Take& edited) {
    const Start start = startAfter(usual);
    const std::set<Path> respelled = filesRespelled(usual, edited);
    const auto isReadAndChanged = [&](const SeenOutput& output) {
        const auto readsIt = [&](const KeptCommand& command) { return command.inputs.contains(output.path); };
        return (respelled.contains(output.path) && readNextTime_.contains(output.path)) ||
               (start.earlier.contains(output.path) && output.note.action != OutputNote::Action::Wrote &&
                output.existed && std::ranges::any_of(rehearser_.commands(), readsIt));
    };
    if (std::ranges::any_of(usual.outputs(), isReadAndChanged))
        compareFrom(start, "over the results of an execution before it", Trial::OverResults,
                    startAfter(edited));
}

std::set<Path> Prover::resultsOfRecording() const {
    std::set<Path> results = start_.created;
    for (const auto& [file, earlier] : start_.earlier) results.insert(file);
    return results;
}

/// Those of them that the take has left as it found them.
std::set<Path> Prover::resultsLeftBy(const Take& take) const {
    std::set<Path> results = resultsOfRecording();
    for (const SeenOutput& output : take.outputs()) results.erase(output.path);
    std::erase_if(results, [](const Path& file) { return !fs::is_regular_file(file); });
    return results;
}

/// A job may use a result again only while that is new, or newer than another. So the second order makes
/// the later of any two the earlier.
void Prover::compareOverStaleResults() {
    std::vector<Path> oldestFirst(reused_.begin(), reused_.end());
    for (std::size_t order = 0; order < std::min<std::size_t>(2, reused_.size()) && findings_.allPass();
         ++order) {
        compareOverResultsAged(oldestFirst);
        std::ranges::reverse(oldestFirst);
    }
}

void Prover::compareOverResultsAged(const std::vector<Path>& oldestFirst) {
    constexpr std::int64_t minute = 60'000'000'000;
    std::int64_t modified = 400'000'000'000'000'000;  // nanoseconds: in 1982
    Start aged = start_.asToday();
    for (const Path& file : oldestFirst)
        aged.earlier[file] = {.copyOf = file, .modified = modified += minute};
    say_("Rehearsing the old source over results that are old, to see whether it makes them again.");
    bool makesAny = false;
    const Take take = rehearser_.run(withOldSource(aged), {}, false);
    for (const SeenOutput& output : take.outputs()) {
        if (!reused_.contains(output.path)) continue;
        makesAny = true;
        if (output.note.action != OutputNote::Action::Wrote) continue;  // it needs what the file holds
        aged.earlier[output.path].copyOf.clear();
        aged.earlier[output.path].bytes = static_cast<std::int64_t>(fs::file_size(output.path));
    }
    if (makesAny)
        compareFrom(aged, "over results that are old and hold something else", Trial::OfSameOutputs);
}

/// A job may rightly refuse to run twice, and an edit must not break that guard.
void Prover::expectSameRefusal(OldSource& old, const Start& start, const std::string& when) {
    if (start_.edited.empty()) return;
    say_(fmt::format("Rehearsing the new source {}, where the old fails.", when));
    const Take edited = rehearser_.run(limited(start, old));
    if (edited.failure.empty() || edited.executions.size() != old.take().executions.size()) {
        gaps_.push_back(fmt::format("the old source refuses to run {}, and the new does not", when));
        return;
    }
    std::vector<ComparedOutput> outputs = old.comparedWith(edited, request_.leniency);
    // A traceback quotes the source, and a log may hold one too.
    std::erase_if(outputs, [](const auto& one) { return one.comparison.file == OutputNote::standardError; });
    doubtDifferences(outputs);
    findings_.addDoubts(outputs, when + ", where both sources fail");
}

}  // namespace stagescope
