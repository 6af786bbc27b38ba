// Cuts the text of a query into tokens.
#pragma once

#include "model/trace/event.h"

namespace stagescope::trace {

/// Reads the words, symbols, numbers, texts and paths of a query. Each step first skips blanks and comments,
/// and a `take` that finds something else reads nothing.
class QueryScanner {
public:
    explicit QueryScanner(std::string_view text) : text_(text) {}

    /// Of what comes next, in bytes.
    std::size_t position();
    bool atEnd() { return position() == text_.size(); }
    bool sees(std::string_view symbol) { return text_.substr(position()).starts_with(symbol); }
    std::string_view peekWord();

    bool take(std::string_view symbol);
    bool takeKeyword(std::string_view keyword);
    /// A name and the opening parenthesis after it.
    std::optional<std::string_view> takeCall();
    std::optional<Value> takeNumber();
    /// With its escapes replaced.
    std::optional<std::string> takeText();

    struct Path {
        std::string keys;    // joined by dots, positions included
        bool isBare = true;  // no dot follows its first key
    };
    std::optional<Path> takePath();

    /// These throw QueryError.
    void expect(std::string_view symbol);
    [[noreturn]] void fail(const std::string& cause) { failAt(position(), cause); }
    [[noreturn]] void failAt(std::size_t position, const std::string& cause) const;

private:
    [[nodiscard]] char next(std::size_t ahead = 0) const {
        return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
    }
    [[nodiscard]] std::string_view word() const;
    std::string_view key();
    std::optional<std::int64_t> takePosition();
    std::string escape();
    std::optional<char32_t> takeCodeUnit();

    std::string_view text_;
    std::size_t at_ = 0;
};

}  // namespace stagescope::trace
