#include "model/python/long_lines.h"

#include "model/base/text.h"
#include "model/python/edits.h"

namespace stagescope::python {
namespace {

constexpr std::size_t ordinaryLength = 100;

/// The code with all inside its brackets and quotes blanked out.
std::string outlineOf(const std::string& code) {
    std::string outline = code;
    int depth = 0;
    char quote = 0;
    for (std::size_t i = 0; i < code.size(); ++i) {
        const bool wasInside = depth > 0 || quote != 0;
        if (quote != 0 && code[i] == '\\') {
            outline[i++] = '_';
        } else if (quote != 0 || code[i] == '"' || code[i] == '\'') {
            quote = quote == 0 ? code[i] : quote == code[i] ? '\0' : quote;
        } else {
            depth += int(std::string_view("([{").find(code[i]) != std::string::npos);
            depth -= int(std::string_view(")]}").find(code[i]) != std::string::npos);
        }
        if (wasInside && (depth > 0 || quote != 0)) outline[i] = '_';
    }
    return outline;
}

/// Cuts before each of the signs of the first group that the code has outside brackets.
std::vector<std::string> piecesOf(const std::string& code) {
    static const std::vector<std::vector<std::string_view>> groups = {
        {" for "}, {", "}, {" | "}, {" & "}, {" + ", " - "}, {" * ", " / "}, {")."}};
    const std::string outline = outlineOf(code);
    for (const auto& signs : groups) {
        std::vector<std::string> pieces;
        std::size_t start = 0;
        for (std::size_t i = 0; i < code.size(); ++i) {
            const auto isHere = [&](std::string_view sign) {
                return outline.compare(i, sign.size(), sign) == 0;
            };
            if (std::ranges::none_of(signs, isHere)) continue;
            const std::size_t end = code[i] == ' ' ? i : i + 1;
            pieces.push_back(code.substr(start, end - start));
            start = code[end] == ' ' ? end + 1 : end;
        }
        pieces.push_back(code.substr(start));
        if (pieces.size() > 1) return pieces;
    }
    return {code};
}

/// Opens its largest pair of brackets if it does not fit beside `taken` other characters.
std::string broken(const std::string& code, const std::string& indent, std::size_t taken) {
    if (taken + characterCount(code) <= ordinaryLength) return code;
    const std::string outline = outlineOf(code);
    Extent largest;
    for (std::size_t open = 0; (open = outline.find_first_of("([{", open)) != std::string::npos; ++open) {
        const Extent inside{open + 1, outline.find_first_of(")]}", open)};
        if (inside.end != std::string::npos && inside.end - inside.begin > largest.end - largest.begin)
            largest = inside;
    }
    constexpr std::size_t shortestToOpen = 20;
    if (largest.end - largest.begin < shortestToOpen) return code;
    const std::string inside = code.substr(largest.begin, largest.end - largest.begin);
    const std::string deeper = indent + (indent.starts_with('\t') ? "\t" : "    ");
    std::string text = code.substr(0, largest.begin);
    const bool fits = deeper.size() + characterCount(inside) <= ordinaryLength;
    for (const std::string& piece : fits ? std::vector{inside} : piecesOf(inside))
        text += "\n" + deeper + broken(piece, deeper, deeper.size());
    return text + "\n" + indent + broken(code.substr(largest.end), indent, indent.size());
}

std::string fitted(const std::string& code, const std::string& indent, std::size_t taken) {
    // The outline knows neither comments nor triple quotes.
    const bool isPlain = code.find("\"\"\"") == std::string::npos && code.find("'''") == std::string::npos;
    if (code.find_first_of("\r\n") != std::string::npos) {
        const bool breaksInBrackets = isPlain && code.find('#') == std::string::npos &&
                                      outlineOf(code).find_first_of("\r\n") == std::string::npos;
        return breaksInBrackets ? code : "(" + code + ")";
    }
    if (!isPlain || taken + characterCount(code) <= ordinaryLength) return code;
    return broken(piecesOf(code).size() > 1 ? "(" + code + ")" : code, indent, taken);
}

}  // namespace

std::string fittedAt(const Code& old, const std::string& expression) {
    const std::string& source = old.module->syntax->source;
    const std::size_t before = old->begin - (source.find_last_of("\r\n", old->begin) + 1);
    const std::size_t after =
        old->endLine == statementOf(*old).endLine ? statementOf(*old).end - old->end : 0;
    constexpr std::size_t shortExpression = 40;  // to break it would not mend a line that was long already
    if (expression.size() <= std::min(shortExpression, old->end - old->begin) &&
        expression.find_first_of("\r\n") == std::string::npos)
        return expression;
    return fitted(expression, Layout(*old.module).indentOf(*old), before + after);
}

std::string assignmentBefore(const Code& statement, const std::string& name, const std::string& expression) {
    const std::string indent = Layout(*statement.module).indentOf(*statement);
    const std::string start = name + " = ";
    return start + fitted(expression, indent, indent.size() + start.size());
}

}  // namespace stagescope::python
