#include "model/daffodil/lines.h"

#include <fmt/core.h>

#include "model/base/problem.h"
#include "model/base/text.h"

namespace stagescope::daffodil {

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
    std::size_t start = 1;
    for (auto bar = line_.find('|', 1); bar != std::string_view::npos; bar = line_.find('|', bar + 1)) {
        if (line_[bar - 1] == '\\') continue;
        cells_.push_back(trimmed(line_.substr(start, bar - start)));
        start = bar + 1;
    }
    if (start != line_.size() || cells_.empty()) {
        fail(complete_ ? "the row does not end with '|'" : "the file is cut short in the middle of a row");
    }
    return cells_;
}

void Lines::fail(const std::string& cause) const {
    throw Failure(file_, number_, cause);
}

}  // namespace stagescope::daffodil
