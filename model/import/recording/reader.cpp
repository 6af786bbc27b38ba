#include "model/import/recording/reader.h"

#include <fmt/core.h>

#include <QJsonDocument>
#include <QJsonObject>

#include <utility>

#include "model/base/text.h"
#include "model/import/recording/call_paths.h"
#include "model/import/recording/short_calls.h"
#include "model/run/spelling.h"

namespace stagescope::recording {
namespace {

/// The recorder keeps 512.
constexpr std::size_t mostSlices = 65'536;

/// Sums are kept as real numbers, which are exact up to this.
std::int64_t amountOf(const Json& value) {
    constexpr std::int64_t largest = std::int64_t{1} << 53U;
    if (value.count() > largest) value.refuse("is past the limit of 2^53");
    return value.count();
}

std::int64_t amountOrZero(const Json& value) {
    return value.isNull() ? 0 : amountOf(value);
}

RecordedProcess::Bands bandsOf(const Json& list) {
    RecordedProcess::Bands bands{};
    for (std::size_t band = 0; band < bands.size(); ++band) bands[band] = amountOf(list.at(band));
    return bands;
}

Method methodOf(const Json& name, const Json& library) {
    return {&libraryOf(library), nameOf(name)};
}

void refuseAfterEnd(const RecordedProcess& process, const Json& place, double seconds) {
    constexpr double slack = 1;  // its clocks are not read at one moment
    if (seconds > process.life.seconds() + slack) place.refuse("reaches past the end of its process");
}

void readLife(RecordedProcess& process, const Json& json) {
    process.id = json["id"].text();
    if (process.id.empty()) json["id"].refuse("is empty");
    process.firstId = nameOf(json["first_id"]);
    process.stage = asStoredName(json["stage"].text());
    process.host = nameOf(json["host"]);
    process.pid = json["pid"].count();
    process.python = nameOf(json["python"]);
    if (!json["daffodil"].isNull()) process.daffodil = nameOf(json["daffodil"]);
    using State = RecordedProcess::State;
    const std::string_view state = json["state"].text();
    process.state = state == "ended" ? State::Ended : state == "failed" ? State::Failed : State::Running;
    process.life = {json["start_ns"].count(), json["end_ns"].count()};
    process.seconds = inSeconds(json["ns"].count());
    process.cpuSeconds = inSeconds(json["cpu_ns"].count());
    process.sliceSeconds = inSeconds(std::max<std::int64_t>(1, amountOrZero(json["slice_ns"])));
    if (process.life.end < process.life.begin) json["end_ns"].refuse("is before the start");
    refuseAfterEnd(process, json["ns"], process.seconds);
    process.cores = amountOrZero(json["cores"]);
    json["sees"].forEach([&](const Json& kind) {
        if (kind.text() == "gc") process.seesCollector = true;
        if (kind.text() == "queued") process.seesQueue = true;
    });
    process.root =
        (std::filesystem::absolute(process.file).parent_path() / json["root"].text()).lexically_normal();
}

void readOrigins(RecordedProcess& process, const CallPaths& paths, const Json& json) {
    json["origins"].forEach([&](const Json& origin) {
        const Method how = origin.size() > 2 ? methodOf(origin.at(1), origin.at(2))
                                             : Method{&libraries::daffodil, nameOf(origin.at(1))};
        process.origins.push_back({paths.at(origin.at(0)).siteFor(*how.library), how});
    });
    json["tables"].forEach([&](const Json& tables) {
        RecordedProcess::Origin& origin = process.origins[tables.at(0).index(process.origins.size())];
        origin.tables = amountOf(tables.at(1));
        origin.rows = amountOf(tables.at(2));
        origin.mostRows = amountOf(tables.at(3));
        origin.mostColumns = amountOf(tables.at(4));
        if (tables.size() > 5 && !tables.at(5).isNull()) origin.mostBytes = amountOf(tables.at(5));
        if (tables.size() <= 6) return;
        origin.byRows = bandsOf(tables.at(6));
        origin.byColumns = bandsOf(tables.at(7));
        if (tables.size() > 8) origin.keyed = amountOf(tables.at(8));
    });
}

RecordedProcess::TypeSigns typeSignsOf(const Json& names) {
    RecordedProcess::TypeSigns signs;
    names.forEach([&](const Json& name) {
        if (name.text() == "no_text") signs.noText = true;
        if (name.text() == "times") signs.times = true;
        if (name.text() == "extension") signs.extension = true;
        if (name.text() == "repeated_keys") signs.repeatedKeys = true;
    });
    return signs;
}

void readCalls(RecordedProcess& process, const CallPaths& paths, const Json& json) {
    const Method method{&libraryOf(json["library"]), asStoredName(json["method"].text())};
    RecordedProcess::Calls calls{.path = paths.at(json["path"]).siteFor(*method.library),
                                 .method = method,
                                 .read = nameOf(json["read"]),
                                 .wrote = nameOf(json["wrote"]),
                                 .calls = amountOf(json["calls"]),
                                 .rows = json["rows"].count(),
                                 .mostRows = amountOf(json["max_rows"]),
                                 .tables = amountOrZero(json["tables"]),
                                 .raised = amountOrZero(json["raised"]),
                                 .seconds = inSeconds(json["ns"].count())};
    calls.pathToMethod =
        process.paths.pathId(paths.at(json["path"]).id, frameOfMethod(process.paths, method));
    if (!json["last_ns"].isNull())
        calls.period = {inSeconds(json["first_ns"].count()), inSeconds(json["last_ns"].count())};
    if (calls.period && calls.period->last < calls.period->first)
        json["last_ns"].refuse("is before first_ns");
    if (calls.period) refuseAfterEnd(process, json["last_ns"], calls.period->last);
    if (calls.mostRows > calls.rows) json["max_rows"].refuse("is more than the sum of the rows");
    if (!json["types"].isNull()) calls.types = typeSignsOf(json["types"]);
    const std::size_t origins = process.origins.size();
    if (!json["on"].isNull()) calls.on = json["on"].index(origins);
    if (!json["made"].isNull()) calls.made = json["made"].index(origins);
    json["took"].forEach([&](const Json& origin) { calls.took.push_back(origin.index(origins)); });
    process.calls.push_back(std::move(calls));
}

void countRowsScanned(RecordedProcess& process) {
    std::set<std::size_t> counted;
    for (RecordedProcess::Calls& calls : process.calls) {
        if (!calls.method.library->scans(calls.method.name, !calls.took.empty())) continue;
        calls.rowsScanned = calls.rows;
        // A reader, or `concat`, is called on no table and goes through the rows that it makes.
        if (!calls.on && calls.made && counted.insert(*calls.made).second)
            calls.rowsScanned = process.origins[*calls.made].rows;
    }
}

void readSample(RecordedProcess& process, const CallPaths& paths, const Json& json) {
    enum Activity { Working, Waiting, Recording, Queued, Collecting, ParallelWork, Activities };
    const CallPaths::Path& path = paths.at(json.at(1));
    const std::size_t activity = json.at(2).index(Activities);
    if (std::cmp_greater_equal(json.at(0).count(), mostSlices))
        json.at(0).refuse("is past the limit of 65,536 slices");
    RecordedProcess::Sample sample{inSeconds(json.at(4).count()), path.id,
                                   static_cast<std::uint16_t>(json.at(0).count()), path.kindOfWork()};
    refuseAfterEnd(process, json.at(0), sample.slice * process.sliceSeconds);
    if (!process.times) process.times.emplace();
    // Pools and servers keep threads that do nothing but wait for work.
    if (activity == Waiting && !json.at(3).truth() && !path.hasOwnCode()) return;
    if (activity == Waiting && isWorking(sample.kind)) sample.kind = TimeKind::Waiting;
    if (activity == Collecting && isWorking(sample.kind)) sample.kind = TimeKind::Collector;
    if (activity == Queued) sample.kind = TimeKind::Queued;
    if (activity == Recording) sample.kind = TimeKind::Overhead;
    const auto add = [&](Costs::Id id, double share) {
        if (sample.kind == TimeKind::Collector)
            id = process.paths.pathId(id, frameOfCollector(process.paths));
        (activity == ParallelWork ? process.parallelWork : process.samples)
            .push_back({share * sample.seconds, id, sample.slice, sample.kind});
    };
    if (!path.shares) return add(path.id, 1);
    for (const auto& [method, share] : *path.shares) add(method, share);
}

void readMemory(RecordedProcess& process, const CallPaths& paths, const Json& json) {
    if (json.isNull()) return;
    process.peakBytes = amountOf(json["peak_bytes"]);
    if (!json["peak_ns"].isNull()) process.secondsToPeak = inSeconds(json["peak_ns"].count());
    json["resident"].forEach([&](const Json& bytes) {
        if (process.resident.size() == mostSlices) bytes.refuse("is past the limit of 65,536 slices");
        process.resident.push_back(bytes.isNull() ? std::nullopt : std::optional(amountOf(bytes)));
    });
    json["raised"].forEach([&](const Json& raised) {
        process.raisedPeak.push_back({paths.at(raised.at(0)).id, amountOf(raised.at(1))});
    });
    json["alive"].forEach([&](const Json& alive) {
        process.aliveAtPeak.push_back({alive.at(0).index(process.origins.size()), amountOf(alive.at(1)),
                                       amountOf(alive.at(2)), amountOf(alive.at(3))});
    });
}

/// A process that was killed lived on after its last snapshot, in the stages that it was last seen in.
void lengthenToDeath(RecordedProcess& process, const Deaths& deaths) {
    constexpr double year = 365 * 24 * 3600;  // more is damage
    if (!process.lastSeen || !deaths.contains(process.id)) return;
    const double more = deaths.at(process.id) - inSeconds(process.life.end);
    if (more <= 0 || more > year) return;
    process.seconds += more;
    process.life.end += static_cast<std::int64_t>(more * 1e9);
}

RecordedProcessPtr readProcess(const Json& json, const Path& file, const ModuleRenames& renames,
                               const Deaths& deaths) {
    const auto process = std::make_shared<RecordedProcess>();
    process->file = file;
    readLife(*process, json);
    json["modules"].forEach([&](const Json& module) {
        process->modules.emplace(nameOf(module.at(0)), process->root / module.at(1).text());
    });
    const CallPaths paths(json, *process, renames);
    readOrigins(*process, paths, json);
    json["calls"].forEach([&](const Json& calls) { readCalls(*process, paths, calls); });
    countRowsScanned(*process);
    json["methods"].forEach([&](const Json& method) {
        process->rowsAtCalls.emplace_back(methodOf(method.at(1), method.at(0)), bandsOf(method.at(2)));
    });
    json["samples"].forEach([&](const Json& sample) { readSample(*process, paths, sample); });
    creditShortCalls(*process);
    for (const RecordedProcess::Sample& sample : process->samples)
        (*process->times)[placeOf(sample.kind)] += sample.seconds;
    readMemory(*process, paths, json["memory"]);
    if (const Json last = json["last_seen"]; !last.isNull())
        process->lastSeen = {paths.at(last["path"]).id, amountOrZero(last["bytes"])};
    lengthenToDeath(*process, deaths);
    return process;
}

}  // namespace

Content readContent(const std::string& json, const Path& file, const ModuleRenames& renames,
                    const Deaths& deaths) {
    simdjson::dom::parser parser;
    const Json top = Json::parse(parser, json, file);
    if (top["format"].isNull() || top["format"].text() != formatName)
        top.refuse("is not a recording of Stagescope's");
    if (top["version"].count() > version)
        top.refuse(fmt::format("has version {}, so it needs a later Stagescope", top["version"].count()));
    if (top["version"].count() < 1) top["version"].refuse("is not a version that there has been");
    Content content;
    top["gaps"].forEach([&](const Json& gap) {
        constexpr std::size_t longestCause = 300;
        content.gaps.push_back(
            {nameOf(gap["stage"]), shortened(replaced(gap["cause"].text(), "\n", " "), longestCause)});
    });
    top["held"].forEach([&](const Json& entry) {
        const auto memory = parseHeldMemory(
            QJsonDocument::fromJson(QByteArray::fromStdString(simdjson::minify(entry.element()))).object());
        if (!memory) entry.refuse("is not a valid account of memory");
        content.held.emplace_back(nameOf(entry["stage"]), *memory);
    });
    top["processes"].forEach([&](const Json& process) {
        content.processes.push_back(readProcess(process, file, renames, deaths));
    });
    return content;
}

}  // namespace stagescope::recording
