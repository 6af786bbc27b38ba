// All that a search has found so far.
#pragma once

#include "model/optimize/write_files.h"
#include "model/source/source_files.h"
#include "model/tune/candidate.h"
#include "model/tune/gain.h"

namespace stagescope::tune {

struct Tuning {
    std::vector<Candidate> candidates;
    SourceTexts originals;  // of the files that they edit; a new file has none
    Path folder;            // at which the paths of its diff start

    std::string activity;      // what is being done now
    std::string proof;         // the verdict on those that are kept, together
    std::optional<Gain> gain;  // of those
    std::string whyCutShort;   // a sentence; empty if the search went on to its end

    [[nodiscard]] Chosen with(Candidate::Outcome outcome) const;
    [[nodiscard]] Chosen kept() const { return with(Candidate::Outcome::Kept); }

    [[nodiscard]] double secondsSavedBy(const Chosen& chosen) const;

    /// A file's text in `base`, or else its original one.
    [[nodiscard]] const std::string& textOf(const Path& file, const SourceTexts& base) const;

    /// The files that the chosen ones edit. Each builds on all that were kept in the rounds before its own,
    /// so those must be chosen too.
    [[nodiscard]] SourceTexts textsWith(const Chosen& chosen) const;
    [[nodiscard]] std::vector<optimize::FileChange> changesWith(const Chosen& chosen) const;
    [[nodiscard]] std::string diffWith(const Chosen& chosen) const {
        return optimize::diffOf(changesWith(chosen), folder);
    }
};

/// The source with some candidates of one round made in it.
struct Version {
    /// `base` has the files that earlier rounds edited. The `probed` ones get their probes, made or not.
    Version(const Tuning& tuning, SourceTexts base, const Chosen& made, const Chosen& probed = {});

    /// Those whose own lines hold this one.
    [[nodiscard]] Chosen candidatesAt(const Path& file, int line) const;

    SourceTexts texts;
    std::map<std::size_t, Lines> ownLines;  // of each that is made
};

}  // namespace stagescope::tune
