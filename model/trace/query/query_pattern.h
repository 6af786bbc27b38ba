// The patterns behind a query's `like` and `~`.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

namespace re2 {
class RE2;
}

namespace stagescope::trace {

/// A test of text that takes linear time and a fixed stack. Threads may share one.
class Pattern {
public:
    using Ptr = std::shared_ptr<const Pattern>;

    struct Error : std::runtime_error {
        using std::runtime_error::runtime_error;
    };

    /// Matches anywhere in the text. These three throw Error.
    static Ptr regex(std::string_view expression, bool ignoreCase);
    /// Matches the whole text, with `%` for any characters and `_` for one. Case is that of ASCII.
    static Ptr like(std::string_view wildcards, bool ignoreCase, std::optional<char> escape);
    /// Ignores the case of ASCII letters.
    static Ptr substring(std::string_view part);

    Pattern(std::string_view expression, bool ignoreCase, std::string requiredText);
    ~Pattern();

    [[nodiscard]] bool matches(std::string_view text) const;

    /// A part of every text that matches; empty if none is known.
    [[nodiscard]] const std::string& requiredText() const { return requiredText_; }

private:
    std::unique_ptr<const re2::RE2> regex_;
    std::string requiredText_;
};

}  // namespace stagescope::trace
