#include "model/run/manifest/observations_json.h"

#include <QStringList>

namespace stagescope {
namespace {

// In the order of their enumerations.
const QStringList actionNames = {"wrote", "appended", "updated", "deleted"};
const QStringList resultNames = {"changed", "new", "gone", "unstable", "unsure", "ignored", "same"};

QString toJson(const std::string& text) {
    return QString::fromStdString(text);
}

QJsonObject toJson(const OutputNote& output) {
    QJsonObject entry{{"file", toJson(output.file)},
                      {"bytes", static_cast<qint64>(output.bytes)},
                      {"sha256", toJson(output.sha256)},
                      {"action", actionNames[static_cast<int>(output.action)]},
                      {"unstable", output.isUnstable}};
    if (!output.content.empty()) entry["content"] = toJson(output.content);
    if (!output.pattern.empty()) entry["pattern"] = toJson(output.pattern);
    if (!output.wasWritten) entry["written"] = false;
    if (output.wasWrittenOnce) entry["once"] = true;
    return entry;
}

QJsonObject toJson(const InputNote& input) {
    QJsonObject entry{{"file", toJson(input.file)}, {"read", input.wasRead}};
    if (input.bytes) entry["bytes"] = static_cast<qint64>(*input.bytes);
    return entry;
}

QJsonObject toJson(const EditNote& edit) {
    return {{"file", toJson(edit.file)},
            {"line", static_cast<qint64>(edit.line)},
            {"ran", edit.ran},
            {"accepted", edit.isAccepted}};
}

QJsonObject toJson(const OutputComparison& output);

template <typename Item>
QJsonArray toJson(const std::vector<Item>& items) {
    QJsonArray list;
    for (const Item& item : items) list << toJson(item);
    return list;
}

QJsonObject toJson(const OutputComparison& output) {
    QJsonObject entry{{"stage", toJson(output.stage)},
                      {"file", toJson(output.file)},
                      {"result", resultNames[static_cast<int>(output.result)]},
                      {"detail", toJson(output.detail)},
                      {"set_aside", toJson(output.setAside)}};
    if (output.before) entry["before"] = toJson(*output.before);
    if (output.after) entry["after"] = toJson(*output.after);
    return entry;
}

// Each of these returns whether the value was sound.

bool fromJson(const QJsonValue& value, std::string& text) {
    text = value.toString().toStdString();
    return value.isString();
}

bool fromJson(const QJsonValue& value, std::int64_t& amount) {
    amount = value.toInteger(-1);
    return amount >= 0;
}

bool fromJson(const QJsonValue& value, OutputNote& output) {
    const auto action = actionNames.indexOf(value["action"].toString("wrote"));
    if (action < 0) return false;
    output.action = static_cast<OutputNote::Action>(action);
    fromJson(value["content"], output.content);
    fromJson(value["pattern"], output.pattern);
    output.isUnstable = value["unstable"].toBool();
    output.wasWritten = value["written"].toBool(true);
    output.wasWrittenOnce = value["once"].toBool();
    return fromJson(value["file"], output.file) && fromJson(value["bytes"], output.bytes) &&
           fromJson(value["sha256"], output.sha256);
}

bool fromJson(const QJsonValue& value, InputNote& input) {
    input.wasRead = value["read"].toBool();
    return fromJson(value["file"], input.file) &&
           (value["bytes"].isUndefined() || fromJson(value["bytes"], input.bytes.emplace()));
}

bool fromJson(const QJsonValue& value, EditNote& edit) {
    edit.ran = value["ran"].toBool();
    edit.isAccepted = value["accepted"].toBool();
    return fromJson(value["file"], edit.file) && fromJson(value["line"], edit.line);
}

bool fromJson(const QJsonValue& value, OutputComparison& output);

template <typename Item>
bool fromJson(const QJsonValue& list, std::vector<Item>& items) {
    for (const auto& item : list.toArray()) {
        if (!fromJson(item, items.emplace_back())) return false;
    }
    return list.isArray();
}

template <typename Item>
bool fromJson(const QJsonValue& value, std::optional<Item>& item) {
    return value.isUndefined() || fromJson(value, item.emplace());
}

bool fromJson(const QJsonValue& value, OutputComparison& output) {
    const auto result = resultNames.indexOf(value["result"].toString());
    if (result < 0) return false;
    output.result = static_cast<OutputComparison::Result>(result);
    return fromJson(value["stage"], output.stage) && fromJson(value["file"], output.file) &&
           fromJson(value["detail"], output.detail) && fromJson(value["set_aside"], output.setAside) &&
           fromJson(value["before"], output.before) && fromJson(value["after"], output.after);
}

}  // namespace

QJsonArray describe(const std::vector<OutputNote>& outputs) {
    return toJson(outputs);
}

QJsonObject describe(const Watched& watched) {
    return {{"inputs", toJson(watched.inputs)},
            {"unwatched", toJson(watched.unwatched)},
            {"server_writes", toJson(watched.serverWrites)}};
}

QJsonObject describe(const ProofNotes& proof) {
    QJsonObject entry{{"baseline", toJson(proof.baseline)},
                      {"later", toJson(proof.later)},
                      {"outputs", toJson(proof.outputs)},
                      {"gaps", toJson(proof.gaps)},
                      {"tolerance", proof.tolerance}};
    if (proof.edits) entry["edits"] = toJson(*proof.edits);
    return entry;
}

std::optional<std::vector<OutputNote>> parseOutputs(const QJsonValue& list) {
    std::vector<OutputNote> outputs;
    return fromJson(list, outputs) ? std::optional(std::move(outputs)) : std::nullopt;
}

std::optional<Watched> parseWatched(const QJsonValue& value) {
    Watched watched;
    const bool isSound = fromJson(value["inputs"], watched.inputs) &&
                         fromJson(value["unwatched"], watched.unwatched) &&
                         fromJson(value["server_writes"], watched.serverWrites);
    return isSound ? std::optional(std::move(watched)) : std::nullopt;
}

std::optional<ProofNotes> parseProof(const QJsonValue& value) {
    ProofNotes proof{.tolerance = value["tolerance"].toDouble()};
    const bool isSound = fromJson(value["baseline"], proof.baseline) &&
                         fromJson(value["later"], proof.later) && fromJson(value["outputs"], proof.outputs) &&
                         fromJson(value["edits"], proof.edits) && fromJson(value["gaps"], proof.gaps);
    return isSound ? std::optional(std::move(proof)) : std::nullopt;
}

}  // namespace stagescope
