#include <QProcess>
#include <QTest>

#include "tests/views/window_fixture.h"
#include "views/source/code_listing.h"
#include "views/table/table_panel.h"
#include "views/widgets/plain_text.h"

namespace stagescope::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class StacksWindow : public Window {
protected:
    void recordAndOpen() {
        QProcess record;
        record.setWorkingDirectory(qtText(folder.path.native()));
        record.start(qEnvironmentVariable("STAGESCOPE"),
                     {"record", "--dir", "run", "--", qEnvironmentVariable("TEST_PYTHON"), "job.py"});
        ASSERT_TRUE(record.waitForFinished(60'000) && record.exitCode() == 0);
        open(folder.path / "run");
    }

    /// `run` calls `parse`, which calls a library, and then `add`.
    Path writeStacks(const Path& name, int secondsInLibrary) {
        const std::string file =
            folder.write("job.py", "def parse():\n    loads()\ndef add():\n    1 + 1\nparse()\nadd()\n");
        const auto frame = [&](const std::string& function, int line) {
            return R"({"name":")" + function + R"(","file":")" + file + R"(","line":)" +
                   std::to_string(line) + "},";
        };
        return folder.write(
            name,
            R"({"shared":{"frames":[)" + frame("run", 5) + frame("parse", 2) + frame("run", 6) +
                frame("add", 4) +
                R"({"name":"loads","file":"/usr/lib/python3.11/json/__init__.py","line":9}]},)"
                R"("profiles":[{"type":"sampled","unit":"seconds","samples":[[0,1,4],[2,3]],"weights":[)" +
                std::to_string(secondsInLibrary) + ",1]}]}");
    }

    std::string currentLine() { return find<CodeListing>()->textCursor().block().text().toStdString(); }
};

TEST_F(StacksWindow, LeadsFromTheOverviewToTheHottestLineAndItsSource) {
    open(writeStacks("job.speedscope.json", 3));
    EXPECT_THAT(labels("totals"), AllOf(HasSubstr("4.0 s"), HasSubstr("sampled"), Not(HasSubstr("Daf"))));
    clickRow("topLines", "job.py:2");
    EXPECT_EQ(page(), "Lines");
    EXPECT_THAT(shown("main", {"Line", "Self (sampled)"}),
                ElementsAre("job.py:2 | 3.0 s", "job.py:4 | 1.0 s", "job.py:5 | 0 s", "job.py:6 | 0 s"));
    EXPECT_EQ(currentLine(), "    loads()");

    goTo("Functions");
    clickRow("main", "add");
    EXPECT_EQ(currentLine(), "    1 + 1");
    goTo("Stacks");
    EXPECT_THAT(shown("main", {"Function", "Self (sampled)"}), Contains("run | 0 s"));
}

TEST_F(StacksWindow, ShowsWhoCalledAHelperAndWhatWasAliveInARecording) {
    folder.write("job.py",
                 "# coding: latin-1\nimport time\nfrom daffodil.daf import Daf\ndef caf\xe9():\n"
                 "    return Daf(cols=['a'], lol=[[n] for n in range(50_000)])\ntable = caf\xe9()\n"
                 "block = b'x' * 50_000_000\ntime.sleep(0.3)\n");
    recordAndOpen();
    EXPECT_THAT(labels("totals"), AllOf(HasSubstr("CPU"), HasSubstr("Peak memory")));
    goTo("Call paths");
    EXPECT_THAT(shown("main", {"Call site", "Called from", "Calls"}), ElementsAre("job.py:5 | job.py:6 | 1"));
    goTo("Memory");
    EXPECT_THAT(shown("main", {"Created at", "Rows"}), ElementsAre("job.py:5 | 50,000"));
    EXPECT_THAT(find<CodeListing>()->toPlainText().toStdString(), HasSubstr("def café():"));
}

TEST_F(StacksWindow, LeadsFromAMethodOfPandasToItsOwnCallSites) {
    folder.write("job.py",
                 "from daffodil.daf import Daf\ndf = Daf(cols=['a'], lol=[[1]]).copy().to_pandas_df()\n"
                 "for _ in range(3): df.copy(), df.head()\n");
    recordAndOpen();
    EXPECT_THAT(labels("totals"), HasSubstr("Time in tables"));
    goTo("Methods");
    EXPECT_THAT(shown("main", {"Method", "Library", "Calls"}),
                ::testing::IsSupersetOf({"copy | daffodil | 1", "copy | pandas | 3"}));
    clickRow("main", "head");
    EXPECT_THAT(shown("callSites", {"Call site", "Calls"}), ElementsAre("job.py:3 | 3"));
    EXPECT_THAT(shown("ranOn", {"Created at", "How"}), ElementsAre("job.py:2 | to_pandas_df"));
}

TEST_F(StacksWindow, EveryLinkOfEveryPageLeadsToAPage) {
    writeSmallPipeline(folder);
    writeStacks("read.speedscope.json", 3);
    folder.write("read.pfw", R"({"name":"read","cat":"POSIX","pid":10,"tid":1,"ts":5,"dur":9,"ph":"X",)"
                             R"("args":{"fname":"in.csv","ret":70}})"
                             "\n");
    folder.write("s.recording.json",
                 R"({"format":"stagescope recording","version":1,"processes":[{"id":"1","stage":"s","pid":1,)"
                 R"("root":".","state":"ended","start_ns":0,"end_ns":9,"ns":9,"cpu_ns":5}]})");
    open(folder.path);
    std::vector<std::string> targets = pageNames();
    targets.emplace_back("stages");
    std::set<std::string> links;
    for (const PageKind& kind : allPages()) {
        if (kind.name == "diff" || kind.name == "problems") continue;  // this run has neither
        goTo(kind.title);
        for (const TablePanel* panel : window->findChildren<TablePanel*>()) {
            const TablePtr& table = panel->arrangement().table;
            if (table && !table->linkView.empty()) links.insert(table->linkView);
        }
    }
    EXPECT_GE(links.size(), 10);
    EXPECT_THAT(links, ::testing::IsSubsetOf(targets));
}

}  // namespace
}  // namespace stagescope::testing
