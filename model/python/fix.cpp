#include "model/python/fix.h"

#include "model/base/text.h"
#include "model/python/draft.h"
#include "model/python/imports.h"
#include "model/python/names.h"

namespace stagescope::python {
namespace {

Edit lineAfter(const Code& statement, const std::string& line, Edit::Role role) {
    const Layout layout(*statement.module);
    const std::size_t end = layout.endOf(*statement);
    const char last = statement.module->syntax->source[end - 1];
    return {end, end, (last == '\n' || last == '\r' ? "" : "\n") + layout.indentOf(*statement) + line + "\n",
            role};
}

/// The last of the imports that stand together at the top.
const Node& lastOpeningImport(const Module& module) {
    const Node* last = &noNode();
    for (const Node* statement : module.syntax->module().children) {
        if (statement->isAny({"Import", "ImportFrom"})) {
            last = statement;
        } else if (*last) {
            break;
        }
    }
    return *last;
}

}  // namespace

Fix Fix::ofForms(std::vector<Fix> forms) {
    Fix first = forms.front();
    for (Fix& form : forms) {
        const bool isKnown = form.changes == first.changes ||
                             std::ranges::count(first.otherForms, form.changes, &Fix::changes) > 0;
        if (!isKnown) first.otherForms.push_back(std::move(form));
    }
    return first;
}

std::vector<Fix> Fix::forms() const {
    std::vector<Fix> all{*this};
    all.front().otherForms.clear();
    all.insert(all.end(), otherForms.begin(), otherForms.end());
    return all;
}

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
    add(*statement.module, lineAfter(statement, line, Edit::Role::FollowsStatement));
}

void Fix::keep(const Code& expression, const std::set<std::string>& columns) {
    if (isInFormattedString(*expression)) return;
    const std::string only = columns.empty() ? "None" : literals(*expression.module, columns);
    Change& edits = probes[expression.module->file];
    edits.push_back({expression->begin, expression->begin, probeName + "(" + only + ", (",
                     Edit::Role::OpensProbe, expression->end - expression->begin});
    edits.push_back({expression->end, expression->end, "))", Edit::Role::ClosesProbe});
}

void Fix::keepAfter(const Code& statement, const std::string& expression) {
    if (!Layout(*statement.module).standsAlone(*statement)) return;
    probes[statement.module->file].push_back(
        lineAfter(statement, probeName + "(None, (" + expression + "))", Edit::Role::ProbeLine));
}

bool Fix::clashesWith(const Fix& other) const {
    const auto anyClash = [](const std::map<Path, Change>& mine, const std::map<Path, Change>& theirs) {
        return std::ranges::any_of(mine, [&](const auto& entry) {
            return theirs.contains(entry.first) && clash(entry.second, theirs.at(entry.first));
        });
    };
    return anyClash(changes, other.changes) || anyClash(probes, other.changes) ||
           anyClash(changes, other.probes);
}

bool Fix::addArgument(const Code& call, const std::string& argument) {
    const Node& last = **std::ranges::max_element(call->children, {}, &Node::end);
    const std::string rest = call.module->syntax->source.substr(last.end, call->end - last.end);
    if (last.field == "func" || std::ranges::count(rest, ')') != 1) return false;
    add(*call.module, {last.end, last.end, ", " + argument});
    return true;
}

std::string Fix::nameOfLibrary(const Code& user, const std::string& library, const std::string& usual) {
    const Module& module = *user.module;
    if (std::string name = nameOfImport(module, library); !name.empty()) return name;
    const Code last = user.at(lastOpeningImport(module));
    const bool followsOthers = last && last->begin < user->begin;
    const Code neighbour = followsOthers ? last : user.at(*bodyOf(module.syntax->module()).front());
    if (!Layout(module).standsAlone(*neighbour) || namesIn(module.syntax->module()).contains(usual))
        return {};
    const std::string line = "import " + library + (usual == library ? "" : " as " + usual);
    const Edit edit = followsOthers ? lineAfter(neighbour, line, Edit::Role::FollowsStatement)
                                    : Layout(module).lineBefore(*neighbour, line + "\n\n");
    if (std::ranges::count(changes[module.file], edit) == 0) add(module, edit);
    return usual;
}

bool hasRoomBefore(const Code& code) {
    const Node& statement = statementOf(*code);
    return &scopeOf(statement) == &scopeOf(*code) && !statement.is("While") &&
           Layout(*code.module).standsAlone(statement);
}

bool canComeBeforeItsStatement(const Code& code) {
    const auto mayPassItOver = [&](const Node& node) {
        return node.isAny({"IfExp", "BoolOp", "Assert"}) && node.contains(*code);
    };
    return hasRoomBefore(code) && !anyIn(statementOf(*code), mayPassItOver);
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
               given_.try_emplace({&scopeOf(*statement), name}, meaning).first->second != meaning;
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
