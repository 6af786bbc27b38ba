#include "model/tune/line_times.h"

#include "model/advice/facts/facts.h"
#include "model/run/scope.h"
#include "model/tune/gain.h"

namespace stagescope::tune {
namespace {

constexpr double leastLoss = 0.1;  // seconds; a smaller one is not worth the executions that would trace it

/// What two recordings of one source seldom differ by.
double noiseIn(double stageSeconds) {
    return std::max(0.05, stageSeconds / 10);
}

std::map<std::string, Path> filesOfModules(const Run& run, const std::string& stage) {
    std::map<std::string, Path> files;
    for (const StageEntry& recording : run.recordings) {
        if (recording.stage != stage) continue;
        for (const auto& [module, source] : recording.sources)
            files[module] = std::filesystem::weakly_canonical(std::filesystem::absolute(source.file));
    }
    return files;
}

}  // namespace

LineTimes::LineTimes(const RunPtr& run) {
    for (const Scope& scope : Scope::of(run).eachStage()) {
        const advice::Facts facts = advice::Facts::of(scope, 0);
        std::map<advice::LinePath, Seconds> seconds;
        for (const advice::Site& site : facts.sites) seconds[site.path] += {site.elapsed, site.elapsed};
        for (const auto& [path, all] : facts.work) {
            for (const advice::Work& work : all) seconds[path].all += work.elapsed;
        }
        std::map<std::string, Path> files = filesOfModules(*run, *scope.selection.stage);
        Stage& stage = stages_[*scope.selection.stage];
        stage.peakBytes = facts.peakBytes;
        for (const auto& [path, spent] : seconds) {
            PathTime& time = stage.paths.emplace_back(PathTime{.seconds = spent});
            for (const advice::Step& step : path) time.lines.emplace_back(files[step.module], step.line);
            stage.seconds += spent.all;
        }
    }
}

double LineTimes::Stage::shareOut(const OwnLines& ownLines, std::map<std::size_t, Seconds>& shares) const {
    std::map<std::pair<Path, int>, Chosen> owners;
    for (const auto& [number, lines] : ownLines) {
        for (const auto& [file, numbers] : lines) {
            for (const int line : numbers) owners[{file, line}].insert(number);
        }
    }
    double rest = 0;
    for (const PathTime& path : paths) {
        Chosen takers;
        for (const auto& line : path.lines) {
            const auto owner = owners.find(line);
            if (owner == owners.end()) continue;
            Chosen both;
            std::ranges::set_intersection(takers, owner->second, std::inserter(both, both.end()));
            if (takers.empty() || !both.empty()) takers = takers.empty() ? owner->second : both;
        }
        if (takers.empty()) rest += path.seconds.all;
        for (const std::size_t number : takers) shares[number] += path.seconds;
    }
    return rest;
}

Seconds LineTimes::secondsOf(const Lines& lines) const {
    std::map<std::size_t, Seconds> shares;
    for (const auto& [name, stage] : stages_) stage.shareOut({{0, lines}}, shares);
    return shares[0];
}

bool Savings::OfCandidate::isClearGain() const {
    constexpr double leastShareOfLines = 0.15;
    constexpr double leastShareOfStages = 0.01;
    const double saved = expected.all - after.all;
    const double savedInCalls = expected.inTableCalls - after.inTableCalls;
    if (saved < leastShareOfStages * ofStages) return false;
    return saved >= std::max(leastSecondsSaved, leastShareOfLines * expected.all) ||
           (saved >= savedInCalls / 2 &&
            savedInCalls >= std::max(leastExactSecondsSaved, leastShareOfLines * expected.inTableCalls));
}

bool Savings::OfCandidate::deservesSecondLook() const {
    constexpr double mostSlowdown = 1.5;
    return !isClearGain() && before.all >= std::max(leastLoss, ofStages / 10) &&
           after.all < mostSlowdown * before.all;
}

void Savings::OfCandidate::takeLeastOf(const OfCandidate& other) {
    if (other.after.all < after.all) after = other.after;
    if (other.before.all < before.all) before = other.before;
    expected = before;
}

Savings::Savings(const LineTimes& before, const LineTimes& after, const OwnLines& linesBefore,
                 const OwnLines& linesAfter) {
    struct Shares {
        const LineTimes::Stage *was, *is;
        std::map<std::size_t, Seconds> before, after;
        double restBefore = 0, restAfter = 0;
    };
    std::vector<Shares> stages;
    for (const auto& [name, is] : after.stages_) {
        if (!before.stages_.contains(name)) continue;
        Shares& shares = stages.emplace_back(Shares{&before.stages_.at(name), &is});
        shares.restBefore = shares.was->shareOut(linesBefore, shares.before);
        shares.restAfter = is.shareOut(linesAfter, shares.after);
        // The machine itself may have run faster.
        const double pace =
            shares.restBefore < 0.1 ? 1 : std::clamp(shares.restAfter / shares.restBefore, 0.7, 1.0);
        for (const auto& [number, lines] : linesAfter) {
            OfCandidate& own = ofCandidates[number];
            own.before += shares.before[number];
            own.expected += {pace * shares.before[number].all, pace * shares.before[number].inTableCalls};
            own.after += shares.after[number];
            if (shares.before[number].all > 0) own.ofStages += shares.was->seconds;
        }
    }
    for (Shares& shares : stages) {
        double clearlySaved = 0;
        double smallestGain = std::numeric_limits<double>::infinity();
        for (const auto& [number, own] : ofCandidates) {
            const double gain = shares.before[number].all - shares.after[number].all;
            if (!own.isClearGain()) continue;
            clearlySaved += gain;
            smallestGain = std::min(smallestGain, own.before.all - own.after.all);
        }
        const double noise = noiseIn(shares.was->seconds);
        const double saved = shares.was->seconds - shares.is->seconds;
        const double savedElsewhere = std::max(saved - clearlySaved, shares.restBefore - shares.restAfter);
        if (savedElsewhere >= noise) secondsSavedElsewhere += savedElsewhere;
        const double lost = shares.restAfter - shares.restBefore;
        hasLossElsewhere =
            hasLossElsewhere || lost >= std::max({noise, leastLoss, shares.restBefore / 4, smallestGain / 2});
        hasChangeElsewhere = hasChangeElsewhere || std::abs(lost) >= noise;
        const double freed = shares.was->peakBytes - shares.is->peakBytes;
        if (shares.is->peakBytes > 0 && freed >= std::max(leastBytesSaved, shares.was->peakBytes / 10))
            bytesSaved = std::max(bytesSaved, freed);
    }
}

}  // namespace stagescope::tune
