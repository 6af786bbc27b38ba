#include <QHeaderView>
#include <QLineEdit>
#include <QProcess>
#include <QTest>

#include "model/base/text.h"
#include "tests/support/traces.h"
#include "tests/views/window_fixture.h"
#include "views/plot/time/time_chart.h"
#include "views/widgets/plain_text.h"

namespace stagescope::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class IoWindow : public Window {
protected:
    /// One column of the events, fetched as scrolling to them would.
    std::vector<std::string> events(int column, int first, int count) {
        const QAbstractItemModel* model = find("eventList")->findChild<QTableView*>()->model();
        std::vector<std::string> cells;
        for (int row = first; row < first + count; ++row) {
            EXPECT_TRUE(waitUntil([&] { return model->index(row, column).data().isValid(); }));
            cells.push_back(model->index(row, column).data().toString().toStdString());
        }
        return cells;
    }
};

TEST_F(IoWindow, DrillsFromAFileToItsEventsOnARealTrace) {
    folder.write("job.py",
                 "import os\nfrom daffodil.daf import Daf\nDaf()\nfile = os.open('blocks.bin', os.O_RDWR | "
                 "os.O_CREAT)\n"
                 "for size in (10, 2000, 300000): os.write(file, b'x' * size)\nos.close(file)\n");
    QProcess record;
    record.setWorkingDirectory(qtText(folder.path.native()));
    record.start(qEnvironmentVariable("STAGESCOPE"), {"record", "--io", "--dir", "run", "--stage", "a b",
                                                      "--", qEnvironmentVariable("TEST_PYTHON"), "job.py"});
    ASSERT_TRUE(record.waitForFinished(60'000) && record.exitCode() == 0)
        << record.readAllStandardError().toStdString();
    open(folder.path / "run");
    EXPECT_THAT(shown("stages", {"Stage", "Processes"}), ElementsAre("a b | 1"));
    EXPECT_THAT(labels("totals"), HasSubstr("295 KiB"));
    EXPECT_THAT(labels("totals"), ::testing::AllOf(HasSubstr("Time in Daf"), HasSubstr("Time in I/O")));

    goTo("Files");
    EXPECT_THAT(shown("main", {"File"}),
                ::testing::AllOf(Contains("(Python's own files)"), ::testing::SizeIs(::testing::Le(6))));
    clickRow("main", "blocks.bin");
    EXPECT_THAT(shown("operations", {"Call", "Calls", "Bytes"}), Contains("write | 3 | 295 KiB"));
    clickRow("operations", "write");
    EXPECT_THAT(labels("eventList"), HasSubstr("3 events: write on blocks.bin"));
    EXPECT_THAT(events(4, 0, 3), ElementsAre("10", "2,000", "300,000"));
    EXPECT_THAT(shown("fields", {"Field", "Value"}),
                Contains(::testing::MatchesRegex("args.fhash \\| blocks.bin \\([0-9a-f]+\\)")));

    find<QLineEdit>("query")->setFocus();
    type("ret >");
    press(Qt::Key_Return);
    EXPECT_THAT(labels("eventList"), HasSubstr("at column 6"));
    type(" 100");
    press(Qt::Key_Return);
    EXPECT_THAT(labels("eventList"), HasSubstr("2 events"));
    EXPECT_FALSE(find("filter")->isEnabled());

    goTo("Files");
    press(Qt::Key_D, Qt::ControlModifier);
    press(Qt::Key_Left, Qt::AltModifier);
    press(Qt::Key_Left, Qt::AltModifier);
    EXPECT_THAT(labels("eventList"), HasSubstr("2 events: write on blocks.bin"));
    trigger("exportTable");
    answerFileDialog(folder.path / "events.csv");
    EXPECT_THAT(readText(folder.path / "events.csv", 1U << 20U),
                ::testing::ContainsRegex("write,2000,.*blocks.bin\n.*write,300000,"));

    goTo("Transfer sizes");
    EXPECT_THAT(currentRow("main"), ::testing::Not(HasSubstr("0 B")));
}

TEST_F(IoWindow, SortsEventsByAFigureOrAName) {
    std::string text;
    for (int i = 0; i < 1000; ++i)
        text += call("POSIX", i % 3 == 0 ? "write" : "read", i * 10'000, 100,
                     R"("ret":)" + std::to_string(i * 7 % 1000));
    open(folder.write("job-1.pfw.gz", gzipped(text)));
    goTo("Events");
    QHeaderView* header = find("eventList")->findChild<QTableView*>()->horizontalHeader();
    const auto sortBy = [&](int section) {
        click(header->viewport(), {header->sectionViewportPosition(section) + 20, 8});
    };
    sortBy(4);
    EXPECT_THAT(events(4, 0, 3), ElementsAre("999", "998", "997"));
    sortBy(4);
    EXPECT_THAT(events(4, 998, 2), ElementsAre("998", "999"));
    sortBy(3);
    EXPECT_THAT(events(3, 665, 2), ElementsAre("read", "write"));
    EXPECT_THAT(events(4, 666, 2), ElementsAre("0", "21"));
}

TEST_F(IoWindow, ADraggedRangeNarrowsTheOtherPagesAndProfilePagesAreHidden) {
    std::string text;
    for (int i = 0; i < 1000; ++i)
        text += call("POSIX", i < 500 ? "read" : "write", i * 10'000, 100, R"("ret":)" + std::to_string(i));
    open(folder.write("job-1.pfw.gz", gzipped(text)));
    EXPECT_THROW(goTo("Methods"), std::runtime_error);
    goTo("Events");
    EXPECT_THAT(events(4, 998, 2), ElementsAre("998", "999"));

    goTo("Timeline");
    auto* timeline = find<TimeChart>();
    auto* canvas = timeline->focusProxy();
    QTest::mousePress(canvas, Qt::LeftButton, {}, timeline->positionOf(6));
    QTest::mouseRelease(canvas, Qt::LeftButton, {}, timeline->positionOf(8));
    settle();
    goTo("I/O calls");
    EXPECT_THAT(shown("main", {"Call", "Calls"}),
                ElementsAre(::testing::MatchesRegex("write \\| (19.|20.)")));
    press(Qt::Key_D, Qt::ControlModifier);
    EXPECT_THAT(labels("eventList"), ::testing::ContainsRegex("(19.|20.) events: write"));
    press(Qt::Key_Escape);
    EXPECT_THAT(labels("eventList"), HasSubstr("500 events"));

    goTo("Timeline");
    canvas->setFocus();
    for (const Qt::Key key : {Qt::Key_Plus, Qt::Key_Left, Qt::Key_Return}) press(key);
    EXPECT_THAT(labels("summary"), HasSubstr("500 traced calls"));
}

}  // namespace
}  // namespace stagescope::testing
