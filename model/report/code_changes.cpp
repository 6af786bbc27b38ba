#include "model/report/code_changes.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/run/spelling.h"

namespace stagescope {
namespace {

std::set<std::string> modulesOf(const Scope& scope) {
    std::set<std::string> modules;
    for (const StageEntry& recording : scope.run->recordings) {
        if (scope.selection.stage && recording.stage != *scope.selection.stage) continue;
        for (const auto& [module, source] : recording.sources) modules.insert(module);
    }
    return modules;
}

/// As UTF-8 with plain line ends, however it was saved.
std::string plainTextOf(SourceFile source, const Sources& sources) {
    sources.parse(source);
    std::string text;
    for (const std::string_view line : sourceLines(source.textToShow())) text.append(line).append("\n");
    return asValidUtf8(text);
}

std::string fileNameOf(const SourceFile& source) {
    if (source.module.ends_with(".py")) return source.module;  // a script
    return replaced(source.module, ".", "/") + (source.file.stem() == "__init__" ? "/__init__.py" : ".py");
}

/// Empty if the code is the same; none if it differs and is not at hand.
std::optional<std::string> editsOf(const std::string& module, Sources& before, Sources& after) {
    const std::optional<SourceFile> was = before.asRun(module);
    const std::optional<SourceFile> is = after.asRun(module);
    if (!was || !is) {
        if (before.fingerprintAsRun(module) == after.fingerprintAsRun(module)) return "";
        return {};
    }
    if (was->text == is->text) return "";
    return unifiedDiff(fileNameOf(*is), plainTextOf(*was, before), plainTextOf(*is, after));
}

}  // namespace

Document codeChanges(const RunDiff& diff) {
    std::ptrdiff_t linesLeft = 400;
    const SourcesPtr before = diff.sourcesBefore->ofStage(diff.after.selection.stage);
    const SourcesPtr after = diff.sourcesAfter->ofStage(diff.after.selection.stage);
    const std::set<std::string> modulesBefore = modulesOf(diff.before);
    Document changes;
    std::vector<std::string> added, notShown;
    for (const std::string& module : modulesOf(diff.after)) {
        if (!modulesBefore.contains(module)) {
            added.push_back(module);
            continue;
        }
        std::optional<std::string> edits = editsOf(module, *before, *after);
        const std::ptrdiff_t lines = edits ? std::ranges::count(*edits, '\n') : 0;
        if (!edits || lines > linesLeft) {
            notShown.push_back(module);
        } else if (lines > 0) {
            linesLeft -= lines;
            edits->pop_back();
            changes.blocks.emplace_back(Document::Excerpt{*edits, "diff"});
        }
    }
    if (!notShown.empty())
        changes.addParagraph(
            fmt::format("Edits that are too long to show, or whose code is not at hand, are in {}.",
                        listed(notShown, 12)));
    if (!added.empty() && !modulesBefore.empty())
        changes.addParagraph(fmt::format("The baseline has no record of {}.", listed(added, 12)));
    if (changes.blocks.empty()) return {};
    Document section;
    section.addHeading(3, "Code that changed");
    section.append(changes);
    return section;
}

}  // namespace stagescope
