#include "model/advice/patching.h"

#include "model/python/imports.h"
#include "model/source/interpreter.h"
#include "model/source/lines.h"

namespace stagescope::advice {
namespace {

/// Patches that need the same line share it, and any number of lines can be added at one place.
bool clash(const Edit& one, const Edit& other) {
    const auto isWithinLine = [](const Edit& edit) {
        return edit.begin == edit.end && !edit.text.ends_with('\n');
    };
    if (one.begin == other.begin && isWithinLine(one) && isWithinLine(other)) return one != other;
    return one != other && one.begin < other.end && other.begin < one.end;
}

}  // namespace

std::string Patching::diff(const Path& base) const {
    std::string text;
    for (const optimize::FileChange& file : files)
        text += unifiedDiff(std::filesystem::proximate(file.path, base), *file.before, file.after);
    return text;
}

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

void Patching::undo() const {
    std::vector<optimize::FileChange> back;
    back.reserve(files.size());
    for (const optimize::FileChange& file : files) back.push_back({file.path, file.after, *file.before});
    optimize::writeFiles(back);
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
        const bool isOfAll = std::ranges::count(ids, "all") > 0 && (withSmall || !finding.isSmall);
        if (finding.fix.isPatch() && (isOfAll || std::ranges::count(ids, finding.id) > 0))
            picked.push_back(&finding);
    }
    return picked;
}

Patching patching(const Advice& advice, const Findings& findings) {
    Patching result;
    std::map<Path, Change> made;
    for (const Finding* finding : findings) {
        const auto clashes = [&](const auto& entry) {
            return std::ranges::any_of(entry.second, [&](const Edit& edit) {
                return std::ranges::any_of(made[entry.first],
                                           [&](const Edit& other) { return clash(edit, other); });
            });
        };
        if (std::ranges::any_of(finding->fix.changes, clashes)) {
            result.leftOut.push_back(finding);
            continue;
        }
        result.applied.push_back(finding);
        for (const auto& [file, change] : finding->fix.changes) {
            for (const Edit& edit : change) {
                if (std::ranges::count(made[file], edit) == 0) made[file].push_back(edit);
            }
        }
    }
    for (auto& [file, change] : made) {
        // A line that ends one statement's work goes before one that prepares for the next.
        std::ranges::stable_sort(change, std::greater(), &Edit::followsStatement);
        const std::string& source = advice.modules.at(file)->syntax->source;
        if (!change.empty()) result.files.push_back({file, source, applied(source, {change})});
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
