#include "model/report/html/page.h"

#include <fmt/core.h>

#include <QCryptographicHash>

#include "model/base/text.h"
#include "model/report/html/figures.h"
#include "model/run/bundled.h"

namespace stagescope {
namespace {

using html::escaped;

class Writer {
public:
    explicit Writer(const Document& document) : anchors_(document) {}

    /// The links to the sections that have been written.
    [[nodiscard]] const std::string& contents() const { return contents_; }

    std::string operator()(const Document::Heading& heading) {
        if (heading.level != 2)
            return fmt::format("<h{0}>{1}</h{0}>\n", heading.level, markupOf(heading.text));
        contents_ +=
            fmt::format(R"(<a href="#part-{}">{}</a>)", ++sections_, escaped(heading.text.front().text));
        return fmt::format("<h2 id=\"part-{}\">{}</h2>\n", sections_, markupOf(heading.text));
    }

    std::string operator()(const Document::Paragraph& paragraph) const {
        return "<p>" + markupOf(paragraph.text) + "</p>\n";
    }

    std::string operator()(const Document::List& list) const {
        std::string markup = "<ul>";
        for (const Text& item : list.items) markup += "<li>" + markupOf(item) + "</li>\n";
        return markup + "</ul>\n";
    }

    std::string operator()(const Document::Headlines& headlines) const {
        std::string markup = R"(<dl class="headlines">)";
        for (const auto& [title, figure] : headlines.items)
            markup += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", escaped(title), escaped(figure));
        return markup + "</dl>\n";
    }

    std::string operator()(const Document::Excerpt& excerpt) const {
        std::string markup = "<pre>";
        for (const std::string_view line : split(excerpt.code, '\n')) {
            const bool isDiff = excerpt.language == "diff";
            const bool isHeading =
                line.starts_with("+++ ") || line.starts_with("--- ") || line.starts_with("@@");
            const char* kind = !isDiff                 ? ""
                               : isHeading             ? "quiet"
                               : line.starts_with('+') ? "added"
                               : line.starts_with('-') ? "removed"
                                                       : "";
            // A patch must come out of a copy as it went in, so tabs stay.
            std::vector<std::string> pieces;
            for (const std::string_view piece :
                 split(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)), '\t'))
                pieces.push_back(escaped(piece));
            if (!line.empty())
                markup += fmt::format("<span class=\"{}\">{}</span>\n", kind, joined(pieces, "\t"));
        }
        return markup + "</pre>\n";
    }

    std::string operator()(const Document::Listing& listing) const {
        std::string markup = R"(<div class="listing">)";
        for (const auto& [number, figure, code, site] : listing.lines) {
            markup += fmt::format("<div{}><span>{}</span><span>{}</span><code>{}</code></div>\n",
                                  site.empty() ? "" : fmt::format(R"( id="{}")", anchors_.idOf(site)),
                                  escaped(figure), number, escaped(code));
        }
        return markup + "</div>\n";
    }

    std::string operator()(const Document::ReadyMarkdown& ready) const {
        return "<pre>" + escaped(ready.text) + "</pre>\n";
    }
    std::string operator()(const TablePtr& table) const { return html::markupOf(*table, anchors_); }
    std::string operator()(const Document::Chart& chart) const { return html::markupOf(chart); }
    std::string operator()(const pictures::Flame& flame) const { return html::markupOf(flame, anchors_); }
    std::string operator()(const pictures::Graph& graph) const { return html::markupOf(graph, anchors_); }
    std::string operator()(const pictures::Curves& curves) const { return html::markupOf(curves); }

private:
    [[nodiscard]] std::string markupOf(const Text& text) const {
        std::string markup;
        for (const auto& [words, style] : text) {
            markup += style == Span::Style::Strong ? "<b>" + escaped(words) + "</b>"
                      : style == Span::Style::Name ? anchors_.linked(words)
                                                   : escaped(words);
        }
        return markup;
    }

    html::Anchors anchors_;
    std::string contents_;
    int sections_ = 0;
};

}  // namespace

std::string asHtml(const Document& document) {
    Writer writer(document);
    std::string body;
    for (const Document::Block& block : document.blocks) body += std::visit(writer, block);
    // The page lets no script run but this one, and fetches nothing.
    const std::string script = bundledFile("report/report.js");
    const std::string hash =
        QCryptographicHash::hash(script, QCryptographicHash::Sha256).toBase64().toStdString();
    return fmt::format(
        fmt::runtime(bundledFile("report/page.html")), fmt::arg("title", escaped(document.title)),
        fmt::arg("style", bundledFile("report/report.css")), fmt::arg("script", script),
        fmt::arg("hash", hash), fmt::arg("contents", writer.contents()), fmt::arg("body", body));
}

}  // namespace stagescope
