// What is kept of one trace file. Times are nanoseconds on the trace's own clock.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "model/io/operation.h"
#include "model/run/interval.h"

namespace stagescope::io {

using Id = std::uint32_t;
inline constexpr Id none = std::numeric_limits<Id>::max();

/// The name behind a hash, from this line of the trace on. Hashes can collide, so one may have several.
struct Definition {
    char kind = 'F';  // of a file, a host ('H') or another string ('S')
    std::string hash, name;
    std::uint32_t line = 0;  // 0 for a hash that the trace uses and never defines

    void members(auto& visit) { visit(kind, hash, name, line); }
};

/// Tells whether two files hold the same calls of a process.
struct CallsDigest {
    std::uint64_t count = 0;
    std::uint64_t first = 0, all = 0;  // hashes of the call that was written first, and of every call
};

struct TracedProcess {
    std::int64_t pid = 0;
    std::int64_t rank = -1;
    std::string host;
    Interval span;
    bool started = false, ended = false;  // DFTracer's marks of those moments are in the file
    bool hasIo = false, hasFunctions = false;
    CallsDigest digest;

    void members(auto& visit) { visit(pid, rank, host, span, started, ended, hasIo, hasFunctions, digest); }
};

/// The things that calls refer to by Id.
struct Catalogue {
    std::vector<Operation> operations;
    std::vector<Definition> definitions;
    std::vector<TracedProcess> processes;

    std::string startFolder;  // the hash of the working directory; empty if the trace does not say
    std::int64_t nanosecondsPerUnit = 1000;

    void members(auto& visit) { visit(operations, definitions, processes, startFolder, nanosecondsPerUnit); }
};

/// Whether the trace gives a call's size, or its result, and if not, why.
enum class Evidence : std::uint8_t {
    Given,
    NeverTraced,  // DFTracer does not record it for this function
    NoFields,     // the trace was made without DFTRACER_INC_METADATA
    Blurred,      // an aggregate's sums and extremes do not determine it
};

/// Whether another way of tracing would have given it.
inline bool isLost(Evidence evidence) {
    return evidence == Evidence::NoFields || evidence == Evidence::Blurred;
}

/// All that many calls have in common.
struct Context {
    Id process = 0, operation = 0, file = none;
    Id otherFile = none;        // the end of a copy that its event does not name
    std::int64_t count = 1;     // of an aggregate; 0 if the trace does not say
    std::int64_t longest = -1;  // of an aggregate; negative for a single call
    std::int64_t failures = 0;
    Evidence size = Evidence::Given, result = Evidence::Given;
    bool opensToRead = false, opensToWrite = false;
    bool otherEndIsStandard = false;  // a copy from standard input or to standard output

    /// With the ids, this tells one context of single calls from another.
    [[nodiscard]] Id variant() const {
        return static_cast<Id>(size) | static_cast<Id>(result) << 2U | (failures > 0 ? 16U : 0U) |
               (opensToRead ? 32U : 0U) | (opensToWrite ? 64U : 0U) | (otherEndIsStandard ? 128U : 0U);
    }
    [[nodiscard]] bool isAggregate() const { return longest >= 0; }
};

/// Of a total that a context's calls share, rounded up. An aggregate's calls all go in the band of their
/// mean.
inline std::int64_t perCall(std::int64_t total, const Context& context) {
    return context.count == 1 ? total : total / context.count + (total % context.count > 0 ? 1 : 0);
}

/// A trace's calls can be most of the program's memory, so no bit is spare.
#pragma pack(push, 4)
struct Call {
    static constexpr std::int64_t longest = (std::int64_t{1} << 52U) - 1;    // 52 days
    static constexpr std::int64_t mostBytes = (std::int64_t{1} << 42U) - 1;  // 4 TiB

    std::int64_t start : 64 = 0;
    std::int64_t duration : 53 = 0;
    std::int64_t bytes : 43 = -1;  // negative if it moves none, or the trace does not say
    Id context = 0;
    std::uint32_t line = 0;

    [[nodiscard]] std::int64_t end() const { return start + duration; }
};
#pragma pack(pop)
static_assert(sizeof(Call) == 28);

/// Every call of a trace.
struct Calls {
    std::vector<Context> contexts;
    /// Each in the order its calls ended, so a parent follows its children.
    std::vector<std::deque<Call>> threads;
};

struct Figures {
    std::int64_t calls = 0, failures = 0, bytes = 0;
    std::int64_t time = 0, selfTime = 0, longest = 0;
    std::int64_t uncounted = 0;  // aggregates that do not say how many calls they stand for

    // Numbers of events, from which bytesAreKnown() and failuresAreKnown() follow.
    std::int64_t sizesLost = 0, sizesNeverTraced = 0, resultsLost = 0, resultsGiven = 0;

    /// Sizes and results that DFTracer never records are left out of a sum, unless there is nothing else in
    /// it. Otherwise one fscanf or open would make every total unknown.
    [[nodiscard]] bool bytesAreKnown() const {
        return sizesLost == 0 && (sizesNeverTraced == 0 || bytes > 0);
    }
    [[nodiscard]] bool failuresAreKnown() const { return resultsLost == 0 && resultsGiven > 0; }

    Figures& operator+=(const Figures& other) {
        if (__builtin_add_overflow(calls, other.calls, &calls) ||
            __builtin_add_overflow(bytes, other.bytes, &bytes) ||
            __builtin_add_overflow(time, other.time, &time) ||
            __builtin_add_overflow(failures, other.failures, &failures))
            refuseOverflow();
        sizesLost += other.sizesLost;
        sizesNeverTraced += other.sizesNeverTraced;
        resultsLost += other.resultsLost;
        resultsGiven += other.resultsGiven;
        selfTime += other.selfTime;
        uncounted += other.uncounted;
        longest = std::max(longest, other.longest);
        return *this;
    }

private:
    [[noreturn]] static void refuseOverflow();
};

struct Cost {
    Id process = 0, operation = 0, file = none;
    Id caller = none;       // the innermost function of the program around it
    bool nested = false;    // inside another I/O call, whose time and bytes already include it
    bool otherEnd = false;  // only the bytes of a copy, at the file that its event does not name
    Figures figures;
};

inline constexpr std::array<std::string_view, 9> sizeBandNames = {
    "0 B", "≤100 B", "≤1 KiB", "≤4 KiB", "≤64 KiB", "≤1 MiB", "≤16 MiB", "≤256 MiB", ">256 MiB"};
inline constexpr std::array<std::string_view, 8> durationBandNames = {"≤1 µs",  "≤10 µs",  "≤100 µs", "≤1 ms",
                                                                      "≤10 ms", "≤100 ms", "≤1 s",    ">1 s"};

inline constexpr std::size_t unknownSizeBand = sizeBandNames.size();

inline std::string_view sizeBandKey(std::size_t band) {
    return band == unknownSizeBand ? "unknown size" : sizeBandNames[band];
}

inline std::size_t sizeBandOf(std::int64_t bytes) {
    std::size_t band = 0;
    for (const std::int64_t bound : {0, 100, 1 << 10, 4 << 10, 64 << 10, 1 << 20, 16 << 20, 256 << 20})
        band += bytes > bound ? 1 : 0;
    return band;
}

/// None for a call that moves no data, or an aggregate that does not say how many calls it stands for.
inline std::optional<std::size_t> sizeBandOf(const Call& call, const Context& context) {
    if (context.count == 0 || (call.bytes < 0 && context.size == Evidence::Given)) return {};
    return call.bytes < 0 ? unknownSizeBand : sizeBandOf(perCall(call.bytes, context));
}

inline std::size_t durationBandOf(std::int64_t nanoseconds) {
    std::size_t band = 0;
    for (std::int64_t bound = 1000; bound <= 1'000'000'000; bound *= 10) band += nanoseconds > bound ? 1 : 0;
    return band;
}

struct Histograms {
    struct Transfers {
        std::int64_t calls = 0, bytes = 0, time = 0;
    };
    Id process = 0, operation = 0;
    std::array<std::int64_t, durationBandNames.size()> durations{};
    std::array<Transfers, sizeBandNames.size() + 1> sizes{};  // the last for those of unknown size
};

struct CallSums {
    std::vector<Cost> costs;
    std::vector<Histograms> histograms;

    void members(auto& visit) { visit(costs, histograms); }
};

}  // namespace stagescope::io
