#include "model/optimize/rewrites/call_form.h"

#include <algorithm>

#include "model/base/text.h"
#include "model/python/imports.h"

namespace stagescope::optimize {
namespace {

/// The first `wanted` from `at` on, past space, comments and closing brackets; and the end of the last such
/// bracket.
std::pair<std::size_t, std::size_t> findAfter(const std::string& source, std::size_t at, char wanted) {
    std::size_t end = at;
    for (; source.at(at) != wanted; ++at) {
        if (source[at] == '#') at = source.find_first_of("\r\n", at);
        if (source.at(at) == ')') end = at + 1;
    }
    return {at, end};
}

/// What indents an argument that takes the place of a method at the start of a line.
std::string stepIn(const std::string& source, std::size_t dot) {
    if (source[dot - 1] == '\t') return "\t";
    const std::size_t before = source.find_last_not_of(' ', dot - 1);
    return source[before] == '\n' || source[before] == '\r' ? "    " : "";
}

/// The edits that let an argument take the place of a method at the start of a line, from `dot` to
/// `argument`. The comments above it move in with it.
Change inPlaceOfMethod(const std::string& source, std::size_t receiverEnd, std::size_t dot,
                       std::size_t argument) {
    const std::string step = stepIn(source, dot);
    Change change;
    for (std::size_t end = source.find('\n', receiverEnd); end < dot; end = source.find('\n', end + 1)) {
        const std::size_t first = source.find_first_not_of(" \t", end + 1);
        if (source[first] == '#') change.push_back({first, first, step});
    }
    change.push_back({dot, argument, step});
    return change;
}

/// Whether working it out runs none of the program's code.
bool isInert(const Module& module, const Node& value) {
    const auto areInert = [&](const Nodes& values) {
        return std::ranges::all_of(values, [&](const Node* one) { return isInert(module, *one); });
    };
    if (value.is("Lambda")) return areInert(value.child("args").list("defaults"));
    if (value.isAny({"List", "Tuple"})) return areInert(value.list("elts"));
    if (value.isAny({"keyword", "Starred"})) return isInert(module, value.child("value"));
    return value.isAny({"Name", "Constant"}) || !importedName(module, value).empty();
}

/// `Daf(...)`, `Daf.from_csv(...)` and the like, or a variable that is given nothing else.
bool isSurelyATable(const Module& module, const Node& value) {
    const auto makesOne = [&](const Node& call) {
        return namesDaf(module, call.child("func")) || namesDaf(module, receiverOf(call));
    };
    if (!value.is("Name")) return makesOne(value);
    const Nodes& bindings = module.scopes.of(value).bindings;
    return !bindings.empty() && std::ranges::all_of(bindings, [&](const Node* binding) {
        return binding->parent->isAny({"Assign", "AnnAssign"}) && makesOne(binding->parent->child("value"));
    });
}

}  // namespace

bool isDottedName(const Node& node) {
    return node.is("Name") || (node.is("Attribute") && isDottedName(node.child("value")));
}

Change withLeadingArguments(const Module& module, const Node& call, const std::string& function,
                            const std::vector<std::string>& arguments) {
    const std::string& source = module.syntax->source;
    const std::size_t bracket = openingBracketOf(module, call);
    const std::size_t first = source.find_first_not_of(" \t\r\n", bracket + 1);
    const std::size_t last = source.find_last_not_of(" \t\r\n", call.end - 2);
    const bool hasALineEach = source[last] == ',' || source.find_first_of("\r\n", first) < last;
    const std::string comma = "," + (hasALineEach ? source.substr(bracket + 1, first - bracket - 1) : " ");
    return {{call.begin, bracket, function}, {first, first, joined(arguments, comma) + comma}};
}

bool isBlank(const Module& module, std::size_t begin, std::size_t end) {
    return module.syntax->source.find_first_not_of(" \t\r\n\\", begin) >= end;
}

std::size_t openingBracketOf(const Module& module, const Node& call) {
    return findAfter(module.syntax->source, call.child("func").end, '(').first;
}

std::string whyNotAsFunction(const Module& module, const Node& call) {
    const Node& receiver = receiverOf(call);
    if (receiver.line != receiver.endLine && call.child("func").endLine != receiver.endLine)
        return "it is a later step of a chain of lines, which a shortcut would turn inside out";
    // Python looks a method up before it works out the arguments, and a function can do so only after.
    const bool argumentsAreInert = std::ranges::all_of(
        call.children, [&](const Node* child) { return child->field == "func" || isInert(module, *child); });
    if (!argumentsAreInert && !isSurelyATable(module, receiver))
        return "an argument runs code, and a shortcut would run it before finding that the table is None; "
               "put it in a variable";
    return {};
}

Change passingReceiver(const Module& module, const Node& call, const std::string& function) {
    const std::string& source = module.syntax->source;
    const Node& receiver = receiverOf(call);
    const auto [dot, receiverEnd] = findAfter(source, receiver.end, '.');
    const std::size_t arguments = openingBracketOf(module, call) + 1;
    const bool endsLine = source[arguments] == '\n' || source[arguments] == '\r';
    const std::size_t next = endsLine ? source.find_first_not_of(" \t\r\n", arguments) : arguments;
    if (endsLine && isDottedName(receiver) && call.begin == receiver.begin && dot == receiver.end &&
        source[next] != '#')
        return withLeadingArguments(module, call, function, {module.text(receiver)});
    Change change = {{call.begin, call.begin, function + "("}};
    if (dot == receiverEnd) {
        change.push_back({dot, arguments, endsLine ? "," : ", "});
    } else {
        // The method starts a line of its own, which the arguments take over.
        change.push_back({receiverEnd, receiverEnd, ","});
        std::ranges::copy(inPlaceOfMethod(source, receiverEnd, dot, next), std::back_inserter(change));
    }
    return change;
}

Change appendingTest(const Module& module, const Node& outer) {
    const Node& inner = receiverOf(outer);
    const std::string& source = module.syntax->source;
    const auto [dot, innerEnd] = findAfter(source, inner.end, '.');
    const std::size_t testEnd = inner.child("args").end;
    if (testEnd + 1 != inner.end || innerEnd != inner.end) return {};
    const std::size_t arguments = openingBracketOf(module, outer) + 1;
    const bool endsLine = source[arguments] == '\n' || source[arguments] == '\r';
    if (dot == inner.end) return {{testEnd, arguments, endsLine ? "," : ", "}};
    const std::size_t next = endsLine ? source.find_first_not_of(" \t\r\n", arguments) : arguments;
    Change change = inPlaceOfMethod(source, inner.end, dot, next);
    change.push_back({testEnd, inner.end, ","});
    return change;
}

}  // namespace stagescope::optimize
