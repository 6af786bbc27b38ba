#include "model/advice/rules/rule.h"

#include <QVersionNumber>

#include "model/run/costs.h"

namespace stagescope::advice {

bool Subject::hasDaffodil(std::string_view least) const {
    const auto version = [](std::string_view text) {
        return QVersionNumber::fromString(QString::fromUtf8(text));
    };
    return version(daffodil).isNull() || version(daffodil) >= version(least);
}

std::nullopt_t Subject::passOver(const LinePath& path, std::string reason) const {
    nearMisses.emplace_back(path.front(), std::move(reason));
    return std::nullopt;
}

std::optional<std::string> Subject::ask(const Question& question) const {
    if (const auto answer = answers.find(question.key()); answer != answers.end()) return answer->second;
    openQuestions.emplace(question.key(), question);
    return {};
}

void Sighting::addWorkOfLine(const Facts& facts, double gain) {
    const auto found = facts.work.find(path);
    if (found == facts.work.end()) return;
    double seconds = 0;
    for (const Work& part : found->second) {
        seconds += part.elapsed;
        work.emplace(path, part.what);
    }
    // The line may do more than call the function.
    seconds = std::min(seconds, sites.front()->secondsInCallbacks);
    spent += seconds;
    addTo(saving, savedBy(gain, seconds));
}

void Sighting::takePatch(Fix patch) {
    fix = std::move(patch);
    std::vector<std::string> written;
    for (const Edit& edit : fix.changes.begin()->second) {
        const std::string_view code =
            trimmed(std::string_view(edit.text).substr(0, edit.text.find_last_not_of('\n') + 1));
        if (!code.empty()) written.emplace_back(code);
    }
    words["instead"] = joined(written, "\n");
}

Sighting Sighting::withoutPatch(std::string reason) {
    fix = Fix::declined(std::move(reason));
    return std::move(*this);
}

void Sighting::takeWordsOf(const Match& match) {
    for (const auto& [hole, code] : match.holes) words[hole] = code.text();
}

Sighting Sighting::of(std::vector<const Site*> sites, double gain, std::string evidence) {
    Sighting sighting{.path = sites.front()->path, .evidence = std::move(evidence)};
    for (const Site* site : sites) sighting.spent += site->elapsed;
    sighting.saving = savedBy(gain, sighting.spent);
    sighting.sites = std::move(sites);
    return sighting;
}

double secondsOf(const std::vector<const Site*>& sites) {
    double seconds = 0;
    for (const Site* site : sites) seconds += site->seconds;
    return seconds;
}

const Tables* onlyTableOf(const Site& site) {
    std::vector<const Tables*> on = site.on;
    std::erase(on, site.made);
    return on.size() == 1 ? on.front() : nullptr;
}

}  // namespace stagescope::advice
