// A search's result for people and for programs.
#pragma once

#include "model/tune/tuning.h"

namespace stagescope::tune {

/// The verdict in a few words.
std::string headlineOf(const Tuning& tuning);

/// The proof, the gain and why the search ended early, as far as there are any.
std::vector<std::string> sentencesOf(const Tuning& tuning);

/// A line for each candidate that is listed.
std::vector<std::string> linesOfCandidates(const Tuning& tuning);

/// For `--format json`.
std::string asJson(const Tuning& tuning, bool wasWritten);

/// What the window needs of a search that another process makes.
struct State {
    /// What `--state` writes.
    static std::string textOf(const Tuning& tuning, bool isFinished);
    static State of(const std::string& text);

    Tuning tuning;  // with no proof and no gain, which the sentences tell of
    bool isFinished = false;
    std::string headline;
    std::vector<std::string> sentences;
};

}  // namespace stagescope::tune
