#include "model/advice/rules/rule.h"

#include <QVersionNumber>

#include "model/python/draft.h"
#include "model/python/source_lines.h"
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
    double all = 0;
    for (const Work& part : found->second) all += part.elapsed;
    // The line may do more than call the function.
    const double seconds = std::min(all, sites.front()->secondsInCallbacks);
    if (seconds <= 0) return;
    for (const Work& part : found->second) work[{path, part.what}] = part.elapsed * seconds / all;
    spent += seconds;
    addTo(saving, savedBy(gain, seconds));
}

void Sighting::takePatch(Fix patch, const Module& module) {
    fix = std::move(patch);
    const Draft draft(module.syntax->source, {fix.changes.at(module.file)});
    const std::vector<std::string_view> lines = sourceLines(draft.text());
    constexpr std::size_t mostLines = 12;
    std::vector<std::string> written;
    std::size_t indent = std::string::npos;
    for (const int line : draft.linesWrittenBy(0)) {
        if (line > std::ssize(lines) || written.size() == mostLines) break;
        written.emplace_back(lines[line - 1]);
        indent = std::min(indent, written.back().find_first_not_of(" \t"));
    }
    for (std::string& line : written) line.erase(0, indent);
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
