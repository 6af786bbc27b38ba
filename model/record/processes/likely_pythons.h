// Guesses which Pythons a command will start.
#pragma once

#include <QDir>
#include <QStringList>

namespace stagescope {

/// A way to start a Python, to which Python's own arguments can be added.
struct PythonCommand {
    QDir folder;
    QStringList variables;  // NAME=VALUE
    QStringList words;      // such as `uv run --project x python`

    bool operator==(const PythonCommand&) const = default;
};

/// The Pythons that a command may run, the likeliest first. None of them includes the command's own program.
QList<PythonCommand> likelyPythons(const QStringList& command);

}  // namespace stagescope
