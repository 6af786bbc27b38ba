// The baseline's code, and the outputs that it gives today.
#pragma once

#include "model/proof/contents.h"
#include "model/run/run.h"

namespace stagescope {

/// The text that the baseline ran of each file that has since been edited or deleted. Throws Failure if one
/// is not kept.
SourceTexts oldTextsOf(const Run& baseline, const std::vector<KeptCommand>& commands);

/// The old source from one start. Its second take is made only when something calls for it.
class OldSource {
public:
    OldSource(Rehearser& rehearser, Start start, const Say& say, const Environment& settings = {});

    [[nodiscard]] const Take& take() const { return first_; }

    /// Throws Failure if that fails.
    const Take& again();

    std::vector<ComparedOutput> comparedWith(const Take& edited, const Leniency& leniency);

    /// Throws Failure, naming the inputs that changed, unless it gives the outputs that the baseline noted.
    void checkAgainst(const Run& baseline, const Leniency& leniency);

    /// After that check: the inputs that changed all the same. A script or a query may be among them.
    [[nodiscard]] std::vector<OutputComparison> uncheckedInputs(const Ignored& ignored) const;

    /// What the recording deleted or moved away and this take did not, so that an edit of that goes unseen.
    [[nodiscard]] std::vector<OutputComparison> unrepeatedDeletions(const Run& baseline,
                                                                    const Ignored& ignored) const;

private:
    void noteFilesOfStages(const Run& baseline);
    [[nodiscard]] std::vector<OutputComparison> mismatchesWith(const Run& baseline,
                                                               const Leniency& leniency) const;
    [[nodiscard]] std::vector<std::string> changedInputs(bool byTheStages) const;

    Rehearser& rehearser_;
    Start start_;
    const Say& say_;
    Take first_;
    std::optional<Take> second_, leaping_;
    std::set<Path> theirs_;  // the files that the stages change
};

}  // namespace stagescope
