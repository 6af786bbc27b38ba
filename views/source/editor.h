// Opens a line in the user's own editor.
#pragma once

#include "model/table/files.h"

class QWidget;

namespace stagescope {

/// Starts the user's editor, without a shell. Asks for its command the first time.
void openInEditor(QWidget* parent, const Path& file, int line);

void askForEditorCommand(QWidget* parent, const std::function<void()>& then = {});

}  // namespace stagescope
