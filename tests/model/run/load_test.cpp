#include "model/import/load.h"

#include <gmock/gmock.h>

#include <random>

#include "model/import/daffodil/writer.h"
#include "model/report/run_report.h"
#include "tests/support/fixtures.h"

namespace stagescope::testing {
namespace {

using ::testing::HasSubstr;

class Load : public ::testing::Test {
protected:
    /// Process n makes 10^n calls, so a total shows how often each was counted.
    Path process(int n, double wall = 10, std::int64_t extraCalls = 0) {
        const auto calls = static_cast<std::int64_t>(std::pow(10, n)) + extraCalls;
        return folder.write("parts/" + std::to_string(n) + "-" + std::to_string(wall) + ".md",
                            ProfileText{"s", n, {{"a:1", "append", calls}}, wall}.text());
    }

    Path combined(const std::string& name, const std::vector<Path>& files) {
        return folder.write(name, daffodil::writeProfile(scopeOf(files)));
    }

    static std::int64_t calls(const std::vector<Path>& paths) {
        return tally::tableCallsOf(scopeOf(paths)).calls();
    }

    TemporaryFolder folder;
};

TEST_F(Load, CountsEachProcessOnce) {
    const Path p1 = process(1), p2 = process(2), p3 = process(3), p4 = process(4);
    const Path c12 = combined("12.md", {p1, p2}), c23 = combined("23.md", {p2, p3}),
               c34 = combined("34.md", {p3, p4});
    EXPECT_EQ(calls({p1, p1, folder.path / "parts/../parts" / p1.filename()}), 10);
    EXPECT_EQ(calls({c12, p1, p2}), 110);
    EXPECT_EQ(calls({p1, c12, p3}), 1110);
    EXPECT_EQ(calls({c12, c23, p1}), 1110);
    EXPECT_EQ(calls({c23, c12, c34}), 11110);
    EXPECT_EQ(calls({c12, c23, combined("123.md", {p1, p2, p3})}), 1110);
    EXPECT_EQ(scopeOf({c12, p1, p2}).run->processes.size(), 2);
    EXPECT_THAT(
        failureOf([&] { calls({c12, c23}); }),
        ::testing::AllOf(HasSubstr("12.md"), HasSubstr("23.md"), HasSubstr("counts each process once")));
}

TEST_F(Load, TheLaterDumpOfAProcessCounts) {
    const Path early = process(1, 2), late = process(1, 9, 5), other = process(2);
    EXPECT_EQ(calls({early, late}), 15);
    EXPECT_EQ(calls({late, early}), 15);
    EXPECT_EQ(calls({early, other, combined("late.md", {late, other})}), 115);
    EXPECT_EQ(scopeOf({late, combined("early.md", {early, other})}).run->problemCount(Severity::Warning), 1);
}

TEST_F(Load, ADamagedFileAddsNothingAndIsInTheNotes) {
    writeSmallPipeline(folder);
    const std::string text = ProfileText{"extra", 99, {{"a:1", "append", 7}}}.text();
    folder.write("daffodil_profile_cut.md", text.substr(0, text.size() - 8));
    const Scope scope = scopeOf({folder.path});
    EXPECT_EQ(tally::tableCallsOf(scope).calls(), 1453);
    EXPECT_THAT(scope.run->stages, ::testing::ElementsAre("read", "count"));
    EXPECT_THAT(reportFile(scope, {}), HasSubstr("# Notes\n\n- daffodil_profile_cut.md:"));
}

TEST_F(Load, ExplainsAFolderWithNothingToRead) {
    folder.write("README.md", "# Notes\n");
    EXPECT_THAT(failureOf([&] { calls({folder.path}); }), HasSubstr("holds no profiles (daffodil"));
    folder.write("night/profile_run/daffodil_profile_a.md", "");
    EXPECT_THAT(failureOf([&] { calls({folder.path}); }), HasSubstr("subfolders that do: night/profile_run"));
    combined("node.md", {process(1), process(2)});
    EXPECT_EQ(calls({folder.path}), 110);
}

TEST_F(Load, RefusesSumsThatOverflowAcrossFiles) {
    constexpr std::int64_t huge = 5'000'000'000'000'000'000;
    EXPECT_THAT(failureOf([&] { calls({process(1, 1, huge), process(2, 1, huge)}); }),
                HasSubstr("'calls' overflows"));
}

TEST_F(Load, CanBeCancelled) {
    Progress progress;
    progress.cancel();
    EXPECT_THROW(loadRun({process(1)}, progress), Cancelled);
}

TEST_F(Load, ForksAreAnUpperBoundEvenAfterCombining) {
    const Call inherited{"a:1", "__init__", 1, 1.341600000159815e-05};
    ProfileText{"mp", 1, {inherited}}.writeTo(folder);
    ProfileText{"mp", 2, {inherited, {"a:2", "append", 10}}}.writeTo(folder);
    for (const Path& path : {folder.path, combined("out/combined.md", {folder.path})}) {
        EXPECT_THAT(reportFile(scopeOf({path}), {}), HasSubstr("stage mp are an upper bound"));
    }
}

TEST_F(Load, ManyWorkersThatShareTimingsByChanceAreNotForks) {
    std::mt19937 dice(1);
    for (int pid = 1; pid <= 300; ++pid) {
        ProfileText worker{"mp", pid};
        for (int line = 0; line < 12; ++line) {
            const double nanoseconds = 1000 << line;
            worker.calls.push_back(
                {"a:" + std::to_string(line), "col", 1,
                 std::round(std::normal_distribution(nanoseconds, nanoseconds / 20)(dice)) * 1e-9});
        }
        worker.writeTo(folder);
    }
    EXPECT_THAT(scopeOf({folder.path}).run->problems, ::testing::IsEmpty());
}

}  // namespace
}  // namespace stagescope::testing
