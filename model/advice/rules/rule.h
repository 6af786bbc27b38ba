// What a rule of advice consists of, and the lists of them.
#pragma once

#include "model/advice/rules/site.h"
#include "model/import/dftracer/traces.h"

namespace stagescope::advice {

/// What a rule saw in one place.
struct Sighting {
    double seconds = 0;  // the estimated saving
    std::string evidence;
    std::string site;   // for a trace, a file or a process; a rule for Daf leaves it to be filled in
    std::string cause;  // the site to change, if that is not the slow one
};

struct Rule {
    std::string_view name;
    std::string_view habit;
    std::string_view cheaper;
    std::string_view equalWhen;
    std::string_view key;            // the setting of optimizations.yaml that applies it, if one does
    std::string_view leastDaffodil;  // the oldest version that has the cheaper form

    // One of these is set. Each is given one stage.
    std::optional<Sighting> (*atSite)(const Site&) = nullptr;
    std::vector<Sighting> (*inTraces)(const dftracer::Traces&) = nullptr;
};

/// A site gets the first rule that sees something there, so that no saving is counted twice.
extern const std::vector<Rule> scanRules;
extern const std::vector<Rule> accessRules;
extern const std::vector<Rule> wholeTableRules;
extern const std::vector<Rule> traceRules;

/// What is saved of `seconds` by code that is `gain` times as fast. The gains are those of
/// docs/performance.md.
inline double savedBy(double gain, double seconds) {
    return seconds * (1 - 1 / gain);
}

}  // namespace stagescope::advice
