// Gives the time that an event loop waits to the lines at which its tasks are waiting.
#pragma once

#include "ledger.h"
#include "sampling/sampled_thread.h"
#include "stacks/layout.h"

namespace recorder::awaits {

/// A loop that is not written in Python, such as uvloop, waits in the frame that started it. Call this there.
void beginNativeLoop();
bool runsNativeLoop(const RawFrame& frame);

/// For a sample of a loop that waits. Hold the ledger's lock.
void noteWait(const SampledThread& thread, Part& part, Nanoseconds clock, Nanoseconds span);

/// Call it when the loop has woken, before any task moves on. If a sample met that wait, it is shared out
/// among the tasks that `listTasks(loop)` gives; see _tasks.py. Hold the global lock.
void shareOut(PyObject* listTasks, PyObject* loop, bool isNativeLoop);

/// In a forked child.
void forget();

}  // namespace recorder::awaits
