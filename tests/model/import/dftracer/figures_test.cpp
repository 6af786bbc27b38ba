// Traces on which a plausible reading gives a wrong figure.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "model/base/text.h"
#include "model/io/events.h"
#include "model/io/timeline.h"
#include "model/queries/run_views.h"
#include "model/queries/views.h"
#include "model/run/completeness.h"
#include "model/trace/reader.h"
#include "tests/support/traces.h"

namespace stagescope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

constexpr std::int64_t today = 1'700'000'000'000'000;

class IoFigures : public ::testing::Test {
protected:
    [[nodiscard]] std::vector<std::string> shown(std::string_view view,
                                                 const std::vector<std::string>& columns) const {
        return linesOf(findView(view).build(scopeOf({folder.path})), columns);
    }

    [[nodiscard]] std::vector<std::string> events(const io::Focus& focus,
                                                  const std::vector<std::string>& columns) const {
        const Scope scope = scopeOf({folder.path});
        Progress progress;
        return linesOf(
            io::eventsTable(io::tracesOf(scope), io::findEvents(io::tracesOf(scope), focus, "", progress),
                            today * 1000),
            columns);
    }

    static std::string read(std::int64_t start, std::string_view file = "/a", int pid = 1) {
        return call("POSIX", "read", start, 10, fmt::format(R"("fname":"{}","ret":100)", file), pid);
    }

    static std::string mark(std::string_view name, std::int64_t time) {
        return call("dftracer", name, time, 0);
    }

    TemporaryFolder folder;
};

TEST_F(IoFigures, ATraceWithoutSizesHasNoneInAnyView) {
    folder.write("job.pfw", call("POSIX", "write", today, 10) + call("POSIX", "close", today + 20, 10));
    EXPECT_THAT(shown("io-calls", {"name", "bytes", "failures"}),
                ElementsAre("close | 0 B | –", "write | – | –"));
    for (const char* view : {"io-files", "io-callers", "stages", "processes"})
        EXPECT_THAT(shown(view, {"bytes_written"}), ElementsAre("–")) << view;
    EXPECT_THAT(shown("stages", {"bytes", "bandwidth", "files", "hosts"}), ElementsAre("– | – | – | –"));
    EXPECT_THAT(shown("io-sizes", {"band", "calls", "bytes"}), ElementsAre("– | 1 | –"));
    EXPECT_THAT(shown("problems", {"cause"}), ElementsAre(HasSubstr("DFTRACER_INC_METADATA=1")));
    const Scope scope = scopeOf({folder.path});
    Progress progress;
    EXPECT_TRUE(std::isnan(io::timelineOf(io::tracesOf(scope), io::tracesOf(scope).span(), 1, progress)
                               .bytesWrittenPerSecond[0]));
}

TEST_F(IoFigures, AKnownSizeDoesNotHideALostOne) {
    folder.write("job-1.pfw", read(today));
    folder.write("job-2.pfw", call("POSIX", "read", today, 10, "", 2));
    EXPECT_THAT(shown("stages", {"bytes_read"}), ElementsAre("–"));
    EXPECT_THAT(shown("processes", {"pid", "bytes_read"}), UnorderedElementsAre("1 | 100 B", "2 | –"));
}

TEST_F(IoFigures, AStageHasNoFiguresOfAKindThatWasNotRecordedForIt) {
    writeSmallPipeline(folder);
    folder.write("copy-1.pfw", read(today));
    const auto totals = [&](const std::string& stage) {
        return linesOf(totalsTable(scopeOf({folder.path}, {stage})),
                       {"elapsed_seconds", "calls", "bytes_read", "files"});
    };
    EXPECT_THAT(totals("copy"), ElementsAre("10.0 µs | – | 100 B | 1"));
    EXPECT_THAT(totals("read"), ElementsAre(::testing::MatchesRegex("[1-9].* s \\| [0-9,]+ \\| – \\| –")));
    EXPECT_EQ(findView("io-sizes").build(scopeOf({folder.path}, {"read"})).rowCount(), 0);
    EXPECT_EQ(findView("sizes").build(scopeOf({folder.path}, {"copy"})).rowCount(), 0);
}

TEST_F(IoFigures, AggregatesGiveAFigureOnlyWhereTheyDetermineIt) {
    const std::vector<std::tuple<std::string, std::string, std::string>> cases = {
        {"fread", R"("ret_min":1,"ret_max":9,"ret_sum":20,"size_min":4,"size_max":4,"size_sum":16)",
         "80 B | 0"},
        {"fread", R"("ret_min":2,"ret_max":2,"ret_sum":8,"size_min":1,"size_max":9,"size_sum":20)",
         "40 B | 0"},
        {"fread", R"("ret_min":1,"ret_max":9,"ret_sum":20,"size_min":1,"size_max":9,"size_sum":20)", "– | 0"},
        {"lseek", R"("ret_min":-1,"ret_max":-1,"ret_sum":-4)", "0 B | 4"},
        {"close", R"("ret_min":-1,"ret_max":0,"ret_sum":-3)", "0 B | 3"},
        {"read", R"("ret_min":-1,"ret_max":50,"ret_sum":98)", "– | –"},
        {"getline", R"("ret_min":-1,"ret_max":20,"ret_sum":59)", "– | 0"},
        {"fgets", R"("ret_len_min":20,"ret_len_max":20,"ret_len_sum":60,"num_sum":400)", "60 B | 0"},
        {"putc", R"("ret_min":10,"ret_max":97,"ret_sum":301)", "4 B | 0"},
        {"puts", R"("ret_min":1,"ret_max":6,"ret_sum":14,"s_len_sum":10)", "14 B | 0"},
        {"write", R"("dur_min":1)", "– | –"}};
    for (const auto& [name, args, expected] : cases) {
        folder.write("job.pfw", fmt::format(R"({{"name":"{}","cat":"STDIO","ts":0,"ph":3,"pid":1,"tid":1,)"
                                            R"("args":{{"dft_cnt":4,"dur_sum":8,{}}}}})",
                                            name, args));
        EXPECT_THAT(shown("io-calls", {"bytes", "failures"}), ElementsAre(expected)) << name << args;
        EXPECT_EQ(shown("problems", {"cause"}).size(), expected.find("–") == std::string::npos ? 0 : 1)
            << args;
    }
}

TEST_F(IoFigures, EventsWithNoStartCountButAreOffTheTimeAxis) {
    folder.write("job.pfw", read(0) + read(today) + read(0) + read(today + 1'999'990) +
                                call("POSIX", "read", 0, today + 5, R"("ret":100)"));
    EXPECT_THAT(shown("stages", {"elapsed_seconds", "seconds", "io_seconds", "io_calls", "bytes_read"}),
                ElementsAre("2.0 s | 2.0 s | 40.0 µs | 5 | 500 B"));
    EXPECT_THAT(shown("problems", {"line", "action"}),
                ElementsAre(::testing::MatchesRegex("1 .*3 such events")));
    EXPECT_THAT(events({}, {"start"}), ElementsAre("–", "0.000000", "–", "1.999990", "–"));
}

TEST_F(IoFigures, AWholeTraceOnAnotherClockDoesNotStretchTheOthers) {
    folder.write("job-1.pfw", read(today));
    folder.write("job-2.pfw", read(0, "/a", 2));
    EXPECT_THAT(shown("stages", {"elapsed_seconds", "io_calls"}), ElementsAre("10.0 µs | 2"));
    EXPECT_THAT(shown("problems", {"file"}), ElementsAre("job-2.pfw"));
}

TEST_F(IoFigures, OneThreadInTwoFilesNestsAsInOne) {
    folder.write("job-1-app.pfw",
                 mark("start", today) + call("app", "load", today, 1000) + mark("end", today + 1000));
    folder.write("job-1-preload.pfw.gz",
                 gzipped(mark("start", today) + read(today + 100) + read(today + 400) + read(today + 2000) +
                         mark("end", today + 3000)));
    for (int pass = 0; pass < 2; ++pass) {  // the second from the cache
        EXPECT_THAT(shown("io-callers", {"caller", "calls", "bytes"}),
                    ElementsAre("load | 2 | 200 B", "(no traced function) | 1 | 100 B"));
        EXPECT_THAT(shown("io-calls", {"name", "self_seconds"}),
                    ElementsAre("load | 980 µs", "read | 30.0 µs"));
        EXPECT_THAT(events({.caller = "app\nload"}, {"name", "line"}), ElementsAre("read | 2", "read | 3"));
        EXPECT_THAT(shown("problems", {"cause"}), IsEmpty());
    }
}

TEST_F(IoFigures, SandboxesThatShareAPidStayApart) {
    for (const int worker : {1, 2}) {
        folder.write(fmt::format("job-{}.pfw", worker),
                     mark("start", today + worker) + read(today + 100 + worker) +
                         call("app", "work", today + 10, 500) + mark("end", today + 900));
    }
    EXPECT_THAT(shown("stages", {"processes", "bytes_read"}), ElementsAre("2 | 200 B"));
}

TEST_F(IoFigures, EveryKindOfCopyCountsOnce) {
    const std::string one = read(today) + read(today + 20) + read(today + 40);
    const std::string two = read(today, "/a", 2);
    folder.write("job-1.pfw", one);
    folder.write("job-2.pfw", two);
    const std::map<std::string, std::string> copies = {{"job-1.pfw.gz", gzipped(one)},
                                                       {"backup.pfw", one},
                                                       {"job-3.pfw", replaced(one, "\n", "\r\n")},
                                                       {"job-4.pfw", one.substr(0, one.size() - 30)},
                                                       {"job.pfw", one + two}};
    for (const auto& [name, content] : copies) {
        const Path copy = folder.write(name, content);
        EXPECT_THAT(shown("stages", {"stage", "io_calls", "status"}), ElementsAre("job | 4 | complete"))
            << name;
        EXPECT_THAT(shown("problems", {"kind"}),
                    ::testing::AllOf(::testing::Each("note"), ::testing::Not(IsEmpty())));
        std::filesystem::remove(copy);
    }
    folder.write("job-5.pfw", read(today) + read(today + 21));
    EXPECT_THAT(shown("stages", {"io_calls"}), ElementsAre("6")) << "it only starts like another";
}

TEST_F(IoFigures, TracesThatOverlapInPartAreRefused) {
    folder.write("a.pfw", read(today, "/a", 1) + read(today, "/a", 2));
    folder.write("b.pfw", read(today, "/a", 2) + read(today, "/a", 3));
    EXPECT_THAT(failureOf([&] { scopeOf({folder.path}); }), HasSubstr("b.pfw: repeats calls of a.pfw"));
}

TEST_F(IoFigures, ATraceCutAnywhereIsIncomplete) {
    const std::string whole = mark("start", today) + read(today + 1) + mark("end", today + 50);
    folder.write("job-2.pfw", read(today, "/a", 2));
    for (std::size_t size = 0; size <= whole.size();
         size += size + 7 < whole.size() && whole[size] != '\n' ? 7 : 1) {
        folder.write("job-1.pfw", whole.substr(0, size));
        EXPECT_EQ(gapsOf(*scopeOf({folder.path}).run).empty(), size + 1 >= whole.size()) << size;
    }
    folder.write("job-1.pfw", mark("start", today) + read(today + 1));
    EXPECT_THAT(shown("stages", {"status"}), ElementsAre("incomplete"));
}

const std::vector<std::pair<std::string, std::string>> rawNames = {{"/a \"b\" c", "/a \"b\" c"},
                                                                   {"/ctl\x01", "/ctl\x01"},
                                                                   {"/line\n", "/line\n"},
                                                                   {"/x\n\ny\"\n", "/x\n\ny\"\n"},
                                                                   {"/caf\xe9", "/caf\\xe9"},
                                                                   {"/caf\xe8", "/caf\\xe8"},
                                                                   {"/é\t", "/é\t"},
                                                                   {"C:\\data\\", "C:\\data\\"},
                                                                   {"/q\",r", "/q\",r"}};

TEST_F(IoFigures, NamesThatWereNotEscapedAreRead) {
    std::string text;
    std::vector<std::string> expected;
    for (const auto& [raw, name] : rawNames) {
        const auto start = today + 40 * std::ssize(expected);
        text += read(start, raw) + definition("FH", raw, std::to_string(start)) +
                call("POSIX", "read", start + 20, 10, fmt::format(R"("ret":1,"fhash":"{}")", start));
        expected.push_back(name + " | 101 B");
    }
    folder.write("job.pfw", text);
    EXPECT_THAT(shown("io-files", {"file", "bytes"}), ::testing::UnorderedElementsAreArray(expected));
    EXPECT_THAT(shown("problems", {"cause"}), IsEmpty());
    EXPECT_THAT(events({.file = "/line\n"}, {"ret"}), ElementsAre("100", "1"));
}

TEST_F(IoFigures, ASplitRecordIsWholeWhereverChunksEnd) {
    const std::string split = read(today, "/x\n\ny");
    const Path file =
        folder.write("job.pfw", read(today) + split + "{\"name\":\"cut\",\"args\":{\"a\":\"b\n" + split);
    for (std::size_t chunkBytes = 1; chunkBytes < 400; chunkBytes += 9) {
        const trace::Reader reader({file}, {.chunkBytes = chunkBytes});
        std::string found;
        for (auto lines = reader.stream(trace::StreamConfig().query("fname != '/a'")); !lines.done();)
            found += lines.next();
        EXPECT_EQ(found, split + split) << chunkBytes;
        EXPECT_EQ(reader.lineCount(), 8);
        EXPECT_EQ(reader.problems().size(), 1) << chunkBytes;
    }
}

TEST_F(IoFigures, ACopyNamesItsOtherEndOnlyWhereOneFileFits) {
    std::int64_t time = today;
    const auto on = [&](std::string_view name, std::string_view file, std::string_view args) {
        return call("POSIX", name, time += 20, 10, fmt::format(R"("fname":"{}",{})", file, args));
    };
    std::string text = on("open", "/missing", R"("flags":0)");
    text += on("open", "/in", R"("flags":0)");
    text += on("open", "/out", R"("flags":577)");
    text += on("sendfile", "/out", R"("in_fd":3,"ret":500)");
    text += on("copy_file_range", "/in", R"("fd_out":1,"ret":30)");
    text += on("open", "/also", R"("flags":0)");
    text += on("sendfile", "/out", R"("in_fd":3,"ret":7)");
    folder.write("job.pfw", text);
    EXPECT_THAT(
        shown("io-files", {"file", "bytes_read", "bytes_written"}),
        ::testing::IsSupersetOf({"/in | 530 B | 0 B", "/out | 0 B | 507 B", "(no file) | 7 B | 30 B"}));
    EXPECT_THAT(shown("stages", {"io_calls", "bytes_read", "bytes_written"}),
                ElementsAre("7 | 537 B | 537 B"));
    EXPECT_THAT(shown("io-calls", {"name", "bytes"}), ::testing::Contains("sendfile | 507 B"));
}

}  // namespace
}  // namespace stagescope::testing
