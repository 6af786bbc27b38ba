#include "model/python/fix.h"

#include "model/base/text.h"
#include "model/python/names.h"

namespace stagescope::python {

void Fix::replace(const Code& code, std::string text) {
    add(*code.module, replacing(*code, std::move(text)));
}

void Fix::replaceAround(const Code& outer, const Node& kept, std::string before, std::string after) {
    add(*outer.module, {outer->begin, kept.begin, std::move(before)});
    add(*outer.module, {kept.end, outer->end, std::move(after)});
}

void Fix::addLineBefore(const Code& statement, const std::string& line) {
    add(*statement.module, Layout(*statement.module).lineBefore(*statement, line));
}

void Fix::addLineAfter(const Code& statement, const std::string& line) {
    const Layout layout(*statement.module);
    const std::size_t end = layout.endOf(*statement);
    const char last = statement.module->syntax->source[end - 1];
    add(*statement.module,
        {end, end, (last == '\n' || last == '\r' ? "" : "\n") + layout.indentOf(*statement) + line + "\n",
         true});
}

bool Fix::addArgument(const Code& call, const std::string& argument) {
    const Node& last = **std::ranges::max_element(call->children, {}, &Node::end);
    const std::string rest = call.module->syntax->source.substr(last.end, call->end - last.end);
    if (last.field == "func" || std::ranges::count(rest, ')') != 1) return false;
    add(*call.module, {last.end, last.end, ", " + argument});
    return true;
}

std::string NewNames::nameFor(const Code& statement, std::string_view wish, const std::string& value) {
    const std::pair meaning(statement.node, value);
    const auto isAttribute = [&](const std::string& name) {
        return anyIn(statement.module->syntax->module(),
                     [&](const Node& node) { return node["attr"] == name; });
    };
    const std::set<std::string> used = namesIn(statement.module->syntax->module());
    return freeName(wish, [&](const std::string& name) {
        return used.contains(name) || (name.find("_by_") != std::string::npos && isAttribute(name)) ||
               given_.try_emplace({statement.module->file, name}, meaning).first->second != meaning;
    });
}

std::string localName(const Code& scope, std::string_view wish) {
    return freeName(wish, [used = namesIn(*scope)](const std::string& name) { return used.contains(name); });
}

std::string wordFor(const Node& expression, std::string_view otherwise) {
    if (expression.is("Subscript")) return wordFor(expression.child("slice"), otherwise);
    std::string word;
    for (const unsigned char byte : isText(expression) ? expression["value"] : lastNameOf(expression)) {
        if (byte < 0x80 && std::isalnum(byte) != 0) {
            word += static_cast<char>(std::tolower(byte));
        } else if (!word.empty() && !word.ends_with('_')) {
            word += '_';
        }
    }
    if (word.ends_with('_')) word.pop_back();
    return word.empty() || std::isdigit(word.front()) != 0 ? std::string(otherwise) : word;
}

std::string literal(const Module& module, const std::string& text) {
    return python::quoted(text, usualQuote(module));
}

std::string literals(const Module& module, const std::set<std::string>& texts, std::string_view brackets) {
    std::vector<std::string> items;
    items.reserve(texts.size());
    for (const std::string& text : texts) items.push_back(literal(module, text));
    return brackets.front() + joined(items, ", ") + brackets.back();
}

}  // namespace stagescope::python
