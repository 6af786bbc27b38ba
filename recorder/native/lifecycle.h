// Starts and ends the recording of a process, and carries it across forks. Hold the global lock.
#pragma once

#include "ledger.h"

namespace recorder::lifecycle {

/// Once, before any other.
void setUp(const Settings& settings);

void beginProcess(const Destination& destination);

/// Returns the block's number.
long enterBlock(const Destination& destination, std::optional<long> aroundTask);

/// The block's figures are on disk when this returns.
void leaveBlock(long number, bool hasFailed);

/// For a process that ends without its exit handlers. If it goes on after all, as when exec fails, call
/// resume().
void end(int exitCode, bool isExec);
void resume();

/// Around a call that needs the process to have one thread, as it would without the recorder.
void pauseHelper();
void resumeHelper();

/// In a forked child that goes on running Python.
void beginForkedChild();

}  // namespace recorder::lifecycle
