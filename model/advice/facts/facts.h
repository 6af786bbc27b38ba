// What one stage did with its tables, linked up for the rules. No source is read for this.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/run/tally/library.h"

namespace stagescope {
struct Scope;
}

namespace stagescope::advice {

using Count = std::int64_t;

/// A line of the user's code. A lambda or a comprehension counts as part of the function that holds it.
struct Step {
    std::string module;
    int line = 0;

    [[nodiscard]] std::string site() const;
    auto operator<=>(const Step&) const = default;
};

/// A line and then its callers. A plain profile gives only the line.
using LinePath = std::vector<Step>;

struct Site;

/// The tables that one method made at the end of one call path.
struct Tables {
    LinePath path;
    const TableLibrary* library = nullptr;
    std::string how;
    Count tables = 0, rows = 0, mostRows = 0, mostColumns = 0;
    Count processes = 1;
    bool isKeyed = false;  // known only from a plain profile
    const Site* maker = nullptr;
    std::map<std::string, Count, std::less<>> ops;  // the calls on them, by method
    std::vector<const Site*> uses, takers;          // where they were called on, and were an argument

    // In the process that had the stage's peak of memory.
    double bytesAtPeak = 0;
    std::optional<double> secondsIdleAtPeak;  // since the last call; none unless that came before the peak

    [[nodiscard]] Count callsOf(std::string_view method) const;
    [[nodiscard]] double meanRows() const;
    [[nodiscard]] bool areOnlyUsedBy(std::initializer_list<std::string_view> methods) const;
    [[nodiscard]] bool isOneInEachProcess() const { return tables <= processes; }

    /// "the table made at load.py:3", with the caller if that line is a helper that makes others too.
    std::string name;
};

/// The calls of one method at the end of one call path.
struct Site {
    struct Period {
        std::size_t process = 0;
        double first = 0, last = 0;
    };

    /// Each holds if it did for any of the tables.
    struct Types {
        bool noText = false, times = false, extension = false, repeatedKeys = false;
    };

    LinePath path;
    const TableLibrary* library = nullptr;
    std::string method;
    Count calls = 0, raised = 0;
    Count rows = 0, mostRows = 0;  // of the tables that it was called on
    double seconds = 0;
    double elapsed = 0;  // less than `seconds` if processes or threads made the calls side by side

    /// In pandas, the work of the user's functions that the calls ran. It is in `seconds`, but not in
    /// `elapsed`.
    double secondsInCallbacks = 0;

    /// A plain profile does not say which tables it was called on. There, these are the ones that had the
    /// fewest calls of its method that are still enough.
    std::vector<const Tables*> on;
    std::vector<const Tables*> took;
    const Tables* made = nullptr;
    std::vector<Period> periods;  // empty if they are not known
    std::optional<Types> types;
    std::set<std::string> filesWritten;
    bool isReadBack = false;  // one of those, by `read_csv` in any stage

    [[nodiscard]] bool isOfPandas() const { return library == &libraries::pandas; }
    [[nodiscard]] bool is(std::initializer_list<std::string_view> methods) const;

    // Both are true if the periods are not known.
    [[nodiscard]] bool overlaps(const Site& other) const;
    [[nodiscard]] bool goesOnAfter(const Site& other) const;
};

/// Sampled time outside table calls.
struct Work {
    std::string what;  // such as "re.search"; empty for the line's own code and built-in functions
    double elapsed = 0;
};

/// Its parts point to one another, so it can be moved but not copied.
struct Facts {
    Facts() = default;
    Facts(Facts&&) noexcept = default;

    /// Of a scope with one stage.
    static Facts of(const Scope& stage, double elapsed);

    [[nodiscard]] const Site* find(const LinePath& path, std::string_view method) const;

    /// Those on lines `first` to `last` of the path's module, and with the same callers.
    [[nodiscard]] std::vector<const Site*> sitesBeside(const LinePath& path, int first, int last) const;

    std::set<std::string> ownModules;  // that ran. No other code is read
    bool isRecorded = false;           // if not, it comes from a plain Daffodil profile
    std::deque<Site> sites;
    std::deque<Tables> tables;
    std::map<LinePath, std::vector<Work>> work;
    std::map<LinePath, double> workInCallbacks;  // the own code of lines that table calls ran
    double peakBytes = 0;

private:
    std::multimap<LinePath, const Site*> sitesByPath_;
};

/// How much longer the stage took because other programs had the cores; 0 if that is a trifle.
double secondsLostToOthers(const Scope& stage, double elapsed);

// These two fill in the parts that their kind of input has.
void addRecordings(Facts& facts, const Scope& stage);
void addProfile(Facts& facts, const Scope& stage, double elapsed);

}  // namespace stagescope::advice
