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

/// The process as it was, but for the way to its sources, which now starts elsewhere.
QJsonObject movedTo(const Path& folder, const Path& file, QJsonObject process) {
    const Path root =
        (std::filesystem::absolute(file).parent_path() / process["root"].toString().toStdString())
            .lexically_normal();
    process["root"] = QString::fromStdString(asValidUtf8(root.lexically_relative(folder.lexically_normal())));
    return process;
}

}  // namespace

Output mergedBeside(const Path& profile, const Scope& scope) {
    const SelectedRecordings& selected = recordingsOf(scope);
    std::map<Path, std::set<std::string_view>> wanted;
    for (const Listed* listed : selected.listed) wanted[listed->process->file].insert(listed->process->id);
    QJsonArray processes;
    for (auto& [file, ids] : wanted) {
        const QJsonDocument content =
            QJsonDocument::fromJson(QByteArray::fromStdString(readText(file, maxFileBytes)));
        for (const auto& entry : content["processes"].toArray()) {
            const QJsonObject process = entry.toObject();
            if (ids.erase(process["id"].toString().toStdString()) > 0)
                processes << movedTo(std::filesystem::absolute(profile).parent_path(), file, process);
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
