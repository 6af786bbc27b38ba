#include <gmock/gmock.h>

#include "model/advice/advice_views.h"
#include "model/advice/patching.h"
#include "model/source/sources.h"
#include "tests/support/fixtures.h"

namespace stagescope::advice {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Of a job whose third line scans a table once, for a second.
Advice adviceOnScan(const testing::TemporaryFolder& folder, const std::string& test) {
    folder.write("job.py",
                 "from daffodil.daf import Daf\nt = Daf()\nprint(t.select_where(lambda r: " + test + "))\n");
    const testing::ProfileText profile{.calls = {{"job.py:2", "__init__", 1, 0.001, 5000},
                                                 {"job.py:3", "select_where", 1, 1.0, 5000, "job.py:2"}}};
    const Scope scope = testing::scopeOf({profile.writeTo(folder)});
    return adviceFor(scope, *std::make_shared<Sources>(scope.run, SourceHints{{folder.path}}));
}

TEST(Advice, APatchIsWrittenAndUndone) {
    const testing::TemporaryFolder folder;
    const Advice advice = adviceOnScan(folder, "r['g'] == 1");
    ASSERT_EQ(advice.findings.size(), 1U);
    const Finding& finding = advice.findings.front();
    EXPECT_EQ(finding.rule->name, "equality-filter");
    EXPECT_TRUE(finding.fix.isPatch());
    EXPECT_FALSE(finding.trial);

    const std::string before = folder.read("job.py");
    const Patching change = patching(advice, {&finding});
    change.write();
    EXPECT_THAT(folder.read("job.py"), HasSubstr("print(t.select_by_dict({'g': 1}))"));
    optimize::undoFiles(change.files);
    EXPECT_EQ(folder.read("job.py"), before);
}

TEST(Advice, ANearMissHasItsReason) {
    const testing::TemporaryFolder folder;
    const Advice advice = adviceOnScan(folder, "r['g'] == 1 or r['a']");
    EXPECT_TRUE(pick(advice, {"all"}, true).empty());
    EXPECT_THAT(
        reasonsIn(advice),
        ElementsAre("job.py:3: equality-filter: no finding, as its test is not one of equality alone."));
}

TEST(Advice, OfTwoPatchesOfOneLineTheFirstIsMade) {
    const testing::TemporaryFolder folder;
    const Advice advice = adviceOnScan(folder, "r['g'] == 1");
    const Finding& first = advice.findings.at(0);
    Finding rival = first;
    rival.fix.changes.begin()->second.front().text = "copy()";
    const Patching change = patching(advice, {&first, &rival});
    EXPECT_THAT(change.applied, ElementsAre(&first));
    EXPECT_THAT(change.leftOut, ElementsAre(&rival));
}

}  // namespace
}  // namespace stagescope::advice
