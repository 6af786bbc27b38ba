#include "model/document/render.h"

#include <gmock/gmock.h>

namespace stagescope {
namespace {

Document everyKindOfBlock() {
    Table table({{"stage", "Stage", Unit::Text}, {"calls", "Calls", Unit::Count}});
    table.addRow("a", {"a|b", std::int64_t{40}});
    table.addRow("c", {"c", std::int64_t{2}});
    table.addRow("d", {"d", Cell()});
    Document document{.title = "Title"};
    document.addHeading(3, "On __init__");
    document.addParagraph("An \x1b[0m escape");
    document.blocks.emplace_back(Document::List{{{{"Over.", Span::Style::Strong}, {" <b>"}}}});
    document.blocks.emplace_back(Document::Excerpt{"x = '```'"});
    document.blocks.emplace_back(Document::Chart{std::make_shared<const Table>(std::move(table))});
    return document;
}

TEST(Document, MarkdownKeepsTheUsersTextFromBecomingMarkup) {
    EXPECT_THAT(asMarkdown(everyKindOfBlock()),
                ::testing::AllOf(::testing::StartsWith("## Title\n\n### On `__init__`\n\n"),
                                 ::testing::HasSubstr("- **Over.** `<b>`\n\n````python\nx = '```'\n````\n")));
}

TEST(Document, PlainTextHasNoEscapeCodesAndNoBarForAnUnknownFigure) {
    const std::string text = asPlainText(everyKindOfBlock());
    EXPECT_THAT(text,
                ::testing::StartsWith("On __init__\nAn \\x1b[0m escape\n\nOver. <b>\n\n    x = '```'\n"));
    EXPECT_THAT(text, ::testing::ContainsRegex("c +Calls +2 +██\nd +Calls +–\n$"));
}

}  // namespace
}  // namespace stagescope
