#include "model/run/completeness.h"

#include "model/base/text.h"

namespace stagescope {

std::vector<Problem> gapsOf(const Run& run, const std::optional<std::string>& stage) {
    std::vector<Problem> gaps;
    for (const Problem& problem : run.problems) {
        const bool losesFigures = problem.losesFigures || problem.severity == Severity::Damaged;
        if (losesFigures && (!stage || !problem.stage || problem.stage == stage)) gaps.push_back(problem);
    }
    return gaps;
}

std::string describeGaps(const std::vector<Problem>& gaps) {
    const Problem& first = gaps.front();
    std::string text =
        Problem{.file = first.file.filename(), .line = first.line, .cause = first.cause}.sentence();
    if (gaps.size() > 1)
        text.insert(text.size() - 1, " (and " + counted(std::ssize(gaps) - 1, "more problem") + ")");
    return text;
}

}  // namespace stagescope
