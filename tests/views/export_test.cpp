#include <QCheckBox>
#include <QMenu>
#include <QMessageBox>
#include <QRadioButton>
#include <QSpinBox>
#include <QTextBrowser>
#include <QTimer>

#include "model/report/run_report.h"
#include "tests/views/window_fixture.h"

namespace stagescope::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

TEST_F(Window, TheReportCoversTheWholeRunUnlessToldOtherwise) {
    openSmallPipeline();
    choose("stageSelector", "count");
    press(Qt::Key_E, Qt::ControlModifier);
    EXPECT_THAT(find<QTextBrowser>()->toPlainText().toStdString(),
                ::testing::AllOf(HasSubstr("Counted calls: 1,453."), HasSubstr("__init__")));
    press(Qt::Key_Return);
    answerFileDialog(folder.path / "report.md");
    EXPECT_EQ(folder.read("report.md"), reportFile(scopeOf({folder.path}), {}));

    trigger("exportReport");
    click(find("selectionOnly"), {8, 8});
    click(find<QCheckBox>(), {8, 8});
    find<QSpinBox>()->setValue(1);
    press(Qt::Key_Return);
    answerFileDialog(folder.path / "part.md");
    const std::string report = folder.read("part.md");
    EXPECT_THAT(report, HasSubstr("covers part of the run: stage count, 2 of its 3 processes."));
    EXPECT_THAT(report, HasSubstr("Counted calls: 450."));
    EXPECT_THAT(report, HasSubstr("# Stages compared"));
    EXPECT_THAT(report, Not(HasSubstr("__init__")));
}

TEST_F(Window, ExportsTheCurrentTableAsItIsShown) {
    openSmallPipeline();
    goTo("Methods");
    clickHeader("main", "Calls");
    for (const char* name : {"t.csv", "t.json", "t.md"}) {
        trigger("exportTable");
        answerFileDialog(folder.path / name);
    }
    EXPECT_THAT(folder.read("t.csv"),
                ::testing::ContainsRegex("method,calls,seconds[^\n]*\nappend,1000,0.5,"));
    EXPECT_THAT(folder.read("t.json"), StartsWith("[\n  {\"method\": \"append\", \"calls\": 1000"));
    EXPECT_THAT(folder.read("t.md"), HasSubstr("| `__init__`   |   151 | 350 ms |"));
    trigger("exportCombined");
    answerFileDialog(folder.path / "combined.md");
    EXPECT_EQ(tally::tableCallsOf(scopeOf({folder.path / "combined.md"})).calls(), 1453);
}

TEST_F(Window, ExportsAPlot) {
    openSmallPipeline();
    auto* plots = window->findChild<QMenu*>("exportPlot");
    for (const auto& [name, magic] : {std::pair("p.png", "\x89PNG"), std::pair("p.pdf", "%PDF")}) {
        emit static_cast<QMenu*>(plots->parent())->aboutToShow();
        plots->actions().front()->trigger();
        answerFileDialog(folder.path / name);
        EXPECT_THAT(folder.read(name), StartsWith(magic));
    }
}

TEST_F(Window, AnExportNeverOverwritesAnInput) {
    openSmallPipeline();
    const std::string before = folder.read("daffodil_profile_read_node_10.md");
    trigger("exportCombined");
    QTimer::singleShot(0, [this] { find<QMessageBox>()->button(QMessageBox::Yes)->click(); });
    answerFileDialog(folder.path / "daffodil_profile_read_node_10.md");
    EXPECT_THAT(find<QMessageBox>()->text().toStdString(), HasSubstr("is one of the inputs"));
    EXPECT_EQ(folder.read("daffodil_profile_read_node_10.md"), before);
}

}  // namespace
}  // namespace stagescope::testing
