#include <gmock/gmock.h>

#include "model/base/text.h"
#include "model/tune/given_patch.h"
#include "model/tune/summary.h"
#include "tests/support/fixtures.h"

namespace stagescope::tune {
namespace {

using python::Draft;
using python::Edit;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* source = "a = 1\n\nb = 2\na = 1\nc = 3\n";
const std::string heading = "--- a/job.py\n+++ b/job.py\n";

/// The text of job.py after the diff, or else why it was refused.
std::string patched(const std::string& diff, const std::string& text = source) try {
    const testing::TemporaryFolder folder;
    const Path file = std::filesystem::canonical(folder.write("job.py", text));
    folder.write("notes.txt", text);
    return Draft(text, {givenPatch(folder.write("my.diff", diff), {folder.path}).fix.changes.at(file)})
        .text();
} catch (const Failure& failure) {
    return failure.what();
}

TEST(GivenPatch, IsReadAsGitAndDiffAndPeopleWriteIt) {
    const std::string hunk = "@@ -1,3 +1,3 @@\n a = 1\n \n-b = 2\n+b = 5\n";
    const std::vector<std::string> diffs = {
        heading + hunk,
        "diff --git a/job.py b/job.py\nindex 1..2 100644\n" + heading + hunk,
        "Subject: faster\n---\n" + heading + hunk + "-- \n2.39.5\n\n",
        "```diff\n" + heading + hunk + "```\n",
        "--- job.py.orig\t2027-01-01\n+++ job.py\t2027-01-02\n" + hunk,
        "--- old/job.py\n+++ new/job.py\n" + hunk,
        "--- \"a/j\\157b.py\"\n+++ \"b/j\\157b.py\"\n" + hunk,
        replaced(heading + hunk, "\n", "\r\n"),
        "\xEF\xBB\xBF" + heading + hunk + "\n\n",
        heading + "@@ -70,9 +70,2 @@\n a = 1\n\n-b = 2\n+b = 5\n",
        heading + "@@\n-b = 2\n+b = 5"};
    for (const std::string& diff : diffs) EXPECT_EQ(patched(diff), replaced(source, "2", "5")) << diff;
}

TEST(GivenPatch, GoesWhereItSaysIfItFitsInTwoPlaces) {
    EXPECT_EQ(patched(heading + "@@ -4 +4 @@\n-a = 1\n+d = 1\n"), "a = 1\n\nb = 2\nd = 1\nc = 3\n");
    EXPECT_EQ(patched(heading + "@@ -3,0 +4 @@\n+d = 1\n"), "a = 1\n\nb = 2\nd = 1\na = 1\nc = 3\n");
}

TEST(GivenPatch, KeepsTheLineEndsAndTheMarkOfTheFile) {
    EXPECT_EQ(patched(heading + "@@ -1 +1 @@\n-a\n+b\n",
                      "\xEF\xBB\xBF"
                      "a\r\nc"),
              "\xEF\xBB\xBF"
              "b\r\nc");
    EXPECT_EQ(
        patched(heading + "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+b\n\\ No newline at end of file\n",
                "a"),
        "b");
    EXPECT_EQ(patched(heading + "@@ -1 +1,2 @@\n a\n+b\n", "a"), "a\nb\n");
}

TEST(GivenPatch, ThatCannotBeUsedIsRefusedWithItsLine) {
    const std::string hunk = "@@ -3 +3 @@\n-b = 2\n+b = 5\n";
    for (const char* line : {"rename from a.py", "old mode 100644", "Binary files a/x and b/x differ"})
        EXPECT_THAT(patched(heading + hunk + "diff --git a/a.py b/b.py\n" + line),
                    HasSubstr("my.diff:7: has "));
    EXPECT_THAT(patched("b = 5\n"), HasSubstr("my.diff: holds no edit"));
    EXPECT_THAT(patched(heading + replaced(hunk, "2", "7")),
                HasSubstr("my.diff:3: has a hunk whose old lines are not in job.py"));
    EXPECT_THAT(patched(replaced(heading, "job", "gone") + hunk), HasSubstr("gone.py, which is not there"));
    EXPECT_THAT(patched(replaced(heading, "job.py", "notes.txt") + hunk),
                HasSubstr("only edits to Python files"));
    EXPECT_THAT(patched("--- a/job.py\n+++ /dev/null\n" + hunk), HasSubstr("my.diff:1: deletes a file"));
    EXPECT_THAT(patched("--- /dev/null\n+++ b/job.py\n" + hunk), HasSubstr("is there already"));
    EXPECT_THAT(patched(heading + hunk + heading + hunk), HasSubstr("my.diff:6: edits job.py a second time"));
}

TEST(Draft, SharesALineAndEndsAnInnerBlockFirst) {
    const std::string text = "for a in b:\n  for c in d:\n    pass\nx = 1\n";
    const std::size_t last = text.find('x');
    const Edit shared{0, 0, "import os\n"};
    const Draft draft(text, {{shared, {last, last, "prepare()\n"}, {last + 4, last + 5, "2"}},
                             {shared, {last, last, "outer()\n", Edit::Role::FollowsStatement}},
                             {{last, last, "  inner()\n", Edit::Role::FollowsStatement}}});
    EXPECT_EQ(draft.text(),
              "import os\nfor a in b:\n  for c in d:\n    pass\n  inner()\nouter()\nprepare()\nx = 2\n");
    EXPECT_THAT(draft.linesWrittenBy(0), ElementsAre(1, 7, 8));
    EXPECT_THAT(draft.linesFrom({3, 4}), ElementsAre(4, 8));
}

TEST(Tuning, ALaterRoundEditsWhatAnEarlierMadeAndTheWindowGetsTheSame) {
    Tuning tuning{.originals = {{"/job.py", "x = '\xE9' + a\n"}}, .folder = "/"};
    tuning.candidates = {
        {.fix = {.changes = {{"/job.py", {{10, 11, "f(b)"}}}}}},
        {.fix = {.changes = {{"/job.py", {{12, 13, "c"}}}, {"/new.py", {{0, 0, "y\n"}}}}}, .round = 2}};
    for (const Tuning& either : {tuning, State::of(State::textOf(tuning, true)).tuning}) {
        EXPECT_EQ(either.textsWith({0}), (SourceTexts{{"/job.py", "x = '\xE9' + f(b)\n"}}));
        EXPECT_EQ(either.textsWith({0, 1}),
                  (SourceTexts{{"/job.py", "x = '\xE9' + f(c)\n"}, {"/new.py", "y\n"}}));
        EXPECT_THAT(either.diffWith({0, 1}), HasSubstr("--- /dev/null\n+++ b/new.py"));
    }
}

}  // namespace
}  // namespace stagescope::tune
