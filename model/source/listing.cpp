#include "model/source/listing.h"

#include <QProcess>

#include <algorithm>

#include "model/base/text.h"
#include "model/run/cost_sums.h"
#include "model/run/spelling.h"

namespace stagescope {
namespace {

using LineSums = std::map<int, double>;

/// Those that cover most come first: call stacks, then times, then counts.
std::vector<Metric> metricsOfLines(const Run& run) {
    std::vector<Metric> metrics = run.metrics;
    std::erase_if(metrics, [](const Metric& metric) {
        return metric.marginTitle.empty() || (metric.column.detail && metric.column.sampled);
    });
    std::ranges::stable_sort(metrics, {}, [](const Metric& metric) {
        return std::pair(metric.topic != &topics::stacks, metric.column.unit != Unit::Seconds);
    });
    return metrics;
}

void addColumn(Listing& listing, Column column, const LineSums& sums) {
    if (sums.empty()) return;
    for (const auto& [line, sum] : sums) {
        std::vector<Cell>& cells = listing.figures[line];
        cells.resize(listing.columns.size());
        cells.push_back(cellOf(sum, column.unit));
    }
    listing.columns.push_back(std::move(column));
}

void addFigures(Listing& listing, const Scope& scope) {
    const Costs& costs = scope.costs();
    std::vector<Costs::Id> lineOfFrame;
    Costs::Id lastLine = 0;
    for (const Costs::Frame& frame : costs.frames()) {
        const auto line = frame.module == listing.source->module && frame.line > 0
                              ? listing.source->lineNow(frame.line)
                              : std::nullopt;
        // A line number comes from a profile, and must not decide how much memory is taken.
        lineOfFrame.push_back(line && *line <= std::ssize(listing.source->text) ? *line : Costs::none);
        if (lineOfFrame.back() != Costs::none) lastLine = std::max(lastLine, lineOfFrame.back());
    }
    for (const Metric& metric : metricsOfLines(*scope.run)) {
        const std::vector<CostSum> sums = sumByGroup(costs, metric.name(), lineOfFrame, lastLine + 1);
        LineSums known;
        for (int line = 0; line < std::ssize(sums); ++line) {
            if (sums[line].whole) known[line] = *sums[line].whole;
        }
        Column column = metric.column;
        column.title = std::string(metric.marginTitle).insert(0, column.sampled ? "≈ " : "");
        addColumn(listing, column, known);
    }
    LineSums tables;
    for (const Costs::TableOrigin& origin : costs.origins()) {
        if (const Costs::Id line = lineOfFrame[costs.paths()[origin.path].frame]; line != Costs::none)
            tables[static_cast<int>(line)] += static_cast<double>(origin.tables);
    }
    addColumn(listing, {"tables", "Tables", Unit::Count, "How many tables were made."}, tables);
    for (auto& [line, cells] : listing.figures) cells.resize(listing.columns.size());
}

}  // namespace

Listing listingOf(Sources& sources, const Scope& scope, std::string_view site) {
    const SiteName wanted = parseSite(site);
    Listing listing{sources.find(wanted.module)};
    const SourceFile& source = *listing.source;
    if (!source.hasText()) return listing;

    addFigures(listing, scope);
    for (const auto& [line, cells] : listing.figures) listing.hotLines.push_back(line);
    std::ranges::stable_sort(listing.hotLines, std::greater(),
                             [&](int line) { return numberOf(listing.figures[line].front()); });

    if (wanted.line > 0) {
        listing.line = source.lineNow(wanted.line);
    } else if (!listing.hotLines.empty()) {
        listing.line = listing.hotLines.front();
    }
    if (listing.line && source.syntax && source.isTrusted())
        listing.function = source.syntax->functionAt(*listing.line);
    return listing;
}

std::vector<std::string> editorCommand(const std::string& pattern, const Path& file, int line) {
    std::vector<std::string> arguments;
    bool namesTheFile = false;
    for (const QString& word : QProcess::splitCommand(QString::fromStdString(pattern))) {
        const bool hasFile = word.contains("{file}");
        if (hasFile && (arguments.empty() || word.contains(' ') || (arguments.back() == "-c"))) {
            throw UsageError(
                "In the editor command, {file} must be an argument for the editor, not part of a command for "
                "a shell.");
        }
        namesTheFile = namesTheFile || hasFile;
        arguments.push_back(replaced(replaced(word.toStdString(), "{line}", std::to_string(line)), "{file}",
                                     std::filesystem::absolute(file).native()));
    }
    if (!namesTheFile) throw UsageError("The editor command needs {file}, as in: code --goto {file}:{line}");
    return arguments;
}

}  // namespace stagescope
