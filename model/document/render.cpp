#include "model/document/render.h"

#include <fmt/core.h>

#include <cmath>

#include "model/base/text.h"
#include "model/table/export.h"
#include "model/table/markdown.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

std::string withOneLineEnd(std::string text) {
    text.erase(text.find_last_not_of('\n') + 1);
    return text.empty() ? text : text + "\n";
}

/// The chart as lines of a label, a figure and a bar of block characters.
std::string barsOf(const Table& chart) {
    constexpr double longestBar = 40;
    const std::vector<Column>& columns = chart.columns();
    double most = 0;
    for (RowIndex row = 0; row < chart.rowCount(); ++row)
        chart.forEachCell(row, [&](std::size_t, const Cell& cell) { most = std::max(most, numberOf(cell)); });

    Table lines({{.name = "row", .title = columns.front().title},
                 {.name = "series"},
                 {.name = "figure", .unit = columns.back().unit},
                 {.name = "bar"}});
    for (RowIndex row = 0; row < chart.rowCount(); ++row) {
        for (std::size_t i = 1; i < columns.size(); ++i) {
            const Cell& figure = chart.at(row, i);
            std::string bar;
            for (auto left = std::lround(numberOf(quotient(longestBar * numberOf(figure), most))); left > 0;
                 --left)
                bar += "█";
            lines.addRow("", {i == 1 ? formatCell(chart.at(row, std::size_t{0}), columns.front()) : "",
                              columns[i].title, figure, bar});
        }
    }
    const std::string text = exportTable(lines, Format::Text);
    return text.substr(text.find('\n') + 1);  // the titles would add nothing
}

/// Each block but a heading is followed by a blank line.
struct PlainText {
    static std::string line(const Text& text) {
        std::string plain;
        for (const Span& span : text) plain += printable(span.text);
        return plain + "\n";
    }

    std::string operator()(const Document::Heading& heading) const { return line(heading.text); }
    std::string operator()(const Document::Paragraph& paragraph) const { return line(paragraph.text) + "\n"; }
    std::string operator()(const Document::List& list) const {
        std::string text;
        for (const Text& item : list.items) text += line(item);
        return text + "\n";
    }
    std::string operator()(const TablePtr& table) const { return exportTable(*table, Format::Text) + "\n"; }
    std::string operator()(const Document::Excerpt& excerpt) const {
        std::string text;
        for (const std::string_view code : split(excerpt.code, '\n')) text += "    " + printable(code) + "\n";
        return text + "\n";
    }
    std::string operator()(const Document::Chart& chart) const { return barsOf(*chart.table) + "\n"; }
    std::string operator()(const Document::ReadyMarkdown& ready) const { return ready.text; }
};

/// Each block is followed by a blank line.
struct Markdown {
    static std::string line(const Text& text) {
        std::string marked;
        for (const auto& [words, style] : text) {
            switch (style) {
                case Span::Style::Words: marked += markdown::literalWords(words); break;
                case Span::Style::Name: marked += markdown::literal(words); break;
                case Span::Style::Strong: marked += "**" + markdown::literalWords(words) + "**"; break;
            }
        }
        return marked + "\n";
    }

    static std::string fenced(std::string_view language, const std::string& lines) {
        std::string fence = "```";
        while (lines.find(fence) != std::string::npos) fence += '`';
        return fmt::format("{0}{1}\n{2}{0}\n\n", fence, language, withOneLineEnd(lines));
    }

    std::string operator()(const Document::Heading& heading) const {
        return fmt::format("{}{} {}\n", heading.standsApart ? "\n" : "", std::string(heading.level, '#'),
                           line(heading.text));
    }
    std::string operator()(const Document::Paragraph& paragraph) const { return line(paragraph.text) + "\n"; }
    std::string operator()(const Document::List& list) const {
        std::string text;
        for (const Text& item : list.items) text += "- " + line(item);
        return text + "\n";
    }
    std::string operator()(const TablePtr& table) const {
        return exportTable(*table, Format::Markdown) + "\n";
    }
    std::string operator()(const Document::Excerpt& excerpt) const {
        return fenced(excerpt.language, excerpt.code);
    }
    std::string operator()(const Document::Chart& chart) const {
        return fenced("text", barsOf(*chart.table));
    }
    std::string operator()(const Document::ReadyMarkdown& ready) const { return ready.text; }
};

}  // namespace

std::string asPlainText(const Document& document) {
    std::string text;
    for (const Document::Block& block : document.blocks) text += std::visit(PlainText(), block);
    return withOneLineEnd(std::move(text));
}

std::string asMarkdown(const Document& document) {
    // It is a second-level heading, as a document with a title is pasted into another, such as a pull
    // request.
    std::string text = document.title.empty() ? "" : Markdown()(Document::Heading{2, {{document.title}}});
    for (const Document::Block& block : document.blocks) text += std::visit(Markdown(), block);
    return withOneLineEnd(std::move(text));
}

}  // namespace stagescope
