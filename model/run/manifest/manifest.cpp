#include "model/run/manifest/manifest.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QtEndian>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/run/manifest/observations_json.h"

namespace stagescope {
namespace {

constexpr int version = 3;
constexpr std::uintmax_t maxManifestBytes = 256U << 20U;

QString toHex(Fingerprint lines) {
    for (std::uint32_t& line : lines) line = qToBigEndian(line);
    return QByteArray(reinterpret_cast<const char*>(lines.data()), lines.size() * sizeof(std::uint32_t))
        .toHex();
}

Fingerprint fromHex(const QString& hex) {
    const QByteArray bytes = QByteArray::fromHex(hex.toLatin1());
    Fingerprint lines;
    for (qsizetype at = 0; at + 4 <= bytes.size(); at += 4)
        lines.push_back(qFromBigEndian<std::uint32_t>(bytes.data() + at));
    return lines;
}

bool isListOfNames(const QJsonValue& value) {
    const QJsonArray names = value.toArray();
    return value.isArray() &&
           std::all_of(names.begin(), names.end(), [](const auto& name) { return name.isString(); });
}

/// Without any path, so that a manifest cannot point out of its folder.
std::vector<std::string> fileNames(const QJsonValue& list) {
    std::vector<std::string> names;
    for (const auto& name : list.toArray()) names.push_back(Path(name.toString().toStdString()).filename());
    return names;
}

QJsonArray listOfNames(const auto& names) {
    QJsonArray list;
    for (const std::string& name : names) list << QString::fromStdString(name);
    return list;
}

bool isListOf(const QJsonValue& value, bool (*isSound)(const QJsonObject&)) {
    const QJsonArray items = value.toArray();
    return value.isArray() && std::all_of(items.begin(), items.end(),
                                          [&](const auto& item) { return isSound(item.toObject()); });
}

bool isSoundRepeat(const QJsonObject& repeat) {
    const auto isAmount = [&](const char* name) {
        return repeat[name].toDouble(-1) >= 0 && repeat[name].toDouble() < 1e18;
    };
    return isAmount("elapsed_seconds") && isAmount("cpu_seconds") && isAmount("queued_seconds") &&
           repeat["queued_seconds"].toDouble() < repeat["elapsed_seconds"].toDouble() &&
           (repeat["peak_bytes"].isNull() || isAmount("peak_bytes"));
}

std::vector<Repeat> parseRepeats(const QJsonValue& list) {
    std::vector<Repeat> repeats;
    for (const auto& item : list.toArray()) {
        const QJsonObject repeat = item.toObject();
        repeats.push_back({repeat["elapsed_seconds"].toDouble(), repeat["cpu_seconds"].toDouble(),
                           repeat["queued_seconds"].toDouble()});
        if (repeat["peak_bytes"].isDouble()) repeats.back().peakBytes = repeat["peak_bytes"].toDouble();
    }
    return repeats;
}

QJsonArray describeRepeats(const std::vector<Repeat>& repeats) {
    QJsonArray list;
    for (const Repeat& repeat : repeats) {
        list << QJsonObject{{"elapsed_seconds", repeat.elapsedSeconds},
                            {"cpu_seconds", repeat.cpuSeconds},
                            {"queued_seconds", repeat.queuedSeconds},
                            {"peak_bytes", repeat.peakBytes ? QJsonValue(*repeat.peakBytes) : QJsonValue()}};
    }
    return list;
}

/// Empty if the entry is sound. A field that is lost would otherwise read as "nothing was recorded".
std::string_view unsoundField(const QJsonObject& entry, int fileVersion) {
    if (!entry["id"].isString()) return "id";
    if (!entry["stage"].isString()) return "stage";
    if (!entry["exit_code"].isDouble() && !entry["exit_code"].isNull()) return "exit_code";
    if (fileVersion == 1)
        return entry["traces"].isUndefined() || isListOfNames(entry["traces"]) ? "" : "traces";
    if (!isListOfNames(entry["traces"])) return "traces";
    if (!isListOfNames(entry["profiles"]) && !entry["profiles"].isNull()) return "profiles";
    if (entry.contains("outputs") && !parseOutputs(entry["outputs"])) return "outputs";
    if (entry.contains("watched") && !parseWatched(entry["watched"])) return "watched";
    if (entry.contains("proof") && !parseProof(entry["proof"])) return "proof";
    if (entry.contains("memory") && !parseHeldMemory(entry["memory"])) return "memory";
    for (const char* name : {"repeats", "command_repeats"}) {
        if (entry.contains(name) && !isListOf(entry[name], isSoundRepeat)) return name;
    }
    return entry["lost_figures"].isBool() ? "" : "lost_figures";
}

StageEntry parseRecording(const QJsonObject& entry) {
    StageEntry recording{entry["id"].toString().toStdString(), entry["stage"].toString().toStdString()};
    if (entry["exit_code"].isDouble()) recording.exitCode = entry["exit_code"].toInt();
    const QJsonObject sources = entry["sources"].toObject();
    for (auto source = sources.begin(); source != sources.end(); ++source) {
        const QJsonObject fields = source->toObject();
        recording.sources[source.key().toStdString()] = {fields["file"].toString().toStdString(),
                                                         fromHex(fields["lines"].toString())};
    }
    recording.traces = fileNames(entry["traces"]);
    if (entry["profiles"].isArray()) recording.profiles = fileNames(entry["profiles"]);
    recording.lostFigures = entry["lost_figures"].toBool();
    recording.outputs = parseOutputs(entry["outputs"]);
    recording.watched = parseWatched(entry["watched"]);
    recording.proof = parseProof(entry["proof"]);
    recording.memory = parseHeldMemory(entry["memory"]);
    if (entry["killed_for_memory"].isBool())
        recording.wasKilledForMemory = entry["killed_for_memory"].toBool();
    const QJsonObject kills = entry["killed_at"].toObject();
    for (const QString& process : kills.keys())
        recording.killedAt[process.toStdString()] = kills[process].toDouble();
    recording.repeats = parseRepeats(entry["repeats"]);
    recording.repeatsOfCommand = parseRepeats(entry["command_repeats"]);
    return recording;
}

QJsonObject describeRecording(const StageEntry& recording) {
    QJsonObject sources;
    for (const auto& [module, source] : recording.sources) {
        sources[QString::fromStdString(module)] =
            QJsonObject{{"file", QString::fromStdString(source.file)}, {"lines", toHex(source.lines)}};
    }
    QJsonObject entry{
        {"id", QString::fromStdString(recording.id)},
        {"stage", QString::fromStdString(recording.stage)},
        {"exit_code", recording.exitCode ? QJsonValue(*recording.exitCode) : QJsonValue()},
        {"sources", sources},
        {"traces", listOfNames(recording.traces)},
        {"profiles", recording.profiles ? QJsonValue(listOfNames(*recording.profiles)) : QJsonValue()},
        {"lost_figures", recording.lostFigures}};
    if (recording.outputs) entry["outputs"] = describe(*recording.outputs);
    if (recording.watched) entry["watched"] = describe(*recording.watched);
    if (recording.proof) entry["proof"] = describe(*recording.proof);
    if (recording.memory) entry["memory"] = describe(*recording.memory);
    if (recording.wasKilledForMemory) entry["killed_for_memory"] = *recording.wasKilledForMemory;
    QJsonObject kills;
    for (const auto& [process, time] : recording.killedAt) kills[QString::fromStdString(process)] = time;
    if (!kills.empty()) entry["killed_at"] = kills;
    if (!recording.repeats.empty()) entry["repeats"] = describeRepeats(recording.repeats);
    if (!recording.repeatsOfCommand.empty())
        entry["command_repeats"] = describeRepeats(recording.repeatsOfCommand);
    return entry;
}

}  // namespace

std::string StageEntry::ending() const {
    const int code = exitCode.value_or(0);
    return (code < 0 ? "signal " : "exit code ") + std::to_string(std::abs(code));
}

std::string killedInWords(std::optional<bool> wasForMemory) {
    if (!wasForMemory) return "was killed";
    return *wasForMemory ? "was killed by the kernel for lack of memory"
                         : "was killed, but not by the kernel for lack of memory";
}

Manifest readManifest(const Path& folder) {
    const Path file = folder / manifestName;
    std::error_code ignored;
    if (!std::filesystem::exists(file, ignored)) return {};
    const QByteArray text = QByteArray::fromStdString(readText(file, maxManifestBytes));
    QJsonParseError error{};
    const QJsonObject manifest = QJsonDocument::fromJson(text, &error).object();
    if (error.error != QJsonParseError::NoError) {
        throw Failure(file, text.left(error.offset).count('\n') + 1,
                      "is not JSON: " + error.errorString().toStdString());
    }
    const int fileVersion = manifest["version"].toInt();
    if (fileVersion > version) throw Failure(file, "was written by a later Stagescope; upgrade to read it");
    if (fileVersion < 1 || !manifest["recordings"].isArray())
        throw Failure(file, "lacks a manifest's version or recordings");
    if (fileVersion > 1 && !isListOfNames(manifest["leftovers"]))
        throw Failure(file, "lacks a manifest's list of leftovers");
    const std::vector<std::string> leftovers = fileNames(manifest["leftovers"]);
    Manifest result{.leftovers = {leftovers.begin(), leftovers.end()}};
    for (const auto& entry : manifest["recordings"].toArray()) {
        if (const auto field = unsoundField(entry.toObject(), fileVersion); !field.empty()) {
            throw Failure(file, "recording " + std::to_string(result.recordings.size() + 1) +
                                    " has no valid " + excerpt(field));
        }
        result.recordings.push_back(parseRecording(entry.toObject()));
    }
    return result;
}

void writeManifest(const Path& folder, const Manifest& manifest) {
    QJsonArray entries;
    for (const StageEntry& recording : manifest.recordings) entries << describeRecording(recording);
    const QJsonDocument document(QJsonObject{
        {"version", version}, {"recordings", entries}, {"leftovers", listOfNames(manifest.leftovers)}});
    saveFiles({{folder / manifestName, document.toJson().toStdString()}});
}

}  // namespace stagescope
