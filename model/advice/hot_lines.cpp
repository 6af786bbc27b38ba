#include "model/advice/hot_lines.h"

namespace stagescope::advice {
namespace {

/// Elapsed seconds, by what they were spent in.
using Parts = std::map<std::string, double>;

std::string evidenceOf(const Parts& parts, double all) {
    constexpr std::size_t mostParts = 3;
    std::vector<std::pair<std::string, double>> largest(parts.begin(), parts.end());
    std::ranges::stable_sort(largest, std::greater(), &std::pair<std::string, double>::second);
    std::vector<std::string> named;
    for (const auto& [what, seconds] : largest) {
        if (named.size() < mostParts && seconds >= all / 20)
            named.push_back(fmt::format("{:.0f}% {}{}", 100 * seconds / all,
                                        what.starts_with("waiting") ? "" : "in ", what));
    }
    return fmt::format("It took {}: {}.", formatSeconds(all), joined(named, ", "));
}

}  // namespace

double Taken::leftOf(const LinePath& path, const Work& part) const {
    const auto taken = work.find({path, part.what});
    return taken == work.end() ? part.elapsed : std::max(0.0, part.elapsed - taken->second);
}

double Taken::overlapWith(const Sighting& sighting, const Facts& facts) const {
    double seconds = 0;
    for (const Site* site : sighting.sites) seconds += sites.contains(site) ? site->elapsed : 0;
    for (const auto& [place, counted] : sighting.work) {
        if (!work.contains(place) || !facts.work.contains(place.first)) continue;
        for (const Work& part : facts.work.at(place.first)) {
            if (part.what == place.second) seconds += std::max(0.0, counted - leftOf(place.first, part));
        }
    }
    return seconds;
}

const Rule hotLine = {.name = "hot-line", .habit = "A line takes much time, and fits no rule"};

std::vector<Sighting> hotLines(const Facts& facts, const Taken& taken, double elapsed) {
    std::map<Step, Parts> lines;
    for (const Site& site : facts.sites) {
        if (!taken.sites.contains(&site))
            lines[site.path.front()][std::string(site.library->beforeMethod) + site.method] += site.elapsed;
    }
    for (const auto& [path, all] : facts.work) {
        for (const Work& work : all) {
            lines[path.front()][work.what.empty() ? "its own code and built-in functions" : work.what] +=
                taken.leftOf(path, work);
        }
    }
    const double least = std::clamp(elapsed / 20, 0.05, 0.25);
    std::vector<Sighting> sightings;
    for (const auto& [line, parts] : lines) {
        double all = 0;
        for (const auto& [what, seconds] : parts) all += seconds;
        if (all >= least)
            sightings.push_back({.path = {line}, .spent = all, .evidence = evidenceOf(parts, all)});
    }
    return sightings;
}

}  // namespace stagescope::advice
