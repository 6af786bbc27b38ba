#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QDropEvent>
#include <QHelpEvent>
#include <QLabel>
#include <QListWidget>
#include <QMimeData>
#include <QPushButton>
#include <QSplitter>
#include <QTest>
#include <QThread>
#include <QToolTip>

#include "tests/views/window_fixture.h"
#include "views/widgets/plain_text.h"

namespace stagescope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST_F(Window, OpensAFolderFromTheStartPageAndRemembersIt) {
    writeSmallPipeline(folder);
    click(find<QPushButton>("openFolder"));
    answerFileDialog(folder.path);
    EXPECT_THAT(labels("summary"), HasSubstr("2 stages · 3 processes · 1,453 calls"));
    EXPECT_THAT(labels("totals"), HasSubstr("Process time\n12.0 s\nTime in Daf\n7.3 s"));
    EXPECT_THAT(shown("stages", {"Stage", "Process time", "Time in Daf"}),
                ElementsAre("read | 4.0 s | 1.8 s", "count | 8.0 s | 5.6 s"));

    press(Qt::Key_W, Qt::ControlModifier);
    auto* recent = find<QListWidget>();
    click(recent->viewport(), recent->visualItemRect(recent->item(0)).center());
    EXPECT_THAT(labels("summary"), HasSubstr("1,453 calls"));
}

TEST_F(Window, OpensTheSampleAndADroppedFolder) {
    click(find<QPushButton>("openSample"));
    EXPECT_THAT(shown("stages", {"Stage"}), ElementsAre("load", "clean", "tabulate", "report"));

    writeSmallPipeline(folder);
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(qtText(folder.path.native()))});
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.get(), &enter);
    QApplication::sendEvent(window.get(), &drop);
    settle();
    EXPECT_THAT(shown("stages", {"Stage"}), ElementsAre("read", "count"));
}

TEST_F(Window, SortsMethodsByValue) {
    openSmallPipeline();
    goTo("Methods");
    EXPECT_THAT(shown("main", {"Method", "Time"}),
                ElementsAre("select_where | 6.5 s", "append | 500 ms", "__init__ | 350 ms"));
    EXPECT_THAT(shown("callSites", {"Call site", "Calls"}),
                ElementsAre("etl.count:9 | 300", "etl.read:12 | 2"));
    EXPECT_THAT(shown("byStage", {"Stage", "Time"}), ElementsAre("count | 5.5 s", "read | 1.0 s"));
    EXPECT_THAT(shown("ranOn", {"Created at", "Calls"}), ElementsAre("etl.count:3 | 300", "etl.read:4 | 2"));
    clickHeader("main", "Calls");
    EXPECT_THAT(shown("main", {"Calls"}), ElementsAre("1,000", "302", "151"));
    clickHeader("main", "Time");
    clickHeader("main", "Time");
    EXPECT_THAT(shown("main", {"Time"}), ElementsAre("350 ms", "500 ms", "6.5 s"));
}

TEST_F(Window, DrillsFromACreationLineIntoItsOpsAndBack) {
    openSmallPipeline();
    clickRow("topTables", "etl.count:3");
    EXPECT_EQ(page(), "Tables");
    EXPECT_THAT(shown("ops", {"Method", "Calls"}), ElementsAre("select_where | 300"));
    clickRow("main", "etl.read:4");
    EXPECT_THAT(shown("ops", {"Method", "Calls"}), ElementsAre("append | 1,000", "select_where | 2"));
    clickRow("ops", "append");
    EXPECT_EQ(page() + currentRow("main"), "Methodsappend");
    press(Qt::Key_Left, Qt::AltModifier);
    EXPECT_EQ(page() + currentRow("main"), "Tablesetl.read:4");
    press(Qt::Key_Right, Qt::AltModifier);
    EXPECT_EQ(page() + currentRow("main"), "Methodsappend");
}

TEST_F(Window, WorksByKeyboardAlone) {
    openSmallPipeline();
    press(Qt::Key_2, Qt::ControlModifier);
    press(Qt::Key_Left, Qt::ControlModifier);
    EXPECT_THAT(shown("main", {"Calls"}), ElementsAre("1,000", "302", "151"));
    press(Qt::Key_F, Qt::ControlModifier);
    type("SELECT");
    press(Qt::Key_Return);
    press(Qt::Key_C, Qt::ControlModifier);
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("\nselect_where\t302\t6.5\t"));
    press(Qt::Key_Tab);
    press(Qt::Key_Down);
    press(Qt::Key_Return);
    EXPECT_EQ(page() + currentRow("main"), "Call sitesetl.read:12");
    press(Qt::Key_Escape);
    EXPECT_EQ(shown("main", {"Calls"}).size(), 5);
}

TEST_F(Window, ALinkClearsAFilterThatWouldHideItsRow) {
    openSmallPipeline();
    goTo("Methods");
    press(Qt::Key_F, Qt::ControlModifier);
    type("append");
    clickRow("ranOn", "etl.read:4");
    EXPECT_EQ(currentRow("main"), "etl.read:4");
    press(Qt::Key_F, Qt::ControlModifier);
    type("nothing");
    EXPECT_THAT(labels("main"), HasSubstr("No row matches “nothing”."));
}

TEST_F(Window, GroupsCallSitesByModule) {
    openSmallPipeline();
    goTo("Call sites");
    choose("grouping", "By module");
    clickRow("main", "etl.count");
    EXPECT_THAT(shown("tablesMade", {"Created at", "Tables"}), ElementsAre("etl.count:3 | 150"));
    press(Qt::Key_Left);
    EXPECT_THAT(shown("main", {"Call site", "Calls"}),
                ElementsAre("etl.count | 450", "etl.read | 1,003", "etl.read:12 | 2", "etl.read:6 | 1,000",
                            "etl.read:4 | 1"));
}

TEST_F(Window, ABarHasATooltipAndListsItsCreationLines) {
    openSmallPipeline();
    goTo("Rows and columns");
    auto* plot = find<PlotPanel>("byRows");
    QWidget* canvas = plot->childAt(plot->barPosition(3, 1));
    const QPoint bar = canvas->mapFrom(plot, plot->barPosition(3, 1));
    QHelpEvent hover(QEvent::ToolTip, bar, canvas->mapToGlobal(bar));
    QApplication::sendEvent(canvas, &hover);
    EXPECT_THAT(QToolTip::text().toStdString(), HasSubstr("≤10k\nread: 1"));
    click(canvas, bar);
    EXPECT_THAT(shown("inBand", {"Created at", "Stage", "Most rows"}),
                ElementsAre("etl.read:4 | read | 5,000"));
}

TEST_F(Window, ComparesStages) {
    openSmallPipeline();
    goTo("Compare");
    EXPECT_THAT(
        shown("main", {"Method", "read", "count", "Difference", "Ratio"}),
        ElementsAre("select_where | 1.0 s | 5.5 s | +4.5 s | 5.50×", "append | 500 ms | – | -500 ms | –",
                    "__init__ | 250 ms | 100 ms | -150 ms | 0.40×"));
    choose("metric", "Calls");
    click(find<QCheckBox>("asShare"), {8, 8});
    EXPECT_EQ(shown("main", {"Method", "read", "count"}).front(), "append | 99.7% | –");
    choose("rows", "Rows and columns");
    EXPECT_EQ(shown("main", {"Size", "read", "count"}).front(), "≤10 | 0% | 100%");
    EXPECT_EQ(find<PlotPanel>("chart")->table()->rowCount(), 7);
}

TEST_F(Window, AmongManyStagesAChartStaysReadableAndTwoCanBePicked) {
    for (int i = 10; i < 50; ++i)
        ProfileText{
            "s" + std::to_string(i), i, {{"etl:1", "append", i, i * 1.0}, {"etl:2", "__init__", 2}}, 60}
            .writeTo(folder);
    open(folder.path);
    const auto pickTwo = [this] {
        auto* list = find<QListWidget>("stages");
        click(list->viewport(), list->visualItemRect(list->item(1)).center());
        QTest::mouseClick(list->viewport(), Qt::LeftButton, Qt::ControlModifier,
                          list->visualItemRect(list->item(3)).center());
        click(find("onlyThese"));
    };
    goTo("Compare");
    EXPECT_EQ(linesOf(*find<PlotPanel>("chart")->table()).front(), "s49 | 49.0 s");
    pickTwo();
    EXPECT_THAT(shown("main", {"s11", "s13", "Difference"}), ::testing::Contains("11.0 s | 13.0 s | +2.0 s"));
    goTo("Rows and columns");
    EXPECT_EQ(linesOf(*find<PlotPanel>("byRows")->table()).front(), "≤10 | 80");
    pickTwo();
    EXPECT_EQ(linesOf(*find<PlotPanel>("byRows")->table()).front(), "≤10 | 2 | 2");
}

TEST_F(Window, TheStageAndTheTicksNarrowEveryPage) {
    openSmallPipeline();
    choose("stageSelector", "count");
    goTo("Processes");
    EXPECT_THAT(shown("main", {"Process", "Process time", "Time in Daf"}),
                ElementsAre("11 | 6.0 s | 4.1 s", "12 | 2.0 s | 1.5 s"));
    click(grid("main")->viewport(), {9, 10});
    EXPECT_THAT(labels("summary"), HasSubstr("1 of 3 processes · 150 calls"));
    goTo("Methods");
    EXPECT_THAT(shown("main", {"Method", "Calls"}), ElementsAre("select_where | 100", "__init__ | 50"));
    goTo("Processes");
    click(find("untickAll"));
    for (const char* title : {"Overview", "Rows and columns", "Compare", "Tables", "Methods"}) goTo(title);
    EXPECT_THAT(labels("main"), HasSubstr("No process is ticked"));
}

TEST_F(Window, ADamagedFileGetsABannerThatLeadsToItsProblem) {
    folder.write("daffodil_profile_<b>.md", "");
    openSmallPipeline();
    EXPECT_THAT(labels("problemsBanner"),
                HasSubstr("incomplete. daffodil_profile_<b>.md:1: the file is empty."));
    click(find("bannerButton"));
    EXPECT_THAT(shown("main", {"File", "Line", "Cause"}),
                ElementsAre("daffodil_profile_<b>.md | 1 | the file is empty"));
}

TEST_F(Window, AFailedOrCancelledLoadKeepsTheOpenRun) {
    openSmallPipeline();
    open(folder.path / "missing");
    EXPECT_THAT(labels("failure"), HasSubstr("missing: cannot be opened"));
    window->session().open({.paths = {folder.path / "daffodil_profile_read_node_10.md"}});
    find<QPushButton>("cancelLoading")->click();
    settle();
    EXPECT_THAT(labels("summary"), HasSubstr("1,453 calls"));
}

TEST_F(Window, AnySlowWorkShowsLifeAndCanBeCancelled) {
    openSmallPipeline();
    Job slow;
    QString outcome;
    slow.start(
        [](Progress& progress) {
            while (!progress.cancelled()) QThread::msleep(5);
            return 0;
        },
        [&](int) { outcome = "done"; }, [&](const QString& sentence) { outcome = sentence; });
    auto* cancel = window->findChild<QPushButton*>("cancelLoading");
    ASSERT_TRUE(waitUntil([&] { return cancel->isVisible(); }));
    cancel->click();
    EXPECT_EQ(outcome, "Cancelled.");
}

TEST_F(Window, NamesAreNeverReadAsMarkup) {
    ProfileText{"<b>s</b>", 1, {{"<img src=x>:1", "__init__"}}}.writeTo(folder);
    open(folder.path);
    for (const char* title : {"Methods", "Call sites", "Tables", "Compare"}) goTo(title);
    for (const QLabel* label : window->findChildren<QLabel*>()) {
        EXPECT_TRUE(!label->text().contains('<') || label->textFormat() == Qt::PlainText)
            << label->text().toStdString();
    }
    goTo("Call sites");
    EXPECT_THAT(grid("main")->currentIndex().data(Qt::ToolTipRole).toString().toStdString(),
                HasSubstr("&lt;img"));
}

TEST_F(Window, RemembersItsLayout) {
    openSmallPipeline();
    auto* splitter = find<QSplitter>();
    splitter->setSizes({150, 350});
    emit splitter->splitterMoved(150, 1);
    const QList<int> sizes = splitter->sizes();
    window = std::make_unique<MainWindow>();
    window->resize(1280, 720);
    window->show();
    open(folder.path);
    EXPECT_NEAR(find<QSplitter>()->sizes().front(), sizes.front(), 2);
}

}  // namespace
}  // namespace stagescope::testing
