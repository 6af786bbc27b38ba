// Keeps users' text from being read as Markdown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stagescope::markdown {

/// The text as it is, or in a code span if Markdown would alter it.
std::string literal(std::string_view text);

/// Prose that holds users' names: literal() for each word.
std::string literalWords(std::string_view text);

/// A padded pipe table. The first row is the header; `alignment` has '<' or '>' for each column.
/// Pipes in cells are escaped and nothing else is.
std::string pipeTable(std::vector<std::vector<std::string>> rows, std::string_view alignment);

}  // namespace stagescope::markdown
