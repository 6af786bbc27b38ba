// Splits a shell command into words without running it, and joins words into one.
#pragma once

#include <QStringList>

namespace stagescope {

/// The words of each simple command of a shell's script, without redirections. Quotes, `~` and plain
/// variables are understood. Nothing is run, so this is only a guess at what the shell will do.
QList<QStringList> simpleCommands(const QString& script);

/// What a shell would split into just these words. A script that was given to `sh -c` is that script.
QString asShellCommand(const std::vector<std::string>& words);

}  // namespace stagescope
