#include "model/tune/gathering.h"

#include "model/advice/safe_rewrites.h"
#include "model/run/tally/table_calls.h"
#include "model/tune/asking.h"

namespace stagescope::tune {
namespace {

using optimize::Remark;

std::size_t lengthOf(const Remark& rewrite) {
    const python::Change& change = rewrite.fix.changes.at(rewrite.file);
    return std::ranges::max(change, {}, &python::Edit::end).end -
           std::ranges::min(change, {}, &python::Edit::begin).begin;
}

/// The rewrites of a chain of calls are one candidate. Their new names go in at its start, the outermost
/// first. So are all narrowed reads, as one may edit a helper and another its caller.
std::vector<Candidate> chainsOf(std::vector<Remark> rewrites) {
    std::ranges::stable_sort(rewrites, std::greater(), lengthOf);
    const std::string_view narrowing = optimize::Settings::switchOf(&optimize::Settings::filterColumns).key;
    std::vector<Candidate> chains;
    for (const Remark& rewrite : rewrites) {
        auto chain = std::ranges::find_if(chains, [&](const Candidate& one) {
            const auto startsAlike = [&](const python::Edit& edit) {
                return std::ranges::count(rewrite.fix.changes.at(rewrite.file), edit.begin,
                                          &python::Edit::begin) > 0;
            };
            if (rewrite.key == narrowing && one.name == narrowing) return true;
            return one.fix.changes.contains(rewrite.file) &&
                   std::ranges::any_of(one.fix.changes.at(rewrite.file), startsAlike);
        });
        if (chain == chains.end())
            chain = chains.insert(
                chain, {.kind = Candidate::Kind::Rewrite,
                        .name = rewrite.key,
                        .site = fmt::format("{}:{}", std::filesystem::proximate(rewrite.file).native(),
                                            rewrite.line)});
        std::ranges::copy(rewrite.fix.changes.at(rewrite.file),
                          std::back_inserter(chain->fix.changes[rewrite.file]));
        chain->lines[rewrite.file].insert(rewrite.line);
    }
    return chains;
}

/// A finding knows of other lines that a rewrite makes faster.
void addLinesOfFindings(Candidate& chain, const advice::Advice& advice) {
    const auto isOfChain = [&](const auto& entry) {
        const auto& [file, change] = entry;
        return chain.fix.changes.contains(file) &&
               std::ranges::count(chain.fix.changes.at(file), change.front()) > 0;
    };
    for (const advice::Finding& finding : advice.findings) {
        if (!finding.fix.isSafe() || std::ranges::none_of(finding.fix.changes, isOfChain)) continue;
        for (const auto& [file, lines] : finding.lines) chain.lines[file].insert(lines.begin(), lines.end());
    }
}

std::vector<Candidate> rewritesOf(const Scope& scope, Sources& sources, const advice::Advice& advice) {
    if (!tally::hasCallsOf(libraries::daffodil, *scope.run)) return {};
    optimize::Request request;
    request.paths = advice::filesThatRan(scope, sources);
    request.served = sources.served();
    std::erase_if(request.paths, [](const Path& file) { return !std::filesystem::is_regular_file(file); });
    if (request.paths.empty()) return {};
    request.settings = optimize::settingsFor(optimize::foldersOf(request.paths));
    request.settings.enable("all");
    Progress progress;
    optimize::Result result = optimize::rewrite(request, progress);
    std::erase_if(result.remarks, [](const Remark& remark) { return !remark.fix.isSafe(); });
    std::vector<Candidate> chains = chainsOf(result.remarks);
    for (Candidate& chain : chains) {
        addLinesOfFindings(chain, advice);
        for (const auto& [file, lines] : std::map(chain.fix.changes)) {
            const optimize::ShortcutsHome& home = result.homes.at(file);
            if (!home.importEdit.text.empty()) chain.fix.changes[file].push_back(home.importEdit);
            if (!std::filesystem::exists(home.file) && !sources.served().contains(home.file))
                chain.fix.changes[home.file] = {{0, 0, optimize::shortcutsText()}};
        }
    }
    return chains;
}

}  // namespace

std::vector<Candidate> candidatesOf(const advice::Advice& advice, const advice::Findings& findings) {
    std::vector<Candidate> candidates;
    for (const advice::Finding* finding : findings) {
        std::size_t form = 0;
        std::vector<python::Fix> forms = finding->fix.forms();
        std::ranges::stable_partition(forms, &python::Fix::isTriedFirst);
        for (const python::Fix& fix : forms) {
            const std::string key = advice::keyOfPatch(fix, advice.modules);
            auto same = std::ranges::find(candidates, key, &Candidate::key);
            if (same == candidates.end())
                same =
                    candidates.insert(same, {.name = std::string(finding->rule->name),
                                             .site = finding->cause.empty() ? finding->site : finding->cause,
                                             .finding = finding->id,
                                             .form = form,
                                             .key = key,
                                             .mayFreeMemory = finding->bytes.has_value(),
                                             .fix = fix});
            same->stages.insert(finding->stage);
            for (const auto& [file, lines] : finding->lines)
                same->lines[file].insert(lines.begin(), lines.end());
            ++form;
        }
    }
    return candidates;
}

std::vector<Candidate> candidatesOf(const Pipeline& pipeline, const RunPtr& run, const SourceTexts& served,
                                    const Say& say) {
    const Scope scope = Scope::of(run);
    const auto sources = std::make_shared<Sources>(run, SourceHints{.served = served});
    advice::Advice advice = advice::adviceFor(scope, *sources);
    if (!advice.questions.empty()) {
        say("Rehearsing the source, to learn what some patches need to know of the data.");
        advice = advice::adviceFor(scope, *sources, answersTo(advice.questions, pipeline, served));
    }
    std::vector<Candidate> candidates = candidatesOf(advice, advice::pick(advice, {"all"}, true));
    std::ranges::move(rewritesOf(scope, *sources, advice), std::back_inserter(candidates));
    return candidates;
}

}  // namespace stagescope::tune
