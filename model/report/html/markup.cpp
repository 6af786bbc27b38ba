#include "model/report/html/markup.h"

#include <fmt/core.h>

#include <QString>

#include "model/base/text.h"

namespace stagescope::html {

std::string escaped(std::string_view text) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(text, '\n')) lines.push_back(printable(line));
    return QString::fromStdString(joined(lines, "\n")).toHtmlEscaped().toStdString();
}

Anchors::Anchors(const Document& document) {
    for (const Document::Block& block : document.blocks) {
        const auto* listing = std::get_if<Document::Listing>(&block);
        if (!listing) continue;
        for (const Document::Listing::Line& line : listing->lines) {
            if (!line.site.empty()) numbers_.try_emplace(line.site, numbers_.size());
        }
    }
}

std::string Anchors::idOf(std::string_view site) const {
    const auto found = numbers_.find(site);
    return found == numbers_.end() ? "" : fmt::format("line-{}", found->second);
}

std::string Anchors::linked(std::string_view text) const {
    const std::string id = idOf(text);
    return id.empty() ? escaped(text) : fmt::format(R"(<a href="#{}">{}</a>)", id, escaped(text));
}

}  // namespace stagescope::html
