#include "model/import/importers.h"

#include <algorithm>

#include "model/import/daffodil/importer.h"
#include "model/import/dftracer/importer.h"
#include "model/import/speedscope/importer.h"

namespace stagescope {

const std::vector<const Importer*>& importers() {
    static const std::vector<const Importer*> all = {&daffodil::importer(), &dftracer::importer(),
                                                     &speedscope::importer()};
    return all;
}

const Importer& importerOf(const Path& file) {
    for (const Importer* importer : importers()) {
        if (importer->hasUsualName(file) || (importer->mayHaveName && importer->mayHaveName(file)))
            return *importer;
    }
    return **std::find_if(importers().rbegin(), importers().rend(),
                          [&](const Importer* importer) { return importer->recognises(file); });
}

bool hasUsualName(const Path& file) {
    return std::ranges::any_of(importers(),
                               [&](const Importer* importer) { return importer->hasUsualName(file); });
}

std::vector<Metric> declaredMetrics() {
    std::vector<Metric> all;
    for (const Importer* importer : importers())
        all.insert(all.end(), importer->metrics.begin(), importer->metrics.end());
    all.insert(all.end(), metrics::ofAnyRun().begin(), metrics::ofAnyRun().end());
    return all;
}

}  // namespace stagescope
