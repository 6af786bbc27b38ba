// Reads pyinstrument's own files: a session, which has every sample, and its JSON tree of calls.
#pragma once

#include <QJsonObject>

#include "model/import/speedscope/collector.h"

namespace stagescope::speedscope {

bool isOfPyinstrument(const QJsonObject& top);

/// Throws Failure with the place and the cause.
Content readPyinstrument(const QJsonObject& top, const Path& file, const std::string& stage);

}  // namespace stagescope::speedscope
