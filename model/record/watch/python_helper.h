// Runs the programs of resources/contents in the stage's own Python, which has the libraries of its formats.
#pragma once

#include <QJsonObject>

#include "model/table/files.h"

namespace stagescope {

/// Throws Failure if it gives no answer, and Interrupted.
QJsonObject askPython(const std::string& python, const std::string& module, const QJsonObject& request);

/// JSON has no bytes, so each is spelled as a Latin-1 character.
inline QString bytesInJson(const std::string& bytes) {
    return QString::fromLatin1(bytes.data(), std::ssize(bytes));
}

}  // namespace stagescope
