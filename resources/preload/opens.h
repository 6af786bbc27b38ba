// Corrects DFTracer's wrappers of open and openat, by wrapping them on both sides.
#pragma once

/// Call it once DFTracer has started.
void correctOpens(void);
