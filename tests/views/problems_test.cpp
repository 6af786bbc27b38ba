#include <QPushButton>

#include "model/import/daffodil/marks.h"
#include "model/run/caveats.h"
#include "tests/support/traces.h"
#include "tests/views/window_fixture.h"

namespace stagescope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Problems : public Window {
protected:
    void writeWorker(const std::string& subfolder, int pid) {
        folder.write(Path(subfolder) / ("daffodil_profile_" + std::to_string(pid) + ".md"),
                     ProfileText{"s", pid, {{"a:1", "append", 100, 0.1 * pid}}, 5}.text());
    }
};

TEST_F(Problems, OneClickReadsTheSubfoldersThatTheBannerNames) {
    writeWorker("", 1);
    writeWorker("workers/a", 2);
    open(folder.path);
    EXPECT_THAT(labels("problemsBanner"), ::testing::AllOf(HasSubstr("incomplete"), HasSubstr("workers/a")));
    click(find("remedy"));
    EXPECT_THAT(shown("stages", {"Elapsed", "Process time", "Calls"}), ElementsAre("5.0 s | 10.0 s | 200"));
    EXPECT_THROW(find("problemsBanner"), std::runtime_error);
}

TEST_F(Problems, OneClickOpensAFolderThatHasOnlySubfolders) {
    writeWorker("a", 1);
    writeWorker("b", 2);
    open(folder.path);
    EXPECT_THAT(labels("failure"), HasSubstr("a, b"));
    click(find("remedy"));
    EXPECT_THAT(labels("totals"), HasSubstr("Calls\n200"));
}

TEST_F(Problems, AnUpperBoundIsMarkedWhateverElseIsWrong) {
    for (const Caveat other : {Caveat::Failed, Caveat::Partial, Caveat::Incomplete}) {
        folder.write("daffodil_profile_1.md", std::string(daffodil::markOf(other)) + " s\n" +
                                                  std::string(daffodil::markOf(Caveat::UpperBound)) + " s\n" +
                                                  ProfileText{"s", 1, {{"a:1", "append", 100}}}.text());
        open(folder.path);
        EXPECT_THAT(labels("totals"), HasSubstr("Calls\n≤ 100"));
    }
}

TEST_F(Problems, AnEmptyTraceIsNamedAndBreaksNoPane) {
    folder.write("job.pfw", "");
    open(folder.path);
    EXPECT_THAT(labels("failure"), HasSubstr("job.pfw: the file is empty"));
    writeWorker("", 1);
    open(folder.path);
    EXPECT_THAT(labels("problemsBanner"), HasSubstr("job.pfw: the file is empty"));
    EXPECT_THAT(shown("stages", {"Calls"}), ElementsAre("100"));
}

}  // namespace
}  // namespace stagescope::testing
