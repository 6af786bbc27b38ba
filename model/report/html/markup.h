// What the parts of the HTML renderer share: escaping, and links to the source.
#pragma once

#include <map>

#include "model/document/document.h"

namespace stagescope::html {

/// Safe between tags and inside a quoted attribute.
std::string escaped(std::string_view text);

/// The lines of a document's listings, to which each mention of their sites leads.
class Anchors {
public:
    explicit Anchors(const Document& document);

    /// Empty if the site has no line there.
    [[nodiscard]] std::string idOf(std::string_view site) const;

    /// The text escaped, and as a link if it is such a site.
    [[nodiscard]] std::string linked(std::string_view text) const;

private:
    std::map<std::string, std::size_t, std::less<>> numbers_;
};

}  // namespace stagescope::html
