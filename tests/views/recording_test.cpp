#include <QCheckBox>
#include <QGraphicsView>
#include <QListWidget>
#include <QMenu>
#include <QTest>
#include <QTextBlock>
#include <QToolTip>

#include "model/base/text.h"
#include "tests/views/window_fixture.h"
#include "views/plot/flame/flame_panel.h"
#include "views/plot/flow/flow_panel.h"
#include "views/plot/time/time_chart.h"
#include "views/source/code_listing.h"

namespace stagescope::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr const char* job = R"(def helper(t):
    return t.select_where(f)
def main():
    t = Daf.from_csv("in<b>.csv")
    a = helper(t)
    b = helper(t)
    re.search(p, s)
    a.to_csv_file("out.csv")
main()
)";

/// Two seconds in the helper for line 5, one for line 6, four in a regex and one waiting. "@" stands for a
/// second.
constexpr const char* recording = R"json({"format":"stagescope recording","version":1,"processes":[{
"id":"1","stage":"s","host":"node","pid":7,"root":"..","state":"ended","start_ns":1800000000000000000,
"end_ns":1800000008000000000,"ns":8000000000,"cpu_ns":7000000000,"slice_ns":@,
"functions":[["job.py","<module>",true,"job.py"],["job.py","main",true,"job.py"],["job.py","helper",true,"job.py"],
  ["daffodil.daf_select","_select_where",false,null],["re","search",false,null],["re","_compile",false,null]],
"paths":[[null,0,9],[0,1,4],[0,1,5],[2,2,2],[0,1,6],[4,2,2],[3,3,50],[0,1,7],[7,4,10],[8,5,20],[0,1,8],[5,3,50]],
"origins":[[1,"Daf()"],[3,"select_where"],[5,"select_where"]],
"tables":[[0,1,900,900,3,4194304],[1,20,200,10,3,null],[2,10,50,5,3,null]],
"calls":[{"path":1,"library":"daffodil","method":"from_csv","read":"in<b>.csv","made":0,"calls":1,"ns":5000,"rows":900,"max_rows":900,"tables":1},
  {"path":3,"library":"daffodil","method":"select_where","function":"_select_where","on":0,"made":1,"calls":20,"ns":2000000000,"rows":18000,"max_rows":900,"tables":20},
  {"path":5,"library":"daffodil","method":"select_where","function":"_select_where","on":0,"made":2,"calls":10,"ns":@,"rows":9000,"max_rows":900,"tables":10},
  {"path":10,"library":"daffodil","method":"to_csv_file","on":1,"wrote":"out.csv","calls":1,"ns":7000,"rows":10,"max_rows":10}],
"samples":[[0,6,0,true,@],[1,6,0,true,@],[2,11,0,true,@],[3,9,0,true,@],[4,9,0,true,@],[5,9,0,true,@],[6,9,0,true,REGEX],[7,10,1,true,@]],
"memory":{"peak_bytes":52428800,"resident":[1,2,3,4,5,6,52428800,8],"raised":[[9,31457280],[1,5242880]],"alive":[[0,1,900,4194304]]}}]})json";

class RecordingWindow : public Window {
protected:
    Path writeRun(const Path& name, const std::string& lastRegexSample = "@") {
        folder.write("job.py", job);
        std::filesystem::create_directory(folder.path / name);
        folder.write(name / "s.recording.json",
                     replaced(replaced(recording, "REGEX", lastRegexSample), "@", "1000000000"));
        const ProfileText profile{
            "s", 7, {{"job.py:4", "__init__"}, {"job.py:2", "select_where", 30, 3, 900, "job.py:4"}}, 8};
        folder.write(name / "daffodil_profile_s.md", profile.text());
        return folder.path / name;
    }

    void SetUp() override { open(writeRun("run")); }

    int sourceLine() { return find<CodeListing>()->currentLine(); }

    QPoint barOf(const std::string& name) {
        const auto* canvas = find<FlameCanvas>();
        for (Flame::Id node = 0; node < canvas->picture().flame->nodes().size(); ++node) {
            if (canvas->picture().flame->labelOf(node).name == name)
                return canvas->areaOf(node).center().toPoint();
        }
        throw std::runtime_error("no bar is named " + name);
    }

    std::string exportPlot(const Path& name) {
        auto* plots = window->findChild<QMenu*>("exportPlot");
        emit static_cast<QMenu*>(plots->parent())->aboutToShow();
        plots->actions().front()->trigger();
        answerFileDialog(folder.path / name);
        return folder.read(name);
    }
};

TEST_F(RecordingWindow, TheOverviewSplitsAllTheTimeAndLeadsToTheHottestLine) {
    const Table& kinds = *find<PlotPanel>("kinds")->table();
    EXPECT_THAT(linesOf(kinds, {"table_seconds", "own_seconds", "library_seconds", "waiting_seconds"}),
                ElementsAre("37.5% | 0% | 50.0% | 12.5%"));
    EXPECT_THROW(find("recordingHint"), std::runtime_error);
    EXPECT_EQ(shown("hotLines", {"Line", "Working"}).front(), "job.py:7 | 4.0 s");
    clickRow("hotLines", "job.py:2");
    EXPECT_THAT(shown("callers", {"Line", "Time (sampled)", "Table calls"}),
                ElementsAre("job.py:5 | 2.0 s | 20", "job.py:6 | 1.0 s | 10"));
    EXPECT_THAT(shown("callees", {"Function", "Table calls"}), ElementsAre("Daf.select_where | 30"));
    clickRow("callers", "job.py:6");
    EXPECT_EQ(currentRow("main"), "job.py:6");

    goTo("Overview");
    auto* schedule = find<TimeChart>("schedule");
    click(schedule->focusProxy(), schedule->positionOf(4));
    EXPECT_EQ(page(), "Flame");
}

TEST_F(RecordingWindow, APlainFolderSaysWhatRecordingWouldAdd) {
    openSmallPipeline();
    EXPECT_THAT(labels("recordingHint"), HasSubstr("would add"));
    for (const char* title : {"Flame", "Flow", "Memory", "Timeline"})
        EXPECT_THROW(goTo(title), std::runtime_error);
}

TEST_F(RecordingWindow, TheFlameIsExploredByMouseAndKeys) {
    goTo("Flame");
    EXPECT_THAT(labels("flameSelection"), StartsWith("search (re) · Time (sampled): 4.0 s, 50.0% of all"));
    EXPECT_EQ(sourceLine(), 7);
    EXPECT_THROW(barOf("_compile"), std::runtime_error);

    QWidget* canvas = find<FlameCanvas>()->viewport();
    QHelpEvent hover(QEvent::ToolTip, barOf("Daf.select_where"), {});
    QApplication::sendEvent(canvas, &hover);
    EXPECT_THAT(QToolTip::text().toStdString(),
                HasSubstr("Exactly 30 calls in 3.0 s, on a table of 900 rows on average"));
    click(canvas, barOf("helper"));
    EXPECT_EQ(sourceLine(), 2);
    press(Qt::Key_Return);
    EXPECT_NEAR(barOf("helper").x(), canvas->width() / 2.0, 2);
    press(Qt::Key_Down);
    EXPECT_THAT(labels("flameSelection"), StartsWith("Daf.select_where"));
    press(Qt::Key_Home);
    EXPECT_GT(barOf("helper").x(), canvas->width() * 0.6);

    press(Qt::Key_F, Qt::ControlModifier);
    type("JOB helper");
    EXPECT_THAT(labels("flame"), HasSubstr("37.5% matches"));
    click(find("foldLibraries"), {8, 8});
    choose("direction", "Bottom-up");
    EXPECT_LT(barOf("_compile").y(), barOf("search").y());
    EXPECT_THAT(labels("flame"), HasSubstr("37.5% matches"));
    EXPECT_THAT(exportPlot("flame.svg"), AllOf(HasSubstr("<svg"), HasSubstr(">_compile  re<")));
}

TEST_F(RecordingWindow, AgainstABaselineTheFlameIsColouredByChange) {
    window->session().openBaseline({writeRun("before", "9000000000")});
    settle();
    goTo("Flame");
    EXPECT_THAT(labels("flameSelection"), HasSubstr("Baseline: 12.0 s"));
    const QImage image = find<FlameCanvas>()->viewport()->grab().toImage();
    const QColor less = image.pixelColor(barOf("search"));
    const QColor same = image.pixelColor(barOf("helper"));
    EXPECT_GT(less.blue() - less.red(), 60);
    EXPECT_LT(same.blue() - same.red(), 10);
}

TEST_F(RecordingWindow, TheSourceHasSelfAndTotalTimeAndStepsIntoACalleeAndBack) {
    goTo("Lines");
    clickRow("main", "job.py:5");
    EXPECT_EQ(find<CodeListing>()->figuresOf(5).first(2), QStringList({"2.0 s", "0 s"}));
    EXPECT_EQ(find<CodeListing>()->figuresOf(7).first(2), QStringList({"4.0 s", "4.0 s"}));
    press(Qt::Key_F11);
    EXPECT_EQ(sourceLine(), 2);
    EXPECT_FALSE(find("stepIn")->isEnabled());
    press(Qt::Key_F11, Qt::ShiftModifier);
    EXPECT_EQ(sourceLine(), 5);
    EXPECT_THROW(find("stepBack"), std::runtime_error);
}

TEST_F(RecordingWindow, SitesAndCreationLinesHaveTheirCallersAndTimedOperations) {
    goTo("Call sites");
    EXPECT_THAT(shown("callers", {"Called from", "Calls"}),
                ElementsAre("job.py:5 ← job.py:9 | 20", "job.py:6 ← job.py:9 | 10"));
    goTo("Tables");
    EXPECT_THAT(shown("ops", {"Call site", "Method", "Calls", "Time"}),
                ElementsAre("job.py:2 | select_where | 30 | 3.0 s"));
    EXPECT_THAT(shown("callers", {"Called from", "Tables"}), ElementsAre("job.py:9 | 1"));
}

TEST_F(RecordingWindow, TheFlowTellsAHelpersTablesApartAndIsExported) {
    goTo("Flow");
    auto* flow = find<FlowPanel>();
    ASSERT_TRUE(flow->flow()) << labels("flow");
    const auto& nodes = flow->flow()->nodes;
    const std::size_t first =
        std::ranges::find(nodes, "job.py:5", &Flow::Node::tellingCaller) - nodes.begin();
    click(find<QGraphicsView>()->viewport(), flow->bringIntoView(first));
    EXPECT_THAT(shown("operations", {"Call site", "Method"}), ElementsAre("job.py:8 | to_csv_file"));
    EXPECT_EQ(sourceLine(), 5);
    press(Qt::Key_Down);
    EXPECT_THAT(labels("operations"), HasSubstr("out.csv"));
    EXPECT_THAT(exportPlot("flow.svg"), AllOf(HasSubstr(">in&lt;b&gt;.csv<"), HasSubstr(">for job.py:6<"),
                                              HasSubstr(">900 × 3, ≈ 4.0 MiB<"), HasSubstr(">20×, 2.0 s<")));
    EXPECT_THAT(exportPlot("flow.png"), StartsWith("\x89PNG"));
}

TEST_F(RecordingWindow, WithoutGraphvizTheFlowSaysWhatIsMissing) {
    const QByteArray path = qgetenv("PATH");
    qputenv("PATH", folder.path.c_str());
    goTo("Flow");
    qputenv("PATH", path);
    EXPECT_THAT(labels("flow"), HasSubstr("install Graphviz"));
}

TEST_F(RecordingWindow, MemoryLeadsToTheLineThatRaisedThePeak) {
    click(find("peak_bytes"));
    EXPECT_THAT(shown("raised", {"Line", "Function", "Raised (sampled)"}),
                ElementsAre("job.py:7 | main | 30.0 MiB", "job.py:4 | main | 5.0 MiB"));
    EXPECT_EQ(find<CodeListing>()->figuresOf(sourceLine()).front(), "30.0 MiB");
    EXPECT_THAT(shown("main", {"Created at", "Bytes (est.)"}), ElementsAre("job.py:4 | 4.0 MiB"));
    clickRow("main", "job.py:4");
    EXPECT_EQ(sourceLine(), 4);
}

TEST_F(RecordingWindow, ADraggedRangeNarrowsTheSamplesAndLeavesOutWhatItCannotNarrow) {
    goTo("Timeline");
    auto* chart = find<TimeChart>();
    QTest::mousePress(chart->focusProxy(), Qt::LeftButton, {}, chart->positionOf(2.5));
    QTest::mouseRelease(chart->focusProxy(), Qt::LeftButton, {}, chart->positionOf(5));
    settle();
    goTo("Lines");
    const auto rows = shown("main", {"Line", "Self (sampled)", "Table calls"});
    EXPECT_EQ(rows[0], "job.py:7 | 2.0 s | –");
    EXPECT_THAT(rows[1], ::testing::MatchesRegex("job.py:2 \\| (49|50|51). ms \\| –"));
    EXPECT_THAT(rows, Not(::testing::Contains(HasSubstr("job.py:8"))));
    press(Qt::Key_Escape);
    EXPECT_EQ(shown("main", {"Line", "Self (sampled)", "Table calls"})[1], "job.py:2 | 3.0 s | 30");
}

TEST_F(RecordingWindow, TheKeysGoThroughEveryPageOfTheSidebar) {
    std::vector<std::string> pages;
    for (int i = 0; i < 7; ++i) {
        press(Qt::Key_Tab, Qt::ControlModifier);
        pages.push_back(page());
    }
    EXPECT_THAT(pages,
                ElementsAre("Flame", "Stacks", "Lines", "Functions", "Libraries", "Timeline", "Methods"));
    press(Qt::Key_5, Qt::ControlModifier);
    EXPECT_EQ(page() + find<QListWidget>("sidebar")->currentItem()->text().trimmed().toStdString(),
              "FunctionsCode");
}

TEST_F(RecordingWindow, AProcessHasItsOwnCostliestRows) {
    goTo("Processes");
    EXPECT_EQ(shown("costliest", {"Line", "Self (sampled)"}).front(), "job.py:7 | 4.0 s");
}

}  // namespace
}  // namespace stagescope::testing
