#include <gmock/gmock.h>

#include "model/import/dftracer/reading/trace_loader.h"
#include "model/io/call_tables.h"
#include "model/io/events.h"
#include "model/io/timeline.h"
#include "model/queries/views.h"
#include "tests/support/traces.h"

namespace stagescope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

class Io : public ::testing::Test {
protected:
    Scope open(const std::string& text, const Selection& selection = {}) {
        folder.write("job-1.pfw", text);
        return scopeOf({folder.path}, selection);
    }

    static std::vector<std::string> shown(const Scope& scope, std::string_view view,
                                          const std::vector<std::string>& columns) {
        return linesOf(findView(view).build(scope), columns);
    }

    TemporaryFolder folder;
};

const std::string nestedCalls =
    definition("FH", "/data/a", "f1") + call("POSIX", "read", 110, 20, R"("ret":800,"fhash":"f1")") +
    call("STDIO", "fread", 100, 40, R"("ret":100,"size":8,"fhash":"f1")") +
    call("POSIX", "lseek", 150, 0, R"("ret":5000,"fhash":"f1")") +
    call("POSIX", "write", 150, 10, R"("ret":5000,"fhash":"f1")") + call("app", "inner", 90, 110) +
    call("POSIX", "open", 300, 30, R"("ret":-1)") + call("POSIX", "wait", 400, 500) +
    call("app", "outer", 0, 1000) + call("POSIX", "read", 120, 5, R"("ret":1)", 1, 2);

TEST_F(Io, NestingGivesSelfTimeAndCallersAndIsNeverAddedTwice) {
    for (int pass = 0; pass < 2; ++pass) {  // the second from the cache
        const Scope scope = pass == 0 ? open(nestedCalls) : scopeOf({folder.path});
        EXPECT_THAT(
            shown(scope, "io-calls", {"name", "calls", "seconds", "self_seconds", "bytes", "failures"}),
            UnorderedElementsAre(
                "wait | 1 | 500 µs | 500 µs | 0 B | –", "outer | 1 | 1.0 ms | 360 µs | 0 B | –",
                "inner | 1 | 110 µs | 60.0 µs | 0 B | –", "open | 1 | 30.0 µs | 30.0 µs | 0 B | 1",
                "read | 2 | 25.0 µs | 25.0 µs | 801 B | 0", "fread | 1 | 40.0 µs | 20.0 µs | 800 B | 0",
                "write | 1 | 10.0 µs | 10.0 µs | 4.9 KiB | 0", "lseek | 1 | 0 s | 0 s | 0 B | 0"));
        EXPECT_THAT(
            shown(scope, "io-callers", {"caller", "calls", "seconds"}),
            ElementsAre("inner | 4 | 50.0 µs", "outer | 1 | 30.0 µs", "(no traced function) | 1 | 5.0 µs"));
        EXPECT_THAT(
            shown(scope, "stages", {"stage", "seconds", "io_seconds", "bytes_read", "metadata_share"}),
            ElementsAre("job | 1.0 ms | 85.0 µs | 801 B | 35.3%"));
    }
}

TEST_F(Io, ARangeNarrowsTablesAndEvents) {
    const Scope scope = open(nestedCalls, {.interval = Interval{140'000, 400'000}});
    EXPECT_THAT(shown(scope, "io-callers", {"caller", "calls"}), ElementsAre("outer | 1", "inner | 2"));
    Progress progress;
    const auto places = io::findEvents(io::tracesOf(scope), {.file = "/data/"}, "dur > 0", progress);
    EXPECT_THAT(linesOf(io::eventsTable(io::tracesOf(scope), places, 0)),
                ElementsAre("0.000150 | 10.0 µs | POSIX | write | 5,000 | 1 | 5 | /data/a"));
    const io::Timeline timeline = io::timelineOf(io::tracesOf(scope), {0, 200'000}, 2, progress);
    EXPECT_THAT(timeline.bytesWrittenPerSecond, ElementsAre(0, ::testing::DoubleNear(5000 / 100e-6, 1)));
    EXPECT_THAT(timeline.strips.at(0).busy, ElementsAre(0, ::testing::FloatNear(0.55, 1e-4)));
}

TEST_F(Io, HashesResolveByTheLatestDefinitionAndThenByTheParent) {
    const std::string use = call("POSIX", "close", 1, 1, R"("fhash":"f1")");
    std::string filler;  // so that the last use is in another chunk
    while (filler.size() < (9U << 20U)) filler += std::string(100'000, ' ') + "\n";
    folder.write("job-2-fork.pfw", call("POSIX", "close", 1, 1, R"("fhash":"f2")", 2) +
                                       call("POSIX", "close", 3, 1, R"("fhash":"f1")", 2));
    const Scope scope = open(definition("FH", "/d/a", "f1") + use + definition("FH", "/d/e/b", "f1") +
                             definition("FH", "/d/e/c", "f2") + use + filler + use);
    EXPECT_THAT(shown(scope, "io-files", {"file", "calls"}),
                UnorderedElementsAre("/d/e/b | 2", "/d/a | 1", "/d/e/c | 1", "(unknown file) | 1"));
    EXPECT_THAT(linesOf(io::fileTreeTable(io::tracesOf(scope)), {"file", "calls"}),
                ElementsAre("/d/ | 4", "e/ | 3", "b | 2", "c | 1", "a | 1", "(unknown file) | 1"));
}

TEST_F(Io, AggregatesAndUnitsOfEveryVintage) {
    const auto aggregate = [](const char* name, const char* ph, const char* args) {
        return std::string(R"({"cat":"POSIX","pid":1,"tid":1,"ts":0,"name":")") + name + R"(","ph":)" + ph +
               R"(,"args":{)" + args + "}}\n";
    };
    const Scope scope = open(
        definition("CM", "time_metric", "MS") +
        aggregate("read", "3", R"("dft_cnt":4,"dur_sum":50,"dur_max":20,"ret_sum":604)") +
        aggregate("write", "3", R"("dft_cnt":3,"dur":10,"ret":100)") +
        aggregate("open", R"("C")", R"("count":2,"dur_sum":8,"dur_max":5)") +
        aggregate("pread", R"("C")", R"("count":9,"count_sum":70,"dur_sum":7,"dur_max":6,"ret_sum":70)") +
        aggregate("cpu", "2", R"("user_pct":1.5)") + call("POSIX", "close", 0, -1));
    EXPECT_THAT(shown(scope, "io-calls", {"name", "calls", "seconds", "max_seconds", "bytes"}),
                ElementsAre("read | 4 | 50.0 ms | 20.0 ms | 604 B", "write | 3 | 30.0 ms | 10.0 ms | 300 B",
                            "open | 2 | 8.0 ms | 5.0 ms | 0 B", "pread | – | 7.0 ms | 6.0 ms | 70 B"));
    EXPECT_THAT(shown(scope, "problems", {"line", "cause"}),
                ElementsAre(HasSubstr("7 | the event lacks"), HasSubstr("1 aggregate")));
}

TEST_F(Io, StagesComeFromFileNames) {
    for (const auto& [name, stage] : {std::pair("trace-3-of-8.pfw", "trace"),
                                      {".trace-0-of-2.pfw", "trace"},
                                      {"test.pfw.gz", "test"},
                                      {"cm1-DEFAULT-3537816-preload.pfw.gz", "cm1-DEFAULT"},
                                      {"step-2-d36c203eb557e94d-fork.pfw.gz", "step-2"}}) {
        EXPECT_EQ(dftracer::stageOfTraceName(name), stage);
    }
}

TEST_F(Io, ProfilesAndTracesOfOneProcessShareARow) {
    writeSmallPipeline(folder);
    folder.write("read-10.pfw", definition("HH", "node", "h") +
                                    call("POSIX", "read", 0, 1'000'000, R"("ret":1,"hhash":"h")", 10));
    const Scope scope = scopeOf({folder.path});
    EXPECT_THAT(shown(scope, "processes", {"pid", "daf_seconds", "io_seconds"}),
                ElementsAre("11 | 4.1 s | –", "10 | 1.8 s | 1.0 s", "12 | 1.5 s | –"));
    EXPECT_THAT(shown(scope, "stages", {"stage", "processes", "daf_seconds", "io_seconds"}),
                ElementsAre("read | 1 | 1.8 s | 1.0 s", "count | 2 | 5.6 s | –"));
}

}  // namespace
}  // namespace stagescope::testing
