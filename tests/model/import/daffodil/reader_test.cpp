#include "model/import/daffodil/reader.h"

#include <gmock/gmock.h>

#include <QStringEncoder>

#include <regex>

#include "model/base/text.h"
#include "model/import/daffodil/lines.h"
#include "model/import/daffodil/writer.h"
#include "model/run/bundled.h"
#include "tests/support/fixtures.h"

namespace stagescope::testing {
namespace {

using ::testing::HasSubstr;

// The last row has one call, which a careless check would excuse as a Ctrl-C.
std::string clean() {
    return ProfileText{.stage = "étape|1",
                       .calls = {{"__mp_main__:2", "__init__", 2},
                                 {"<string>:4", "append", 12, 0.5, 5, "__mp_main__:2"},
                                 {"a.py:5", "append", 1}}}
        .text();
}

/// Every figure that a user could get out of the file, or why there is none.
std::string figuresOf(std::string_view bytes) {
    const TemporaryFolder folder;
    std::string figures;
    const std::string failure =
        failureOf([&] { figures = daffodil::writeProfile(scopeOf({folder.write("p.md", bytes)})); });
    return failure.empty() ? figures : "refused: " + replaced(failure, folder.path.string() + "/", "");
}

std::string eachRow(const std::string& text, const std::function<void(std::vector<std::string>&)>& change) {
    std::string result;
    for (const std::string_view line : split(text, '\n')) {
        std::vector<std::string> cells;
        const std::string marked = replaced(replaced(line, " | ", "\x01"), " |", "");
        for (const auto cell :
             split(std::string_view(marked).substr(line.starts_with('|') ? 2 : 0), '\x01')) {
            cells.emplace_back(cell);
        }
        if (line.starts_with('|')) change(cells);
        result += (line.starts_with('|') ? "| " + joined(cells, " | ") + " |" : std::string(line)) + "\n";
    }
    return result;
}

TEST(Reader, AProfileCutAtAnyByteIsRefusedOrWhole) {
    const std::string idle = ProfileText().text();
    for (const std::string& text :
         {clean(), replaced(clean(), "\n", "\r\n"), replaced(clean(), "\n", "\r"), idle}) {
        const std::string whole = figuresOf(text);
        ASSERT_THAT(whole, ::testing::StartsWith("## info"));
        std::size_t refused = 0;
        for (std::size_t size = 0; size < text.size(); ++size) {
            const std::string figures = figuresOf(text.substr(0, size));
            if (figures == whole) continue;
            ASSERT_THAT(figures, ::testing::ContainsRegex("^refused: p.md:[0-9]+: ")) << "cut at " << size;
            ++refused;
        }
        EXPECT_GE(refused, text.size() - 4);
    }
}

TEST(Reader, FilesAsPeoplePassThemOnGiveTheSameFigures) {
    const std::string text = clean();
    const QByteArray utf16 =
        QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom)(QString::fromStdString(text));
    const std::vector<std::pair<std::string, std::string>> variants = {
        {"CRLF", replaced(text, "\n", "\r\n")},
        {"CR", replaced(text, "\n", "\r")},
        {"CRLF twice over", replaced(text, "\n", "\r\r\n")},
        {"byte order mark", "\xEF\xBB\xBF" + text},
        {"UTF-16", utf16.toStdString()},
        {"title and note",
         "# Tuesday's run\n\nSlow again.\n\n| who | when |\n|--|--|\n| me | now |\n\n" + text},
        {"the report's title", "# Daffodil profile\n\n" + text},
        {"more blank lines", replaced(text, "\n## ", "\n\n \n\n## ")},
        {"no blank lines", replaced(replaced(text, "\n\n\n", "\n"), "\n\n", "\n")},
        {"no last line end", text.substr(0, text.size() - 2)},
        {"trailing space", replaced(text, "\n", " \t\n")},
        {"no padding", replaced(replaced(text, "| ", "|"), " |", "|")},
        {"stars for underscores", replaced(text, "__", "**")},
        {"escapes", replaced(replaced(text, "_", "\\_"), "<", "\\<")},
        {"columns reversed", eachRow(text, [](auto& cells) { std::reverse(cells.begin(), cells.end()); })},
        {"added column", eachRow(text, [](auto& cells) { cells.insert(cells.begin() + 1, "---"); })},
        {"added sections",
         replaced(text, "## ops", "## memory\n\n| a |\n| - |\n| x |\n\n## ops") + "## gc\n\n| b |\n"},
    };
    for (const auto& [name, variant] : variants) {
        ASSERT_NE(variant, text) << name;
        EXPECT_EQ(figuresOf(variant), figuresOf(text)) << name;
    }
}

TEST(Reader, NamesThePlaceAndCauseOfDamage) {
    const std::string text = clean();
    const auto withCalls = [&](const char* calls) {
        return replaced(text, "a.py:5 | append | 1 |", std::string("a.py:5 | append | ") + calls + " |");
    };
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"", "p.md:1: the file is empty"},
        {"hello\n", "p.md:1: has no '## info' section"},
        {withCalls("n/a"), "p.md:37: 'n/a' in column 'calls' is not a whole number"},
        {withCalls("1.5"), "'1.5' in column 'calls' is not a whole number"},
        {withCalls(""), "'' in column 'calls' is not a whole number"},
        {withCalls("-1"), "'-1' in column 'calls' is negative"},
        {withCalls("99999999999999999999"), "is out of range"},
        {withCalls("9223372036854775807"), "the sum of column 'calls' overflows"},
        {withCalls("2"), "'append' has 13 calls in 'methods' but 14 in 'sites'"},
        {withCalls("1 | 1"), "the row has 6 cells where the header has 5"},
        {replaced(text, "| 0.5 |", "| nan |"), "'nan' in column 'seconds' is not a finite number"},
        {replaced(text, "| 0.5 |", "| inf |"), "'inf' in column 'seconds' is not a finite number"},
        {replaced(text, "| 0.5 |", "| 0,5 |"), "'0,5' in column 'seconds' is not a number"},
        {replaced(text, "| 0.001 |", "| 1e308 |"), "the sum of column 'seconds' overflows"},
        {replaced(text, "| keyed |", "| other |"), "p.md:11: the 'tables' table has no 'keyed' column"},
        {replaced(text, "| keyed |", "| tables |"), "more than one 'tables' column"},
        {replaced(text, "| étape\\|1 | a.py", "| other | a.py"), "stage 'other', which has no process"},
        {replaced(text, "| étape\\|1 | a.py", "\n| étape\\|1 | a.py"), "this row is parted from the table"},
        {replaced(text, "é", "\xE9"), "p.md:6: is not UTF-8 text"},
        {text + text, "a second '## info' section"},
        {std::string(daffodil::maxLineBytes + 1, 'x') + "\n" + text,
         "p.md:1: the line is longer than the limit"},
    };
    for (const auto& [damaged, cause] : cases) EXPECT_THAT(figuresOf(damaged), HasSubstr(cause));
}

TEST(Reader, AFileInterruptedBetweenTwoCountsIsWhole) {
    const std::string interrupted =
        replaced(clean(), "<string>:4 | append | 12 |", "<string>:4 | append | 11 |");
    EXPECT_THAT(figuresOf(interrupted), ::testing::StartsWith("## info"));
    EXPECT_THAT(figuresOf(interrupted.substr(0, interrupted.size() - 1)), HasSubstr("cut short"));
}

TEST(Reader, RefusesAnOversizedFileWithoutReadingIt) {
    const TemporaryFolder folder;
    const Path file = folder.write("p.md", clean());
    std::filesystem::resize_file(file, daffodil::maxProfileBytes + 1);
    EXPECT_THAT(failureOf([&] { scopeOf({file}); }), HasSubstr("larger than the limit of 512 MiB"));
}

}  // namespace
}  // namespace stagescope::testing
