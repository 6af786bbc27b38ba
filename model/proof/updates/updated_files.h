// The files that a job updates, as it does a database. The recording has made its changes in them already,
// and an edit that failed to make those would go unnoticed. So both sources are also tried on varied copies.
#pragma once

#include <QJsonArray>

#include "model/proof/contents.h"
#include "model/run/run.h"

namespace stagescope {

class UpdatedFiles {
public:
    static constexpr int mostParts = 8;
    static constexpr int mostStatuses = 10;
    static constexpr int mostTrials = 15 + mostStatuses + 3 * mostParts;

    /// Takes the rows out of one *part*: a table of a database, or any other file.
    struct Cut {
        std::size_t file = 0;
        std::string table;
        bool drops = false;  // the part itself too
    };

    /// `usual` is the old source's take from `start`.
    UpdatedFiles(const Take& usual, const Start& start, const Ignored& ignored);

    [[nodiscard]] bool empty() const { return files_.empty(); }

    /// A start in which each has one of the variations of variations.py. One that cannot be varied is hidden,
    /// and with no variation all are. `oldTexts` has the edited source files, and `served` any new text that
    /// is not on disk. None if the variation has nothing to put in.
    std::optional<Start> varied(std::string_view variation, const SourceTexts& oldTexts,
                                const SourceTexts& served, const std::optional<Cut>& cut = {});

    /// None unless there are several, as a job may then fill one from another. Those that the `code` names
    /// come first.
    [[nodiscard]] std::vector<Cut> parts(const std::vector<KeptCommand>& code) const;

    /// Whether the take has put rows into the part again.
    [[nodiscard]] bool isRefilled(const Cut& part, const Take& take) const;

    /// Whether the latest of those holds anything else than today's files.
    [[nodiscard]] bool differsFromToday() const;

    /// Takes the old source's take from the latest of those.
    void add(const Take& take);

    /// Whether the take leaves one of them as the usual one does, or takes rows out of one.
    [[nodiscard]] bool areRestoredBy(const Take& take) const;

    /// Those that the old source left as it found them, from every start. If there are edits, also those that
    /// it could not be tried on with other values, unless an earlier copy is back, of which it makes what the
    /// `baseline` did.
    [[nodiscard]] std::vector<OutputComparison> untested(const Run& baseline, bool hasEdits) const;

    /// Those of `results` that the old source could not be tried on with other values.
    [[nodiscard]] std::vector<OutputComparison> unvaried(const std::set<Path>& results) const;

private:
    struct File {
        SeenOutput output;
        std::string digestToday, digestAtStart;
        Path placeAtStart;
        bool isHidden = false, canBeVaried = false;
        bool changesToday = false;    // in the usual take
        bool hasOtherValues = false;  // at the latest start
        bool wasChanged = false, wasTriedWithOtherValues = false;
    };

    /// `places` has the content of each file at a start; an empty path for a hidden one.
    void noteStart(const std::vector<Path>& places);

    /// The tables that have rows in each of these files; none in one that is no database.
    [[nodiscard]] QJsonArray tablesIn(const std::vector<Path>& places) const;

    Start start_;
    std::string python_;
    std::vector<File> files_;
    std::optional<SelfClearingFolder> copies_;
};

}  // namespace stagescope
