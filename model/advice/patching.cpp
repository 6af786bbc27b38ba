#include "model/advice/patching.h"

#include "model/python/imports.h"
#include "model/source/interpreter.h"
#include "model/source/lines.h"

namespace stagescope::advice {

void Patching::write() const {
    for (const optimize::FileChange& file : files) {
        const auto problemIn = [&](const std::string& text) {
            return python::parseAll({{file.path, text}}, python::interpreterFor(file.path)).front().problem;
        };
        if (const auto problem = problemIn(file.after); problem && !problemIn(*file.before))
            throw Failure(file.path, problem->line, "was not patched, as the result " + problem->cause);
    }
    optimize::writeFiles(files);
}

Findings pick(const Advice& advice, const std::vector<std::string>& ids, bool withSmall) {
    for (const std::string& id : ids) {
        const Finding* finding = advice.find(id);
        if (id == "all" || (finding && finding->fix.isPatch())) continue;
        if (!finding)
            throw UsageError(fmt::format("No finding has the id {}. 'stagescope advise' gives each one's id.",
                                         excerpt(id)));
        const std::string why =
            finding->fix.isSafe() ? "'stagescope optimize' has a safe rewrite for it" : finding->fix.reason;
        throw UsageError(std::string(trimmed(fmt::format("Finding {} has no patch{}{}. {}", id,
                                                         why.empty() ? "" : ", as ", why, finding->note))));
    }
    Findings picked;
    for (const Finding& finding : advice.findings) {
        const bool isOfAll = std::ranges::count(ids, "all") > 0 && (withSmall || !finding.isSmall());
        if (finding.fix.isPatch() && (isOfAll || std::ranges::count(ids, finding.id) > 0))
            picked.push_back(&finding);
    }
    return picked;
}

Patching patching(const Advice& advice, const Findings& findings) {
    Patching result;
    std::map<Path, std::vector<Change>> made;
    for (const Finding* finding : findings) {
        const auto clashes = [&](const Finding* other) { return finding->fix.clashesWith(other->fix); };
        if (std::ranges::any_of(result.applied, clashes)) {
            result.leftOut.push_back(finding);
            continue;
        }
        result.applied.push_back(finding);
        for (const auto& [file, change] : finding->fix.changes) made[file].push_back(change);
    }
    for (const auto& [file, changes] : made) {
        const std::string& source = advice.modules.at(file)->syntax->source;
        result.files.push_back({file, source, Draft(source, changes).text()});
    }
    return result;
}

std::string diffOf(const Advice& advice, const Finding& finding) {
    if (!finding.fix.isPatch()) return {};
    std::string text;
    for (const optimize::FileChange& file : patching(advice, {&finding}).files)
        text += unifiedDiff(file.path.lexically_relative(importRoot(file.path)), *file.before, file.after);
    return text;
}

}  // namespace stagescope::advice
