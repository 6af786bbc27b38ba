// Telling processes apart, and the time that passed while they ran.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "model/base/text.h"
#include "model/import/daffodil/marks.h"
#include "model/import/daffodil/writer.h"
#include "model/queries/overview.h"
#include "model/queries/run_views.h"
#include "model/queries/views.h"
#include "tests/support/fixtures.h"

namespace stagescope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Processes : public ::testing::Test {
protected:
    /// All have one stage, host, pid and start.
    Path sandbox(std::vector<Call> calls, double seconds = 10) {
        return folder.write(fmt::format("parts/{}.md", ++files),
                            ProfileText{"s", 8, std::move(calls), seconds}.text());
    }

    Path combined(const std::vector<Path>& parts) {
        return folder.write(fmt::format("{}.md", ++files), daffodil::writeProfile(scopeOf(parts)));
    }

    static std::string counts(const std::vector<Path>& paths) {
        return linesOf(findView("stages").build(scopeOf(paths)), {"processes", "calls"}).at(0);
    }

    void process(const std::string& stage, int second, double seconds) {
        ProfileText{stage,
                    ++files,
                    {{"a:1", "append", 1, 0.01 * files}},
                    seconds,
                    fmt::format("2026-03-01T10:00:{:02}", second)}
            .writeTo(folder);
    }

    [[nodiscard]] std::vector<std::string> elapsed() const {
        const Scope scope = scopeOf({folder.path});
        std::vector<std::string> lines = linesOf(findView("stages").build(scope), {"elapsed_seconds"});
        lines.push_back("all " + linesOf(totalsTable(scope), {"elapsed_seconds"}).at(0));
        return lines;
    }

    TemporaryFolder folder;
    int files = 0;
};

TEST_F(Processes, AFileIsAnEarlierDumpOnlyIfTheOtherCouldHaveGrownFromIt) {
    const Call made{"a:1", "__init__", 1, 0.25};
    const Path first = sandbox({made, {"a:2", "append", 10, 1}}, 5);
    const std::vector<std::pair<std::vector<Call>, std::string>> laterOnes = {
        {{made, {"a:2", "append", 10, 1}}, "1 | 11"},
        {{made, {"a:2", "append", 20, 2}, {"a:3", "col", 5}}, "1 | 26"},
        {{made, {"a:2", "append", 10, 1.5}}, "2 | 22"},
        {{made, {"a:2", "append", 9, 2}}, "2 | 21"},
        {{made, {"a:2", "append", 20, 0.5}}, "2 | 32"},
        {{made, {"a:9", "append", 20, 2}}, "2 | 32"},
        {{{"a:1", "__init__", 1, 0.26}, {"a:2", "append", 20, 2}}, "2 | 32"}};
    for (const auto& [calls, expected] : laterOnes) {
        const Path later = sandbox(calls);
        EXPECT_EQ(counts({first, later}), expected);
        EXPECT_EQ(counts({later, first}), expected);
    }
}

TEST_F(Processes, NamesakesSurviveCombiningAndUnticking) {
    std::vector<Path> workers;
    for (int i = 1; i <= 4; ++i) workers.push_back(sandbox({{"a:1", "append", 100, 0.1 * i}}, i < 3 ? 5 : i));
    const Path all = combined(workers);
    EXPECT_EQ(counts({all}), "4 | 400");
    EXPECT_THAT(scopeOf({all}).run->problems, ::testing::IsEmpty());
    EXPECT_EQ(counts({all, workers[0], workers[3]}), "4 | 400");
    EXPECT_EQ(counts({combined({workers[0], workers[1]}), combined({workers[2], workers[3]})}), "4 | 400");

    const Table rows = findView("processes").build(scopeOf(workers));
    EXPECT_EQ(tally::tableCallsOf(scopeOf(workers, {.unticked = {std::string(rows.key(0))}})).calls(), 300);
}

TEST_F(Processes, NamesakesInAFileThatDaffodilCombinedAreReadWithAWarning) {
    const auto withoutMark = [&](double seconds) {
        const Path marked =
            combined({sandbox({{"a:1", "append", 1, 1}}, 3), sandbox({{"a:1", "append", 1, 2}}, seconds)});
        return folder.write("theirs.md", replaced(readText(marked, 1U << 20U), daffodil::namesakesMark, ""));
    };
    EXPECT_THAT(linesOf(findView("problems").build(scopeOf({withoutMark(4)})), {"cause"}),
                ElementsAre(HasSubstr("more than once")));
    EXPECT_THAT(failureOf([&] { counts({withoutMark(3)}); }), HasSubstr("listed twice"));
}

TEST_F(Processes, AParentThatOutlastsItsWorkersGivesTheExactElapsedTime) {
    process("one", 0, 7.25);
    process("many", 10, 5.0);
    process("many", 10, 3.1);
    process("many", 11, 4.5);
    EXPECT_THAT(elapsed(), ElementsAre("7.2 s", "5.0 s", "all 12.2 s"));
    EXPECT_THAT(linesOf(elapsedTimes(scopeOf({folder.path})), {"stage", "other_seconds"}),
                ElementsAre("one | 7.2 s", "many | 5.0 s"));
}

TEST_F(Processes, ProcessesInTurnAddUpAndStagesSideBySideDoNot) {
    process("a", 0, 4);
    process("a", 4, 4);
    process("b", 3, 7);
    EXPECT_THAT(elapsed(), ElementsAre("8.0 s", "7.0 s", "all 10.0 s"));
}

TEST_F(Processes, ShortStagesThatStartInOneSecondFollowOneAnother) {
    for (const char* stage : {"a", "b", "c"}) process(stage, 0, 0.3);
    EXPECT_THAT(elapsed(), ::testing::Contains("all 900 ms"));
}

}  // namespace
}  // namespace stagescope::testing
