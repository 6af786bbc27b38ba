#include "model/advice/advise.h"

#include <fmt/core.h>

#include <QVersionNumber>

#include "model/advice/rules/rule.h"
#include "model/base/text.h"
#include "model/import/daffodil/figures.h"
#include "model/import/dftracer/figures.h"
#include "model/run/columns.h"
#include "model/run/spelling.h"
#include "model/table/units.h"

namespace stagescope::advice {
namespace {

constexpr double alwaysWorthIt = 0.25;  // seconds
constexpr double neverWorthIt = 0.02;
constexpr double worthwhileShare = 0.1;

Table emptyTable() {
    const auto detail = [](const char* name, const char* title) {
        return Column{.name = name, .title = title, .detail = true};
    };
    Table table(
        {{"rule", "Rule", Unit::Text, "The costly habit.", true},
         {"site", "Where", Unit::Text, "The slow line; for a trace, the file or process.", true},
         columns::stage,
         {.name = "seconds",
          .title = "Estimated saving",
          .unit = Unit::Seconds,
          .meaning =
              "An estimate, from the time measured here and the gain of the cheaper code in a benchmark.",
          .bar = true},
         {"evidence", "Evidence", Unit::Text, "What the run shows."},
         detail("habit", "Habit"),
         detail("cause", "Change"),
         detail("cheaper", "Cheaper"),
         detail("equal_when", "Equal when"),
         detail("needs", "Needs"),
         detail("key", "Setting"),
         detail("note", "Note")});
    table.sortByDefault("seconds");
    table.linkView = "advice";
    table.whyEmpty = "No costly habit was found that is worth changing.";
    return table;
}

std::string whatItNeeds(const Rule& rule, const daffodil::Profile& stage) {
    const auto version = [](std::string_view text) {
        return QVersionNumber::fromString(QString::fromStdString(std::string(text)));
    };
    for (const daffodil::ProcessRow& process : stage.byStage->processes) {
        const std::string_view used = stage.name(process.daffodil);
        if (!version(used).isNull() && version(used) < version(rule.leastDaffodil)) {
            return fmt::format("A newer Daffodil: {} or later, where this run had {}.", rule.leastDaffodil,
                               used);
        }
    }
    return {};
}

/// Sites are named as the profile names them, which an edit may have outdated.
std::string noteOnEdits(Sources& sources, std::string_view site) {
    const auto [module, line] = parseSite(site);
    const std::optional<int> now = sources.find(module)->lineNow(line);
    return now == line ? ""
           : now       ? fmt::format("The file was edited since the run; this is now line {}.", *now)
                       : "This line was edited since the run.";
}

double wallSecondsOf(const Scope& stage) {
    return std::max(daffodil::profileOf(stage).processSeconds(), dftracer::tracesOf(stage).span().seconds());
}

}  // namespace

Table adviceTable(const Scope& scope, Sources& sources, bool all) {
    Table table = emptyTable();
    if (!scope.run->has(topics::tableCalls) && !scope.run->has(topics::io))
        table.whyEmpty = "Advice is on table calls and I/O traces, and the run has neither.";
    if (daffodil::hasOtherLibraries(*scope.run)) table.whyEmpty += " No rule looks at the calls of pandas.";
    for (const Scope& stage : scope.eachStage()) {
        Progress::stopIfCancelled();
        const double least =
            all ? 0 : std::clamp(worthwhileShare * wallSecondsOf(stage), neverWorthIt, alwaysWorthIt);
        const SourcesPtr code = sources.ofStage(stage.selection.stage);
        const auto add = [&](const Rule& rule, const Sighting& seen) {
            if (seen.seconds < least) return;
            const auto ifAny = [](std::string_view text) { return text.empty() ? Cell() : Cell(text); };
            const std::string& name = *stage.selection.stage;
            table.addRow(
                rowKey({rule.name, name, seen.site}),
                {rule.name, seen.site, name, seen.seconds, seen.evidence, rule.habit, ifAny(seen.cause),
                 rule.cheaper, rule.equalWhen, ifAny(whatItNeeds(rule, daffodil::profileOf(stage))),
                 ifAny(rule.key), ifAny(rule.atSite ? noteOnEdits(*code, seen.site) : "")});
        };
        const auto examine = [&](const Site& site) {
            for (const auto* rules : {&scanRules, &accessRules, &wholeTableRules}) {
                for (const Rule& rule : *rules) {
                    if (std::optional<Sighting> seen = rule.atSite(site)) {
                        seen->site = site.name;
                        return add(rule, *seen);
                    }
                }
            }
        };
        const StageFacts facts(daffodil::profileOf(stage), *code);
        for (const auto& [place, site] : facts.sites) {
            // A saving can take in other lines' time, but never twenty times the site's own.
            if (site.calls > 0 && site.seconds * 20 >= least) examine(site);
        }
        for (const Rule& rule : traceRules) {
            for (const Sighting& seen : rule.inTraces(dftracer::tracesOf(stage))) add(rule, seen);
        }
    }
    return table;
}

Explanation explanationOf(const Table& advice, RowIndex row) {
    const auto text = [&](std::string_view column) { return std::string(textOf(advice.at(row, column))); };
    Explanation explanation{
        text("habit") + ". Estimated saving: " + formatSeconds(numberOf(advice.at(row, "seconds"))) + "."};
    using Kind = Explanation::Item::Kind;
    const std::vector<std::pair<const char*, Kind>> columns = {
        {"note", Kind::Prose},     {"evidence", Kind::Prose},   {"cause", Kind::Prose},
        {"cheaper", Kind::Python}, {"equal_when", Kind::Prose}, {"needs", Kind::Prose},
        {"key", Kind::Setting}};
    for (const auto& [column, kind] : columns) {
        if (!text(column).empty())
            explanation.items.push_back({advice.columns()[advice.column(column)].title, text(column), kind});
    }
    return explanation;
}

Document adviceDocument(const Table& advice, const RowOrder& rows) {
    Document document;
    Table listed = subtable(advice, rows);
    listed.defaultSort = {};
    document.addTable(std::move(listed));
    for (const RowIndex row : rows) {
        const Explanation explanation = explanationOf(advice, row);
        const Text title = {{std::string(textOf(advice.at(row, "site"))), Span::Style::Name},
                            {fmt::format(": {}", textOf(advice.at(row, "rule")))}};
        document.blocks.emplace_back(Document::Heading{3, title});
        document.addParagraph(explanation.heading);
        for (const Explanation::Item& item : explanation.items) {
            if (item.kind == Explanation::Item::Kind::Python) {
                document.blocks.emplace_back(Document::Excerpt{item.body});
            } else {
                document.blocks.emplace_back(
                    Document::Paragraph{{{item.title + ":", Span::Style::Strong}, {" " + item.body}}});
            }
        }
    }
    return document;
}

void enableSettingsOf(const Table& advice, optimize::Settings& settings) {
    for (RowIndex row = 0; row < advice.rowCount(); ++row) {
        // The column holds lines of optimizations.yaml.
        for (const std::string_view line : split(textOf(advice.at(row, "key")), '\n')) {
            if (!line.empty()) settings.enable(line.substr(0, line.find(':')));
        }
    }
}

std::map<int, std::string> marksIn(const SourceFile& source, const Table& advice) {
    std::map<int, std::string> marks;
    for (RowIndex row = 0; row < advice.rowCount() && source.isTrusted(); ++row) {
        for (const char* column : {"site", "cause"}) {
            const SiteName site = parseSite(textOf(advice.at(row, column)));
            const std::optional<int> line =
                site.module == source.module ? source.lineNow(site.line) : std::nullopt;
            if (line) marks[*line] = explanationOf(advice, row).heading + " See the Advice page.";
        }
    }
    return marks;
}

std::vector<Path> filesThatRan(const Scope& scope, Sources& sources) {
    std::set<std::string_view> modules;
    for (const Costs::Frame& frame : scope.costs().frames()) {
        if (frame.kind == Costs::FrameKind::OwnCode) modules.insert(frame.module);
    }
    std::vector<Path> files;
    for (const std::string_view module : modules) {
        const SourceFilePtr source = sources.find(module);
        const bool installed = std::any_of(source->file.begin(), source->file.end(), [](const Path& part) {
            return part == "site-packages" || part == "dist-packages";
        });
        if (source->isTrusted() && source->syntax && !installed) files.push_back(source->file);
    }
    return files;
}

}  // namespace stagescope::advice
