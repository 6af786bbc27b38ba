// The recorder's own thread, which samples and saves. Python does not know of it, and it never takes the
// global lock.
#pragma once

#include "base/python.h"

namespace recorder::helper {

/// Both may be called again without effect. Hold the global lock.
void start();
void stop();

/// For good: the interpreter is about to take its threads apart.
void stopSampling();

/// In a forked child, which has no such thread.
void forget();

bool isRunning();

/// Has it end the recording and save, and waits for that. A signal handler may call this.
void finishForSignal();

}  // namespace recorder::helper
