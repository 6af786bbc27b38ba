#include "model/trace/reader.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <thread>

#include "model/base/text.h"
#include "model/trace/async_result.h"
#include "tests/support/traces.h"

extern "C" int firstFailedCheckOfCApi(const char* threeEvents);

namespace stagescope::testing {
namespace {

using namespace trace;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string all(const Reader& reader, const StreamConfig& config = {}) {
    std::string text;
    for (Stream stream = reader.stream(config); !stream.done();) text += stream.next();
    return text;
}

std::string problemsOf(const Reader& reader) {
    std::string text;
    for (const Problem& problem : reader.problems()) text += problem.sentence() + "\n";
    return text;
}

/// Plain, one member, or members that end anywhere.
std::string stored(const std::string& text, std::mt19937& dice) {
    const auto form = dice() % 3;
    if (form < 2) return form == 0 ? text : gzipped(text, static_cast<int>(dice() % 10));
    std::string members;
    for (std::size_t at = 0, size = 0; at < text.size(); at += size)
        members += gzipped(text.substr(at, size = dice() % 9000));
    return members;
}

class Traces : public ::testing::Test {
protected:
    Reader open(std::string_view bytes, std::size_t chunkBytes = 1000) {
        return Reader({folder.write("t" + std::to_string(++files) + ".pfw", bytes)},
                      {.chunkBytes = chunkBytes});
    }

    TemporaryFolder folder;
    int files = 0;
    std::mt19937 dice{1};
};

TEST_F(Traces, AnySplitIntoRangesGivesTheWholeText) {
    EXPECT_TRUE(rc::check([&](std::uint32_t seed) {
        dice.seed(seed);
        std::string text = randomTrace(dice, static_cast<int>(dice() % 900)) + call("app", "last", 0, 0);
        if (dice() % 2 == 0) text.pop_back();
        const Path file = open(stored(text, dice)).files().front()->path();
        const IndexOptions options{.chunkBytes = 2000 + dice() % 40'000};
        RC_ASSERT(all(Reader({file}, options)) == text);

        const Reader indexed({file}, options);
        RC_ASSERT(indexed.files().front()->index() != nullptr);
        RC_ASSERT(indexed.byteCount() == text.size());
        for (const StreamType type : {StreamType::Bytes, StreamType::LinesInBytes, StreamType::Lines}) {
            std::string joinedUp;
            for (std::uint64_t at = 0, end = 0; at < text.size(); at = end) {
                joinedUp += all(indexed, StreamConfig().type(type).bytes(at, end = at + dice() % 30'000));
            }
            RC_ASSERT(joinedUp == text);
        }
        std::string joinedUp;
        for (std::uint64_t line = 1, last = 0; line <= indexed.lineCount(); line = last + 1) {
            joinedUp +=
                all(indexed, StreamConfig().type(StreamType::Line).lines(line, last = line + dice() % 200));
        }
        RC_ASSERT(joinedUp == text);
    }));
}

TEST_F(Traces, AFileCutAnywhereGivesItsWholeLinesAndSaysSo) {
    const std::string first = call("POSIX", "read", 1, 2) + call("POSIX", "write", 3, 4);
    const std::string text = first + call("app", "main", 0, 9);
    const std::string members = gzipped(first) + gzipped(text.substr(first.size()));
    for (const std::string& bytes : {text, members}) {
        for (std::size_t size = 1; size < bytes.size(); ++size) {
            const Reader reader = open(bytes.substr(0, size), 100);
            const std::string lines = all(reader);
            ASSERT_TRUE(text.starts_with(lines) &&
                        (lines.empty() || lines.ends_with("}}\n") || lines.ends_with("}}")))
                << size;
            ASSERT_EQ(all(reader), lines);
            const bool looksWhole = bytes == text ? lines.size() == size : size == gzipped(first).size();
            ASSERT_EQ(problemsOf(reader).find("cut short") == std::string::npos, looksWhole) << size;
            ASSERT_TRUE(size < (bytes == text ? first.size() : gzipped(first).size()) ||
                        lines.starts_with(first));
        }
    }
}

TEST_F(Traces, DamageIsReportedAndDoesNotStopTheRest) {
    const std::string line = call("POSIX", "read", 1, 2);
    std::string badSum = gzipped(line);
    badSum[badSum.size() - 6] ^= 1;
    const Reader sums = open(badSum + gzipped(line) + std::string(9, '\0') + "junk");
    EXPECT_EQ(all(sums), line + line);
    EXPECT_THAT(problemsOf(sums),
                ::testing::AllOf(HasSubstr("fails its checksum"), HasSubstr("is not gzip data")));

    const std::string text = line + "{\"half\n" + std::string(3 * maxLineBytes, 'x') + "\n" + line;
    for (const std::size_t chunkBytes : {300'000, 8'000'000}) {
        const Reader lines = open(gzipped(text), chunkBytes);
        EXPECT_EQ(all(lines, StreamConfig().query("dur == 2")), line + line);
        EXPECT_EQ(all(lines, StreamConfig().lines(4)), line);
        EXPECT_EQ(all(lines, StreamConfig().type(StreamType::Bytes)), text);
        EXPECT_THAT(problemsOf(lines), ::testing::AllOf(HasSubstr(".pfw:2: the line is not a JSON object"),
                                                        HasSubstr(".pfw:3: the line is longer"),
                                                        HasSubstr("2 unreadable lines")));
    }
    EXPECT_THAT(problemsOf(open("")), HasSubstr("is empty"));
}

TEST_F(Traces, EveryVintageGivesTheSameEvent) {
    const Reader reader = open(
        "\xEF\xBB\xBF[\n"
        R"({"ts":5,"args":{"ret":3,}})"
        "\n"
        R"(  {"ts":"5","args":{"ret":"3"}})"
        "\r\n"
        R"({"ts":5,"args":{"ret":3}},)"
        "\n"
        R"({"ts":5,"args":{"ret":3}}])");
    std::vector<std::string> events;
    reader.forEachEvent({}, [&](const Event& event) { return !events.emplace_back(event.json()).empty(); });
    EXPECT_EQ(events, std::vector<std::string>(4, R"({"ts":5,"args":{"ret":3}})"));
    EXPECT_EQ(problemsOf(reader), "");
}

TEST_F(Traces, AStaleOrDamagedIndexIsRebuilt) {
    const std::string text = randomTrace(dice, 100);
    const Path file = folder.write("traces/t.pfw.gz", gzipped(text));
    const IndexOptions options{folder.path / "t.idx", 1000};
    const auto hasIndex = [&] { return Reader({file}, options).files().front()->index() != nullptr; };
    const auto lastLine = [&] { return all(Reader({file}, options), StreamConfig().lines(100)); };
    const std::string expected = lastLine();
    const std::string index = folder.read("t.idx");
    for (std::size_t at = 0; at < index.size(); at += index.size() / 7) {
        std::string flipped = index;
        flipped[at] ^= 1;
        for (const std::string& damaged :
             {flipped, index.substr(0, at), replaced(index, "index 2", "index 1")}) {
            folder.write("t.idx", damaged);
            ASSERT_FALSE(hasIndex());
            ASSERT_EQ(lastLine(), expected);
            ASSERT_TRUE(hasIndex());
        }
    }
    const Reader earlier({file}, options);
    folder.write("traces/t.pfw.gz", gzipped("{}\n" + text));
    EXPECT_EQ(Reader({file}, options).lineCount(), 101);
    EXPECT_THAT(failureOf([&] { all(earlier); }), HasSubstr("has changed"));
    EXPECT_THAT(failureOf([&] { Reader({file}, {file}); }), HasSubstr("not a place for an index"));
    EXPECT_EQ(Reader({file}, {file / "cannot/exist", 1000}).lineCount(), 101);
}

TEST_F(Traces, ReadsIntoBuffersAndStopsEarly) {
    const std::string bytes = gzipped("one\ntwo\nthree\n");
    const Reader reader = open(bytes);
    std::string buffer(9, '\0');
    const auto reads = [&](StreamType type) {
        std::vector<std::string> pieces;
        Stream stream = reader.stream(StreamConfig().type(type));
        while (const std::size_t count = stream.read(buffer)) pieces.push_back(buffer.substr(0, count));
        return pieces;
    };
    EXPECT_THAT(reads(StreamType::Line), ElementsAre("one\n", "two\n", "three\n"));
    EXPECT_THAT(reads(StreamType::Lines), ElementsAre("one\ntwo\n", "three\n"));
    EXPECT_THAT(reads(StreamType::Bytes), ElementsAre("one\ntwo\nt", "hree\n"));
    EXPECT_EQ(joined(reads(StreamType::Compressed), ""), bytes);
    EXPECT_EQ(all(reader, StreamConfig().type(StreamType::Compressed).bytes(2, 5)), bytes.substr(2, 3));
    EXPECT_EQ(all(reader, StreamConfig().bytes(1, 5)), "two\n");

    std::vector<std::string> seen;
    reader.forEachLine({}, [&](std::string_view line) { return seen.emplace_back(line) != "two"; });
    EXPECT_THAT(seen, ElementsAre("one", "two"));
    EXPECT_THROW(all(reader, StreamConfig().lines(0, 1)), UsageError);
}

AsyncResult<std::pair<std::string, std::thread::id>> readAll(Stream stream) {
    std::string text;
    std::string buffer(500, '\0');
    for (std::size_t count = 1; count > 0; text.append(buffer, 0, count))
        count = co_await stream.readAsync(buffer);
    co_return std::pair(text, std::this_thread::get_id());
}

TEST_F(Traces, AwaitedReadsRunOnThePoolHoweverManyThereAre) {
    const std::string text = randomTrace(dice, 200);
    const Reader reader = open(gzipped(text));
    std::vector<AsyncResult<std::pair<std::string, std::thread::id>>> results;
    results.reserve(9);
    for (int i = 0; i < 9; ++i) results.push_back(readAll(reader.stream({})));
    for (auto& result : results)
        EXPECT_THAT(result.get(), ::testing::Pair(text, ::testing::Ne(std::this_thread::get_id())));
}

TEST_F(Traces, AFolderReadsAsItsFilesJoined) {
    folder.write("run/trace-10.pfw", "e\n");
    folder.write("run/trace-2.pfw.gz", gzipped("c\nd\n"));
    folder.write("run/.trace-1.pfw", "a\nb\n");
    folder.write("run/notes.txt", "x\n");
    const Reader reader({folder.path / "run"});
    EXPECT_EQ(all(reader, StreamConfig().lines(2, 5)), "b\nc\nd\ne\n");
    EXPECT_EQ(all(reader, StreamConfig().bytes(3, 7)), "c\nd\n");
}

TEST_F(Traces, TheCApi) {
    const std::string text =
        call("POSIX", "read", 1, 2) + call("POSIX", "write", 3, 4) + call("app", "main", 0, 9);
    EXPECT_EQ(firstFailedCheckOfCApi(folder.write("t.pfw.gz", gzipped(text)).c_str()), 0);
}

}  // namespace
}  // namespace stagescope::testing
