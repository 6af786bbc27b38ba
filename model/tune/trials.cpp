#include "model/tune/trials.h"

#include <re2/re2.h>

#include <fstream>

#include "model/proof/findings.h"
#include "model/proof/timings.h"

namespace stagescope::tune {
namespace {

/// Those whose own lines come last in a traceback.
Chosen suspectsOfFailure(const Take& take, const Version& version, const Path& workingFolder) {
    static const RE2 frame(R"re(^\s*File "(.*)", line (\d{1,9}))re", RE2::Latin1);
    Chosen suspects;
    for (const SeenOutput& output : take.executions.back().outputs) {
        std::ifstream lines(output.note.file == OutputNote::standardError ? output.place : Path());
        std::string file;
        int number = 0;
        for (std::string line; std::getline(lines, line);) {
            if (!RE2::PartialMatch(line, frame, &file, &number)) continue;
            std::error_code gone;
            const Chosen there =
                version.candidatesAt(std::filesystem::weakly_canonical(workingFolder / file, gone), number);
            if (!there.empty()) suspects = there;
        }
    }
    return suspects;
}

}  // namespace

std::set<std::size_t> commandsTouchedBy(const Candidate& candidate,
                                        const std::vector<KeptCommand>& commands) {
    std::set<std::size_t> touched;
    for (std::size_t i = 0; i < commands.size(); ++i) {
        const auto isItsStage = [&](const std::string& stage) { return candidate.stages.contains(stage); };
        const auto isItsCode = [&](const auto& change) { return commands[i].code.contains(change.first); };
        if (candidate.stages.empty() ? std::ranges::any_of(candidate.fix.changes, isItsCode)
                                     : std::ranges::any_of(commands[i].stages, isItsStage))
            touched.insert(i);
    }
    return touched;
}

Trials::Trials(Pipeline& pipeline, const Tuning& tuning, SourceTexts base, const Chosen& all, const Say& say)
    : pipeline_(pipeline), tuning_(tuning), base_(std::move(base)), say_(say) {
    std::set<std::size_t> touched;
    std::set<std::size_t> every;
    for (std::size_t i = 0; i < pipeline.commands().size(); ++i) every.insert(i);
    for (const std::size_t number : all) {
        const Candidate& candidate = tuning.candidates[number];
        touched.merge(commandsTouchedBy(candidate, pipeline.commands()));
        // Every trial is then served the same files, and compiles as much.
        for (const auto& [file, change] : candidate.fix.changes) {
            if (tuning.originals.contains(file)) base_.try_emplace(file, tuning.originals.at(file));
        }
    }
    // A command may need a file that a later one has deleted since.
    if (touched != every && !touched.empty() && runBase(touched, all)) return;
    if (runBase(every, all) || runBase(every, {})) return;
    throw Failure("Not proven: the old source " + old_->take().failure + ", though not at first");
}

bool Trials::runBase(const std::set<std::size_t>& commands, const Chosen& probed) {
    std::vector<KeptCommand> some;
    some.reserve(commands.size());
    for (const std::size_t place : commands) some.push_back(pipeline_.commands()[place]);
    old_.reset();
    rehearser_.emplace(withOneHashSeed(some), pipeline_.terms().permissions);
    start_ = Start::afresh(some);
    hasProbes_ = !probed.empty();
    Start start = startWith(Version(tuning_, base_, {}, probed));
    start.hasProbes = hasProbes_;
    const Take& take = old_.emplace(*rehearser_, start, say_).take();
    start_.limits = limitsBeyond(take, usualSlowdown);
    return take.failure.empty();
}

Start Trials::startWith(const Version& version) const {
    return start_.with(version.texts);
}

std::map<std::size_t, std::string> Trials::changedValuesIn(const Take& take, const Chosen& chosen) {
    const double tolerance = pipeline_.terms().leniency.tolerance;
    const KeptValues first(old_->take().keptValues);
    const KeptValues edited(take.keptValues);
    std::optional<KeptValues> again;
    std::map<std::size_t, std::string> changed;
    for (const std::size_t number : chosen) {
        std::string difference = edited.differenceFrom(first, number, tolerance);
        if (difference.empty()) continue;
        if (!again) again.emplace(old_->again().keptValues);
        // Of a value that varies by itself, only the outputs can tell.
        if (!again->differenceFrom(first, number, tolerance).empty()) continue;
        // Another patch may spare the calls of a helper that has this one's probe.
        const bool maySpareCalls = chosen.size() > 1 && edited.countOf(number) < first.countOf(number);
        if (!maySpareCalls || !passAlone({number})) changed[number] = std::move(difference);
    }
    // Another patch may rightly change what these are given, as one that reads fewer columns does.
    Chosen doubted;
    for (const auto& [number, difference] : changed) doubted.insert(number);
    if (!doubted.empty() && doubted != chosen && passAlone(doubted)) changed.clear();
    return changed;
}

bool Trials::passAlone(const Chosen& some) {
    if (!passingAlone_.contains(some)) passingAlone_[some] = !check(some);
    return passingAlone_[some];
}

std::optional<Fault> Trials::check(const Chosen& chosen) {
    const Version version(tuning_, base_, chosen, hasProbes_ ? chosen : Chosen());
    Start start = startWith(version);
    start.hasProbes = hasProbes_;
    const Take take = rehearser_->run(start);
    if (!take.failure.empty()) {
        Fault fault = Fault::ofFailure(take.failure);
        fault.suspects = suspectsOfFailure(take, version,
                                           rehearser_->commands()[take.executions.size() - 1].workingFolder);
        return fault;
    }
    const Path& keepIn = pipeline_.terms().keepIn;
    const Path kept = keepIn.empty() ? Path() : std::filesystem::absolute(keepIn) / std::to_string(++checks_);
    Findings findings(kept);
    findings.add(old_->comparedWith(take, pipeline_.terms().leniency));
    const std::map<std::size_t, std::string> changed = changedValuesIn(take, chosen);
    if (findings.allPass() && changed.empty()) return {};

    Fault fault = findings.allPass() ? Fault{Candidate::Outcome::Differs, changed.begin()->second}
                                     : Fault::ofProof({.outputs = findings.rows()});
    if (!findings.allPass() && !kept.empty()) fault.example += " (the files are in " + kept.native() + ")";
    // The others may only have been given what the first made.
    if (!changed.empty()) fault.suspects = {changed.begin()->first};
    return fault;
}

const LineTimes& Trials::record(const Chosen& chosen) {
    if (const auto known = recordings_.find(chosen); known != recordings_.end()) return known->second;
    const RunPtr run = pipeline_.record(*rehearser_, startWith(Version(tuning_, base_, chosen)));
    return recordings_.try_emplace(chosen, run).first->second;
}

Gain Trials::timeInTurn(const Chosen& old, const Chosen& edited) {
    Start start = startWith(Version(tuning_, base_, old));
    start.limits = {};
    return Gain::measure(*rehearser_, start, start.with(Version(tuning_, base_, edited).texts),
                         [](const Gain&) {});
}

}  // namespace stagescope::tune
