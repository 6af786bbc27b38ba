#include "model/python/formulas/queries.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "model/base/word_lists.h"
#include "model/python/flow/call_chain.h"
#include "model/python/formulas/cells.h"

namespace stagescope::python {
namespace {

constexpr const char* unreadQuery = "the query has a part that the patch does not handle";
constexpr const char* filledIn = "\x02";  // stands for a value of an f-string

struct Query {
    explicit Query(const Code& code) {
        if (isText(*code)) text = (*code)["value"];
        for (const Node* part : code->is("JoinedStr") ? code->children : Nodes()) {
            text += isText(*part) ? (*part)["value"] : filledIn;
            if (isText(*part)) continue;
            const Node& value = part->child("value");
            // Before Python 3.12, only the names in an f-string are sure to be known.
            if (!value.is("Name") || part->child("format_spec")) throw Untranslatable(unreadQuery);
            values.push_back(value["id"]);
        }
        if (text.empty()) throw Untranslatable("the text of the query cannot be told in the source");
    }

    /// As the body of a lambda whose parameter is `__row`.
    [[nodiscard]] std::string asPython(const Module& module) const {
        static const RE2 token(R"(('[^'\\]*'|"[^"\\]*"|`[^`]*`|[@.]?[\pL_][\pL\d_]*|\d[\w.]*|(?s:.)))");
        re2::StringPiece rest(text);
        auto value = values.begin();
        std::string python;
        for (std::string word; RE2::Consume(&rest, token, &word);) {
            const bool isName = word.front() == '_' ||
                                std::isalpha(static_cast<unsigned char>(word.front())) != 0 ||
                                static_cast<unsigned char>(word.front()) >= 0x80;
            const bool isCalledOrSet =
                rest.starts_with("(") || (rest.starts_with("=") && !rest.starts_with("=="));
            if (word.find(filledIn) != std::string::npos) {
                // The sign of a number that is filled in binds less tightly than a power.
                if ((word.size() != 1 && word.size() != 3) || text.find("**") != std::string::npos)
                    throw Untranslatable(unreadQuery);
                python += " " + *value++ + " ";
            } else if (isAmong(word, "index columns inf None \\")) {
                throw Untranslatable(unreadQuery);
            } else if (word.starts_with('`')) {
                python += fmt::format("__row[{}]", literal(module, word.substr(1, word.size() - 2)));
            } else if (isName && !isCalledOrSet && !isAmong(word, "and or not in True False")) {
                python += fmt::format("__row[{}]", literal(module, word));
            } else {
                // In a query these two bind as loosely as the words do.
                python += word == "&"   ? " and "
                          : word == "|" ? " or "
                                        : word.substr(word.starts_with('@') ? 1 : 0);
            }
        }
        return python;
    }

    std::string text;
    std::vector<std::string> values;
};

/// In a query, being equal to a list means being in it.
void spellOutMemberships(Formula& formula, const Code& query) {
    for (Formula& part : formula.parts) spellOutMemberships(part, query);
    if (!formula.is(Formula::Kind::Operator, "== !=") || !formula.parts[1].isFixed()) return;
    const Formula& other = formula.parts[1];
    const Variable* variable = query.module->scopes.find(scopeOf(*query), other.word);
    if (!variable) variable = query.module->scopes.find(query.module->syntax->module(), other.word);
    if ((variable ? variable->onlyValue() : *other.code).isAny({"List", "Tuple", "ListComp"}))
        formula.word = formula.word == "==" ? "in" : "not in";
}

}  // namespace

Printed maskOfQuery(const Code& query, Translation& translation) {
    const Query parts(query);
    const Parsed parsed =
        parseAll({{query.module->file, "lambda __row: (" + parts.asPython(*query.module) + ")"}},
                 query.module->syntax->interpreter)
            .front();
    if (!parsed.syntax) throw Untranslatable(unreadQuery);
    const Module madeUp(query.module->file, parsed.syntax);
    Formula formula =
        formulaOfMadeUp({&madeUp, &parsed.syntax->module().child("body").child("value")}, translation);
    spellOutMemberships(formula, query);
    translation.need(
        "each name in the query is a column, not the index, and no other variable in it is a list");
    if (!parts.values.empty())
        translation.need(
            "what is filled in is a text if it stands in quotes, and otherwise a number or a list");

    // The methods in a query are those of whole columns already.
    CellPrinter printer(translation, Translation::receiver,
                        [&](const Formula& part) -> std::optional<Printed> {
                            if (const std::string column = part.columnOfGiven(*query.module); !column.empty())
                                return Printed{fmt::format("{}[{}]", Translation::receiver, column)};
                            if (part.is(Formula::Kind::Member))
                                return printer.column(part.parts[0]).then("." + part.word);
                            if (!part.is(Formula::Kind::Method)) return {};
                            return printer.column(part.parts[0])
                                .then(fmt::format(".{}({})", part.word, printer.arguments(part, true)),
                                      part.word.starts_with("is") || part.word.starts_with("not") ||
                                          isAmong(part.word, "between contains startswith endswith"));
                        });
    printer.countsTruths = false;
    return printer.mask(formula);
}

}  // namespace stagescope::python
