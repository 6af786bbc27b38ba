#include "ledger.h"

namespace recorder {
namespace {

constexpr std::size_t mostWholeOrigins = 50'000;
constexpr std::size_t mostOriginSets = 10'000;
constexpr std::size_t mostFiles = 10'000;
constexpr std::size_t mostWholeCalls = 100'000;

}  // namespace

Id Ledger::originId(Id path, Id method, const TableLibrary& library) {
    const Key<3> key{path, method, library.isDaffodil() ? 0U : 1U};
    if (const auto known = originIds_.find(key); known != originIds_.end()) return known->second;
    if (origins.size() >= mostWholeOrigins && tree.withoutCallers(path) != path)
        return originId(tree.withoutCallers(path), method, library);
    origins.push_back({path, method, &library, library.usualBytesPerCell()});
    return originIds_[key] = origins.size() - 1;
}

Id Ledger::belowClient(pid_t thread, Id path) {
    const auto given = linesThatGaveTasks.find(thread);
    const Id client = given == linesThatGaveTasks.end() ? lineThatWaits : given->second;
    return client == none ? path : tree.grafted(path, client);
}

Id Ledger::originSetId(std::vector<Id> set) {
    if (const auto known = originSetIds_.find(set); known != originSetIds_.end()) return known->second;
    if (originSets.size() >= mostOriginSets) return none;
    originSets.push_back(set);
    return originSetIds_[std::move(set)] = originSets.size() - 1;
}

Id Ledger::fileId(const DataFile& file) {
    const DataFile others{"(other files)", file.isWritten};
    const DataFile& kept =
        files.size() < mostFiles || fileIds_.count({file.name, file.isWritten}) > 0 ? file : others;
    if (fileIds_.count({kept.name, kept.isWritten}) == 0) files.push_back(kept);
    return fileIds_.try_emplace({kept.name, kept.isWritten}, files.size() - 1).first->second;
}

void Ledger::renameFile(const std::string& name, const std::string& newName) {
    const auto entry = fileIds_.extract({name, true});
    if (!entry) return;
    files[entry.mapped()].name = newName;
    fileIds_.try_emplace({newName, true}, entry.mapped());
}

CallSums& Ledger::sumsFor(Part& part, CallKey key) {
    if (const auto known = part.calls.find(key); known != part.calls.end()) return known->second;
    if (part.calls.size() >= mostWholeCalls) {
        const auto [path, method, table, taken, file] = key;
        const Id shortOrigin = table == none ? none
                                             : originId(tree.withoutCallers(origins[table].path),
                                                        origins[table].method, *origins[table].library);
        key = {tree.withoutCallers(path), method, shortOrigin, none, none};
    }
    return part.calls[key];
}

void Ledger::noteTablesAtPeak(Part& part) const {
    std::int64_t cells = 0;
    for (const Origin& origin : origins) cells += origin.cells;
    // Freed memory stays resident, so a trifle that is added later would make a peak without its tables.
    const bool isSamePeak = part.sampledPeak <= part.peakOfThoseTables + part.peakOfThoseTables / 30;
    if (isSamePeak && cells < part.cellsAtPeak) return;
    part.cellsAtPeak = cells;
    part.peakOfThoseTables = part.sampledPeak;
    part.aliveAtPeak.clear();
    for (Id id = 0; id < origins.size(); ++id) {
        const Origin& origin = origins[id];
        const auto bytes = static_cast<std::int64_t>(static_cast<double>(origin.cells) * origin.bytesPerCell);
        if (origin.tables > 0) part.aliveAtPeak.push_back({id, origin.tables, origin.rows, bytes});
    }
}

}  // namespace recorder
