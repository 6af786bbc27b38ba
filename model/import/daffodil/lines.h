// Steps through the text of a profile.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace stagescope::daffodil {

inline constexpr std::size_t maxLineBytes = 1U << 20U;

/// A cursor over the lines of a profile, which knows where it is when something is wrong.
class Lines {
public:
    /// Starts on the first line.
    Lines(std::string_view text, const std::filesystem::path& file);

    void next();
    [[nodiscard]] bool atEnd() const { return atEnd_; }
    [[nodiscard]] std::int64_t number() const { return number_; }

    /// The current line without the space around it; empty at the end.
    [[nodiscard]] std::string_view text() const { return line_; }
    [[nodiscard]] bool isRow() const { return line_.starts_with('|'); }

    /// False for a last line with no line end, which may be the stump of a longer one.
    [[nodiscard]] bool isComplete() const { return complete_; }

    /// The cells of the current table row, trimmed and with `\|` still escaped. Valid until the next call.
    const std::vector<std::string_view>& cells();

    [[noreturn]] void fail(const std::string& cause) const;

private:
    std::string_view rest_;
    const std::filesystem::path& file_;
    char lineEnd_;
    std::string_view line_;
    std::int64_t number_ = 0;
    bool atEnd_ = false;
    bool complete_ = false;
    std::vector<std::string_view> cells_;
};

}  // namespace stagescope::daffodil
