// Small helpers for splitting, joining and wording text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stagescope {

/// Without the spaces, tabs and carriage returns at its ends.
inline std::string_view trimmed(std::string_view text) {
    const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
    while (!text.empty() && blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && blank(text.back())) text.remove_suffix(1);
    return text;
}

std::vector<std::string_view> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& items, std::string_view separator);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// "a, b, c and 4 more", for messages.
std::string listed(const std::vector<std::string>& items, std::size_t most = 8);

/// "1,234,567", whatever the locale.
std::string withThousands(std::int64_t number);

/// "1 stage", "2 processes".
std::string counted(std::int64_t number, std::string_view noun);

/// The shortest digits that read back exactly, with ".0" if they would look like an integer: Python's repr.
std::string spelledAsReal(double value);

std::string jsonString(std::string_view text);

/// A piece of input in quotes, cut to a length fit for a message.
std::string excerpt(std::string_view text);

/// Text over `limit` characters loses its middle to "..".
std::string shortened(std::string_view text, std::size_t limit);

/// With control characters spelled out as \xNN, so that a name cannot command a terminal.
std::string printable(std::string_view text);

inline bool startsCharacter(char utf8Byte) {
    return (static_cast<unsigned char>(utf8Byte) & 0xC0U) != 0x80U;
}
std::size_t characterCount(std::string_view utf8);

}  // namespace stagescope
