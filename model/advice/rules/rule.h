// What a rule of advice consists of. They are listed in rule_list.cpp.
#pragma once

#include <fmt/core.h>

#include "model/advice/questions.h"
#include "model/advice/stage_source.h"
#include "model/base/word_lists.h"
#include "model/optimize/settings.h"
#include "model/python/fix.h"
#include "model/python/pattern.h"
#include "model/python/program.h"
#include "model/table/units.h"

namespace stagescope::io {
struct Traces;
}

namespace stagescope::advice {

// Reasons for which many rules have no patch.
inline constexpr const char* notInSource = "the call cannot be told in the source";
inline constexpr const char* otherArguments = "the call has arguments that the patch does not handle";

/// What a rule is given to look at.
struct Subject {
    const Facts& facts;
    const StageSource& source;
    Program& program;
    NewNames& names;
    const io::Traces& traces;
    std::string daffodil;  // the oldest version that it ran; empty if none is known
    std::vector<std::pair<Step, std::string>>& nearMisses;
    const Answers& answers;
    Questions& openQuestions;

    /// None until a rehearsal has answered it.
    [[nodiscard]] std::optional<std::string> ask(const Question& question) const;

    [[nodiscard]] bool hasDaffodil(std::string_view least) const;

    /// For a line that looks like the rule's habit, and is not. `reason` is a clause.
    [[nodiscard]] std::nullopt_t passOver(const LinePath& path, std::string reason) const;
};

/// By call path and Work::what.
using WorkSeconds = std::map<std::pair<LinePath, std::string>, double>;

/// What a rule saw in one place. Times are elapsed ones.
struct Sighting {
    /// Of these calls, which cheaper code would make `gain` times as fast. The first is the slow one. The
    /// gains are those of docs/performance.md.
    static Sighting of(std::vector<const Site*> sites, double gain, std::string evidence);

    LinePath path;              // to the slow line
    std::string place;          // for a trace, which has no path: a file or a process
    std::optional<Step> cause;  // the line to change, if that is another

    /// No other finding may count their time.
    std::vector<const Site*> sites;
    WorkSeconds work;                 // nor this much of the work outside table calls
    bool restsOnSourceAlone = false;  // its patch, and not on the facts of a site

    std::vector<Step> otherLines;  // whose time its patch may change

    double spent = 0;
    std::optional<double> saving, bytes;
    std::string evidence;
    std::string inferred;  // what a plain profile leaves to be inferred, such as "which table was scanned"

    std::map<std::string, std::string> words;  // the user's own, for the blanks in Rule::cheaper
    std::string_view leastDaffodil;            // the oldest version that has the cheaper form
    Fix fix;
    const Site* patched = nullptr;  // whose facts the patch rests on, if that is not the first of `sites`

    /// Moves it.
    Sighting withoutPatch(std::string reason);

    /// Also counts what its line does outside table calls, as a lambda there does.
    void addWorkOfLine(const Facts& facts, double gain);

    /// Sets its fix, and fills the blank {instead} with the lines that it writes in the module.
    void takePatch(Fix patch, const Module& module);

    /// Fills the blanks that have the names of its holes.
    void takeWordsOf(const Match& match);
};

struct Rule {
    std::string_view name;
    const TableLibrary* library = nullptr;  // whose calls it is shown; null for those of any
    std::string_view habit;
    std::string_view cheaper;  // code with blanks such as {table}
    std::string_view equalWhen;
    std::vector<optimize::Setting> settings;  // with which `optimize` may have a safe fix

    // One of these is set.
    std::optional<Sighting> (*atSite)(const Subject&, const Site&) = nullptr;
    std::vector<Sighting> (*inStage)(const Subject&) = nullptr;
};

/// A site goes to the first rule that sees something there, so that no saving is counted twice.
const std::vector<const Rule*>& rules();

/// What is saved of `seconds` by code that is `gain` times as fast.
inline double savedBy(double gain, double seconds) {
    return seconds * (1 - 1 / gain);
}

double secondsOf(const std::vector<const Site*>& sites);

/// The tables that the site was called on, if one line made them all; otherwise null.
const Tables* onlyTableOf(const Site& site);

}  // namespace stagescope::advice
