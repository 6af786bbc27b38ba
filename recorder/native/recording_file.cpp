#include "recording_file.h"

#include <unistd.h>

#include "base/file_names.h"
#include "daffodil_profile.h"
#include "stacks/interpreter_signs.h"

namespace recorder {
namespace {

/// A value, as JSON.
struct Json {
    std::string text = "null";

    Json() = default;
    Json(bool truth) : text(truth ? "true" : "false") {}
    Json(std::int64_t number) : text(std::to_string(number)) {}
    Json(int number) : Json(std::int64_t{number}) {}
    Json(const char* utf8) : Json(std::string(utf8)) {}
    Json(const std::string& utf8) : text("\"") {
        for (const char c : utf8) {
            if (c == '"' || c == '\\') text += '\\';
            text += c >= 0 && c < ' ' ? ' ' : c;
        }
        text += '"';
    }

    static Json list(const std::vector<Json>& items, const char* comma = ",") {
        Json all;
        all.text = "[";
        for (const Json& item : items) all.text.append(&item == items.data() ? "" : comma).append(item.text);
        all.text += "]";
        return all;
    }

    /// Members that are null are left out.
    static Json object(std::initializer_list<std::pair<const char*, Json>> members) {
        Json all;
        all.text = "{";
        for (const auto& [name, value] : members) {
            if (value.text == "null") continue;
            all.text.append(all.text == "{" ? "\"" : ",\"").append(name).append("\":").append(value.text);
        }
        all.text += "}";
        return all;
    }
};

Json fromRoot(const std::string& file) {
    const std::string& root = ledger.settings.root;
    return relativePath(file.front() == '/' ? file : root + "/" + file, root);
}

/// An edit to one can matter although no sample met it, as with a module of settings.
Json ownModules() {
    std::vector<Json> modules;
    for (const auto& [file, module] : ledger.tree.modulesOfFiles) {
        if (endsWith(file, ".py") && !isOfLibrary(file, ledger.settings.standardLibrary))
            modules.push_back(Json::list({module, fromRoot(file)}));
    }
    return modules.empty() ? Json() : Json::list(modules);
}

/// Lists only what the part refers to, and numbers it afresh.
class Catalogue {
public:
    Json path(Id id) {
        if (id == none) return {};
        std::vector<Id> unlisted;
        for (Id step = id; step != none && pathPlaces_.count(step) == 0;
             step = ledger.tree.paths[step].caller)
            unlisted.push_back(step);
        for (auto step = unlisted.rbegin(); step != unlisted.rend(); ++step) {
            const CallPath& found = ledger.tree.paths[*step];
            const Json caller = found.caller == none ? Json() : Json(pathPlaces_[found.caller]);
            pathPlaces_[*step] = static_cast<std::int64_t>(paths.size());
            paths.push_back(Json::list({caller, function(found.function), found.line}));
        }
        return pathPlaces_[id];
    }

    Json origin(Id id) {
        if (id == none) return {};
        const auto [place, isNew] = originPlaces_.try_emplace(id, origins.size());
        const Origin& found = ledger.origins[id];
        if (isNew) origins.push_back(Json::list({path(found.path), howMade(found), found.library->name()}));
        return place->second;
    }

    std::vector<Json> functions, paths, origins;

private:
    Json function(Id id) {
        const auto [place, isNew] = functionPlaces_.try_emplace(id, functions.size());
        if (!isNew) return place->second;
        const Function& found = ledger.tree.functions[id];
        const std::string& file = ledger.tree.fileOf(found);
        const std::string module = ledger.tree.moduleOf(found);
        const bool isFile = !file.empty() && file.front() != '<' && !startsWith(module, "<");
        const bool callsTables = !found.module.empty();
        const bool isOwn =
            isFile ? !isOfLibrary(file, ledger.settings.standardLibrary)
                   : callsTables || startsWith(module, "<cell") || module == "<stdin>" ||
                         (module == "<string>" && found.name == "<module>" && !ledger.settings.isWorker);
        const Json source = isFile && (isOwn || callsTables) ? fromRoot(file) : Json();
        functions.push_back(Json::list(
            {module, found.name, isOwn, source, found.firstLine, found.isDecorators, found.firstColumn}));
        return place->second;
    }

    std::unordered_map<Id, std::int64_t> functionPlaces_, pathPlaces_, originPlaces_;
};

Json unlessZero(std::int64_t number) {
    return number == 0 ? Json() : Json(number);
}

template <class Map>
std::map<typename Map::key_type, typename Map::mapped_type> inOrder(const Map& unordered) {
    return {unordered.begin(), unordered.end()};
}

Json listOf(const Bands& bands) {
    return Json::list(std::vector<Json>(bands.begin(), bands.end()));
}

Json methodsOf(const Part& part) {
    std::vector<Json> methods;
    for (Id id = 0; id < part.methods.size(); ++id) {
        const MethodName& method = ledger.methods[id];
        if (part.methods[id].rows != Bands())
            methods.push_back(
                Json::list({method.library->name(), method.name, listOf(part.methods[id].rows)}));
    }
    return Json::list(methods);
}

Json sinceStart(const Part& part, Nanoseconds clock) {
    return clock == 0 ? Json() : Json(std::max<Nanoseconds>(0, clock - part.clockAtStart));
}

Json typesOf(unsigned signs) {
    std::vector<Json> names;
    if ((signs & NoText) != 0) names.emplace_back("no_text");
    if ((signs & Times) != 0) names.emplace_back("times");
    if ((signs & Extension) != 0) names.emplace_back("extension");
    if ((signs & RepeatedKeys) != 0) names.emplace_back("repeated_keys");
    return signs == 0 ? Json() : Json::list(names);
}

Json callsOf(const Part& part, Catalogue& catalogue) {
    std::vector<Json> calls;
    for (const auto& [key, sums] : inOrder(part.calls)) {
        const auto [path, method, table, taken, file] = key;
        std::vector<Json> took;
        for (const Id origin : taken == none ? std::vector<Id>() : ledger.originSets[taken])
            took.push_back(catalogue.origin(origin));
        const bool writes = file != none && ledger.files[file].isWritten;
        calls.push_back(
            Json::object({{"path", catalogue.path(path)},
                          {"library", ledger.methods[method].library->name()},
                          {"method", ledger.methods[method].name},
                          {"function", ledger.methods[method].function},
                          {"on", catalogue.origin(table)},
                          {"took", took.empty() ? Json() : Json::list(took)},
                          {"made", catalogue.origin(sums.originMade)},
                          {writes ? "wrote" : "read", file == none ? Json() : Json(ledger.files[file].name)},
                          {"calls", sums.calls},
                          {"ns", sums.time},
                          {"first_ns", sinceStart(part, sums.firstClock)},
                          {"last_ns", sinceStart(part, sums.lastClock)},
                          {"types", typesOf(sums.typeSigns)},
                          {"rows", sums.rows},
                          {"max_rows", sums.mostRows},
                          {"tables", unlessZero(sums.tablesMade)},
                          {"raised", unlessZero(sums.raised)},
                          {"raised_ns", unlessZero(sums.timeRaising)}}));
    }
    return Json::list(calls, ",\n");
}

Json mostBytesOf(const Origin& origin, const Part& part) {
    if (origin.cellsMeasured == 0) return {};
    const double bytes = origin.bytesMeasured * static_cast<double>(origin.mostCells) / origin.cellsMeasured;
    return std::min(static_cast<std::int64_t>(bytes), part.peakBytes > 0 ? part.peakBytes : INT64_MAX);
}

Json tablesOf(const Part& part, Catalogue& catalogue) {
    std::vector<Json> tables;
    tables.reserve(part.tables.size());
    for (const auto& [origin, sums] : part.tables)
        tables.push_back(Json::list({catalogue.origin(origin), sums.tables, sums.rows, sums.mostRows,
                                     sums.mostColumns, mostBytesOf(ledger.origins[origin], part),
                                     listOf(sums.byRows), listOf(sums.byColumns), sums.keyed}));
    return Json::list(tables);
}

Json samplesOf(const Part& part, Catalogue& catalogue) {
    std::vector<Json> samples;
    for (const auto& [key, time] : inOrder(part.timeline.samples)) {
        const auto [slice, path, activity, isMainThread] = key;
        if (time < 1000) continue;  // what rounding has left of a wait that went to tasks
        samples.push_back(Json::list(
            {std::int64_t{slice}, catalogue.path(path), std::int64_t{activity}, isMainThread == 1, time}));
    }
    return Json::list(samples);
}

Json memoryOf(const Part& part, Catalogue& catalogue) {
    if (part.peakBytes == 0) return {};
    std::vector<Json> resident;
    resident.reserve(part.timeline.resident.size());
    for (const std::int64_t bytes : part.timeline.resident) resident.push_back(unlessZero(bytes));
    std::vector<Json> raised;
    raised.reserve(part.risesAtPeak.size());
    for (const auto& [path, bytes] : part.risesAtPeak)
        raised.push_back(Json::list({catalogue.path(path), bytes}));
    std::vector<Json> alive;
    alive.reserve(part.aliveAtPeak.size());
    // An estimate is too high when its sample met a rare, large cell. It cannot be more than there was.
    double estimated = 0;
    for (const AliveTables& tables : part.aliveAtPeak) estimated += static_cast<double>(tables.bytes);
    const double scale = std::min(1.0, static_cast<double>(part.peakBytes) / std::max(estimated, 1.0));
    for (const auto& [origin, tables, rows, bytes] : part.aliveAtPeak) {
        const auto scaled = static_cast<std::int64_t>(scale * static_cast<double>(bytes));
        alive.push_back(Json::list({catalogue.origin(origin), tables, rows, scaled}));
    }
    return Json::object({{"peak_bytes", part.peakBytes},
                         {"peak_ns", sinceStart(part, part.clockAtPeak)},
                         {"resident", Json::list(resident)},
                         {"raised", Json::list(raised)},
                         {"alive", Json::list(alive)}});
}

/// The kinds of time that not every system or Python shows.
Json kindsSeen() {
    std::vector<Json> kinds;
    if (signs::showCollections()) kinds.emplace_back("gc");
    if (queuedTimeOf(thisThread())) kinds.emplace_back("queued");
    return Json::list(kinds);
}

Json lastSeen(const Part& part, Catalogue& catalogue) {
    if (!part.isActive || part.lastPath == none) return {};
    return Json::object({{"path", catalogue.path(part.lastPath)}, {"bytes", unlessZero(part.lastResident)}});
}

}  // namespace

std::string recordingFile(const Part& part) {
    Catalogue catalogue;
    const Json calls = callsOf(part, catalogue);
    const Json tables = tablesOf(part, catalogue);
    const Json samples = samplesOf(part, catalogue);
    const Json memory = memoryOf(part, catalogue);
    const Json last = lastSeen(part, catalogue);
    const Part& first = ledger.stages.parts.front();
    const Json process = Json::object(
        {{"id", part.id},
         {"first_id", &part == &first ? Json() : Json(first.id)},
         {"stage", part.destination.stage},
         {"host", hostName()},
         {"pid", getpid()},
         {"python", ledger.settings.python},
         {"daffodil", ledger.settings.daffodil.empty() ? Json() : Json(ledger.settings.daffodil)},
         {"root", part.destination.wayToRoot},
         {"state", !part.isOver     ? "running"
                   : part.hasFailed ? "failed"
                                    : "ended"},
         {"start_ns", part.start},
         {"end_ns", part.end},
         {"ns", part.time},
         {"cpu_ns", part.cpuTime},
         {"cores", coreCount()},
         {"sees", kindsSeen()},
         {"last_seen", last},
         {"modules", ownModules()},
         {"functions", Json::list(catalogue.functions, ",\n")},
         {"paths", Json::list(catalogue.paths)},
         {"origins", Json::list(catalogue.origins)},
         {"calls", calls},
         {"methods", methodsOf(part)},
         {"tables", tables},
         {"slice_ns", part.timeline.sliceWidth},
         {"samples", samples},
         {"memory", memory}});
    const Json gaps =
        part.gap ? Json::list({Json::object({{"stage", part.destination.stage}, {"cause", part.gap}})})
                 : Json();
    return Json::object({{"format", "stagescope recording"},
                         {"version", 2},
                         {"gaps", gaps},
                         {"processes", Json::list({process})}})
               .text +
           "\n";
}

}  // namespace recorder
