#include "model/proof/edits.h"

#include <QJsonArray>
#include <QJsonDocument>

#include "model/base/problem.h"
#include "model/proof/ignored.h"
#include "model/record/watch/python_helper.h"

namespace stagescope {
namespace {

bool wasSavedAfter(const Path& file, double time) {
    std::error_code gone;
    const auto saved = std::chrono::file_clock::to_sys(std::filesystem::last_write_time(file, gone));
    return !gone && std::chrono::duration<double>(saved.time_since_epoch()).count() > time;
}

}  // namespace

Edits::Edits(const SourceTexts& oldTexts, const SourceTexts& served, const std::vector<KeptCommand>& baseline,
             const Take& edited, double since, const Path& folder) {
    std::map<Path, QJsonValue> files;
    for (const auto& [file, text] : oldTexts) files[file] = bytesInJson(text);
    for (const auto& [file, text] : served) files.try_emplace(file);
    std::set<Path> unedited;
    for (const Execution& execution : edited.executions) {
        for (const Path& file : execution.code) {
            const auto ranIt = [&](const KeptCommand& command) { return command.code.contains(file); };
            if (std::ranges::none_of(baseline, ranIt) && wasSavedAfter(file, since)) files.try_emplace(file);
            if (!files.contains(file)) unedited.insert(file);
        }
    }
    QJsonArray request;
    for (const auto& [file, old] : files) {
        // `optimize` adds this library of ours, of which a program uses a part.
        if (file.filename() == "daf_shortcuts.py") continue;
        if (!served.contains(file) && !std::filesystem::is_regular_file(file)) continue;
        request << QJsonObject{
            {"path", bytesInJson(file)}, {"old", old}, {"new", bytesInJson(readSource(file, served))}};
    }
    if (request.isEmpty()) return;
    QJsonArray others;
    for (const Path& file : unedited) others << bytesInJson(file);
    const QJsonObject answer =
        askPython(edited.python(), "stagescope_edits", {{"files", request}, {"unedited", others}});
    const auto nameOf = [&](const QJsonValue& path) {
        return Path(path.toString().toLatin1().toStdString())
            .lexically_proximate(baseline.front().workingFolder);
    };
    for (const auto& [kind, pieces] : {std::pair{"pieces", &written}, {"deleted", &deleted}}) {
        pieces->list_ = (folder / kind).concat(".json");
        saveFiles(
            {{pieces->list_, QJsonDocument(QJsonObject{{"pieces", answer[kind]}}).toJson().toStdString()}});
        for (const auto& piece : answer[kind].toArray())
            pieces->notes_.push_back(
                {nameOf(piece.toObject()["path"]), piece.toObject()["line"].toInteger()});
    }
    if (answer["risk_of_set_order"] == "remote") riskOfSetOrder = Risk::Remote;
    if (answer["risk_of_set_order"] == "direct") riskOfSetOrder = Risk::Direct;
    for (const auto& path : answer["unreadable"].toArray()) written.notes_.push_back({nameOf(path), 1});
}

Environment Edits::Pieces::settings() const {
    return allRan() ? Environment() : Environment{{"STAGESCOPE_PIECES", list_}};
}

void Edits::Pieces::add(const Take& take) {
    for (const Execution& execution : take.executions) {
        for (const std::size_t piece : execution.piecesThatRan) {
            if (piece < notes_.size()) notes_[piece].ran = true;
        }
    }
}

std::vector<EditNote> Edits::notes(const std::vector<std::string>& accepted) const {
    const Ignored places{accepted};
    std::vector<EditNote> notes = written.notes_;
    notes.insert(notes.end(), deleted.notes_.begin(), deleted.notes_.end());
    for (EditNote& edit : notes)
        edit.isAccepted = places.hasWhole(edit.file) ||
                          std::ranges::count(places.partsOf(edit.file), std::to_string(edit.line)) > 0;
    return notes;
}

}  // namespace stagescope
