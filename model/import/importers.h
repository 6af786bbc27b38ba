// The one list of the kinds of input.
#pragma once

#include "model/run/importer.h"

namespace stagescope {

/// In the order in which they add to a run. When a file's content is tested, the later ones are asked first.
const std::vector<const Importer*>& importers();

/// The one that reads a file. It may look inside.
const Importer& importerOf(const Path& file);

bool hasUsualName(const Path& file);

/// Every metric that a run can have.
std::vector<Metric> declaredMetrics();

}  // namespace stagescope
