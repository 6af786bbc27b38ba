// Writes the files of each part, atomically. Nothing here throws or calls Python.
#pragma once

#include "ledger.h"

namespace recorder {

/// A failure is passed over, as a later save may succeed.
void saveSnapshot();

/// Of a part that is over. A failure is reported.
void savePart(Part& part);

/// Ends every part and saves it. `exitCode` is negative for a signal.
void endRecording(int exitCode);

/// Ends the recording and deletes its files.
void discardRecording();

/// Marks the active parts as lacking figures, for this cause.
void noteGap(const char* cause);

/// Held while files are written. Take it before the ledger's lock.
inline std::mutex& savingLock = *new std::mutex;

}  // namespace recorder
