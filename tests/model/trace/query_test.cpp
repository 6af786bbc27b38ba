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
    const auto operand = [&] {
        return dice() % 8 == 0 ? pick({"`dur`", "pid + 1", "lower('READ')"}) : value();
    };
    const std::string negation = pick({" ", " not "});
    switch (dice() % 12) {
        case 0:
        case 1: return field + negation + "in [" + value() + ", " + operand() + "]";
        case 2: return field + negation + "between " + value() + " and " + operand();
        case 3:
            return pick({field, "name", "cat", "upper(cat)"}) + negation + pick({"like ", "ilike "}) +
                   pick({"'read'", "'%ea_'", "'POS%'", "'pos%'", "'AP_'", "'%'", "'f'", "'7'"});
        case 4:
            return pick({field, "cat"}) + pick({" ~ ", " ~* ", " !~ ", " !~* "}) +
                   pick({"'^re'", "'posix|app'", "'X$'", "''", "'7'"});
        case 5: return pick({"'EA'", "'six'", "''"}) + negation + "in " + field;
        case 6: return field + " is" + negation + pick({"null", "missing"});
        case 7:
            return pick({"upper(cat) == 'APP'", "(dur ?? 2) == 2", "2 < pid", "exists(ts)", "true", "pid",
                         "type(name) == 'string'", "any(name) == 'read'", "contains(name, 'ea')"});
        default: return field + pick({" == ", " == ", " != ", " < ", " <= ", " > ", " >= "}) + operand();
    }
}

/// Values of types that the statistics do not count apart, and text that JSON spells with an escape.
std::string oddLines(std::mt19937& dice) {
    std::string text;
    for (const char* line : {R"({"name":null,"cat":true,"pid":null,"args.fhash":"f"})",
                             R"({"name":["read"],"cat":"AP\t","fhash":{}})", R"({"name":7,"cat":7})"}) {
        for (auto count = dice() % 30; count > 0; --count) text.append(line).append("\n");
    }
    return text;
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
          "not name in []", "not name == 3", "not missing == 1", "name != `cat` or ok",
          "ret == 1 and ret == 2 or name > 'a'"}) {
        EXPECT_TRUE(Query::parse(text)->matches(parser.event())) << text;
    }
    for (const char* text : {"missing != 1", "missing not in [1]", "ret not in []", "name != 3",
                             "missing not like 'a'", "a.b == 0.5", "name < 3", "ts == 9007199254740992",
                             "h < 0", "ret == 1 and (ret == 2 or name > 'a')"}) {
        EXPECT_FALSE(Query::parse(text)->matches(parser.event())) << text;
    }
}

TEST(Query, ErrorsPointAtTheColumn) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"name = 'a'", "column 6: expected =="},
        {"é == )", "column 6: expected the name of a field, a number"},
        {"name == read", "column 9: expected text in quotes"},
        {"dur > 10ms", "column 7: expected a number"},
        {"a == null", "column 6: null is tested with"},
        {"a is 1", "column 6: expected 'null'"},
        {"a not 1", "column 7: expected 'in'"},
        {"a between 1 or 2", "column 13: expected 'and'"},
        {"a ~ 1", "column 5: expected text"},
        {"a ~ '(b'", "column 5: this pattern is not valid: missing )"},
        {R"(a !~* '(b)\1')", "column 7: this pattern is not valid"},
        {"a like 'b!' escape '!'", "column 8: this pattern is not valid"},
        {"a like 'b' escape ''", "column 19: expected one"},
        {R"(a == 'C:\users')", "column 9: expected four"},
        {R"(a == '\ud83d!')", "column 7: this is half"},
        {"a.`b == 1", "column 3: this quote"},
        {"a. == 1", "column 3: expected the name"},
        {"1 < size(a)", "column 5: there is no function"},
        {"pow(a) > 1", "column 6: expected ','"},
        {"abs(a, b) > 1", "column 6: expected ')'"},
        {"any(a)", "column 1: expected a test"},
        {"any(a, all(.) > 1)", "column 8: 'any' and 'all' cannot"},
        {"any(a) == any(b)", "column 1: expected a test"},
        {". == 1", "column 1: expected the name"},
        {"a == 'b", "column 6: this quote"},
        {"(a == 1", "column 8: expected ')'"},
        {"a == 1 b", "column 8: expected 'and'"},
        {"a in [1 2]", "column 9: expected ','"},
        {"a == 1 and", "column 11: expected the name"},
        {std::string(100'000, '('), "column 66: it is nested deeper"}};
    for (const auto& [text, error] : cases)
        EXPECT_THAT(failureOf([&, &query = text] { Query::parse(query); }), HasSubstr(error));
}

TEST(Query, NoQueryIsDeepEnoughToOverflowTheStack) {
    for (const char* piece : {"not ", "- ", "abs(", "any(", "a[", "1 + ", "a ?? "}) {
        std::string text;
        for (int i = 0; i < 100'000; ++i) text += piece;
        EXPECT_THAT(failureOf([&] { Query::parse(text); }), HasSubstr("than the limit")) << piece;
    }
}

// A matcher that backtracks would not finish, or would run out of stack.
TEST(Query, PatternsCopeWithTheLongestField) {
    EventParser parser;
    parser.parse(R"({"name":")" + std::string(maxLineBytes - 20, 'a') + R"(!"})");
    for (const char* text :
         {"name !~ '^(a+)+$'", "name ~ '^(a|b)*!$'", "name not like '%a%a%a%a%a%a%b'", "'A!' in name"})
        EXPECT_TRUE(Query::parse(text)->matches(parser.event())) << text;
}

TEST(Query, RangesPatternsAndPresencePrune) {
    EventParser parser;
    StatisticsBuilder builder;
    for (const int start : {10, 20}) {
        parser.parse(call("POSIX", "read", start, 1));
        builder.add(parser.event());
    }
    const ChunkStatistics chunk = builder.finish();
    for (const char* text :
         {"ts between 21 and 30", "ts not between 9 and 21", "cat like 'ST%'", "cat !~* 'posix'", "pid ~ '1'",
          "ts is missing", "ts is null", "fhash is not missing"})
        EXPECT_EQ(Query::parse(text)->judge(chunk), Query::Verdict::None) << text;
    for (const char* text : {"ts between 9 and 21", "'six' in cat", "cat != 'app'", "pid != 2"})
        EXPECT_EQ(Query::parse(text)->judge(chunk), Query::Verdict::All) << text;
    EXPECT_FALSE(Query::parse("name like 'p%write_'")->mayMatchLine(call("POSIX", "pread", 1, 1)));
}

TEST(Query, APrunedQueryEqualsAFullScan) {
    const TemporaryFolder folder;
    std::map<Query::Verdict, int> verdicts;
    EXPECT_TRUE(rc::check([&](std::uint32_t seed) {
        std::mt19937 dice(seed);
        std::string text = oddLines(dice);
        text += randomTrace(dice, 150);
        const Reader reader({folder.write(std::to_string(seed) + ".pfw", text)},
                            {.chunkBytes = 200 + dice() % 2000});
        for (int round = 0; round < 40; ++round) {
            const StreamConfig config = StreamConfig().query(randomQuery(dice, round % 4));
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
