#include "model/trace/query/query_pattern.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "model/base/text.h"

namespace stagescope::trace {
namespace {

/// The expression for one byte of plain text. RE2's own option would fold other alphabets too.
std::string literally(char c, bool ignoreCase) {
    const char lower = static_cast<char>(c | 0x20);
    if (ignoreCase && lower >= 'a' && lower <= 'z') return {'[', lower, static_cast<char>(lower - 0x20), ']'};
    return RE2::QuoteMeta(std::string(1, c));
}

}  // namespace

Pattern::Pattern(std::string_view expression, bool ignoreCase, std::string requiredText)
    : requiredText_(std::move(requiredText)) {
    RE2::Options options;
    options.set_log_errors(false);
    options.set_never_capture(true);
    options.set_case_sensitive(!ignoreCase);
    regex_ = std::make_unique<RE2>(std::string(expression), options);
    if (regex_->ok()) return;
    // RE2 appends a piece of the pattern, which may be of any length.
    const std::string cause = regex_->error().substr(0, regex_->error().find(": "));
    const std::string& piece = regex_->error_arg();
    throw Error(piece.empty() ? cause : fmt::format("{} in {}", cause, excerpt(piece)));
}

Pattern::~Pattern() = default;

Pattern::Ptr Pattern::regex(std::string_view expression, bool ignoreCase) {
    return std::make_shared<Pattern>(expression, ignoreCase, "");
}

Pattern::Ptr Pattern::like(std::string_view wildcards, bool ignoreCase, std::optional<char> escape) {
    std::string expression = "(?s)^";
    std::vector<std::string> runs(1);  // of characters that stand for themselves
    for (std::size_t i = 0; i < wildcards.size(); ++i) {
        const auto isWild = [&] { return wildcards[i] == '%' || wildcards[i] == '_'; };
        if (wildcards[i] == escape) {
            ++i;
            if (i == wildcards.size() || (!isWild() && wildcards[i] != escape))
                throw Error("only '%', '_' or the escape character may follow the escape character");
        } else if (isWild()) {
            expression += wildcards[i] == '%' ? ".*" : ".";
            runs.emplace_back();
            continue;
        }
        expression += literally(wildcards[i], ignoreCase);
        runs.back() += wildcards[i];
    }
    const std::string longest = std::ranges::max(runs, {}, [](const std::string& run) { return run.size(); });
    return std::make_shared<Pattern>(expression + "$", false, ignoreCase ? "" : longest);
}

Pattern::Ptr Pattern::substring(std::string_view part) {
    std::string expression;
    for (const char c : part) expression += literally(c, true);
    return std::make_shared<Pattern>(expression, false, "");
}

bool Pattern::matches(std::string_view text) const {
    return RE2::PartialMatch({text.data(), text.size()}, *regex_);
}

}  // namespace stagescope::trace
