// Works out the findings of a run: its costly habits, and the hot lines that fit none.
#pragma once

#include "model/advice/rules/rule.h"
#include "model/advice/trial_notes.h"
#include "model/python/draft.h"

namespace stagescope::advice {

/// It points to no facts, and so outlives them.
struct Finding {
    std::string id;  // the same whenever the same run is looked at
    const Rule* rule = nullptr;
    std::string stage, site, cause, callers;

    // Elapsed time. What a hot line could save is not known.
    double spent = 0;
    std::optional<double> saving, bytes;
    double leastSaving = 0;  // for it to be listed

    std::string evidence, cheaper, needs, note;
    std::vector<optimize::Setting> settings;  // the rule's, unless the finding is of pandas
    Fix fix;
    std::optional<TrialNote> trial;  // of its patch

    // Of the source as it is now.
    std::map<Path, LineNumbers> lines;  // whose time it is about
    Path file;
    std::string source;  // the statement at its site

    std::string tables;  // the shapes of those that its line works on

    [[nodiscard]] bool isSmall() const { return saving.value_or(0) < leastSaving; }
};

/// A line at which a rule saw no habit after all.
struct NearMiss {
    const Rule* rule = nullptr;
    std::string site, reason;
};

struct Advice {
    std::vector<Finding> findings;  // the largest saving first
    std::vector<NearMiss> nearMisses;
    Questions questions;            // without whose answers some findings have no patch
    Modules modules;                // as the patches expect them
    std::optional<double> elapsed;  // of the stages, added up, without `lostToOthers`
    double lostToOthers = 0;        // seconds in which other programs had the cores
    std::string whyEmpty;

    /// Null if there is none.
    [[nodiscard]] const Finding* find(std::string_view id) const;
};

/// Reads source files. Throws Cancelled.
Advice adviceFor(const Scope& scope, Sources& sources, const Answers& answers = {});

}  // namespace stagescope::advice
