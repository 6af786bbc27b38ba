// Splits a shell command into words without running it.
#pragma once

#include <QStringList>

namespace stagescope {

/// The words of each simple command of a shell's script, without redirections. Quotes, `~` and plain
/// variables are understood. Nothing is run, so this is only a guess at what the shell will do.
QList<QStringList> simpleCommands(const QString& script);

}  // namespace stagescope
