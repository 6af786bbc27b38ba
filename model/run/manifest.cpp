#include "model/run/manifest.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QtEndian>

#include "model/base/problem.h"

namespace stagescope {
namespace {

constexpr int version = 1;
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

Recording parseRecording(const QJsonObject& entry) {
    Recording recording{entry["id"].toString().toStdString(), entry["stage"].toString().toStdString()};
    if (entry["exit_code"].isDouble()) recording.exitCode = entry["exit_code"].toInt();
    const QJsonObject sources = entry["sources"].toObject();
    for (auto source = sources.begin(); source != sources.end(); ++source) {
        const QJsonObject fields = source->toObject();
        recording.sources[source.key().toStdString()] = {fields["file"].toString().toStdString(),
                                                         fromHex(fields["lines"].toString())};
    }
    for (const auto& trace : entry["traces"].toArray())
        recording.traces.push_back(trace.toString().toStdString());
    return recording;
}

QJsonObject describe(const Recording& recording) {
    QJsonObject sources;
    for (const auto& [module, source] : recording.sources) {
        sources[QString::fromStdString(module)] =
            QJsonObject{{"file", QString::fromStdString(source.file)}, {"lines", toHex(source.lines)}};
    }
    QJsonArray traces;
    for (const std::string& trace : recording.traces) traces << QString::fromStdString(trace);
    return {{"id", QString::fromStdString(recording.id)},
            {"stage", QString::fromStdString(recording.stage)},
            {"exit_code", recording.exitCode ? QJsonValue(*recording.exitCode) : QJsonValue()},
            {"sources", sources},
            {"traces", traces}};
}

}  // namespace

std::string Recording::ending() const {
    const int code = exitCode.value_or(0);
    return (code < 0 ? "signal " : "exit code ") + std::to_string(std::abs(code));
}

std::vector<Recording> readManifest(const Path& folder) {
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
    if (manifest["version"].toInt() > version)
        throw Failure(file, "was written by a later Stagescope; upgrade to read it");
    if (manifest["version"].toInt() < 1 || !manifest["recordings"].isArray()) {
        throw Failure(file, "lacks a manifest's version or recordings");
    }
    std::vector<Recording> recordings;
    for (const auto& entry : manifest["recordings"].toArray())
        recordings.push_back(parseRecording(entry.toObject()));
    return recordings;
}

void writeManifest(const Path& folder, const std::vector<Recording>& recordings) {
    QJsonArray entries;
    for (const Recording& recording : recordings) entries << describe(recording);
    const QJsonDocument manifest(QJsonObject{{"version", version}, {"recordings", entries}});
    saveFiles({{folder / manifestName, manifest.toJson().toStdString()}});
}

}  // namespace stagescope
