#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <random>

#include "model/import/daffodil/writer.h"
#include "model/queries/views.h"
#include "tests/support/fixtures.h"

namespace stagescope::testing {
namespace {

std::vector<Path> writeRandomRun(const TemporaryFolder& folder, std::mt19937& dice) {
    const std::vector<std::string> stages = {"", "all", "a|b", "x\\", "数", "__s__", "**s**"};
    const std::vector<std::string> methods = {"__init__", "append", "col"};
    std::vector<Path> files;
    for (int pid = 1, count = 1 + static_cast<int>(dice() % 7); pid <= count; ++pid) {
        ProfileText profile{stages[dice() % stages.size()], pid};
        for (auto calls = dice() % 6; calls > 0; --calls) {
            profile.calls.push_back(
                {"m:" + std::to_string(dice() % 4), methods[dice() % methods.size()],
                 static_cast<std::int64_t>(1 + dice() % 1000),
                 std::ldexp(std::generate_canonical<double, 53>(dice), static_cast<int>(dice() % 40) - 30),
                 static_cast<std::int64_t>(dice() % (2U << (dice() % 22))), "m:0"});
        }
        files.push_back(profile.writeTo(folder));
    }
    return files;
}

std::multiset<std::string> countsOf(const std::vector<Path>& files) {
    const std::vector<std::pair<std::string, std::vector<std::string>>> counts = {
        {"stages", {"stage", "processes", "calls", "tables"}},
        {"methods", {"method", "calls", "max_rows", "rows_b0", "rows_b3"}},
        {"sites", {"site", "method", "calls"}},
        {"tables", {"created_at", "tables", "rows_sum", "max_rows", "median_rows", "ops"}},
        {"ops", {"created_at", "method", "calls"}}};
    std::multiset<std::string> lines;
    for (const Scope& stage : scopeOf(files).eachStage()) {
        for (const auto& [view, columns] : counts) {
            for (const auto& line : linesOf(findView(view).build(stage), columns))
                lines.insert(*stage.selection.stage + line);
        }
    }
    return lines;
}

TEST(Combine, WritingThenReadingGivesTheSameTables) {
    EXPECT_TRUE(rc::check([](std::uint32_t seed) {
        std::mt19937 dice(seed);
        const TemporaryFolder folder;
        const auto files = writeRandomRun(folder, dice);
        const std::string written = daffodil::writeProfile(scopeOf(files));
        const Path combined = folder.write("combined.md", written);
        RC_ASSERT(daffodil::writeProfile(scopeOf({combined})) == written);
        RC_ASSERT(linesOf(findView("sites").build(scopeOf({combined}))) ==
                  linesOf(findView("sites").build(scopeOf(files))));
    }));
}

TEST(Combine, AnyOrderAndGroupingOfFilesGivesTheSameCounts) {
    EXPECT_TRUE(rc::check([](std::uint32_t seed) {
        std::mt19937 dice(seed);
        const TemporaryFolder folder;
        const auto files = writeRandomRun(folder, dice);
        std::map<unsigned, std::vector<Path>> nodes;
        for (const Path& file : files) nodes[dice() % 3].push_back(file);
        std::vector<Path> regrouped = {files.front()};  // also inside one of the combined files
        for (auto& [node, group] : nodes) {
            std::shuffle(group.begin(), group.end(), dice);
            regrouped.push_back(
                folder.write(std::to_string(node) + ".md", daffodil::writeProfile(scopeOf(group))));
        }
        std::shuffle(regrouped.begin(), regrouped.end(), dice);
        RC_ASSERT(countsOf(regrouped) == countsOf(files));
    }));
}

}  // namespace
}  // namespace stagescope::testing
