#include "model/proof/updates/update_trials.h"

namespace stagescope {

bool UpdateTrials::tryWith(std::string_view variation, const std::string& when, const Test& isOfInterest,
                           const std::optional<UpdatedFiles::Cut>& cut) {
    const std::optional<Start> start = updated_.varied(variation, oldTexts_, served_, cut);
    return start && tryFrom(*start, when, isOfInterest);
}

bool UpdateTrials::tryFrom(const Start& start, const std::string& when, const Test& isOfInterest) {
    return compare_(start, when, [&](const Take& take) {
        if (isOfInterest && !isOfInterest(take)) return false;
        updated_.add(take);
        return true;
    });
}

void UpdateTrials::varyRows() {
    for (const char* half : {"even rows", "odd rows"})
        tryWith(half, "with half the rows taken out of the files that it updates");
    tryWith("other text", "with other text in the files that it updates");
    tryWith("other settings", "with other values in the lines of the files that it updates");
    for (const char* values : {"values of edited lines", "values of edited lines, in the first column",
                               "values of other lines", "values of other lines, in the first column"})
        tryWith(values, "with the values that its code names in the files that it updates");
    tryWith("gaps", "with gaps in the files that it updates");
    // Other jobs may rightly rely on rows that are distinct and in order.
    const auto isUndone = [&](const Take& take) { return updated_.areRestoredBy(take); };
    tryWith("rows twice", "with each row twice in the files that it updates", isUndone);
    tryWith("rows backwards", "with the rows in another order in the files that it updates", isUndone);
    if (!tryWith({}, "without the files that it updates"))
        tryWith("no rows", "with no rows in the files that it updates");
}

void UpdateTrials::undoWork(const std::vector<KeptCommand>& commands) {
    tryWith("rewound", "with the counters and dates set back in the files that it updates");
    // A job may work on the rows that have one status, or that it has not marked with a date.
    const auto tryMarks = [&](const std::string& variation, const std::string& when) {
        const std::optional<Start> start = updated_.varied(variation, oldTexts_, served_);
        if (start && updated_.differsFromToday()) tryFrom(*start, when, {});
        return start.has_value();
    };
    tryMarks("unmarked", "without the latest dates in the files that it updates");
    for (int place = 0; place < UpdatedFiles::mostStatuses; ++place) {
        if (!tryMarks("status " + std::to_string(place), "with another status in the rows that it updates"))
            break;
    }
    for (UpdatedFiles::Cut part : updated_.parts(commands)) {
        const std::string what =
            part.table.empty() ? "one of the files that it updates" : "the table " + part.table;
        const auto tryCut = [&](bool drops, std::string_view variation, const std::string& when) {
            part.drops = drops;
            return tryWith(
                variation, when, [&](const Take& take) { return updated_.isRefilled(part, take); }, part);
        };
        if (!tryCut(true, "as it is", "without " + what) &&
            !tryCut(false, "as it is", "with no rows in " + what))
            tryCut(false, "rewound", "with its counters and dates set back, and no rows in " + what);
    }
}

void UpdateTrials::varyResults() {
    tryWith("even rows", "with other numbers in the results that it updates");
    tryWith("other text", "with other text in the results that it updates");
    tryWith("other settings", "with other values in the results that it updates");
}

}  // namespace stagescope
