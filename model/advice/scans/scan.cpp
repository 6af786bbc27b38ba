#include "model/advice/scans/scan.h"

#include "model/base/text.h"
#include "model/python/fix.h"
#include "model/python/flow/arguments.h"
#include "model/python/tables/rows.h"

namespace stagescope::advice {
namespace {

bool isIdentifier(std::string_view word) {
    return !word.empty() &&
           std::ranges::all_of(word, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

/// `lambda row, key=key: ...` binds a value early. Null if the value uses such a parameter in another way.
const Node* outsideOf(const Code& lambda, const Node& value) {
    const auto isParameter = [&](const Node& node) {
        return node.is("Name") && lambda.at(node).variable().scope == lambda.node;
    };
    if (!anyIn(value, isParameter)) return &value;
    const Nodes names = lambda->child("args").list("args");
    const auto name =
        std::ranges::find_if(names, [&](const Node* one) { return (*one)["arg"] == value["id"]; });
    return name == names.end() || name == names.begin()
               ? nullptr
               : lambda->child("args").list("defaults")[name - names.begin() - 1];
}

std::optional<Operand> columnOf(const Code& code, const std::string& table) {
    if (!code->isAny({"Subscript", "Attribute"}) || code.child("value").text() != table) return {};
    if (code->is("Subscript")) return Operand{&code->child("slice")};
    return Operand{.text = literal(*code.module, (*code)["attr"])};
}

void addTests(Scan& scan, const Code& mask) {
    if (mask->is("BinOp") && (*mask)["op"] == "BitAnd") {
        addTests(scan, mask.child("left"));
        return addTests(scan, mask.child("right"));
    }
    const std::string table = mask.at(*scan.table).text();
    const auto isTable = [&](const Node& node) {
        return node.isAny({"Name", "Attribute"}) && mask.at(node).text() == table;
    };
    for (std::size_t side = 0; side < 2 && (*mask)["ops"] == "Eq"; ++side) {
        const Node& value = *mask->children[1 - side];
        const std::optional<Operand> column = columnOf(mask.at(*mask->children[side]), table);
        if (column && !anyIn(value, isTable)) return scan.equalities.push_back({*column, {&value}});
    }
    scan.testsMore = true;
}

std::optional<Operand> variableNamed(const CallChain& chain, const std::string& name) {
    const Variable* variable = chain[0].module->scopes.find(scopeOf(*chain[0]), name);
    if (!variable || variable->bindings.empty()) return {};
    const Node& binding = *variable->bindings.front();
    if (binding.is("Name")) return Operand{&binding};
    const Node& argument = binding.is("arg") && variable->bindings.size() == 1 && chain.size() > 1
                               ? argumentFor(binding, *chain[1])
                               : noNode();
    return chain.size() > 1 && chain[1]->contains(argument) ? Operand{&argument, 1, name}
                                                            : Operand{.text = name};
}

void addQuery(Scan& scan, const CallChain& chain) {
    const Node& query = chain[0]->child("args");
    std::string text = isText(query) ? query["value"] : "";
    for (const Node* part : query.list("values")) text += isText(*part) ? (*part)["value"] : "{}";
    if (text.find(" or ") != std::string::npos || text.find_first_of("|()") != std::string::npos) return;
    text = replaced(text, " and ", "&");
    for (const std::string_view test : split(text, '&')) {
        const std::size_t sign = test.find("==");
        const std::string column(trimmed(test.substr(0, sign)));
        const std::string value(sign == std::string_view::npos ? "" : trimmed(test.substr(sign + 2)));
        const auto variable = value.starts_with('@') ? variableNamed(chain, value.substr(1)) : std::nullopt;
        const bool isFilledIn = value.find("{}") != std::string::npos;
        if (isIdentifier(column) && (variable || isFilledIn))
            scan.equalities.push_back(
                {{.text = literal(*chain[0].module, column)}, variable.value_or(Operand{.text = "value"})});
        if (isIdentifier(column) && !variable && isFilledIn) scan.hasUnknownValue = true;
        // A value that is filled in is parsed again, and so may change its type.
        if (!isIdentifier(column) || !variable || column == "index") scan.testsMore = true;
    }
}

}  // namespace

std::optional<Phrase> Operand::spelledAt(const CallChain& chain, std::size_t wanted) const {
    if (node && wanted >= level) return chain.spell(*node, level, wanted);
    const bool isLiteral = text.starts_with('"') || text.starts_with('\'');
    return isLiteral || wanted == 0 ? std::optional(Phrase{text}) : std::nullopt;
}

std::string Operand::word(const CallChain& chain, std::string_view otherwise) const {
    if (!node) return wordFor(Node{.kind = "Name", .attributes = {{Attribute("id"), text}}}, otherwise);
    const Code origin = chain.originOf(*node, level).first;
    return isText(*origin) ? wordFor(*origin, otherwise) : std::string(otherwise);
}

std::optional<Scan> scanOfDaf(const Code& call) {
    const Code test = call.child("args");
    Scan scan{call, &receiverOf(*call)};
    if (argumentCount(*call) != 1) return {};
    if (test->is("Dict") && !test->children.empty() && !test->child("keys").is("NoneType")) {
        scan.equalities.push_back({{&test->child("keys")}, {&test->child("values")}});
        scan.testsMore = test->list("keys").size() > 1;
        return scan;
    }
    const RowTest tested = testOf(test);
    if (tested.equalities.empty()) return {};
    const Node* column = outsideOf(test, *tested.equalities.front().column);
    const Node* value = outsideOf(test, *tested.equalities.front().value);
    if (!column || !value) return {};
    scan.equalities.push_back({{column}, {value}});
    scan.testsMore = tested.testsMore || tested.equalities.size() > 1;
    return scan;
}

std::optional<Scan> scanOfFrame(const CallChain& chain) {
    const Code& code = chain[0];
    Scan scan{code, &code->child("value")};
    if (code->is("Call")) {
        scan.table = &receiverOf(*code);
        if (argumentCount(*code) == 1) addQuery(scan, chain);
    } else if ((*code)["ctx"] == "Load") {
        Code mask = code.child("slice");
        if ((*scan.table)["attr"] == "loc") {
            scan.table = &scan.table->child("value");
            if (mask->is("Tuple") && mask->children.size() == 2) {
                scan.column = mask->children.back();
                mask = mask.child("elts");
            }
        }
        addTests(scan, mask);
        if (scan.column && scan.column->is("Slice")) scan.testsMore = true;
    }
    return scan.equalities.empty() ? std::nullopt : std::optional(scan);
}

bool looksForManyValues(const Scan& scan, const CallChain& chain) {
    return std::ranges::any_of(scan.equalities, [&](const Scan::Equality& test) {
        return !test.value.node || !chain.originOf(*test.value.node, test.value.level).first->is("Constant");
    });
}

}  // namespace stagescope::advice
