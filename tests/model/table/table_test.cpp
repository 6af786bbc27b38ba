#include <gmock/gmock.h>

#include "model/table/export.h"
#include "model/table/units.h"
#include "tests/support/fixtures.h"

namespace stagescope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Table named(const std::vector<std::pair<std::string, Cell>>& rows) {
    Table table({{"name", "Name", Unit::Text, "", true}, {"n", "N", Unit::Count}});
    for (const auto& [name, number] : rows) table.addRow(name, {name, number});
    return table;
}

TEST(Units, DurationsCarryAUnitThatFits) {
    const std::vector<std::pair<double, std::string>> cases = {
        {0, "0 s"},        {4e-7, "400 ns"},  {2.2e-6, "2.2 µs"}, {0.463, "463 ms"},  {0.09996, "100 ms"},
        {0.9997, "1.0 s"}, {15.94, "15.9 s"}, {-2, "-2.0 s"},     {1800, "30.0 min"}, {36000, "10.0 h"}};
    for (const auto& [seconds, text] : cases) EXPECT_EQ(formatSeconds(seconds), text);
}

TEST(Arrange, SortsByValueWithAbsentLast) {
    constexpr std::int64_t big = 1LL << 60U;
    const Table table =
        named({{"a:12", big}, {"a:9", Cell()}, {"a:100", big + 1}, {"a:10", std::int64_t{-3}}});
    EXPECT_THAT(sortedRows(table, {0}), ElementsAre(1, 3, 0, 2));
    EXPECT_THAT(sortedRows(table, {1, true}), ElementsAre(2, 0, 3, 1));
    EXPECT_THAT(sortedRows(table, {1, false}), ElementsAre(3, 0, 2, 1));
}

TEST(Arrange, FiltersByEveryWordInAnyCaseAndKeepsRelatives) {
    Table table = named({{"Étape one", Cell()}, {"other", Cell()}});
    table.addRow("child", {"inner LINE"}, 1);
    const RowOrder all = sortedRows(table, {});
    EXPECT_THAT(filteredRows(table, all, "ONE éta"), ElementsAre(0));
    EXPECT_THAT(filteredRows(table, all, "line"), ElementsAre(1, 2));
    EXPECT_THAT(filteredRows(table, all, "other"), ElementsAre(1, 2));
    EXPECT_THAT(filteredRows(table, all, ".*"), ElementsAre());
    EXPECT_THAT(withoutCollapsed(table, all, {"other"}), ElementsAre(0, 1));
}

TEST(Export, NamesStayText) {
    const Table table =
        named({{"=1+1", std::int64_t{-1}}, {"007", Cell()}, {"a,\"b\"", Cell()}, {"\x1b[2J数", Cell()}});
    EXPECT_EQ(exportTable(table, Format::Csv), "name,n\n'=1+1,-1\n'007,\n\"a,\"\"b\"\"\",\n\x1b[2J数,\n");
    EXPECT_THAT(exportTable(table, Format::Text),
                HasSubstr("=1+1       -1\n007         –\na,\"b\"       –\n\\x1b[2J数   –\n"));
    EXPECT_THAT(exportTable(table, Format::Json), HasSubstr(R"({"name": "\u001b[2J数", "n": null})"));
}

TEST(Files, NothingIsReplacedUnlessAllCanBe) {
    const TemporaryFolder folder;
    const Path first = folder.write("first.md", "old");
    EXPECT_THAT(failureOf([&] { saveFiles({{first, "new"}, {folder.path / "no/second.md", "new"}}); }),
                HasSubstr("second.md: cannot be written"));
    std::filesystem::create_symlink(first, folder.path / "link.md");
    EXPECT_THAT(failureOf([&] { saveFiles({{folder.path / "link.md", "new"}}, {first}); }),
                HasSubstr("one of the inputs"));
    EXPECT_EQ(folder.read("first.md"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path), {}), 2);
}

}  // namespace
}  // namespace stagescope::testing
