#include "model/import/daffodil/check.h"

#include <fmt/core.h>

#include <set>

#include "model/base/problem.h"
#include "model/base/text.h"

namespace stagescope::daffodil {
namespace {

void checkProcesses(Part& part, const FileShape& shape, const Names& names) {
    const auto infoLine = shape.sectionLines.at(sectionOf<ProcessRow>);
    if (part.totals.processes.empty())
        throw Failure(part.file, infoLine, "the 'info' table lists no process");
    std::map<std::tuple<NameId, NameId, Count, NameId>, std::set<double>> durations;
    std::vector<bool> isStage(names.size());
    for (const ProcessRow& process : part.totals.processes) {
        isStage[static_cast<std::size_t>(process.stage)] = true;
        if (shape.hasNamesakesMark) continue;
        auto& seen = durations[{process.stage, process.host, process.pid, process.started}];
        part.mayCountTwice = part.mayCountTwice || !seen.empty();
        if (!seen.insert(process.seconds).second) {
            throw Failure(part.file, infoLine,
                          fmt::format("process {} is listed twice, so the file's figures count it twice; "
                                      "combine the original files again",
                                      process.pid));
        }
    }
    forEachSection(
        [&](const auto& rows) {
            for (const auto& row : rows) {
                if (isStage[static_cast<std::size_t>(row.stage)]) continue;
                throw Failure(
                    part.file, shape.sectionLines.at(sectionOf<RowOf<decltype(rows)>>),
                    fmt::format("the '{}' table has rows of stage {}, which has no process in 'info'",
                                sectionOf<RowOf<decltype(rows)>>, excerpt(names[row.stage])));
            }
        },
        part.totals);
}

void checkCalls(const Part& part, const FileShape& shape, const Names& names) {
    struct Calls {
        Count inMethods = 0, inSites = 0;
    };
    NameKeyMap<Calls> calls;
    for (const MethodRow& row : part.totals.methods) calls[{row.stage, row.method}].inMethods += row.calls;
    for (const SiteRow& row : part.totals.sites) calls[{row.stage, row.method}].inSites += row.calls;

    // Ctrl-C can land between Daffodil's two counts, once in each process.
    Count excusable = shape.lastTableIsClosed ? std::ssize(part.totals.processes) : 0;
    const auto check = [&](const auto& row) {
        auto& [inMethods, inSites] = calls[{row.stage, row.method}];
        if (inMethods >= inSites && inMethods - inSites <= excusable) {
            excusable -= inMethods - inSites;
            inSites = inMethods;
            return;
        }
        throw Failure(
            part.file, shape.lastLine,
            fmt::format("{} has {} in 'methods' but {} in 'sites'; the file is cut short or has lost rows",
                        excerpt(names[row.method]), counted(inMethods, "call"), withThousands(inSites)));
    };
    for (const MethodRow& row : part.totals.methods) check(row);
    for (const SiteRow& row : part.totals.sites) check(row);
}

}  // namespace

void checkWhole(Part& part, const FileShape& shape, const Names& names) {
    if (const auto column = part.magnitude.add(part.totals); !column.empty()) {
        throw Failure(part.file, fmt::format("the sum of column '{}' overflows", column));
    }
    // Only 'sites' can be checked against another table.
    if (shape.lastSection != sectionOf<SiteRow> && !shape.lastTableIsClosed) {
        throw Failure(part.file, shape.lastLine,
                      fmt::format("no blank line follows the '{}' table, so the file may be cut short",
                                  shape.lastSection));
    }
    checkProcesses(part, shape, names);
    checkCalls(part, shape, names);
}

}  // namespace stagescope::daffodil
