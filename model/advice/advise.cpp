#include "model/advice/advise.h"

#include <QCryptographicHash>
#include <QVersionNumber>

#include <utility>

#include "model/advice/hot_lines.h"
#include "model/advice/joining.h"
#include "model/advice/line_context.h"
#include "model/advice/safe_rewrites.h"
#include "model/advice/shared_lines.h"
#include "model/io/figures.h"
#include "model/python/syntax.h"
#include "model/run/elapsed.h"
#include "model/run/tally/table_calls.h"

namespace stagescope::advice {
namespace {

constexpr double alwaysWorthIt = 0.25;  // seconds
constexpr double neverWorthIt = 0.02;
constexpr double worthwhileShare = 0.02;
constexpr double worthwhileBytes = 5 << 20;

std::string oldestDaffodil(const tally::LibraryCalls& stage) {
    QVersionNumber oldest;
    for (const tally::ProcessRow& process : stage.byStage->processes) {
        const auto used = QVersionNumber::fromString(QString::fromUtf8(stage.name(process.version)));
        if (!used.isNull() && (oldest.isNull() || used < oldest)) oldest = used;
    }
    return oldest.toString().toStdString();
}

/// Sites are named as the run names them, which an edit may have outdated.
std::string noteOnEdits(Sources& sources, const LinePath& path) {
    const auto lineNow = [&](const Step& step) { return sources.find(step.module)->lineNow(step.line); };
    if (path.empty() || path.front().line == 0) return {};
    if (const auto& syntax = sources.find(path.front().module)->syntax; syntax && !syntax->isUtf8)
        return "The file is not UTF-8, so no rule reads or patches its code.";
    const std::optional<int> now = lineNow(path.front());
    if (!now) return "This line was edited since the run.";
    for (const Step& caller : path) {
        if (!lineNow(caller)) return fmt::format("Its caller {} was edited since the run.", caller.site());
    }
    return now == path.front().line
               ? ""
               : fmt::format("The file was edited since the run; this is now line {}.", *now);
}

/// A blank that the source could not fill keeps its own name.
std::string filledIn(std::string_view code, const std::map<std::string, std::string>& words) {
    std::string text;
    while (!code.empty()) {
        const std::size_t close =
            code.starts_with('{') ? code.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1) : 0;
        if (close <= 1 || close >= code.size() || code[close] != '}') {
            text += code.front();
            code.remove_prefix(1);
            continue;
        }
        const std::string blank(code.substr(1, close - 1));
        text += words.contains(blank) ? words.at(blank) : blank;
        code.remove_prefix(close + 1);
    }
    return text;
}

std::string idOf(const Finding& finding, std::string_view method) {
    constexpr int digits = 6;
    const std::string key =
        rowKey({finding.rule->name, finding.stage, finding.site, finding.callers, method});
    return QCryptographicHash::hash(key, QCryptographicHash::Sha256).toHex().left(digits).toStdString();
}

/// A form of a patch that has passed its trial becomes the first.
void addTrials(Advice& advice, const TrialNotes& notes) {
    const auto noteOf = [&](const Fix& form) {
        const auto note = notes.ofPatches.find(keyOfPatch(form, advice.modules));
        return note == notes.ofPatches.end() ? std::nullopt : std::optional(note->second);
    };
    for (Finding& finding : advice.findings) {
        if (!finding.fix.isPatch() || notes.ofPatches.empty()) continue;
        std::vector<Fix> forms = finding.fix.forms();
        std::ranges::stable_partition(
            forms, [&](const Fix& form) { return noteOf(form).value_or(TrialNote()).hasPassed; });
        finding.fix = Fix::ofForms(forms);
        finding.trial = noteOf(finding.fix);
    }
}

class StageAdviser {
public:
    StageAdviser(const Scope& scope, double elapsed, Sources& sources, Advice& advice, NewNames& names,
                 SharedLines& shared, const Answers& answers)
        : name_(*scope.selection.stage),
          elapsed_(elapsed),
          sources_(sources),
          shared_(shared),
          facts_(Facts::of(scope, elapsed)),
          source_(facts_, sources, advice.modules),
          program_(source_),
          stage_{facts_,
                 source_,
                 program_,
                 names,
                 io::tracesOf(scope),
                 oldestDaffodil(tally::tableCallsOf(scope).of(libraries::daffodil)),
                 passedOver_,
                 answers,
                 advice.questions},
          nearMisses_(advice.nearMisses) {}

    std::vector<Finding> findings() && {
        for (const Rule* rule : rules()) {
            Progress::stopIfCancelled();
            apply(*rule);
            for (auto& [step, reason] : std::exchange(passedOver_, {}))
                nearMisses_.push_back({rule, step.site(), std::move(reason)});
        }
        for (Sighting& sighting : hotLines(facts_, taken_, elapsed_)) add(hotLine, std::move(sighting));
        shared_.addSites(facts_, taken_.sites);
        limitToElapsed();
        return std::move(findings_);
    }

private:
    void apply(const Rule& rule) {
        if (rule.inStage) {
            for (Sighting& sighting : rule.inStage(stage_)) add(rule, std::move(sighting));
            return;
        }
        for (const Site& site : facts_.sites) {
            if (site.calls == 0 || (rule.library && site.library != rule.library) ||
                taken_.sites.contains(&site))
                continue;
            if (std::optional<Sighting> sighting = rule.atSite(stage_, site)) add(rule, std::move(*sighting));
        }
    }

    void add(const Rule& rule, Sighting sighting) {
        if (sighting.spent > 0) {
            const double left = std::max(0.0, sighting.spent - taken_.overlapWith(sighting, facts_));
            if (sighting.saving) *sighting.saving *= left / sighting.spent;
            sighting.spent = left;
        }
        for (const auto& [place, seconds] : sighting.work) taken_.work[place] += seconds;
        Finding& finding = findings_.emplace_back(
            Finding{.rule = &rule,
                    .stage = name_,
                    .site = sighting.path.empty() ? sighting.place : sighting.path.front().site(),
                    .cause = sighting.cause ? sighting.cause->site() : "",
                    .spent = sighting.spent,
                    .saving = sighting.saving,
                    .bytes = sighting.bytes,
                    .evidence = sighting.evidence,
                    .cheaper = filledIn(rule.cheaper, sighting.words),
                    .note = noteOnEdits(sources_, sighting.path),
                    .fix = std::move(sighting.fix)});
        finding.callers = callersOn(sighting.path);
        finding.id = idOf(finding, sighting.sites.empty() ? "" : sighting.sites.front()->method);
        if (&rule == &hotLine) finding.callers = mainCallersOf(sighting.path.front(), facts_);
        addContext(finding, sighting, facts_, sources_);
        for (const Site* site : sighting.sites) taken_.sites.try_emplace(site, finding.id);
        if (finding.fix.isPatch() && !sighting.sites.empty() && !sighting.restsOnSourceAlone)
            shared_.addPatch(finding.id, *(sighting.patched ? sighting.patched : sighting.sites.front()),
                             sighting.cause);
        if (sighting.sites.empty() || sighting.sites.front()->library == &libraries::daffodil)
            finding.settings = rule.settings;
        if (!facts_.isRecorded && !sighting.inferred.empty())
            finding.evidence += fmt::format(
                " A plain profile does not say {}; that is inferred from the counts.", sighting.inferred);
        if (!stage_.hasDaffodil(sighting.leastDaffodil))
            finding.needs = fmt::format("A newer Daffodil: {} or later, where this run had {}.",
                                        sighting.leastDaffodil, stage_.daffodil);
    }

    /// Threads do I/O side by side, and several habits of I/O can lay claim to the same calls.
    void limitToElapsed() {
        std::ranges::stable_sort(findings_, std::greater(), &Finding::saving);
        double left = elapsed_;
        for (Finding& finding : findings_) {
            if (finding.spent > left) {
                if (finding.saving) *finding.saving *= left / finding.spent;
                finding.spent = left;
            }
            left -= finding.spent;
            const bool savesMemory =
                finding.bytes.value_or(0) >= std::max(worthwhileBytes, facts_.peakBytes / 10);
            const double least = std::clamp(worthwhileShare * elapsed_, neverWorthIt, alwaysWorthIt);
            finding.leastSaving = finding.rule == &hotLine || savesMemory ? 0 : least;
        }
    }

    std::string name_;
    double elapsed_;
    Sources& sources_;
    SharedLines& shared_;
    Facts facts_;
    StageSource source_;
    Program program_;
    std::vector<std::pair<Step, std::string>> passedOver_;
    Subject stage_;
    std::vector<NearMiss>& nearMisses_;
    Taken taken_;
    std::vector<Finding> findings_;
};

}  // namespace

const Finding* Advice::find(std::string_view id) const {
    const auto found = std::ranges::find(findings, id, &Finding::id);
    return found == findings.end() ? nullptr : &*found;
}

Advice adviceFor(const Scope& scope, Sources& sources, const Answers& answers) {
    Advice advice{.whyEmpty = "No costly habit and no hot line was found."};
    if (!scope.run->has(topics::tableCalls) && !scope.run->has(topics::io) &&
        !scope.run->has(topics::recordings))
        advice.whyEmpty =
            "Advice is on recordings, table calls and I/O traces, and the run has none of them.";
    const python::KeptParsers parsers;
    const Elapsed elapsed = Elapsed::of(scope);
    NewNames names;
    SharedLines shared;
    for (const Scope& stage : scope.eachStage()) {
        const auto known = elapsed.ofStages.find(*stage.selection.stage);
        const double taken =
            known != elapsed.ofStages.end() ? known->second : tally::tableCallsOf(stage).processSeconds();
        const double lost = secondsLostToOthers(stage, taken);
        const double seconds = taken - lost;
        advice.lostToOthers += lost;
        addTo(advice.elapsed, seconds);
        const SourcesPtr code = sources.ofStage(stage.selection.stage);
        std::ranges::move(StageAdviser(stage, seconds, *code, advice, names, shared, answers).findings(),
                          std::back_inserter(advice.findings));
    }
    shared.withdrawUnsuitedPatches(advice.findings);
    markSafeRewrites(advice, scope.run, sources);
    joinCallers(advice.findings);
    std::ranges::stable_sort(advice.findings, std::greater(),
                             [](const Finding& one) { return std::pair(one.saving, one.spent); });
    addTrials(advice, TrialNotes::of(*scope.run));
    return advice;
}

}  // namespace stagescope::advice
