#include "model/import/daffodil/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/base/text.h"
#include "model/import/daffodil/spelling.h"
#include "model/table/markdown.h"
#include "model/table/units.h"

namespace stagescope::daffodil {
namespace {

using Grid = std::vector<std::vector<std::string>>;
using std::to_string;

/// The first `top` rows by falling rank, ties in their own order.
template <class Row, class RankOf>
std::vector<const Row*> highest(const std::vector<Row>& rows, std::size_t top, RankOf rankOf) {
    std::vector<std::pair<decltype(rankOf(rows.front())), const Row*>> ranked;
    ranked.reserve(rows.size());
    for (const Row& row : rows) ranked.emplace_back(rankOf(row), &row);
    const auto end = ranked.begin() + std::min(top, ranked.size());
    std::partial_sort(ranked.begin(), end, ranked.end(), [](const auto& a, const auto& b) {
        return a.first != b.first ? a.first > b.first : a.second < b.second;
    });
    std::vector<const Row*> result;
    for (auto entry = ranked.begin(); entry != end; ++entry) result.push_back(entry->second);
    return result;
}

double milliseconds(double seconds) {
    return pythonRound(seconds * 1000, 1);
}

class Report {
public:
    Report(const Names& names, std::size_t top) : names_(names), top_(top) {}

    std::string write(const LibraryCalls& profile) && {
        addRuns(profile.byStage->processes);
        if (profile.stages.size() > 1) add("\n# All stages\n");
        addSections(profile);
        if (profile.stages.size() > 1) {
            std::vector<LibraryCalls> stages = profile.eachStage();
            const auto nameOf = [&](const LibraryCalls& stage) { return names_[stage.stages.front()]; };
            std::sort(stages.begin(), stages.end(),
                      [&](const auto& a, const auto& b) { return nameOf(a) < nameOf(b); });
            for (const LibraryCalls& stage : stages) {
                add(fmt::format("\n# Stage {}\n", markdown::literal(nameOf(stage))));
                addSections(stage);
            }
        }
        return std::move(text_);
    }

private:
    void add(std::string_view block) { text_.append(block).push_back('\n'); }

    void addTable(Grid grid, std::string_view alignment) {
        add(grid.size() > 1 ? markdown::pipeTable(std::move(grid), alignment) : "");
    }

    [[nodiscard]] std::string literal(NameId name) const { return markdown::literal(names_[name]); }

    void addRuns(const std::vector<ProcessRow>& processes) {
        if (processes.empty()) return;
        Grid grid = {{"Stage", "Host", "Process", "Started", "Seconds", "Python", "daffodil"}};
        for (const ProcessRow& run : std::span(processes).first(std::min(top_, processes.size()))) {
            grid.push_back({markdown::literal(stageLabel(names_[run.stage])), literal(run.host),
                            to_string(run.pid), literal(run.started), spelledAsReal(run.seconds),
                            literal(run.python), literal(run.version)});
        }
        add("## Runs\n");
        addTable(std::move(grid), "<<><><<");
        if (processes.size() > top_) {
            add(fmt::format("{} more runs are not shown.\n", withThousands(processes.size() - top_)));
        }
    }

    void addSections(const LibraryCalls& profile) {
        add(fmt::format("Tables: {}. Counted calls: {}.\n", withThousands(profile.tables()),
                        withThousands(profile.calls())));
        addCreationLines(*profile.merged);
        addSizes(profile.merged->tables);
        addMethods(profile.merged->methods);
        addSites(profile.merged->sites);
    }

    [[nodiscard]] std::string mainOperations(const std::vector<OpRow>& ops) const {
        std::vector<std::string> entries;
        for (const OpRow* op : highest(ops, 4, [](const OpRow& row) { return row.calls; })) {
            entries.push_back(fmt::format("{} {}", names_[op->method], withThousands(op->calls)));
        }
        return markdown::literalWords(shortened(joined(entries, "; "), 100));
    }

    void addCreationLines(const Totals& totals) {
        add("## Tables by the line that created them\n");
        add("Rows and columns are the most each table had. Keyed is how many had a keyfield.\n");
        if (totals.tables.empty()) return add("No tables were seen.\n");
        NameKeyMap<std::vector<OpRow>> ops;
        for (const OpRow& op : totals.ops) ops[{op.createdAt, op.how}].push_back(op);
        const auto rankOf = [&](const TableRow& row) {
            Count calls = 0;
            for (const OpRow& op : ops[{row.createdAt, row.how}]) calls += op.calls;
            return std::pair(calls, row.tables);
        };
        Grid grid = {{"Created at", "How", "Tables", "Rows median", "Rows mean", "Rows max", "Cols max",
                      "Keyed", "Main operations"}};
        for (const TableRow* row : highest(totals.tables, top_, rankOf)) {
            const auto median = medianBand(row->rowBands);
            const double mean = row->tables > 0 ? static_cast<long double>(row->rowsSum) / row->tables : 0;
            grid.push_back({literal(row->createdAt), literal(row->how), to_string(row->tables),
                            std::string(median ? bandNames[*median] : ""),
                            fmt::format("{:.0f}", std::nearbyint(mean)), to_string(row->maxRows),
                            to_string(row->maxCols), to_string(row->keyed),
                            mainOperations(ops[{row->createdAt, row->how}])});
        }
        addTable(std::move(grid), "<<>>>>>><");
    }

    void addSizes(const std::vector<TableRow>& tables) {
        Grid grid = {{"Size", "Tables by rows", "Tables by columns"}};
        for (std::size_t band = 0; band < bandCount; ++band) {
            Count byRows = 0;
            Count byColumns = 0;
            for (const TableRow& row : tables) {
                byRows += row.rowBands[band];
                byColumns += row.colBands[band];
            }
            grid.push_back({std::string(bandNames[band]), to_string(byRows), to_string(byColumns)});
        }
        add("\n## Table sizes\n");
        add("Each table counts once, at the most rows and columns it had.\n");
        addTable(std::move(grid), "<>>");
    }

    void addMethods(const std::vector<MethodRow>& methods) {
        add("\n## Methods\n");
        add("Outer calls only. Rows are the table's rows at the call, or the rows made by a constructor.\n");
        if (methods.empty()) return add("No calls were counted.\n");
        Grid grid = {{"Method", "Calls", "Total ms", "Mean µs"}};
        for (const std::string_view band : bandNames) grid.back().push_back(fmt::format("rows {}", band));
        grid.back().emplace_back("Rows max");
        for (const MethodRow* row :
             highest(methods, top_, [](const auto& r) { return milliseconds(r.seconds); })) {
            const std::string mean =
                row->calls > 0 ? spelledAsReal(pythonRound(row->seconds / row->calls * 1e6, 2)) : "0";
            grid.push_back({literal(row->method), to_string(row->calls),
                            spelledAsReal(milliseconds(row->seconds)), mean});
            for (const Count calls : row->rowBands) grid.back().push_back(to_string(calls));
            grid.back().push_back(to_string(row->maxRows));
        }
        addTable(std::move(grid), "<" + std::string(bandCount + 4, '>'));
    }

    void addSites(const std::vector<SiteRow>& sites) {
        add("\n## Busiest call sites\n");
        if (sites.empty()) return add("No calls were counted.\n");
        Grid grid = {{"Call site", "Method", "Calls", "Total ms"}};
        for (const SiteRow* row :
             highest(sites, top_, [](const auto& r) { return milliseconds(r.seconds); })) {
            grid.push_back({literal(row->site), literal(row->method), to_string(row->calls),
                            spelledAsReal(milliseconds(row->seconds))});
        }
        addTable(std::move(grid), "<<>>");
    }

    const Names& names_;
    std::size_t top_;
    std::string text_;
};

}  // namespace

std::string reportBody(const LibraryCalls& profile, std::size_t top) {
    return Report(*profile.names, top).write(profile);
}

}  // namespace stagescope::daffodil
