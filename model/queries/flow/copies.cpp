#include "model/queries/flow/copies.h"

#include <algorithm>
#include <climits>

namespace stagescope {
namespace {

using recording::RecordedProcess;

/// "sum" for "groupby.sum".
std::string_view lastPartOf(const Method& method) {
    return std::string_view(method.name).substr(method.name.rfind('.') + 1);
}

bool readsRowsOut(const RecordedProcess::Calls& call) {
    if (!call.on || call.made || !call.wrote.empty()) return false;
    const TableLibrary& library = *call.method.library;
    // One cell or one sum fills no table, but a loop of them may.
    return library.readingOut.has(lastPartOf(call.method)) ||
           (call.calls > 1 && library.readingOneValue.has(lastPartOf(call.method)));
}

}  // namespace

bool mayChangeItsTable(const RecordedProcess::Calls& call) {
    return call.method.library->othersChange || call.method.library->changing.has(call.method.name);
}

std::optional<std::size_t> originFilledBy(const RecordedProcess::Calls& call) {
    if (!call.took.empty() || !call.read.empty()) return {};
    if (!call.on) return call.mostRows > 0 ? call.made : std::nullopt;
    return call.method.library->filling.has(lastPartOf(call.method)) && !call.made ? call.on : std::nullopt;
}

RowSources::Context RowSources::contextOf(Costs::Id path) const {
    const Costs::Frame& frame = process_.paths.frameOf(path);
    return {process_.paths.paths()[path].caller, frame.module, frame.function};
}

RowSources::RowSources(const RecordedProcess& process) : process_(process) {
    constexpr int deepestHelper = 2;
    for (const RecordedProcess::Calls& call : process.calls) {
        if (!readsRowsOut(call)) continue;
        Costs::Id path = call.path;
        for (int depth = 0; depth <= deepestHelper && path != Costs::none; ++depth) {
            readings_[contextOf(path)].emplace(process.paths.frameOf(path).line,
                                               Reading{*call.on, static_cast<double>(call.rows)});
            path = process.paths.paths()[path].caller;
        }
    }
}

std::vector<std::size_t> RowSources::of(const RecordedProcess::Calls& call, std::size_t filled) const {
    constexpr std::size_t mostSources = 3;
    constexpr int mostReadings = 50;
    constexpr int linesOfArguments = 3;  // they are read before the call, though they stand below it
    const auto found = readings_.find(contextOf(call.path));
    if (found == readings_.end()) return {};
    // What was read before the table was made counts only if nothing was read since.
    const Costs::Id birth = process_.origins[filled].path;
    int firstLine = contextOf(birth) == found->first ? process_.paths.frameOf(birth).line : 0;
    std::map<std::size_t, double> rows;
    const int line = std::min(process_.paths.frameOf(call.path).line, INT_MAX - linesOfArguments);
    bool hasEarlier = false;
    auto reading = std::reverse_iterator(found->second.upper_bound(line + linesOfArguments));
    for (int seen = 0; reading != found->second.rend() && seen < mostReadings; ++reading, ++seen) {
        if (reading->second.origin == filled) continue;
        if (!hasEarlier) firstLine = std::min(firstLine, reading->first);
        if (reading->first < firstLine) break;
        // Below a call that makes its table, that table is in use rather than being filled.
        if (reading->first > line && (!call.on || !call.method.library->isFilledRowByRow)) continue;
        // An assignment mostly sets a constant, so only its own line is evidence.
        if (reading->first < line && call.on && !call.method.library->isFilledRowByRow) break;
        hasEarlier = reading->first <= line;
        rows[reading->second.origin] += reading->second.rows;
    }
    std::vector<std::size_t> sources;
    sources.reserve(rows.size());
    for (const auto& [origin, count] : rows) sources.push_back(origin);
    std::ranges::stable_sort(sources, std::greater(), [&](std::size_t origin) { return rows[origin]; });
    sources.resize(std::min(sources.size(), mostSources));
    return sources;
}

}  // namespace stagescope
