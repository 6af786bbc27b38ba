// Keeps forks and signal handlers away from DFTracer's locks.
#pragma once

// DFTracer holds a lock while it logs a call. Another call that finds it taken hangs in a forked child, and
// aborts in a signal handler, so neither a fork nor a handler may come while it is held.

/// DFTracer takes each of its locks as it starts, which is the only way to learn where they are.
void stopLearningLocks(void);

void takeLocksBeforeFork(void);
void releaseLocksInParent(void);
void renewLocksInChild(void);
