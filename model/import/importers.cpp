#include "model/import/importers.h"

#include <algorithm>

#include "model/import/daffodil/importer.h"
#include "model/import/dftracer/importer.h"
#include "model/import/recording/importer.h"
#include "model/import/speedscope/importer.h"

namespace stagescope {

const std::vector<const Importer*>& importers() {
    static const std::vector<const Importer*> all = {&daffodil::importer(), &dftracer::importer(),
                                                     &recording::importer(), &speedscope::importer()};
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
    Run run;
    for (const Importer* importer : importers()) run.addMetrics(importer->metrics);
    run.addMetrics(metrics::ofAnyRun());
    return run.metrics;
}

}  // namespace stagescope
