#include "model/advice/trial_notes.h"

#include <fmt/core.h>

#include <QCborArray>
#include <QCborMap>
#include <QCryptographicHash>

#include "model/source/private_files.h"

namespace stagescope::advice {
namespace {

PrivateFiles trialFiles() {
    return {"trials", 200};
}

std::string idOf(const Run& run) {
    std::string id;
    for (const StageEntry& recording : run.recordings) id += recording.id + " ";
    return id;
}

}  // namespace

TrialNotes TrialNotes::of(const Run& run) try {
    if (run.recordings.empty()) return {};
    const QCborValue kept =
        QCborValue::fromCbor(QByteArray::fromStdString(trialFiles().read(idOf(run)).value_or("")));
    TrialNotes notes;
    for (const auto& entry : kept.toArray()) {
        const QCborValue note = entry;
        const std::string key = note["key"].toString().toStdString();
        notes.ofPatches[key] = {note["passed"].toBool(), note["sentence"].toString().toStdString()};
        if (!note["saving"].isNull()) notes.ofPatches[key].saving = note["saving"].toDouble();
        if (note["together"].toBool()) notes.provenTogether.insert(key);
    }
    return notes;
} catch (const Failure&) {
    return {};
}

void TrialNotes::keepFor(const Run& run) const try {
    QCborArray kept;
    for (const auto& [key, note] : ofPatches) {
        kept << QCborMap{{"key", QString::fromStdString(key)},
                         {"passed", note.hasPassed},
                         {"sentence", QString::fromStdString(note.sentence)},
                         {"saving", note.saving ? QCborValue(*note.saving) : QCborValue(nullptr)},
                         {"together", provenTogether.contains(key)}};
    }
    trialFiles().write(idOf(run), kept.toCborValue().toCbor().toStdString());
} catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the patches are then tried again
}

std::string keyOfPatch(const Fix& patch, const Modules& modules) {
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const auto& [file, change] : patch.changes) {
        hash.addData(file.native() + '\0' + modules.at(file)->syntax->source);
        for (const Edit& edit : change)
            hash.addData(fmt::format("\n{} {} {}", edit.begin, edit.end, edit.text));
    }
    return hash.result().toHex().toStdString();
}

}  // namespace stagescope::advice
