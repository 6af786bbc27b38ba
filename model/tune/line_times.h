// What each candidate's own lines took in a recording, and what they saved between two.
#pragma once

#include "model/run/run.h"
#include "model/tune/candidate.h"

namespace stagescope::tune {

using OwnLines = std::map<std::size_t, Lines>;  // by candidate

/// Without the recorder's own time, and without that lost to other programs.
struct Seconds {
    double all = 0;
    double inTableCalls = 0;  // which is exact, where the rest is sampled

    Seconds& operator+=(const Seconds& more) {
        all += more.all;
        inTableCalls += more.inTableCalls;
        return *this;
    }
};

/// An exact time can show a smaller gain than samples can.
inline constexpr double leastExactSecondsSaved = 0.005;

class LineTimes {
public:
    explicit LineTimes(const RunPtr& run);

    /// With all that they call.
    [[nodiscard]] Seconds secondsOf(const Lines& lines) const;

private:
    friend struct Savings;

    struct PathTime {
        std::vector<std::pair<Path, int>> lines;  // a line, and then its callers
        Seconds seconds;
    };

    struct Stage {
        /// Time goes to the candidates of the innermost line that has any, and among them to those that have
        /// its callers too. Returns what none of them got.
        double shareOut(const OwnLines& ownLines, std::map<std::size_t, Seconds>& shares) const;

        std::vector<PathTime> paths;
        double seconds = 0, peakBytes = 0;
    };

    std::map<std::string, Stage> stages_;
};

/// Over the stages that both recordings have.
struct Savings {
    Savings(const LineTimes& before, const LineTimes& after, const OwnLines& linesBefore = {},
            const OwnLines& linesAfter = {});

    struct OfCandidate {
        Seconds before, after;
        Seconds expected;     // `before`, less the share by which the other lines got faster too
        double ofStages = 0;  // in which those lines ran

        [[nodiscard]] bool isClearGain() const;

        /// Whether it shows none on lines that take much time, as a busy moment alone could make it do.
        [[nodiscard]] bool deservesSecondLook() const;

        /// Other programs only ever add time.
        void takeLeastOf(const OfCandidate& other);
    };

    std::map<std::size_t, OfCandidate> ofCandidates;

    // Only what is more than two recordings usually differ by counts for these.
    double secondsSavedElsewhere = 0;  // than on the lines with a clear gain
    double bytesSaved = 0;             // at the peak of a stage
    bool hasChangeElsewhere = false;   // than on the candidates' lines
    bool hasLossElsewhere = false;     // that could undo much of one's gain
};

}  // namespace stagescope::tune
