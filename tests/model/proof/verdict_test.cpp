#include "model/proof/verdict.h"

#include <gmock/gmock.h>

#include "model/proof/findings.h"

namespace stagescope {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using Result = OutputComparison::Result;

OutputComparison output(const std::string& file, Result result, std::int64_t bytes = 9) {
    return {.stage = "load",
            .file = file,
            .result = result,
            .detail = "2 rows",
            .after = OutputNote{file, bytes}};
}

ProofNotes soundProof() {
    return {.outputs = {output("a.csv", Result::Same)},
            .edits = {{{.file = "job.py", .line = 7, .ran = true}}}};
}

TEST(Verdict, FollowsTheWorstOutput) {
    using Kind = Verdict::Kind;
    for (const auto& [result, kind] : {std::pair(Result::Same, Kind::Proven),
                                       {Result::Ignored, Kind::Proven},
                                       {Result::Unsure, Kind::NotProven},
                                       {Result::Unstable, Kind::NotProven},
                                       {Result::Gone, Kind::Differs},
                                       {Result::New, Kind::Differs},
                                       {Result::Changed, Kind::Differs}}) {
        ProofNotes notes = soundProof();
        notes.outputs.push_back(output("b.csv", result));
        const Verdict verdict = Verdict::of(notes);
        EXPECT_EQ(verdict.kind, kind);
        EXPECT_EQ(verdict.sentence.find("b.csv (2 rows)") == std::string::npos, kind == Kind::Proven);
    }
}

TEST(Verdict, NeedsAResultThatWasCompared) {
    ProofNotes notes = soundProof();
    notes.outputs = {output("done", Result::Same, 0), output("a.csv", Result::Ignored)};
    EXPECT_THAT(Verdict::of(notes).sentence, HasSubstr("Not proven: there is nothing to compare"));
}

TEST(Verdict, NeedsEachEditToRunOrBeAccepted) {
    ProofNotes notes = soundProof();
    notes.edits = {{{.file = "job.py", .line = 9}}};
    EXPECT_EQ(Verdict::of(notes).sentence, "Not proven: the edited code at job.py:9 did not run.");
    notes.edits = {{{.file = "job.py", .line = 9, .isAccepted = true}}};
    EXPECT_THAT(Verdict::of(notes).sentence, HasSubstr("each edit ran but the accepted job.py:9"));
}

TEST(Findings, KeepTheWorstOfEachOutputAndWhenThatWas) {
    Findings findings({});
    findings.addRows({output("a.csv", Result::Same), output("b.csv", Result::Same)});
    findings.add({{output("a.csv", Result::Unsure)}}, "in a repeat");
    findings.addRows({output("a.csv", Result::Same)});
    ASSERT_EQ(findings.rows().size(), 2U);
    EXPECT_EQ(findings.rows()[0].detail, "in a repeat, 2 rows");
    EXPECT_FALSE(findings.allPass());
    EXPECT_FALSE(findings.anyDiffers());
}

TEST(Start, UndoesWhatTheCommandsCreatedAndAppended) {
    const KeptCommand first{.footprint = {.created = {"/w/a.csv"}, .appended = {{"/w/log", 10}}}};
    const KeptCommand second{.footprint = {.appended = {{"/w/log", 25}}, .replaced = {{"/w/a.csv", {}}}}};
    const Start start = Start::afresh({first, second});
    EXPECT_THAT(start.created, ElementsAre("/w/a.csv"));
    EXPECT_THAT(start.cut, ElementsAre(Pair("/w/log", 10)));
    EXPECT_TRUE(start.earlier.empty());
    EXPECT_TRUE(start.asToday().cut.empty());
}

}  // namespace
}  // namespace stagescope
