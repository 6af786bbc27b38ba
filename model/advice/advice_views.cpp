#include "model/advice/advice_views.h"

#include "model/advice/hot_lines.h"
#include "model/advice/patching.h"
#include "model/run/columns.h"
#include "model/run/spelling.h"
#include "model/source/sources.h"

namespace stagescope::advice {
namespace {

Table emptyTable() {
    const auto detail = [](const char* name, const char* title) {
        return Column{.name = name, .title = title, .detail = true};
    };
    Table table(
        {{"rule", "Rule", Unit::Text, "The costly habit.", true},
         {"site", "Where", Unit::Text, "The slow line; for a trace, the file or process.", true},
         {"cause", "Change", Unit::Text, "The line to change, if that is another."},
         columns::stage,
         {.name = "seconds",
          .title = "Estimated saving",
          .unit = Unit::Seconds,
          .meaning =
              "An estimate, from the elapsed time here and the gain of the cheaper code in a benchmark.",
          .bar = true},
         {"spent_seconds", "Takes", Unit::Seconds, "The elapsed time that the finding is about."},
         {"fix", "Fix", Unit::Text, "A safe rewrite, a patch to review, or none."},
         {"evidence", "Evidence", Unit::Text, "What the run and the source show."},
         detail("id", "Id"),
         {.name = "bytes", .title = "Memory", .unit = Unit::Bytes, .detail = true, .sampled = true},
         detail("habit", "Habit"),
         detail("callers", "Called from"),
         detail("cheaper", "Cheaper"),
         detail("patch", "Fix"),
         detail("equal_when", "Equal when"),
         detail("borne_out", "Borne out"),
         detail("trial", "Trial"),
         {.name = "measured_seconds", .title = "Measured saving", .unit = Unit::Seconds, .detail = true},
         detail("needs", "Needs"),
         detail("key", "Setting"),
         detail("note", "Note"),
         detail("reason", "No patch"),
         detail("file", "File"),
         detail("source", "Source"),
         detail("tables", "Tables")});
    table.sortByDefault("seconds");
    table.linkView = "advice";
    return table;
}

bool isListed(const Finding& finding, Listed listed) {
    return listed == Listed::All || !finding.isSmall();
}

std::string_view nameOf(const Fix& fix) {
    if (fix.isPatch()) return "patch";
    return fix.isSafe() ? "rewrite" : "none";
}

/// As lines of optimizations.yaml.
std::string settingsOf(const Finding& finding) {
    std::vector<std::string> lines;
    for (const optimize::Setting setting : finding.settings) {
        const optimize::Settings::Switch& named = optimize::Settings::switchOf(setting);
        lines.push_back(fmt::format("{}: {}", named.key, named.on));
    }
    return joined(lines, "\n");
}

std::string headingOf(std::string_view habit, const Cell& saving, const Cell& measured, const Cell& bytes) {
    std::string heading = std::string(habit) + ".";
    if (!isAbsent(measured)) heading += " Measured saving: " + formatSeconds(numberOf(measured)) + ".";
    if (!isAbsent(saving) && isAbsent(measured))
        heading += " Estimated saving: " + formatSeconds(numberOf(saving)) + ".";
    if (!isAbsent(bytes))
        heading += " Its tables held about " + formatBytes(numberOf(bytes)) + " at the peak.";
    return heading;
}

}  // namespace

Table adviceTable(const Advice& advice, Listed listed) {
    Table table = emptyTable();
    table.whyEmpty =
        advice.findings.empty() ? advice.whyEmpty : "No finding is large enough to be worth a change.";
    const auto ifAny = [](std::string_view text) { return text.empty() ? Cell() : Cell(text); };
    std::error_code gone;
    const Path here = std::filesystem::current_path(gone);
    for (const Finding& finding : advice.findings) {
        if (!isListed(finding, listed)) continue;
        const Rule& rule = *finding.rule;
        const Fix& fix = finding.fix;
        const TrialNote trial = finding.trial.value_or(TrialNote{.sentence = "Untried. " + fix.check});
        table.addRow(finding.id, {rule.name,
                                  finding.site,
                                  ifAny(finding.cause),
                                  finding.stage,
                                  cellOf(finding.saving, Unit::Seconds),
                                  finding.spent,
                                  nameOf(finding.fix),
                                  finding.evidence,
                                  finding.id,
                                  cellOf(finding.bytes, Unit::Bytes),
                                  rule.habit,
                                  ifAny(finding.callers),
                                  ifAny(finding.cheaper),
                                  ifAny(diffOf(advice, finding)),
                                  ifAny(fix.isPatch() ? fix.equalWhen : rule.equalWhen),
                                  ifAny(trial.hasPassed ? "Yes. " + trial.sentence : ""),
                                  ifAny(fix.isPatch() && !trial.hasPassed ? trial.sentence : ""),
                                  cellOf(trial.saving, Unit::Seconds),
                                  ifAny(finding.needs),
                                  ifAny(settingsOf(finding)),
                                  ifAny(finding.note),
                                  ifAny(fix.reason),
                                  ifAny(asValidUtf8(finding.file.lexically_proximate(here))),
                                  ifAny(finding.source),
                                  ifAny(finding.tables)});
    }
    return table;
}

std::vector<std::string> reasonsIn(const Advice& advice) {
    std::set<std::tuple<std::string, std::string_view, std::string>> all;
    for (const NearMiss& miss : advice.nearMisses)
        all.emplace(miss.site, miss.rule->name, "no finding, as " + miss.reason);
    for (const Finding& finding : advice.findings) {
        if (!finding.fix.reason.empty())
            all.emplace(finding.site, finding.rule->name, "no patch, as " + finding.fix.reason);
    }
    std::vector<std::string> sentences;
    sentences.reserve(all.size());
    for (const auto& [site, rule, reason] : all)
        sentences.push_back(fmt::format("{}: {}: {}.", site, rule, reason));
    return sentences;
}

std::string coverageOf(const Advice& advice, Listed listed) {
    if (advice.findings.empty() || advice.elapsed.value_or(0) <= 0) return {};
    double habits = 0;
    double lines = 0;
    Count leftOut = 0;
    for (const Finding& finding : advice.findings) {
        if (!isListed(finding, listed)) {
            ++leftOut;
        } else if (finding.rule == &hotLine) {
            lines += finding.spent;
        } else {
            habits += finding.spent;
        }
    }
    std::string text = fmt::format("Costly habits cover {} of the {} that the stages took",
                                   formatShare(habits / *advice.elapsed), formatSeconds(*advice.elapsed));
    if (advice.lostToOthers > 0)
        text += fmt::format(" without the {} lost to other programs", formatSeconds(advice.lostToOthers));
    text += lines > 0 ? fmt::format(", and other hot lines {}.", formatShare(lines / *advice.elapsed)) : ".";
    return leftOut == 0 ? text
                        : fmt::format("{} {} left out.", text,
                                      counted(leftOut, "small finding") + (leftOut == 1 ? " is" : " are"));
}

Explanation explanationOf(const Table& advice, RowIndex row) {
    const auto text = [&](std::string_view column) { return std::string(textOf(advice.at(row, column))); };
    Explanation explanation{headingOf(text("habit"), advice.at(row, "seconds"),
                                      advice.at(row, "measured_seconds"), advice.at(row, "bytes"))};
    using Kind = Explanation::Item::Kind;
    const auto add = [&](const char* column, Kind kind = Kind::Prose) {
        if (!text(column).empty())
            explanation.items.push_back({advice.columns()[advice.column(column)].title, text(column), kind});
    };
    for (const char* column : {"note", "evidence", "cause"}) add(column);
    if (text("fix") == "patch") {
        add("patch", Kind::Diff);
    } else {
        add("cheaper", Kind::Python);
    }
    for (const char* column : {"equal_when", "borne_out", "trial", "needs"}) add(column);
    if (text("fix") == "none" && !text("reason").empty())
        explanation.items.push_back({"Patch", "There is none, as " + text("reason") + "."});
    if (text("fix") == "rewrite") add("key", Kind::Setting);
    return explanation;
}

std::vector<std::string> changedLinesOf(std::string_view diff) {
    std::vector<std::string> lines;
    std::size_t indent = std::string::npos;
    for (const std::string_view line : sourceLines(diff)) {
        const bool isHeading = line.starts_with("+++ ") || line.starts_with("--- ");
        if (isHeading || !(line.starts_with('+') || line.starts_with('-'))) continue;
        lines.push_back(replaced(line, "\t", "    "));
        indent = std::min(indent, lines.back().find_first_not_of(' ', 1));
    }
    for (std::string& line : lines)
        line = line.substr(0, 1) + " " + line.substr(std::min(indent, line.size()));
    return lines;
}

bool isHotLine(const Table& advice, RowIndex row) {
    return textOf(advice.at(row, "rule")) == hotLine.name;
}

std::string hotLineInBrief(const Table& advice, RowIndex row) {
    return std::string(
        trimmed(fmt::format("(stage {}): {} {}", stageLabel(textOf(advice.at(row, "stage"))),
                            textOf(advice.at(row, "evidence")), textOf(advice.at(row, "note")))));
}

Document sectionsOn(const Table& advice, const RowOrder& rows, bool withCode) {
    Document document;
    Document::List hotLines;
    for (const RowIndex row : rows) {
        if (isHotLine(advice, row)) {
            hotLines.items.push_back({{std::string(textOf(advice.at(row, "site"))), Span::Style::Name},
                                      {" " + hotLineInBrief(advice, row)}});
            continue;
        }
        const Explanation explanation = explanationOf(advice, row);
        const Text title = {{std::string(textOf(advice.at(row, "site"))), Span::Style::Name},
                            {fmt::format(": {} ({})", textOf(advice.at(row, "rule")), advice.key(row))}};
        document.blocks.emplace_back(Document::Heading{3, title});
        document.addParagraph(explanation.heading);
        for (const auto& [label, body, kind] : explanation.items) {
            using Kind = Explanation::Item::Kind;
            const bool isCode = kind == Kind::Python || kind == Kind::Diff;
            if (isCode && !withCode) break;  // what follows explains the code, in its words
            if (isCode) {
                document.blocks.emplace_back(Document::Excerpt{body, kind == Kind::Diff ? "diff" : "python"});
            } else {
                const auto style =
                    body == textOf(advice.at(row, "cause")) ? Span::Style::Name : Span::Style::Words;
                document.blocks.emplace_back(
                    Document::Paragraph{{{label + ":", Span::Style::Strong}, {" "}, {body, style}}});
            }
        }
    }
    if (hotLines.items.empty()) return document;
    document.addHeading(3, "Hot lines that fit no rule");
    document.blocks.emplace_back(std::move(hotLines));
    return document;
}

std::map<int, std::string> marksIn(const SourceFile& source, const Advice& advice) {
    std::map<int, std::string> marks;
    for (const Finding& finding : advice.findings) {
        if (finding.isSmall() || finding.rule == &hotLine || !source.isTrusted()) continue;
        const std::string gist = headingOf(finding.rule->habit, cellOf(finding.saving, Unit::Seconds),
                                           cellOf(finding.trial.value_or(TrialNote()).saving, Unit::Seconds),
                                           cellOf(finding.bytes, Unit::Bytes));
        for (const std::string* place : {&finding.site, &finding.cause}) {
            const SiteName site = parseSite(*place);
            const std::optional<int> line =
                site.module == source.module ? source.lineNow(site.line) : std::nullopt;
            if (line) marks.try_emplace(*line, gist + " See the Advice page.");
        }
    }
    return marks;
}

}  // namespace stagescope::advice
