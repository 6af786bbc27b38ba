#include "model/io/call_tables.h"

#include <map>

#include "model/base/names.h"
#include "model/io/columns.h"
#include "model/table/arrange.h"

namespace stagescope::io {
namespace {

constexpr std::string_view noIo = "No I/O call was traced here.";

/// Sums by key, in first-seen order.
template <class Sum>
struct Groups {
    Names keys;
    std::vector<Sum> sums;

    Sum& operator[](std::string_view key) {
        const auto place = static_cast<std::size_t>(keys.intern(key));
        sums.resize(keys.size());
        return sums[place];
    }

    void forEach(const auto& visit) const {
        for (std::size_t i = 0; i < sums.size(); ++i) visit(keys[static_cast<NameId>(i)], sums[i]);
    }
};

Table startTable(std::vector<Column> heading, std::string_view view, const Focus& focus,
                 std::string_view sort) {
    Table table(std::move(heading));
    if (!sort.empty()) table.sortByDefault(sort);
    table.linkView = focus == Focus() ? view : "events";
    table.whyEmpty = noIo;
    return table;
}

std::string keyOf(Focus focus, std::optional<std::string> Focus::* field, std::string_view key) {
    if (focus == Focus()) return std::string(key);
    focus.*field = key;
    return focus.key();
}

Groups<Traffic> trafficBy(const Traces& traces, const Focus& focus, const auto& groupOf) {
    Groups<Traffic> groups;
    traces.forEachCost([&](const StagedTrace& part, const Cost& cost) {
        const Kind kind = part.catalogue().operations[cost.operation].kind;
        if (isIo(kind) && focus.admits(part, cost)) groups[groupOf(part, cost)].add(kind, cost);
    });
    return groups;
}

Groups<Traffic> trafficByFile(const Traces& traces, const Focus& focus) {
    return trafficBy(traces, focus,
                     [](const StagedTrace& part, const Cost& cost) { return part.fileName(cost.file); });
}

std::vector<Column> withTrafficColumns(std::vector<Column> heading) {
    heading.insert(heading.end(),
                   {columns::calls, columns::seconds, columns::bytesRead, columns::bytesWritten,
                    columns::metadataShare, columns::failures, columns::bytes});
    heading.back().detail = true;
    return heading;
}

std::vector<Cell> withTrafficCells(std::vector<Cell> cells, const Traffic& traffic) {
    cells.insert(cells.end(), {callCount(traffic.all), inSeconds(traffic.all.time), byteCount(traffic.reads),
                               byteCount(traffic.writes), quotient(traffic.metadataTime, traffic.all.time),
                               failureCount(traffic.all), byteCount(traffic.all)});
    return cells;
}

const Column fileColumn{"file", "File", Unit::Text, "The path, as the program gave it.", true};

void forEachTransfers(const Traces& traces, const Focus& focus, const auto& visit) {
    traces.forEachHistogram([&](const StagedTrace& part, const Histograms& histograms) {
        const Operation& operation = part.catalogue().operations[histograms.operation];
        if (focus.operation && operationKey(operation) != *focus.operation) return;
        for (std::size_t band = 0; band < histograms.sizes.size(); ++band) {
            const auto& [calls, bytes, time] = histograms.sizes[band];
            if (calls == 0 || (focus.sizeBand && *focus.sizeBand != sizeBandKey(band))) continue;
            visit(operation, band,
                  Figures{.calls = calls,
                          .bytes = bytes,
                          .time = time,
                          .sizesLost = band == unknownSizeBand ? calls : 0});
        }
    });
}

}  // namespace

void Traffic::add(Kind kind, const Cost& cost) {
    Figures figures = cost.figures;
    if (cost.nested) figures.time = figures.bytes = figures.sizesLost = figures.sizesNeverTraced = 0;
    all += figures;
    if (kind == Kind::Metadata) {
        metadataTime += figures.time;
    } else {
        const bool isRead = cost.otherEnd ? kind == Kind::Write : kind == Kind::Read;
        (isRead ? reads : writes) += figures;
    }
}

Traffic& Traffic::operator+=(const Traffic& other) {
    all += other.all;
    reads += other.reads;
    writes += other.writes;
    metadataTime += other.metadataTime;
    return *this;
}

Table callsTable(const Traces& traces, const Focus& focus) {
    Groups<Figures> groups;
    traces.forEachCost([&](const StagedTrace& part, const Cost& cost) {
        // A copy moves its bytes once, though two files have them.
        if ((focus.file || !cost.otherEnd) && focus.admits(part, cost))
            groups[operationKey(part.catalogue().operations[cost.operation])] += cost.figures;
    });
    Table table = startTable(
        {columns::category,
         columns::name,
         columns::calls,
         {.name = "seconds",
          .title = "Time",
          .unit = Unit::Seconds,
          .meaning = "From start to end, with the calls inside. Rows overlap, so they must not be added up.",
          .bar = true},
         columns::sum("self_seconds", "Self time", Unit::Seconds, "Time outside the traced calls inside it.",
                      true),
         {"mean_seconds", "Mean", Unit::Seconds, "Time divided by calls."},
         {"max_seconds", "Longest", Unit::Seconds, "The longest single call."},
         columns::bytes,
         columns::failures},
        "io-calls", focus, "self_seconds");
    groups.forEach([&](std::string_view key, const Figures& sum) {
        const std::size_t border = key.find('\n');
        table.addRow(keyOf(focus, &Focus::operation, key),
                     {key.substr(0, border), key.substr(border + 1), callCount(sum), inSeconds(sum.time),
                      inSeconds(sum.selfTime), quotient(inSeconds(sum.time), numberOf(callCount(sum))),
                      inSeconds(sum.longest), byteCount(sum), failureCount(sum)});
    });
    return table;
}

Table filesTable(const Traces& traces, const Focus& focus) {
    Table table = startTable(withTrafficColumns({fileColumn}), "io-files", focus, "seconds");
    trafficByFile(traces, focus).forEach([&](std::string_view file, const Traffic& traffic) {
        table.addRow(keyOf(focus, &Focus::file, file), withTrafficCells({file}, traffic));
    });
    return table;
}

Table usersFilesTable(const Traces& traces) {
    Table table = startTable(withTrafficColumns({fileColumn}), "io-files", {}, "seconds");
    Groups<Traffic> files;
    trafficByFile(traces, {}).forEach([&](std::string_view file, const Traffic& traffic) {
        files[isPythonsFile(file) ? pythonsFiles : file] += traffic;
    });
    files.forEach([&](std::string_view file, const Traffic& traffic) {
        table.addRow(file, withTrafficCells({file}, traffic));
    });
    return table;
}

Table fileTreeTable(const Traces& traces) {
    struct Entry {
        Traffic traffic;
        std::size_t files = 0;
    };
    constexpr int deepest = 200;
    std::map<std::string_view, Entry> entries;  // a folder sorts just before all that is in it
    const Groups<Traffic> files = trafficByFile(traces, {});
    files.forEach([&](std::string_view file, const Traffic& traffic) {
        for (std::size_t end = 0, depth = 0; end < file.size(); ++depth) {
            end = depth < deepest ? std::min(file.find('/', end), file.size() - 1) + 1 : file.size();
            Entry& entry = entries[file.substr(0, end)];
            entry.traffic += traffic;
            ++entry.files;
        }
    });
    Table table = startTable(withTrafficColumns({fileColumn}), "io-files", {}, "seconds");
    std::vector<std::pair<std::string_view, RowIndex>> above;
    for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
        const std::string_view path = entry->first;
        while (!above.empty() && !path.starts_with(above.back().first)) above.pop_back();
        const auto next = std::next(entry);
        const bool isFolder = path.ends_with('/');
        // A folder with one thing in it shares a row with that thing.
        if (isFolder && next != entries.end() && next->first.starts_with(path) &&
            next->second.files == entry->second.files)
            continue;
        const RowIndex row =
            table.addRow(path,
                         withTrafficCells({path.substr(above.empty() ? 0 : above.back().first.size())},
                                          entry->second.traffic),
                         above.empty() ? std::nullopt : std::optional(above.back().second));
        if (isFolder) above.emplace_back(path, row);
    }
    return table;
}

Table callersTable(const Traces& traces, const Focus& focus) {
    Table table =
        startTable(withTrafficColumns(
                       {{"caller", "Caller", Unit::Text,
                         "The innermost traced function of the program around the I/O calls, by time.", true},
                        {"cat", "Category", Unit::Text, "The caller's category.", true}}),
                   "io-callers", focus, "seconds");
    trafficBy(traces, focus, [](const StagedTrace& part, const Cost& cost) {
        return callerKey(part, cost.caller);
    }).forEach([&](std::string_view key, const Traffic& traffic) {
        const std::size_t border = key.find('\n');
        table.addRow(keyOf(focus, &Focus::caller, key),
                     withTrafficCells({key.substr(border + 1), key.substr(0, border)}, traffic));
    });
    return table;
}

Table sizesTable(const Traces& traces, const Focus& focus) {
    std::array<Traffic, unknownSizeBand + 1> bands;
    bool anyKnown = false;
    forEachTransfers(traces, focus,
                     [&](const Operation& operation, std::size_t band, const Figures& transfers) {
                         bands[band].add(operation.kind, {.figures = transfers});
                         anyKnown = anyKnown || band != unknownSizeBand;
                     });
    Table table = startTable({{.name = "band",
                               .title = "Size",
                               .unit = Unit::Band,
                               .meaning = "Bytes moved by one call: more than the band before, up to this "
                                          "bound. A dash is for calls whose size the trace does not give.",
                               .key = true,
                               .bands = sizeBandNames},
                              columns::calls,
                              columns::sum("reads", "Reads", Unit::Count, "Calls that read this much."),
                              columns::sum("writes", "Writes", Unit::Count, "Calls that wrote this much."),
                              columns::seconds,
                              columns::bytes,
                              {"bandwidth", "Bandwidth in calls", Unit::BytesPerSecond,
                               "Bytes divided by the time in these calls."}},
                             "io-sizes", focus, "");
    const bool anyUnknown = bands.back().all.calls > 0;
    for (std::size_t band = 0; band < bands.size() && !traces.slices.empty(); ++band) {
        const auto& [all, reads, writes, metadata] = bands[band];
        const bool isKnown = band != unknownSizeBand;
        if (isKnown ? anyUnknown && !anyKnown : !anyUnknown) continue;
        table.addRow(sizeBandKey(band), {isKnown ? Cell(static_cast<std::int64_t>(band)) : Cell(), all.calls,
                                         reads.calls, writes.calls, inSeconds(all.time), byteCount(all),
                                         bytesPerSecond(all, inSeconds(all.time))});
    }
    return table;
}

Table sizeHistogram(const Traces& traces, const Focus& focus) {
    Table all = withColumns(sizesTable(traces, focus), {"band", "calls"});
    for (RowIndex row = 0; row < all.rowCount(); ++row) {
        if (numberOf(all.at(row, 1)) > 0) return all;
    }
    all.whyEmpty = "These calls moved no data.";
    return subtable(all, {});
}

Table durationHistogram(const Traces& traces, const Focus& focus) {
    std::array<std::int64_t, durationBandNames.size()> calls{};
    traces.forEachHistogram([&](const StagedTrace& part, const Histograms& histograms) {
        if (focus.operation &&
            operationKey(part.catalogue().operations[histograms.operation]) != *focus.operation)
            return;
        for (std::size_t band = 0; band < calls.size(); ++band) calls[band] += histograms.durations[band];
    });
    Table table(
        {{.name = "band", .title = "Duration", .unit = Unit::Band, .key = true, .bands = durationBandNames},
         columns::calls});
    for (std::int64_t band = 0; band < std::ssize(calls); ++band)
        table.addRow(durationBandNames[band], {band, calls[band]});
    return table;
}

Table callsInSizeBand(const Traces& traces, const Focus& focus) {
    Groups<Figures> groups;
    forEachTransfers(traces, focus, [&](const Operation& operation, std::size_t, const Figures& transfers) {
        groups[operationKey(operation)] += transfers;
    });
    Table table =
        startTable({columns::name, columns::calls, columns::seconds, columns::bytes}, "", focus, "seconds");
    groups.forEach([&](std::string_view key, const Figures& sum) {
        table.addRow(keyOf(focus, &Focus::operation, key),
                     {keyNames(key).back(), sum.calls, inSeconds(sum.time), byteCount(sum)});
    });
    return table;
}

}  // namespace stagescope::io
