// The files that a job updates, as it does a database. The recording has made its changes in them already,
// and an edit that failed to make those would go unnoticed. So both sources are also tried on varied copies.
#pragma once

#include "model/proof/contents.h"

namespace stagescope {

class UpdatedFiles {
public:
    static constexpr int mostTrials = 13;

    /// `usual` is the old source's take from `start`.
    UpdatedFiles(const Take& usual, const Start& start, const Ignored& ignored);

    [[nodiscard]] bool empty() const { return files_.empty(); }

    /// A start in which each has one of the variations of variations.py. One that cannot be varied is hidden,
    /// and with no variation all are. `oldTexts` has the edited source files, and `served` any new text that
    /// is not on disk. None if the variation has nothing to put in.
    std::optional<Start> varied(std::string_view variation, const SourceTexts& oldTexts,
                                const SourceTexts& served);

    /// Takes the old source's take from the latest of those.
    void add(const Take& take);

    /// Whether the take leaves one of them as the usual one does, or takes rows out of one.
    [[nodiscard]] bool areRestoredBy(const Take& take) const;

    /// Those that the old source left as it found them, from every start. If there are edits, also those that
    /// it could not be tried on with other values, and that are still as the `recorded` commands left them.
    [[nodiscard]] std::vector<OutputComparison> untested(const std::vector<KeptCommand>& recorded,
                                                         bool hasEdits) const;

    /// Those of `results` that the old source could not be tried on with other values.
    [[nodiscard]] std::vector<OutputComparison> unvaried(const std::set<Path>& results) const;

private:
    struct File {
        SeenOutput output;
        std::string digestAtStart;
        Path placeAtStart;
        bool isHidden = false, canBeVaried = false;
        bool hasOtherValues = false;  // at the latest start
        bool wasChanged = false, wasTriedWithOtherValues = false;
    };

    /// `places` has the content of each file at a start; an empty path for a hidden one.
    void noteStart(const std::vector<Path>& places);

    Start start_;
    std::string python_;
    std::vector<File> files_;
    std::optional<SelfClearingFolder> copies_;
};

}  // namespace stagescope
