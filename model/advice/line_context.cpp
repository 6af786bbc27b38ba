#include "model/advice/line_context.h"

#include "model/python/source_lines.h"
#include "model/run/recorded/naming.h"
#include "model/source/sources.h"

namespace stagescope::advice {
namespace {

/// The whole statement, but only the one line of a statement that has a block.
std::string statementAt(const SourceFile& source, int line) {
    constexpr int mostLines = 30;
    int first = line;
    int last = line;
    for (const Node& node : source.syntax->nodes) {
        const bool holdsLine = node.line > 0 && node.line <= line && line <= node.endLine;
        if (holdsLine && &statementOf(node) == &node && !node.child("body") &&
            node.endLine - node.line < mostLines) {
            first = node.line;
            last = node.endLine;
        }
    }
    const std::vector<std::string_view> lines = sourceLines(source.textToShow());
    if (last > std::ssize(lines)) return {};
    return joined({lines.begin() + first - 1, lines.begin() + last}, "\n");
}

std::string tablesAt(const Step& line, const Facts& facts) {
    std::vector<std::string> shapes;
    for (const Site& site : facts.sites) {
        if (site.path.front() != line) continue;
        std::vector<const Tables*> used = site.on;
        used.insert(used.end(), site.took.begin(), site.took.end());
        if (site.made) used.push_back(site.made);
        for (const Tables* tables : used) {
            std::string shape = fmt::format("{} by {}: ", tables->name, tables->how);
            if (tables->tables > 1) shape += withThousands(tables->tables) + " of up to ";
            shape += counted(tables->mostRows, "row");
            if (tables->mostColumns > 0) shape += " × " + counted(tables->mostColumns, "column");
            if (std::ranges::count(shapes, shape) == 0) shapes.push_back(shape);
        }
    }
    return joined(shapes, "; ");
}

}  // namespace

void addContext(Finding& finding, const Sighting& sighting, const Facts& facts, Sources& sources) {
    if (sighting.path.empty()) return;
    const Step& site = sighting.path.front();
    std::vector<Step> steps{site};
    for (const Site* other : sighting.sites) steps.push_back(other->path.front());
    std::ranges::copy(sighting.otherLines, std::back_inserter(steps));
    for (const Step& step : steps) {
        if (step.line == 0 || !facts.ownModules.contains(step.module)) continue;
        const SourceFilePtr source = sources.find(step.module);
        const std::optional<int> line = source->isTrusted() ? source->lineNow(step.line) : std::nullopt;
        if (!line) continue;
        finding.lines[source->file].insert(*line);
        if (step != site || !finding.file.empty()) continue;
        finding.file = source->file;
        if (source->syntax) finding.source = statementAt(*source, *line);
    }
    if (facts.isRecorded) finding.tables = tablesAt(site, facts);
}

std::string callersOn(const LinePath& path) {
    std::vector<std::string> callers;
    for (std::size_t level = 1; level < path.size(); ++level) callers.push_back(path[level].site());
    return joined(callers, recording::calledBy);
}

std::string mainCallersOf(const Step& line, const Facts& facts) {
    constexpr std::size_t mostChains = 3;
    std::map<std::string, double> seconds;
    for (const Site& site : facts.sites) {
        if (site.path.front() == line) seconds[callersOn(site.path)] += site.elapsed;
    }
    for (auto entry = facts.work.lower_bound({line});
         entry != facts.work.end() && entry->first.front() == line; ++entry) {
        for (const Work& work : entry->second) seconds[callersOn(entry->first)] += work.elapsed;
    }
    seconds.erase("");
    std::vector<std::string> chains;
    chains.reserve(seconds.size());
    for (const auto& [chain, spent] : seconds) chains.push_back(chain);
    std::ranges::stable_sort(chains, std::greater(),
                             [&](const std::string& chain) { return seconds[chain]; });
    chains.resize(std::min(chains.size(), mostChains));
    return joined(chains, "; ");
}

}  // namespace stagescope::advice
