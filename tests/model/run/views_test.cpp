#include "model/queries/views.h"

#include <gmock/gmock.h>

#include "model/base/text.h"
#include "model/compare/stages.h"
#include "model/import/daffodil/writer.h"
#include "tests/support/fixtures.h"

namespace stagescope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Views : public ::testing::Test {
protected:
    Views() {
        writeSmallPipeline(folder);
        scope = scopeOf({folder.path});
    }

    TemporaryFolder folder;
    Scope scope;
};

TEST_F(Views, GiveTheFiguresOfTheFiles) {
    EXPECT_THAT(linesOf(findView("methods").build(scope)),
                ElementsAre("select_where | 302 | 6.5 s | 88.4% | 21.5 ms | 5,000",
                            "append | 1,000 | 500 ms | 6.8% | 500 µs | 5,000",
                            "__init__ | 151 | 350 ms | 4.8% | 2.3 ms | 5,000"));
    EXPECT_THAT(linesOf(findView("tables").build(scope)),
                ElementsAre("etl.read:4 | Daf() | 1 | 0 | ≤10k | 5,000 | 5,000 | 3 | 1,002 | 250 ms",
                            "etl.count:3 | Daf() | 150 | 0 | ≤10 | 8.0 | 8 | 3 | 300 | 100 ms"));
    EXPECT_THAT(
        linesOf(findView("stages").build(scope), {"stage", "processes", "seconds", "daf_seconds", "calls"}),
        ElementsAre("read | 1 | 4.0 s | 1.8 s | 1,003", "count | 2 | 8.0 s | 5.6 s | 450"));
}

TEST_F(Views, EveryColumnExplainsItself) {
    for (const View& view : allViews()) {
        const Table table = view.build(scope);
        for (const Column& column : table.columns())
            EXPECT_TRUE(column.meaning.ends_with('.')) << column.name;
    }
}

TEST_F(Views, SelectingReadsNoFileAgain) {
    std::filesystem::remove_all(folder.path);
    const Table processes = findView("processes").build(scope);
    const Selection selection{"count", withTicks(*scope.run, {}, {std::string(processes.key(0))}, false)};
    EXPECT_EQ(tally::tableCallsOf(Scope::of(scope.run, selection)).calls(), 150);
}

TEST_F(Views, ACombinedFileKnowsTimeInDafOnlyForAStageOfOneProcess) {
    const Scope combined = scopeOf({folder.write("c.md", daffodil::writeProfile(scope))});
    const Table processes = findView("processes").build(combined);
    EXPECT_THAT(linesOf(processes, {"pid", "daf_seconds"}), ElementsAre("11 | –", "10 | 1.8 s", "12 | –"));
    EXPECT_EQ(withTicks(*combined.run, {}, {std::string(processes.key(0))}, false).size(), 2);
}

TEST_F(Views, ComparisonTellsAbsentFromZero) {
    EXPECT_THAT(linesOf(compareStages(scope, {"methods", "calls"})),
                ElementsAre("append | 1,000 | – | -1,000 | –", "select_where | 2 | 300 | +298 | 150×",
                            "__init__ | 1 | 150 | +149 | 150×"));
    EXPECT_EQ(linesOf(compareStages(scope, {"sizes"})).front(), "≤10 | 0 | 150 | +150 | –");
    EXPECT_EQ(linesOf(compareStages(scope, {"methods", "seconds", true, {"count"}})).front(),
              "select_where | 98.2%");
    EXPECT_THAT(failureOf([&] { compareStages(scope, {"methods", "max_rows", true}); }),
                HasSubstr("does not add up"));
}

TEST_F(Views, AComparisonKeepsOnlyTheCellsThatItHas) {
    constexpr int stages = 40;
    const TemporaryFolder many;
    for (int i = 0; i < stages; ++i) {
        const std::string name = "s" + std::to_string(i);
        ProfileText{name, i, {{name + ":1", "append", i + 1}}}.writeTo(many);
    }
    const Table table = compareStages(scopeOf({many.path}), {"sites", "calls"});
    int cells = 0;
    for (RowIndex row = 0; row < table.rowCount(); ++row)
        table.forEachCell(row, [&](auto, const Cell&) { ++cells; });
    EXPECT_EQ(cells, stages * 3);  // a site, a method and one figure
    EXPECT_EQ(linesOf(table, {"site", "s0", "s39"}).front(), "s39:1 | – | 40");
}

TEST_F(Views, ABuildThatIsOvertakenStops) {
    const TemporaryFolder large;
    ProfileText profile;
    for (int line = 1; line <= 5000; ++line)
        profile.calls.push_back({"etl:" + std::to_string(line), "append"});
    profile.writeTo(large);
    const Scope manySites = scopeOf({large.path});
    Progress progress;
    const Progress::Watch watch(progress);
    EXPECT_EQ(findView("sites").build(manySites).rowCount(), 5000);
    progress.cancel();
    EXPECT_THROW(findView("sites").build(manySites), Cancelled);
    EXPECT_THROW(compareStages(manySites, {"sites"}), Cancelled);
}

TEST_F(Views, AStageMayBeNamedLikeAColumn) {
    ProfileText{"method", 50, {{"a:1", "append"}}}.writeTo(folder);
    EXPECT_TRUE(compareStages(scopeOf({folder.path}), {}).findColumn("stage:method"));
}

}  // namespace
}  // namespace stagescope::testing
