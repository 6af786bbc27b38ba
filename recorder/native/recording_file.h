// Spells a part as the *.recording.json that docs/formats.md describes.
#pragma once

#include "ledger.h"

namespace recorder {

/// Hold the ledger's lock.
std::string recordingFile(const Part& part);

}  // namespace recorder
