#include "model/import/recording/merge.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "model/base/problem.h"
#include "model/import/recording/importer.h"
#include "model/import/recording/reader.h"
#include "model/run/recorded/figures.h"
#include "model/run/spelling.h"

namespace stagescope::recording {
namespace {

/// The process as it was, but for the way to its sources, which now starts elsewhere, and for the time until
/// it was killed, which only the manifest had.
QJsonObject movedTo(const Path& folder, const RecordedProcess& read, QJsonObject process) {
    const Path& file = read.file;
    if (read.lastSeen) {
        process["end_ns"] = qint64{read.life.end};
        process["ns"] = static_cast<qint64>(read.seconds * 1e9);
    }
    const Path root =
        (std::filesystem::absolute(file).parent_path() / process["root"].toString().toStdString())
            .lexically_normal();
    process["root"] = QString::fromStdString(asValidUtf8(root.lexically_relative(folder.lexically_normal())));
    return process;
}

/// A combined file has no manifest to tell the files of one name apart.
QJsonObject withModulesRenamed(const ModuleRenames& renames, const RecordedProcess& read,
                               QJsonObject process) {
    if (renames.empty()) return process;
    QJsonArray functions;
    for (const auto& entry : process["functions"].toArray()) {
        QJsonArray function = entry.toArray();
        const Path file = function[3].isString()
                              ? (read.root / function[3].toString().toStdString()).lexically_normal()
                              : Path();
        function[0] =
            QString::fromStdString(renames.nameOf(read.stage, function[0].toString().toStdString(), file));
        functions << function;
    }
    process["functions"] = functions;
    return process;
}

}  // namespace

Output mergedBeside(const Path& profile, const Scope& scope) {
    const SelectedRecordings& selected = recordingsOf(scope);
    std::map<Path, std::map<std::string_view, const RecordedProcess*>> wanted;
    for (const Listed* listed : selected.listed)
        wanted[listed->process->file][listed->process->id] = listed->process.get();
    QJsonArray processes;
    for (auto& [file, ids] : wanted) {
        const QJsonDocument content =
            QJsonDocument::fromJson(QByteArray::fromStdString(readText(file, maxFileBytes)));
        for (const auto& entry : content["processes"].toArray()) {
            const QJsonObject process = entry.toObject();
            if (const auto read = ids.extract(process["id"].toString().toStdString()))
                processes << movedTo(std::filesystem::absolute(profile).parent_path(), *read.mapped(),
                                     withModulesRenamed(scope.run->moduleRenames, *read.mapped(), process));
        }
        if (!ids.empty()) throw Failure(file, "has changed since it was opened; open it again");
    }
    QJsonArray gaps;
    for (const Gap& gap : selected.gaps)
        gaps << QJsonObject{{"stage", QString::fromStdString(gap.stage)},
                            {"cause", QString::fromStdString(gap.cause)}};
    QJsonArray held;
    for (const auto& [stage, group] : selected.byStage()) {
        for (const HeldMemory* memory : selected.heldMemory(stage)) {
            QJsonObject entry = describe(*memory);
            entry["stage"] = QString::fromStdString(stage);
            held << entry;
        }
    }
    const QJsonObject top{{"format", QString::fromUtf8(formatName)},
                          {"version", qint64{version}},
                          {"gaps", gaps},
                          {"held", held},
                          {"processes", processes}};
    return {combinedFileBeside(profile),
            QJsonDocument(top).toJson(QJsonDocument::Compact).toStdString() + "\n"};
}

}  // namespace stagescope::recording
