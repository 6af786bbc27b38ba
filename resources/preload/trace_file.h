// The file that DFTracer writes to, made safe from the traced program.
#pragma once

#include <stdio.h>

/// A stream that puts each of DFTracer's events on disk at once, in a file beside `path`.
FILE* openTraceFile(const char* path);

/// Closes the descriptor that a forked child has inherited from its parent's stream.
void dropInheritedTraceFile(void);

/// Has `stagescope record` tell the user. `line` ends with a newline.
void reportLoss(const char* line);
