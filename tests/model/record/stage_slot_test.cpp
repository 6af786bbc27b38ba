#include "model/record/stage/stage_slot.h"

#include <gmock/gmock.h>

#include "model/queries/views.h"
#include "tests/support/fixtures.h"

namespace stagescope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using IfPresent = RecordRequest::IfPresent;

class Slots : public ::testing::Test {
protected:
    std::unique_ptr<StageSlot> take(IfPresent ifPresent) {
        return std::make_unique<StageSlot>(
            run.path,
            StageEntry{.id = std::string(recorderMark) + std::to_string(++recordings), .stage = "load"},
            ifPresent, remarks);
    }

    /// Does what a recorded process does as it ends.
    void leaveProfile(const StageSlot& slot, std::int64_t calls) {
        const int pid = ++processes;
        const std::string name = "daffodil_profile_load_vm_" + std::to_string(pid) + ".md";
        run.write(slot.staging().profileFolder() / name, "");
        run.write(slot.profileFolder() / name, ProfileText{"load", pid, {{"etl:1", "append", calls}}}.text());
    }

    void save(StageSlot& slot, int exitCode) const {
        Venue realFiles({});
        slot.save(sortIntoStages(slot.close(), "load", run.path, {realFiles, {}}), exitCode, false);
    }

    void record(IfPresent ifPresent, std::int64_t calls, int exitCode = 0) {
        const auto slot = take(ifPresent);
        leaveProfile(*slot, calls);
        save(*slot, exitCode);
    }

    [[nodiscard]] std::vector<std::string> stages() const {
        return linesOf(findView("stages").build(scopeOf({run.path})), {"stage", "calls", "status"});
    }

    TemporaryFolder run;
    std::vector<std::string> remarks;
    int recordings = 0;
    int processes = 0;
};

TEST_F(Slots, AStageThatIsThereIsRefusedAppendedToOrReplaced) {
    record(IfPresent::Refuse, 5);
    EXPECT_THAT(failureOf([&] { take(IfPresent::Refuse); }), HasSubstr("--replace"));
    record(IfPresent::Append, 2);
    EXPECT_THAT(stages(), ElementsAre("load | 7 | complete"));
    record(IfPresent::Replace, 3);
    EXPECT_THAT(stages(), ElementsAre("load | 3 | complete"));
}

TEST_F(Slots, AReplacementIsOutOfSightUntilItIsSavedAndLeavesNothingIfItNeverIs) {
    record(IfPresent::Refuse, 5);
    const auto entries = [&] { return std::distance(std::filesystem::directory_iterator(run.path), {}); };
    const auto entriesBefore = entries();
    auto slot = take(IfPresent::Replace);
    leaveProfile(*slot, 9);
    EXPECT_THAT(stages(), ElementsAre("load | 5 | complete"));
    slot.reset();
    EXPECT_THAT(stages(), ElementsAre("load | 5 | complete"));
    EXPECT_EQ(entries(), entriesBefore);
}

TEST_F(Slots, OfTwoReplacementsTheLaterToFinishWins) {
    record(IfPresent::Refuse, 5);
    const auto slower = take(IfPresent::Replace);
    leaveProfile(*slower, 9);
    record(IfPresent::Replace, 3);
    save(*slower, 0);
    EXPECT_THAT(stages(), ElementsAre("load | 9 | complete"));
}

TEST_F(Slots, AFailedCommandAndALostFileShowInTheStatus) {
    record(IfPresent::Refuse, 5, 1);
    EXPECT_THAT(stages(), ElementsAre("load | 5 | failed"));
    record(IfPresent::Replace, 3);
    record(IfPresent::Append, 4);
    std::filesystem::remove(run.path / "daffodil_profile_load_vm_3.md");
    EXPECT_THAT(stages(), ElementsAre("load | 3 | incomplete"));
}

}  // namespace
}  // namespace stagescope::testing
