#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "model/base/text.h"
#include "model/trace/reader.h"
#include "tests/support/traces.h"

namespace stagescope::testing {
namespace {

using namespace trace;
using ::testing::HasSubstr;

std::string randomQuery(std::mt19937& dice, int depth) {
    const auto pick = [&](const std::vector<std::string>& choices) {
        return choices[dice() % choices.size()];
    };
    if (depth > 0 && dice() % 4 == 0) return "not (" + randomQuery(dice, depth - 1) + ")";
    if (depth > 0 && dice() % 2 == 0)
        return "(" + randomQuery(dice, depth - 1) + pick({" and ", " or "}) + randomQuery(dice, depth - 1) +
               ")";
    const auto value = [&] {
        return pick({"'read'", "'POSIX'", "'app'", "'f'", "7", "2", "2.0", "1", "0", "55", "120.5", "true"});
    };
    const std::string field =
        pick({"name", "cat", "pid", "ph", "ts", "dur", "fhash", "args.fhash", "ret", "hhash", "args.deep.n"});
    if (dice() % 4 == 0) return field + pick({" in [", " not in ["}) + value() + ", " + value() + "]";
    return field + pick({" == ", " == ", " != ", " < ", " <= ", " > ", " >= "}) + value();
}

TEST(EventParser, AKnownShapeReadsAsSimdjsonDoes) {
    const std::string shape =
        R"({"name":"read","pid":"7","ts":1790000000000000,"args":{"h":18446744073709551615,"ret":-10,"ts":1}})";
    EventParser practised;
    ASSERT_EQ(practised.parse(shape), EventParser::Result::Event);
    for (std::size_t at = 0; at < shape.size(); ++at) {
        for (const char* piece : {"", "0", "9", "-", ".5", "\"", "\\", "\t", "é", "\xFF", "}", ",", " "}) {
            for (const std::size_t removed : {0, 1}) {
                const std::string line = std::string(shape).replace(at, removed, piece);
                EventParser fresh;
                const auto result = fresh.parse(line);
                ASSERT_EQ(practised.parse(line), result) << line;
                if (result != EventParser::Result::Event) continue;
                ASSERT_EQ(practised.event().json(), fresh.event().json());
                ASSERT_EQ(practised.event()[Slot::Ts].json(), fresh.event()[Slot::Ts].json());
                practised.parse(shape);
            }
        }
    }
}

TEST(Query, Meanings) {
    EventParser parser;
    parser.parse(
        R"({"name":"read","ts":9007199254740993,"ok":true,"args":{"name":"x","ret":-1,"h":18446744073709551615,"a":{"b":0.5}}})");
    for (const char* text :
         {"name == 'read' AND args.name == \"x\"", "ret < 0 and ret >= -1.0", "ts > 9007199254740992",
          "ok == true", "h == 18446744073709551615", "args.a.b <= 0.5", "name in ['a', 'read',]",
          "ret not in []", "name != 3", "not missing == 1", "ret == 1 and ret == 2 or name > 'a'"}) {
        EXPECT_TRUE(Query::parse(text)->matches(parser.event())) << text;
    }
    for (const char* text : {"missing != 1", "missing not in [1]", "a.b == 0.5", "name < 3",
                             "ts == 9007199254740992", "h < 0", "ret == 1 and (ret == 2 or name > 'a')"}) {
        EXPECT_FALSE(Query::parse(text)->matches(parser.event())) << text;
    }
}

TEST(Query, ErrorsPointAtTheColumn) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"name = 'a'", "column 6: expected =="},
        {"é == read", "column 6: expected a number"},
        {"a == 'b", "column 6: this quote"},
        {"(a == 1", "column 8: expected ')'"},
        {"a == 1 b", "column 8: expected 'and'"},
        {"a in [1 2]", "column 9: expected ','"},
        {"a == 1 and", "column 11: expected the name"},
        {std::string(100'000, '('), "column 66: it is nested deeper"}};
    for (const auto& [text, error] : cases)
        EXPECT_THAT(failureOf([&, &query = text] { Query::parse(query); }), HasSubstr(error));
}

TEST(Query, APrunedQueryEqualsAFullScan) {
    const TemporaryFolder folder;
    std::map<Query::Verdict, int> verdicts;
    EXPECT_TRUE(rc::check([&](std::uint32_t seed) {
        std::mt19937 dice(seed);
        const std::string text = randomTrace(dice, 150);
        const Reader reader({folder.write(std::to_string(seed) + ".pfw", text)},
                            {.chunkBytes = 200 + dice() % 2000});
        for (int round = 0; round < 12; ++round) {
            const StreamConfig config = StreamConfig().query(randomQuery(dice, 3));
            std::vector<std::string> expected, found;
            EventParser parser;
            for (const std::string_view line : split(text, '\n')) {
                if (parser.parse(line) == EventParser::Result::Event &&
                    config.query()->matches(parser.event()))
                    expected.emplace_back(line);
            }
            reader.forEachLine(config,
                               [&](std::string_view line) { return !found.emplace_back(line).empty(); });
            RC_ASSERT(found == expected);
            for (const Chunk& chunk : reader.files().front()->index()->chunks)
                ++verdicts[config.query()->judge(chunk.statistics)];
        }
    }));
    EXPECT_GT(verdicts[Query::Verdict::None], 1000);
    EXPECT_GT(verdicts[Query::Verdict::All], 1000);
}

}  // namespace
}  // namespace stagescope::testing
