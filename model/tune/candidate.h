// An edit that may make a pipeline faster or smaller, and what became of it.
#pragma once

#include "model/python/draft.h"
#include "model/python/fix.h"
#include "model/run/manifest/observations.h"

namespace stagescope::tune {

using Lines = std::map<Path, python::LineNumbers>;

/// Candidates, by their places in the list of all.
using Chosen = std::set<std::size_t>;

inline Chosen joinedSets(Chosen some, const Chosen& more) {
    some.insert(more.begin(), more.end());
    return some;
}

struct Candidate {
    enum class Kind { Given, Patch, Rewrite };  // by --patch, by a rule, and by `optimize`
    enum class Outcome { Waiting, Trying, Kept, Differs, Fails, Slower, Untried };
    static constexpr std::array<std::string_view, 3> kindNames = {"given", "patch", "rewrite"};
    static constexpr std::array<std::string_view, 7> outcomeNames = {"waiting", "trying", "kept",   "differs",
                                                                     "fails",   "slower", "untried"};

    Kind kind = Kind::Patch;
    std::string name;  // of its rule, its setting or its file
    std::string site;
    std::string finding;           // the id that its forms share; empty if it has no finding
    std::size_t form = 0;          // 0 for the best
    std::string key;               // in advice::TrialNotes
    std::set<std::string> stages;  // in which its lines were seen to run; empty if that is not known
    bool mayFreeMemory = false;

    // These two are of the source that its round starts from. A new file starts empty.
    python::Fix fix;
    Lines lines;  // its *own lines*: those that it edits, and those whose time it is to save
    int round = 1;
    std::set<Path> newFiles;
    std::string signature;  // by which a later round knows it again

    Outcome outcome = Outcome::Waiting;
    std::string detail;   // a clause, which quotes no data
    std::string example;  // which may
    std::optional<double> secondsSaved, bytesSaved;
    double secondsLeft = 0;  // on its own lines

    [[nodiscard]] std::string_view outcomeName() const {
        return outcomeNames[static_cast<std::size_t>(outcome)];
    }

    /// Such as "iterrows at job.py:7".
    [[nodiscard]] std::string label() const;

    /// What a kept patch needs of later data, as sentences; empty for any other candidate.
    [[nodiscard]] std::string condition() const;

    /// What its trial showed. It quotes no data.
    [[nodiscard]] std::string sentence() const;

    /// The later forms of a patch are of no interest unless their turn came.
    [[nodiscard]] bool isListed() const {
        return form == 0 || (outcome != Outcome::Waiting && outcome != Outcome::Untried);
    }

    [[nodiscard]] bool excludes(const Candidate& other) const;
};

/// Why a set of candidates is not kept.
struct Fault {
    Candidate::Outcome outcome = Candidate::Outcome::Fails;
    std::string detail, example;
    Chosen suspects;  // the likeliest to be its cause

    /// `how` is a take's failure.
    static Fault ofFailure(const std::string& how);

    /// Of notes whose verdict is not "proven".
    static Fault ofProof(const ProofNotes& notes);
};

}  // namespace stagescope::tune
