// Observations as the manifest holds them.
#pragma once

#include <QJsonArray>
#include <QJsonObject>

#include "model/run/manifest/observations.h"

namespace stagescope {

QJsonArray describe(const std::vector<OutputNote>& outputs);
QJsonObject describe(const Watched& watched);
QJsonObject describe(const ProofNotes& proof);

// These give none for what is damaged.
std::optional<std::vector<OutputNote>> parseOutputs(const QJsonValue& list);
std::optional<Watched> parseWatched(const QJsonValue& value);
std::optional<ProofNotes> parseProof(const QJsonValue& value);

}  // namespace stagescope
