#include "model/report/source_section.h"

#include "model/base/text.h"
#include "model/compare/run_diff.h"
#include "model/run/spelling.h"
#include "model/source/listing.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

/// In the order of their first mention, which puts the advice and the costliest first.
std::vector<std::string> sitesIn(const Document& report) {
    constexpr std::size_t mostSites = 400;
    constexpr double narrowestBar = 0.005;
    std::vector<std::string> sites;
    const auto note = [&](std::string_view text) {
        if (sites.size() < mostSites && parseSite(text).line > 0 && std::ranges::count(sites, text) == 0)
            sites.emplace_back(text);
    };
    for (const Document::Block& block : report.blocks) {
        if (const auto* table = std::get_if<TablePtr>(&block)) {
            for (RowIndex row = 0; row < (*table)->rowCount(); ++row) {
                (*table)->forEachCell(row, [&](std::size_t place, const Cell& cell) {
                    const Column& column = (*table)->columns()[place];
                    // A baseline's line is one of other code, and callers are a list.
                    if (!column.detail && !isOfBaseline(column) && column.name != "callers")
                        note(textOf(cell));
                });
            }
        } else if (const auto* flame = std::get_if<pictures::Flame>(&block)) {
            for (const pictures::Flame::Bar& bar : flame->bars)
                note(bar.width >= narrowestBar ? bar.site : "");
        } else if (const auto* graph = std::get_if<pictures::Graph>(&block)) {
            for (const pictures::Graph::Box& box : graph->boxes) note(box.site);
        }
    }
    return sites;
}

/// Runs of lines that lie near one another share a listing.
void addListings(Document& section, const Listing& listing, const std::map<int, std::string>& sitesByLine) {
    constexpr int context = 3;
    constexpr std::size_t longestLine = 240;
    const std::vector<std::string_view> code = sourceLines(listing.source->textToShow());
    int last = 0;
    for (const auto& [named, ignored] : sitesByLine) {
        const int first = std::max(last + 1, named - context);
        const int end = std::min<int>(named + context, std::ssize(code));
        if (first > end) continue;
        if (last == 0 || first > last + 1) section.blocks.emplace_back(Document::Listing());
        for (int number = first; number <= end; ++number) {
            const auto figures = listing.figures.find(number);
            const bool hasFigure = figures != listing.figures.end() && !isAbsent(figures->second.front());
            std::get<Document::Listing>(section.blocks.back())
                .lines.push_back(
                    {number, hasFigure ? formatCell(figures->second.front(), listing.columns.front()) : "",
                     shortened(replaced(code[number - 1], "\t", "    "), longestLine),
                     sitesByLine.contains(number) ? sitesByLine.at(number) : ""});
        }
        last = end;
    }
}

}  // namespace

Document sourceAround(const Document& report, const Scope& scope, Sources& sources) {
    const python::KeptParsers parsers;
    std::map<std::string, std::map<int, std::string>> modules;
    for (const std::string& site : sitesIn(report)) {
        const auto [module, line] = parseSite(site);
        const SourceFilePtr source = sources.find(module);
        const std::optional<int> now = source->isTrusted() ? source->lineNow(line) : std::nullopt;
        if (now) modules[std::string(module)][*now] = site;
    }
    Document section;
    for (const auto& [module, sitesByLine] : modules) {
        const Listing listing = listingOf(sources, scope, module);
        section.blocks.emplace_back(Document::Heading{3, {{module, Span::Style::Name}}});
        if (listing.source->match == SourceFile::Match::Edited)
            section.addParagraph(
                "This file was edited after the run, so its lines may have other numbers here.");
        addListings(section, listing, sitesByLine);
    }
    return section;
}

}  // namespace stagescope
