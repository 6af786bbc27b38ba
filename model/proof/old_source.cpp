#include "model/proof/old_source.h"

#include <fmt/core.h>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/proof/verdict.h"
#include "model/record/watch/digest.h"
#include "model/record/watch/touches.h"
#include "model/run/spelling.h"
#include "model/source/kept_sources.h"
#include "model/source/lines.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

/// A command that an earlier release kept names no code, but its run has the fingerprints.
std::map<Path, std::string> codeOf(const Run& baseline, const KeptCommand& command,
                                   const std::vector<std::string>& texts) {
    std::map<Path, std::string> code = command.code;
    for (const StageEntry& recording : baseline.recordings) {
        if (recording.id != command.id || recording.watched) continue;
        for (const auto& [module, source] : recording.sources) {
            if (isNobodysData(source.file) || !fs::is_regular_file(source.file)) continue;
            const auto kept = std::ranges::find(texts, source.lines, fingerprintOf);
            code[fs::canonical(source.file)] = kept == texts.end() ? "" : Digest::ofText(*kept);
        }
    }
    return code;
}

/// Those that a start from today's files cannot be expected to give again.
bool restsOnEarlierFiles(const OutputNote* note) {
    using Action = OutputNote::Action;
    return note && (note->action == Action::Updated || note->action == Action::Deleted);
}

bool isMismatch(const OutputNote* today, const OutputNote* noted, bool isWatched) {
    if (!noted) return isWatched && !today->isStream() && !restsOnEarlierFiles(today);
    if (!today)
        return !noted->isStream() && noted->action != OutputNote::Action::Deleted && noted->wasWritten &&
               !noted->wasWrittenOnce;
    if (restsOnEarlierFiles(today) || restsOnEarlierFiles(noted)) return false;
    // An earlier release noted only the bytes, and the whole of a file that was appended to.
    if (!isWatched && (!today->content.empty() || today->action == OutputNote::Action::Appended))
        return false;
    return today->sha256 != noted->sha256 && today->digest() != noted->digest();
}

/// compare_text.py knows by how many. A file's first two lines may be comments that have to stay there.
Start withLinesMoved(Start start) {
    constexpr std::size_t lines = 1000;
    for (auto& [file, text] : start.edited) {
        if (!text) continue;
        std::size_t place = text->starts_with("\xEF\xBB\xBF") ? 3 : 0;
        for (int line = 0; line < 2 && (*text)[place] == '#'; ++line)
            place = std::min(text->find('\n', place), text->size() - 1) + 1;
        text->insert(place, lines, '\n');
    }
    return start;
}

Failure notProven(const std::string& reason) {
    return Failure("Not proven: " + reason);
}

}  // namespace

SourceTexts oldTextsOf(const Run& baseline, const std::vector<KeptCommand>& commands) {
    std::map<Path, std::string> ranAs;
    SourceTexts edited;
    for (const KeptCommand& command : commands) {
        const std::vector<std::string> texts = keptSources(command.id);
        for (const auto& [file, digest] : codeOf(baseline, command, texts)) {
            if (ranAs.try_emplace(file, digest).first->second != digest)
                throw notProven(file.native() +
                                " was edited between the baseline's commands. Record them all again");
            if (fs::is_regular_file(file) && Digest::ofFile(file).sha256 == digest) continue;
            const auto kept = std::ranges::find(texts, digest, Digest::ofText);
            if (kept == texts.end())
                throw notProven(
                    fmt::format("the text of {} that the baseline ran is not kept, as it was being edited "
                                "then or the recording is old. Record the baseline again",
                                file.native()));
            edited[file] = *kept;
        }
    }
    return edited;
}

OldSource::OldSource(Rehearser& rehearser, Start start, const Say& say, const Environment& settings)
    : rehearser_(rehearser),
      start_(std::move(start)),
      say_(say),
      first_(rehearser.run(start_.withNewHashSeed(), settings)) {}

const Take& OldSource::again() {
    if (!second_) {
        say_("Rehearsing the old source once more, to see what varies by itself.");
        second_ = rehearser_.run(start_);
    }
    if (!second_->failure.empty() && first_.failure.empty())
        throw notProven("the old source " + second_->failure + ", though not at first");
    return *second_;
}

std::vector<ComparedOutput> OldSource::comparedWith(const Take& edited, const Leniency& leniency) {
    const bool needsSecond = second_ || !haveSameDigests(first_, edited);
    OldTakes takes{first_, needsSecond ? &again() : nullptr, leaping_ ? &*leaping_ : nullptr};
    std::vector<ComparedOutput> outputs = compareTakes(takes, edited, leniency);
    if (leaping_ || std::ranges::none_of(outputs, &ComparedOutput::needsLeaping)) return outputs;
    say_("Rehearsing the old source with a faster clock and moved lines, to see which figures follow those.");
    takes.leaping =
        &leaping_.emplace(rehearser_.run(withLinesMoved(start_), {{"STAGESCOPE_LEAPING_CLOCK", "1"}}));
    return compareTakes(takes, edited, leniency);
}

std::vector<OutputComparison> OldSource::mismatchesWith(const Run& baseline, const Leniency& leniency) const {
    std::vector<OutputComparison> mismatches;
    for (std::size_t i = 0; i < first_.executions.size(); ++i) {
        const KeptCommand& command = rehearser_.commands()[i];
        std::vector<OutputNote> noted;
        std::size_t stages = 0;
        bool isWatched = true;
        for (const StageEntry& recording : baseline.recordings) {
            if (recording.id != command.id || !recording.outputs) continue;
            noted.insert(noted.end(), recording.outputs->begin(), recording.outputs->end());
            isWatched = isWatched && recording.watched;
            ++stages;
        }
        std::vector<OutputNote> today = first_.executions[i].notes();
        if (second_) learnPatterns(today, second_->executions[i].notes());
        for (const auto& [is, was] : pairOutputs(today, noted)) {
            const OutputNote& either = is ? today[*is] : noted[*was];
            const bool hasAllNotes = isWatched && stages == command.stages.size();
            if (leniency.ignored.hasWhole(either.file) ||
                !isMismatch(is ? &today[*is] : nullptr, was ? &noted[*was] : nullptr, hasAllNotes))
                continue;
            OutputComparison& mismatch =
                mismatches.emplace_back(OutputComparison{command.stages.back(), either.file});
            if (was) mismatch.before = noted[*was];
            if (is) mismatch.after = today[*is];
        }
    }
    return mismatches;
}

/// What the stages themselves changed is no news, but may be the only cause that there is.
std::vector<std::string> OldSource::changedInputs(bool byTheStages) const {
    std::set<std::string> names;
    for (std::size_t i = 0; i < rehearser_.commands().size(); ++i) {
        const KeptCommand& command = rehearser_.commands()[i];
        const auto add = [&](const Path& file) {
            if (theirs_.contains(file) == byTheStages && !start_.created.contains(file))
                names.insert(file.lexically_proximate(command.workingFolder));
        };
        for (const auto& [file, stamp] : command.inputs) {
            if (byTheStages || stamp.hasChanged(file)) add(file);
        }
        if (i >= first_.executions.size() || !command.variables.listsAll) continue;
        for (const SeenInput& input : first_.executions[i].inputs) {
            if (input.note.wasRead && !command.inputs.contains(input.path) &&
                !command.code.contains(input.path))
                add(input.path);
        }
    }
    return {names.begin(), names.end()};
}

std::vector<OutputComparison> OldSource::uncheckedInputs(const Ignored& ignored) const {
    std::map<std::string, std::string> stages;  // by file
    for (const KeptCommand& command : rehearser_.commands()) {
        for (const auto& [file, stamp] : command.inputs) {
            if (!theirs_.contains(file) && !command.footprint.consumed.contains(file) &&
                stamp.hasChanged(file))
                stages.emplace(asValidUtf8(file.lexically_proximate(command.workingFolder)),
                               command.stages.back());
        }
    }
    std::vector<OutputComparison> rows;
    for (const auto& [file, stage] : stages) {
        if (!ignored.hasWhole(file))
            rows.push_back(
                {stage, file, OutputComparison::Result::Unsure,
                 "it has changed since the baseline, and only edits to Python files can be checked"});
    }
    return rows;
}

std::vector<OutputComparison> OldSource::unrepeatedDeletions(const Run& baseline,
                                                             const Ignored& ignored) const {
    std::set<std::string> changed;
    for (const SeenOutput& output : first_.outputs()) changed.insert(output.note.file);
    std::vector<OutputComparison> rows;
    for (const KeptCommand& command : rehearser_.commands()) {
        for (const StageEntry& recording : baseline.recordings) {
            if (recording.id != command.id || !recording.outputs) continue;
            for (const OutputNote& output : *recording.outputs) {
                if (output.action == OutputNote::Action::Deleted && !changed.contains(output.file) &&
                    !start_.created.contains((command.workingFolder / output.file).lexically_normal()) &&
                    !ignored.hasWhole(output.file))
                    rows.push_back({recording.stage, output.file, OutputComparison::Result::Unsure,
                                    "the recording removed it, and a rehearsal does not, so put it back"});
            }
        }
    }
    return rows;
}

void OldSource::noteFilesOfStages(const Run& baseline) {
    theirs_ = start_.created;
    for (const SeenOutput& output : first_.outputs()) theirs_.insert(output.path);
    for (const auto& [file, size] : start_.cut) theirs_.insert(file);
    for (const KeptCommand& command : rehearser_.commands()) {
        for (const StageEntry& recording : baseline.recordings) {
            if (recording.id != command.id || !recording.outputs) continue;
            for (const OutputNote& output : *recording.outputs)
                theirs_.insert((command.workingFolder / output.file).lexically_normal());
        }
    }
}

void OldSource::checkAgainst(const Run& baseline, const Leniency& leniency) {
    noteFilesOfStages(baseline);
    if (first_.failure.empty() && mismatchesWith(baseline, leniency).empty()) return;
    const std::vector<std::string> changed = changedInputs(false);
    const auto causes = [&]() -> std::string {
        if (!changed.empty())
            return " These inputs have changed since: " + listed(changed) + ". Record the baseline again";
        if (const auto own = changedInputs(true); !own.empty())
            return " The recording itself changed its inputs " + listed(own) +
                   ". Put back earlier copies of those";
        return first_.failure.empty() ? " No input file has changed. They may vary by chance, as the order "
                                        "of a set does, or rest on a library or a server that has changed. "
                                        "If they do not matter, name them with --ignore"
                                      : "";
    };
    if (!first_.failure.empty()) throw notProven("the old source " + first_.failure + "." + causes());

    std::set<std::string> varying;
    const Take& second = again();
    for (const ComparedOutput& compared : compareTakes({first_}, second, leniency, true)) {
        const OutputComparison& output = compared.comparison;
        const bool isSteady =
            output.before && output.after && output.before->digest() == output.after->digest();
        if (!isSteady || compared.followsClock)
            varying.insert(output.before ? output.before->file : output.file);
    }
    std::vector<std::string> unexplained;
    for (const OutputComparison& mismatch : mismatchesWith(baseline, leniency)) {
        const bool mayVary = mismatch.before && mismatch.after &&
                             (mismatch.before->isUnstable || leniency.anyOrder ||
                              !leniency.ignored.partsOf(mismatch.file).empty());
        if (!changed.empty() || !(mayVary || varying.contains(mismatch.file)))
            unexplained.push_back(labelOf(mismatch));
    }
    if (!unexplained.empty())
        throw notProven("the old source no longer gives the baseline's outputs: " + listed(unexplained, 4) +
                        "." + causes());
}

}  // namespace stagescope
