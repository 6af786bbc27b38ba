// The varied starts from which a job that updates files is tried, in their order.
#pragma once

#include "model/proof/updates/updated_files.h"

namespace stagescope {

class UpdateTrials {
public:
    using Test = std::function<bool(const Take&)>;

    /// Runs the old source from a start. If that succeeds and its take passes the test, it compares the new
    /// source with it, and returns true. The text says how the start differs from the usual one.
    using Compare = std::function<bool(Start, const std::string& when, const Test&)>;

    /// The texts are those of UpdatedFiles::varied().
    UpdateTrials(UpdatedFiles& updated, const SourceTexts& oldTexts, const SourceTexts& served,
                 Compare compare)
        : updated_(updated), oldTexts_(oldTexts), served_(served), compare_(std::move(compare)) {}

    /// For files that were there before the recording.
    void varyRows();

    /// A job may load only what one part lacks of another, or what has come since a mark that it keeps.
    void undoWork(const std::vector<KeptCommand>& commands);

    /// For files that the recording made, and that later executions update.
    void varyResults();

private:
    bool tryWith(std::string_view variation, const std::string& when, const Test& isOfInterest = {},
                 const std::optional<UpdatedFiles::Cut>& cut = {});

    bool tryFrom(const Start& start, const std::string& when, const Test& isOfInterest);

    UpdatedFiles& updated_;
    const SourceTexts &oldTexts_, &served_;
    Compare compare_;
};

}  // namespace stagescope
