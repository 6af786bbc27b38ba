// What the recorder says of one process in one stage.
#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <vector>

#include "model/run/costs.h"
#include "model/run/interval.h"
#include "model/run/tally/library.h"
#include "model/run/time_kind.h"
#include "model/table/table.h"

namespace stagescope::recording {

/// Each number that stands for a path or an origin has been checked.
struct RecordedProcess {
    enum class State { Running, Ended, Failed };

    using Bands = std::array<std::int64_t, bandNames.size()>;

    /// The figures are of the tables that were made in this stage.
    struct Origin {
        Costs::Id path = 0;
        Method how;  // with the library of its tables
        std::int64_t tables = 0, keyed = 0, rows = 0, mostRows = 0, mostColumns = 0;
        Bands byRows{}, byColumns{};
        std::optional<std::int64_t> mostBytes;
    };

    /// In seconds since the process began.
    struct Period {
        double first = 0, last = 0;
    };

    /// Each holds if it did for any table of some calls.
    struct TypeSigns {
        bool noText = false, times = false, extension = false, repeatedKeys = false;
    };

    struct Calls {
        Costs::Id path = 0;          // to the line that made them
        Costs::Id pathToMethod = 0;  // through any other library, to the method
        Method method;
        std::optional<std::size_t> on, made;
        std::vector<std::size_t> took;
        std::string read, wrote;
        std::int64_t calls = 0, rows = 0, mostRows = 0, tables = 0, raised = 0;
        std::int64_t rowsScanned = 0;
        double seconds = 0;
        std::optional<Period> period;
        std::optional<TypeSigns> types;
    };

    struct AliveTables {
        std::size_t origin = 0;
        std::int64_t tables = 0, rows = 0, bytes = 0;
    };

    /// The time that threads spent on one path during one slice of the process's life.
    struct Sample {
        double seconds = 0;
        Costs::Id path = 0;
        std::uint16_t slice = 0;
        TimeKind kind = TimeKind::Own;
    };

    struct RaisedPeak {
        Costs::Id path = 0;
        std::int64_t bytes = 0;
    };

    std::string id, stage, host, python;
    std::string firstId;  // of the same process in its first stage; empty if this is that one
    std::int64_t pid = 0;
    State state = State::Running;
    Interval life;  // on the calendar
    double seconds = 0, cpuSeconds = 0;
    std::int64_t cores = 0;              // that it may use; 0 if that is not known
    std::optional<RaisedPeak> lastSeen;  // in a snapshot: where it was, and all that it held
    std::optional<std::int64_t> peakBytes;
    std::optional<double> secondsToPeak;
    std::filesystem::path file;
    std::filesystem::path root;  // the names of its data files start here

    std::set<std::pair<std::string, std::filesystem::path>>
        modules;  // that it ran, or imported of the user's
    Costs paths;  // with no amounts
    std::vector<Origin> origins;
    std::vector<Calls> calls;
    std::vector<std::pair<Method, Bands>> rowsAtCalls;
    std::optional<std::string> daffodil;  // its version; none if only a profile has all its figures
    std::vector<AliveTables> aliveAtPeak;
    std::vector<RaisedPeak> raisedPeak;

    double sliceSeconds = 0;
    std::vector<Sample> samples;
    std::vector<std::optional<std::int64_t>> resident;  // the most in each slice
    std::vector<Sample>
        parallelWork;  // of native threads, beyond the time of the thread that waited for them
    bool seesCollector = false, seesQueue = false;
    std::optional<TimeByKind> times;  // of all the samples; none without any

    /// Whether it can tell this kind of time from the others.
    [[nodiscard]] bool sees(TimeKind kind) const {
        return kind == TimeKind::Collector ? seesCollector : kind != TimeKind::Queued || seesQueue;
    }

    /// A moment on the calendar, in seconds since the process began.
    [[nodiscard]] double sinceStart(std::int64_t moment) const {
        return static_cast<double>((static_cast<long double>(moment) - life.begin) / 1e9L);
    }

    /// In seconds since the process began. The last slice ends with the process.
    [[nodiscard]] std::pair<double, double> boundsOf(std::size_t slice) const {
        const double begin = static_cast<double>(slice) * sliceSeconds;
        const double end = begin + sliceSeconds;
        return {begin, life.seconds() > begin ? std::min(end, life.seconds()) : end};
    }

    /// Calls visit(sample, seconds) with the part of each sample that lies in the interval, or with all of
    /// it.
    void forEachSample(const std::optional<Interval>& interval, const auto& visit) const {
        forEachOf(samples, interval, visit);
    }

    void forEachOf(const std::vector<Sample>& some, const std::optional<Interval>& interval,
                   const auto& visit) const {
        const double from = interval ? sinceStart(interval->begin) : 0;
        const double to = interval ? sinceStart(interval->end) : 0;
        for (const Sample& sample : some) {
            const auto [begin, end] = boundsOf(sample.slice);
            const double part = interval ? (std::min(end, to) - std::max(begin, from)) / (end - begin) : 1;
            if (part > 0) visit(sample, part * sample.seconds);
        }
    }
};

using RecordedProcessPtr = std::shared_ptr<const RecordedProcess>;

}  // namespace stagescope::recording
