#include <QAccessible>
#include <QApplication>
#include <QDialogButtonBox>
#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>
#include <QProcess>
#include <QPushButton>
#include <QScopeGuard>
#include <QScrollBar>
#include <QSpinBox>
#include <QTableWidget>
#include <QTextEdit>
#include <QTreeWidget>

#include "model/base/text.h"
#include "tests/views/window_fixture.h"
#include "views/source/code_listing.h"
#include "views/widgets/plain_text.h"

namespace stagescope::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* job = R"(from daffodil.daf import Daf
def main():
    table = Daf(cols=["k"], lol=[[i] for i in range(400)], keyfield="k")
    for key in range(300):
        table.select_where(lambda row: row["k"] == key)
main()
)";

constexpr const char* cellReads = R"(from daffodil.daf import Daf
table = Daf(cols=["k"], lol=[[i] for i in range(30_000)])
total = sum([table[i, "k"].to_value() for i in range(30_000)])
few = Daf(cols=["k"], lol=[[i] for i in range(1500)]).select_where(lambda row: row["k"] == 7)
open("total.txt", "w").write(f"{total} {len(few)}")
)";

class Loop : public Window {
protected:
    CodeListing* code() { return static_cast<CodeListing*>(find("source")->findChild<QPlainTextEdit*>()); }

    void typeStage(const QString& name, const QString& command) {
        trigger("record");
        find<QLineEdit>("workingFolder")->setText(qtText(folder.path.native()));
        auto* list = find<QTableWidget>();
        list->setFocus();
        list->setCurrentCell(list->rowCount() - 1, 0);
        for (const QString& text : {name, command}) {
            type(text.left(1));
            type(text.mid(1));
            press(Qt::Key_Return);
        }
    }

    void record() {
        press(Qt::Key_R, Qt::ControlModifier);
        auto* button = find("startRecording");
        press(Qt::Key_F5);
        ASSERT_TRUE(waitUntil([&] { return button->isEnabled(); }));
        settle();
    }

    void waitForVerdict() {
        ASSERT_TRUE(waitUntil([&] { return find<QPushButton>("stopTuning")->text() == "&Close"; }));
    }

    void tune() {
        click(find("tune"));
        waitForVerdict();
    }

    void applyAndCompare() {
        click(find("applyTuned"));
        click(find("compareTuned"));
        ASSERT_TRUE(
            waitUntil([&] { return page() == "Diff" && !window->findChild<QDialog*>("tuneDialog"); }));
        settle();
    }

    /// As in "kept cell-access at job.py:3".
    std::vector<std::string> candidates() {
        std::vector<std::string> rows;
        for (QTreeWidgetItemIterator row(find<QTreeWidget>("candidates")); *row; ++row)
            rows.push_back(((*row)->text(0) + " " + (*row)->text(1)).toStdString());
        return rows;
    }

    std::string diffShown() { return find<QPlainTextEdit>("diff")->toPlainText().toStdString(); }

    const QString python = qEnvironmentVariable("TEST_PYTHON");
};

TEST_F(Loop, AdviceLeadsToTheLineAndItsRewriteIsAppliedOnRequest) {
    const Path file = folder.write("job.py", replaced(job, "400", "2000"));
    typeStage("search", python + " job.py");
    record();
    clickRow("topAdvice", "key-lookup");
    EXPECT_EQ(page(), "Advice");
    EXPECT_THAT(labels("source"), HasSubstr("job.py:5"));
    EXPECT_THAT(find("finding")->findChild<QTextEdit*>()->toPlainText().toStdString(),
                HasSubstr("none found more than one row"));

    click(find("previewRewrites"));
    ASSERT_TRUE(waitUntil([&] { return find("apply")->isEnabled(); }));
    EXPECT_THAT(find<QDialog>()->findChild<QPlainTextEdit*>("diff")->toPlainText().toStdString(),
                HasSubstr("daf_index.where_equal(table, "));
    EXPECT_THAT(readText(file, maxSourceBytes), ::testing::Not(HasSubstr("daf_shortcuts")));
    click(find("apply"));
    EXPECT_THAT(readText(file, maxSourceBytes), HasSubstr("daf_shortcuts"));
    EXPECT_TRUE(std::filesystem::exists(file.parent_path() / "daf_shortcuts.py"));
    click(find("recordAgain"));
    EXPECT_EQ(page(), "Record");
}

TEST_F(Loop, APatchIsAppliedAndTakenBack) {
    const Path file = folder.write("job.py", cellReads);
    typeStage("read", python + " job.py");
    record();
    goTo("Advice");
    EXPECT_THAT(labels("coverage"), HasSubstr("Costly habits cover"));
    EXPECT_THAT(shown("main", {"Rule"}), ::testing::Not(Contains("equality-filter")));
    click(find("smallFindings"), {8, 8});
    EXPECT_THAT(shown("main", {"Rule", "Fix"}), Contains("equality-filter | patch"));

    clickRow("main", "cell-access");
    click(find("applyPatch"));
    EXPECT_THAT(readText(file, maxSourceBytes), HasSubstr("table.irow_la(i)[table.hd[\"k\"]]"));
    EXPECT_FALSE(find("applyPatch")->isEnabled());
    click(find("undoPatch"));
    EXPECT_EQ(readText(file, maxSourceBytes), cellReads);
    EXPECT_TRUE(find("applyPatch")->isEnabled());

    click(find("applyPatch"));
    folder.write("job.py", "# mine\n");
    click(find("undoPatch"));
    EXPECT_EQ(readText(file, maxSourceBytes), "# mine\n");
}

TEST_F(Loop, TuneGoesFromTheOverviewToItsGainAndOnToAReport) {
    const Path file = folder.write("job.py", cellReads);
    typeStage("read", python + " job.py");
    record();
    tune();
    EXPECT_THAT(labels("tuneDialog"), ::testing::AllOf(HasSubstr("✓ Proven"), HasSubstr("run in turn")));
    EXPECT_THAT(candidates(), Contains("kept cell-access at job.py:3"));
    EXPECT_THAT(diffShown(), HasSubstr("+total = sum([table.irow_la(i)"));
    EXPECT_EQ(readText(file, maxSourceBytes), cellReads);
    applyAndCompare();
    EXPECT_THAT(labels("diffSummary"), HasSubstr("Outputs: 1 identical"));

    trigger("exportShared");
    EXPECT_THAT(labels("shareDialog"), HasSubstr("5 lines of your source code, from job.py"));
    click(find("withSource"), {8, 8});
    EXPECT_THAT(labels("shareDialog"), HasSubstr("no source code"));
    click(find<QDialogButtonBox>()->button(QDialogButtonBox::Save));
    answerFileDialog(folder.path / "report.html");
    EXPECT_THAT(folder.read("report.html"),
                ::testing::AllOf(HasSubstr("Outputs: 1 identical"), ::testing::Not(HasSubstr("range("))));
}

TEST_F(Loop, AProofKeepsTheBaselineThatWasOpen) {
    folder.write("job.py", cellReads);
    typeStage("read", python + " job.py");
    record();
    record();
    goTo("Advice");
    tune();
    click(find("applyTuned"));
    click(find("compareTuned"));
    ASSERT_TRUE(
        waitUntil([&] { return window->session().scope()->run->folder().filename() == "profile_run_3"; }));
    settle();
    EXPECT_THAT(labels("stages"), HasSubstr("profile_run_3 against the baseline profile_run"));
    trigger("exportShared");
    EXPECT_TRUE(find<QAbstractButton>("withProof")->text().endsWith("'profile_run'"));
}

TEST_F(Loop, TuneOffersNoPatchThatChangesAnOutput) {
    folder.write("job.py", std::string(cellReads) + "open('size.txt', 'w').write(open(__file__).read())\n");
    typeStage("read", python + " job.py");
    record();
    goTo("Advice");
    tune();
    EXPECT_THAT(labels("tuneDialog"), HasSubstr("No candidate was kept."));
    EXPECT_THAT(candidates(), Contains("differs cell-access at job.py:3"));
    EXPECT_FALSE(find("applyTuned")->isEnabled());
}

TEST_F(Loop, ApplyAndUndoWorkOnTheTickedPatches) {
    const std::string source =
        std::string(cellReads) + "print(sum([table[j, 0].to_value() for j in range(30_000)]))\n";
    const Path file = folder.write("job.py", source);
    typeStage("read", python + " job.py");
    record();
    tune();
    QTreeWidgetItem* first =
        find<QTreeWidget>("candidates")->findItems("job.py:3", Qt::MatchEndsWith, 1).at(0);
    first->setCheckState(0, Qt::Unchecked);
    EXPECT_THAT(diffShown(),
                ::testing::AllOf(HasSubstr("irow_la(j)"), ::testing::Not(HasSubstr("irow_la(i)"))));
    click(find("applyTuned"));
    EXPECT_EQ(readText(file, maxSourceBytes),
              replaced(source, "table[j, 0].to_value()", "table.irow_la(j)[0]"));
    click(find("undoTuned"));
    EXPECT_EQ(readText(file, maxSourceBytes), source);

    folder.write("job.py", "# mine\n");
    click(find("applyTuned"));
    EXPECT_EQ(readText(file, maxSourceBytes), "# mine\n");
    EXPECT_THAT(labels("tuneDialog"), HasSubstr("has been edited since"));
}

TEST_F(Loop, StopEndsTheSearchWithWhatIsProven) {
    folder.write("job.py",
                 std::string(cellReads) + "import os, time; time.sleep(999 * os.path.exists('slow'))\n");
    typeStage("read", python + " job.py");
    record();
    folder.write("slow", "");
    click(find("tune"));
    ASSERT_TRUE(waitUntil([&] { return !candidates().empty(); }));
    click(find("stopTuning"));
    waitForVerdict();
    EXPECT_THAT(labels("tuneDialog"), HasSubstr("The search was interrupted."));
    EXPECT_THAT(candidates(), Contains("untried cell-access at job.py:3"));
}

TEST_F(Loop, RecordIsFilledInFromOnesOwnRunAndFromNoOther) {
    folder.write("my job.py", "import os; print('size', os.environ['COLUMNS'])");
    QProcess recorder;
    recorder.setWorkingDirectory(qtText(folder.path.native()));
    recorder.start("env", {"COLUMNS=42", qEnvironmentVariable("STAGESCOPE"), "record", "--dir", "mine",
                           "--repeat", "1", "--", python, "my job.py"});
    ASSERT_TRUE(recorder.waitForFinished(60'000));
    openSmallPipeline();
    goTo("Record");
    EXPECT_EQ(find<QTableWidget>()->rowCount(), 1);

    open(folder.path / "mine");
    goTo("Record");
    EXPECT_EQ(find<QTableWidget>()->item(0, 1)->text(), python + " 'my job.py'");
    EXPECT_EQ(find<QSpinBox>("repeats")->value(), 1);
    record();
    EXPECT_THAT(labels("diffSummary"), HasSubstr("Outputs: 1 identical"));
}

TEST_F(Loop, TuneAsksBeforeItRunsWithAnotherVariable) {
    folder.write("job.py", std::string(cellReads) + "import os; os.getenv('TARGET')\n");
    typeStage("read", python + " job.py");
    record();
    qputenv("TARGET", "prod");
    const auto restore = qScopeGuard([] { qunsetenv("TARGET"); });
    click(find("tune"));
    EXPECT_THAT(labels("permissionQuestion"), HasSubstr("The variable TARGET is not as in the recording"));
    press(Qt::Key_Return);
    EXPECT_EQ(window->findChild<QDialog*>("tuneDialog"), nullptr);

    click(find("tune"));
    click(find("givePermission"));
    waitForVerdict();
    EXPECT_THAT(labels("tuneDialog"), HasSubstr("✓ Proven"));
}

TEST_F(Loop, OutputsElsewhereAreComparedAndRemembered) {
    folder.write("job.py", "open('.kept \"aside\".txt', 'w').close(), open('.other', 'w').close()");
    typeStage("save", python + " job.py");
    const QString patterns = R"(".kept """aside""".txt" .oth*)";
    find<QTableWidget>()->item(0, 2)->setText(patterns);
    record();
    record();
    EXPECT_THAT(labels("diffSummary"), HasSubstr("Outputs: 2 identical"));
    window = std::make_unique<MainWindow>();
    EXPECT_EQ(window->findChild<QTableWidget*>()->item(0, 2)->text(), patterns);
}

TEST_F(Loop, TabGoesFromOneStageToTheNextAndTheListIsLockedWhileTheyRun) {
    trigger("record");
    find<QLineEdit>("workingFolder")->setText(qtText(folder.path.native()));
    for (const QString text : {"one", "sleep 60", "two", "true"}) {
        type(text.left(1));
        type(text.mid(1));
        press(Qt::Key_Tab);
    }
    auto* list = find<QTableWidget>();
    press(Qt::Key_F5);
    ASSERT_EQ(list->rowCount(), 3);
    EXPECT_EQ(list->item(1, 0)->text() + " " + list->item(1, 1)->text(), "two true");
    list->setFocus();
    type("x");
    press(Qt::Key_Delete);
    EXPECT_EQ(list->item(0, 0)->text(), "one");
    EXPECT_TRUE(list->isEnabled());
    click(find("stopRecording"));
    EXPECT_TRUE(waitUntil([&] { return find("startRecording")->isEnabled(); }));
}

TEST_F(Loop, AFileEditedDuringThePreviewIsNotOverwritten) {
    const Path file = folder.write("job.py", replaced(job, "400", "2000"));
    typeStage("search", python + " job.py");
    record();
    goTo("Advice");
    click(find("previewRewrites"));
    ASSERT_TRUE(waitUntil([&] { return find("apply")->isEnabled(); }));
    folder.write("job.py", "# mine\n");
    click(find("apply"));
    EXPECT_EQ(readText(file, maxSourceBytes), "# mine\n");
    EXPECT_FALSE(find("apply")->isEnabled());
}

TEST_F(Loop, TheSecondClickOnALinkDoesNotActOnThePageThatItOpened) {
    openSmallPipeline();
    goTo("Methods");
    const std::string first = currentRow("main");
    QTableView* methods = grid("main");
    const QPointF second = methods->visualRect(methods->model()->index(1, 0)).center();
    QMouseEvent click(QEvent::MouseButtonDblClick, second, second, Qt::LeftButton, Qt::LeftButton, {});
    click.setTimestamp(3'600'000);
    QApplication::sendEvent(methods->viewport(), &click);
    EXPECT_EQ(currentRow("main"), first);
}

TEST_F(Loop, EveryControlHasAnAccessibleName) {
    folder.write("job.py", job);
    typeStage("search", python + " job.py");
    record();
    for (const QString opener : {"previewRewrites", "exportReport"}) {
        goTo("Advice");
        opener == "exportReport" ? trigger(opener) : click(find(opener));
        for (QWidget* widget : window->findChildren<QWidget*>()) {
            const bool isPart = widget->parent()->inherits("QAbstractSpinBox") ||
                                widget->parent()->inherits("QComboBoxPrivateContainer") ||
                                widget->parent()->inherits("QTabBar") || widget->inherits("QTabWidget");
            if ((widget->focusPolicy() & Qt::TabFocus) == 0 || widget->focusProxy() || isPart) continue;
            EXPECT_FALSE(QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
                << widget->metaObject()->className() << " in " << widget->parent()->metaObject()->className()
                << " " << widget->parent()->objectName().toStdString();
        }
        find<QDialog>()->reject();
    }
}

TEST_F(Loop, RecordsFindsTheLineAndProvesTheFix) {
    const std::string slow = replaced(job, "400", "20000");
    folder.write("job.py", slow);
    typeStage("search", python + " job.py");
    record();
    clickRow("topSites", "job.py:5");
    EXPECT_THAT(labels("source"),
                ::testing::AllOf(HasSubstr("job.py:5 in main"), HasSubstr("the code that ran")));
    EXPECT_EQ(code()->figuresOf(5).last(2), QStringList({"300", "300"}));
    press(Qt::Key_F8);
    EXPECT_NE(code()->currentLine(), 5);
    EXPECT_THAT(labels("source"), HasSubstr("job.py:" + std::to_string(code()->currentLine()) + " in "));

    folder.write("job.py", "# fixed\n" + replaced(slow, "select_where(lambda row: row[\"k\"] == key)",
                                                  "select_record(key)"));
    record();
    EXPECT_EQ(page(), "Diff");
    EXPECT_THAT(labels("diffSummary"), HasSubstr("Faster: search"));
    EXPECT_THAT(shown("main", {"Line before", "Line after", "Method", "Verdict"}),
                ElementsAre("job.py:5 | – | select_where | gone", "– | job.py:6 | select_record | new",
                            "job.py:3 | job.py:4 | __init__ | unconfirmed"));
    EXPECT_THAT(labels("source"),
                ::testing::AllOf(HasSubstr("Baseline source: job.py:5"), HasSubstr("the code that ran")));
    EXPECT_EQ(code()->toPlainText().trimmed(), qtText(slow).trimmed());
    trigger("exportDiff");
    answerFileDialog(folder.path / "diff.md");
    EXPECT_THAT(folder.read("diff.md"), HasSubstr("- Faster: search"));

    goTo("Processes");
    press(Qt::Key_Space);
    goTo("Diff");
    EXPECT_THAT(labels("diffSummary"),
                ::testing::AllOf(HasSubstr("unticked"), ::testing::Not(HasSubstr("Elapsed"))));
    EXPECT_THAT(shown("stages", {"Verdict"}), ElementsAre("incomplete"));
    goTo("Methods");
    EXPECT_THAT(labels("main"), HasSubstr("No process is ticked"));
    goTo("Diff");

    trigger("dropBaseline");
    EXPECT_EQ(page(), "Overview");
    trigger("openBaseline");
    answerFileDialog(folder.path / "profile_run");
    EXPECT_EQ(page(), "Diff");

    window = std::make_unique<MainWindow>();
    EXPECT_EQ(window->findChild<QTableWidget*>()->item(0, 0)->text(), "search");
}

TEST_F(Loop, StopsAStageAndSkipsTheRest) {
    typeStage(
        "slow",
        python + " -c 'from daffodil.daf import Daf; import time; Daf(); print(6 * 7); time.sleep(99)'");
    typeStage("next", "touch ran");
    press(Qt::Key_F5);
    ASSERT_TRUE(waitUntil([&] { return find<QPlainTextEdit>("output")->toPlainText().contains("\n42"); }));
    click(find("stopRecording"));
    ASSERT_TRUE(waitUntil([&] { return window->session().scope() != nullptr; }));
    EXPECT_EQ(page() + find<QTableWidget>()->item(0, 3)->text().toStdString(), "Recordstopped");
    EXPECT_THAT(labels("problemsBanner"), HasSubstr("Stage slow failed"));
    EXPECT_THAT(labels("summary"), HasSubstr("1 call"));
    EXPECT_FALSE(std::filesystem::exists(folder.path / "ran"));
}

TEST_F(Loop, AsksOnceWhichFileIsMeantAndOpensItInTheEditor) {
    folder.write("run/daffodil_profile_s.md", ProfileText{"s", 1, {{"$(x) y.py:5", "select_where"}}}.text());
    folder.write("a/$(x) y.py", replaced(job, "main", "other"));
    const Path file = folder.write("b/$(x) y.py", job);
    open(folder.path / "run");
    goTo("Call sites");
    EXPECT_THAT(labels("source"), HasSubstr("2 files could be"));
    click(find("locate"));
    find<QMenu>("candidates")->actions().at(1)->trigger();
    find<QMenu>("candidates")->close();
    open(folder.path / "run");
    goTo("Call sites");
    choose("grouping", "By function");
    EXPECT_THAT(shown("main", {"Call site"}), ElementsAre("main ($(x) y.py)", "$(x) y.py:5"));

    press(Qt::Key_F4);
    find<QInputDialog>()->setTextValue("touch {file}:{line}");
    press(Qt::Key_Return);
    EXPECT_TRUE(waitUntil([&] { return std::filesystem::exists(file.string() + ":5"); }));
}

TEST_F(Loop, AnOpenFolderFollowsItsFilesAndKeepsThePlace) {
    ProfileText profile;
    for (int line = 1; line <= 80; ++line)
        profile.calls.push_back({"m:" + std::to_string(line), "col", line});
    const Path file = profile.writeTo(folder);
    window->session().open({.paths = {folder.path}});
    settle();
    goTo("Call sites");
    clickHeader("main", "Calls");
    clickRow("main", "m:30");
    const int scroll = grid("main")->verticalScrollBar()->value();
    const auto says = [&](const char* widget, const char* text) {
        return waitUntil([&] {
            return window->findChild<QWidget*>(widget)->isVisible() &&
                   labels(widget).find(text) != std::string::npos;
        });
    };

    ProfileText{"later", 2, {{"m:30", "col", 1}}}.writeTo(folder);
    ASSERT_TRUE(says("summary", "2 stages · 2 processes · 3,241 calls"));
    settle();
    EXPECT_EQ(page() + currentRow("main"), "Call sitesm:30");
    EXPECT_EQ(shown("main", {"Calls"}).front(), "80");
    EXPECT_EQ(grid("main")->verticalScrollBar()->value(), scroll);
    EXPECT_THAT(shown("byStage", {"Stage", "Calls"}), Contains("later | 1"));

    std::filesystem::resize_file(file, 900);
    ASSERT_TRUE(says("problemsBanner", "pending"));
    EXPECT_THAT(labels("summary"), HasSubstr("3,241 calls"));
    ASSERT_TRUE(says("summary", "· 1 call"));
    EXPECT_THAT(labels("problemsBanner"), HasSubstr("The figures are incomplete"));
}

}  // namespace
}  // namespace stagescope::testing
