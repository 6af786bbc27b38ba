#include "model/document/render.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/document/drawing_in_text.h"
#include "model/table/export.h"
#include "model/table/markdown.h"

namespace stagescope {
namespace {

std::string withOneLineEnd(std::string text) {
    text.erase(text.find_last_not_of('\n') + 1);
    return text.empty() ? text : text + "\n";
}

Document::List asList(const Document::Headlines& headlines) {
    Document::List list;
    for (const auto& [title, figure] : headlines.items)
        list.items.push_back({{title + ": "}, {figure, Span::Style::Strong}});
    return list;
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
    std::string operator()(const Document::Headlines& headlines) const { return (*this)(asList(headlines)); }
    std::string operator()(const pictures::Graph& /*graph*/) const { return {}; }  // a table goes with it
    std::string operator()(const auto& picture) const { return drawnInText(picture) + "\n"; }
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
    std::string operator()(const Document::Headlines& headlines) const { return (*this)(asList(headlines)); }
    std::string operator()(const pictures::Graph& /*graph*/) const { return {}; }
    std::string operator()(const auto& picture) const { return fenced("text", drawnInText(picture)); }
    std::string operator()(const Document::ReadyMarkdown& ready) const { return ready.text; }
};

}  // namespace

std::string asPlainText(const Document& document) {
    std::string text;
    for (const Document::Block& block : document.blocks) text += std::visit(PlainText(), block);
    return withOneLineEnd(std::move(text));
}

std::string asMarkdown(const Document& document) {
    const Document::Heading title{document.standsAlone ? 1 : 2, {{document.title}}};
    std::string text = document.title.empty() ? "" : Markdown()(title);
    for (const Document::Block& block : document.blocks) text += std::visit(Markdown(), block);
    return withOneLineEnd(std::move(text));
}

}  // namespace stagescope
