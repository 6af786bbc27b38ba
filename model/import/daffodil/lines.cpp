#include "model/import/daffodil/lines.h"

#include <fmt/core.h>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/base/words.h"

namespace stagescope::daffodil {

namespace {

/// The first place from `at` where `marks(word)` has a bit set, or that is in the last seven bytes.
const char* skipWords(const char* at, const char* end, auto marks) {
    for (; end - at >= 8; at += 8) {
        if (const std::uint64_t marked = marks(words::load(at))) return at + words::firstMarked(marked);
    }
    return at;
}

const char* skipSpaces(const char* at, const char* end) {
    return skipWords(at, end, [](std::uint64_t word) { return word ^ (words::eachByte * ' '); });
}

const char* findBar(const char* at, const char* end) {
    at = skipWords(at, end, [](std::uint64_t word) { return words::bytesEqual(word, '|'); });
    while (at != end && *at != '|') ++at;
    return at;
}

}  // namespace

Lines::Lines(std::string_view text, const std::filesystem::path& file)
    : rest_(text), file_(file), lineEnd_(text.find('\n') == std::string_view::npos ? '\r' : '\n') {
    next();
}

void Lines::next() {
    atEnd_ = rest_.empty();
    if (!atEnd_) ++number_;
    const std::size_t end = rest_.find(lineEnd_);
    complete_ = end != std::string_view::npos;
    line_ = rest_.substr(0, end);
    if (line_.size() > maxLineBytes) {
        fail(fmt::format("the line is longer than the limit of {} MiB", maxLineBytes >> 20U));
    }
    rest_.remove_prefix(complete_ ? end + 1 : rest_.size());
    line_ = trimmed(line_);
}

const std::vector<std::string_view>& Lines::cells() {
    cells_.clear();
    const char* const end = line_.end();
    const char* start = line_.begin() + 1;
    while (start != end) {
        const char* const text = skipSpaces(start, end);
        const char* bar = findBar(text, end);
        while (bar != end && bar[-1] == '\\') bar = findBar(bar + 1, end);
        if (bar == end) break;
        cells_.push_back(trimmed({text, bar}));
        start = bar + 1;
    }
    if (start != end || cells_.empty()) {
        fail(complete_ ? "the row does not end with '|'" : "the file is cut short in the middle of a row");
    }
    return cells_;
}

void Lines::fail(const std::string& cause) const {
    throw Failure(file_, number_, cause);
}

}  // namespace stagescope::daffodil
