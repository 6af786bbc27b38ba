#include "model/python/edits.h"

#include <algorithm>

#include "model/base/text.h"
#include "model/python/names.h"
#include "model/python/source_lines.h"

namespace stagescope::python {
namespace {

const char* firstLineEndOf(const std::string& source) {
    const std::size_t end = source.find_first_of("\r\n");
    if (end == std::string::npos || source[end] == '\n') return "\n";
    return source[end + 1] == '\n' ? "\r\n" : "\r";
}

/// A bracket may be all that parts a keyword from what an edit puts next to it, as in `return(a)`.
void appendApart(std::string& code, const std::string& more) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const std::string_view last = std::string_view(code).substr(code.find_last_not_of(letters) + 1);
    const std::string_view first = std::string_view(more).substr(0, more.find_first_not_of(letters));
    if (!last.empty() && !first.empty() && (isKeyword(last) || isKeyword(first))) code += ' ';
    code += more;
}

}  // namespace

std::string applied(const std::string& source, const std::vector<Change>& changes) {
    std::vector<Edit> edits;
    for (const Change& change : changes) {
        const bool clashes = std::any_of(change.begin(), change.end(), [&](const Edit& edit) {
            return std::any_of(edits.begin(), edits.end(), [&](const Edit& made) {
                return edit.begin <= made.end && made.begin <= edit.end;
            });
        });
        if (!clashes) edits.insert(edits.end(), change.begin(), change.end());
    }
    std::stable_sort(edits.begin(), edits.end(), [](const Edit& a, const Edit& b) {
        return std::tie(a.begin, a.end) < std::tie(b.begin, b.end);
    });
    return withEdits(source, edits);
}

std::string withEdits(const std::string& source, const Change& edits, std::vector<Extent>* places) {
    const char* lineEnd = firstLineEndOf(source);
    std::string result;
    std::size_t at = 0;
    for (const Edit& edit : edits) {
        appendApart(result, source.substr(at, edit.begin - at));
        const std::size_t begin = result.size();
        appendApart(result, replaced(replaced(edit.text, "\r\n", "\n"), "\n", lineEnd));
        if (places) places->push_back({begin, result.size()});
        at = edit.end;
    }
    appendApart(result, source.substr(at));
    return result;
}

Layout::Layout(const Module& module) : module_(module) {
    const std::string_view source = module.syntax->source;
    for (const std::string_view line : sourceLines(source)) starts_.push_back(line.begin() - source.begin());
    starts_.push_back(source.size());
}

int Layout::firstLineOf(const Node& statement) const {
    const Node& decorator = statement.child("decorator_list");
    return decorator ? decorator.line : statement.line;
}

std::string Layout::indentOf(const Node& statement) const {
    const std::size_t start = starts_[statement.line - 1];
    return module_.syntax->source.substr(start,
                                         module_.syntax->source.find_first_not_of(" \t", start) - start);
}

bool Layout::isElif(const Node& statement) const {
    return statement.is("If") && module_.syntax->source.compare(statement.begin, 4, "elif") == 0;
}

bool Layout::standsAlone(const Node& statement) const {
    const std::string_view source = module_.syntax->source;
    const std::size_t after = source.find_first_not_of(" \t", statement.end);
    const std::size_t start = starts_[statement.line - 1];
    const bool continued =
        statement.line > 1 &&
        trimmed(source.substr(starts_[statement.line - 2], start - 1 - starts_[statement.line - 2]))
            .ends_with('\\');
    return !continued && !isElif(statement) && start + indentOf(statement).size() == statement.begin &&
           (after == std::string_view::npos || source[after] == '#' || source[after] == '\n' ||
            source[after] == '\r');
}

bool Layout::isMovable(const Nodes& block) const {
    return std::all_of(block.begin(), block.end(), [&](const Node* statement) {
        const std::string indent = indentOf(*block.front());
        return standsAlone(*statement) && !anyIn(*statement, [&](const Node& node) {
                   // Tabs and spaces can be mixed so that equal indentation is spelled in two ways.
                   return (node.isAny({"Constant", "JoinedStr", "TemplateStr"}) &&
                           node.line != node.endLine) ||
                          (&statementOf(node) == &node && !indentOf(node).starts_with(indent));
               });
    });
}

std::size_t Layout::beginOf(const Node& statement, bool comments) const {
    int line = firstLineOf(statement);
    const std::string& source = module_.syntax->source;
    while (comments && module_.syntax->comments.contains(line - 1) &&
           source[source.find_first_not_of(" \t", starts_[line - 2])] == '#')
        --line;
    return starts_[line - 1];
}

std::string Layout::reindented(const Nodes& block, const std::string& indent, bool comments) const {
    const std::string old = indentOf(*block.front());
    const std::size_t begin = beginOf(*block.front(), comments);
    std::string text;
    for (const std::string_view line :
         sourceLines(std::string_view(module_.syntax->source).substr(begin, endOf(*block.back()) - begin))) {
        text.append(line.starts_with(old) && !line.empty() ? indent + std::string(line.substr(old.size()))
                                                           : line)
            .push_back('\n');
    }
    return text;
}

Edit Layout::lineBefore(const Node& statement, const std::string& code) const {
    const std::size_t at = beginOf(statement, statement.parent->line > 0);
    return {at, at, indentOf(statement) + code + "\n"};
}

Edit Layout::removing(const Node& statement) const {
    const Nodes block = blockOf(statement);
    const bool needed = block.size() == 1 || (block.front() == &statement && block[1]->is("Expr") &&
                                              block[1]->child("value").is("Constant"));
    return replacingLines(statement, statement, needed ? indentOf(statement) + "pass\n" : "");
}

std::string quoted(const std::string& text, char quote) {
    std::string json = jsonString(text);  // its escapes are Python's too
    if (quote == '"' || text.find_first_of("'\"") != std::string::npos) return json;
    return "'" + json.substr(1, json.size() - 2) + "'";
}

char usualQuote(const Module& module) {
    int singles = 0;
    for (const Node& node : module.syntax->nodes) {
        if (isText(node) && !node.parent->isAny({"Expr", "JoinedStr"}))
            singles += module.syntax->source[node.begin] == '\'' ? 1 : -1;
    }
    return singles > 0 ? '\'' : '"';
}

}  // namespace stagescope::python
