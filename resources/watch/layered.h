// A rehearsal answers most calls on a process's behalf. It cannot change its folder, run a program or bind a
// socket for it, so for those this library finds the place in the layer. See
// model/proof/layer/file_server.cpp.
#pragma once

#include "notes.h"

/// Whether the rehearsal gave this error, to say that the path has to be looked up in the layer.
bool isOnlyInLayer(int error);

/// `place` has room for PATH_MAX bytes. A name with no slash is looked for on the PATH.
bool findProgram(const char* name, char* place);
