// The names that Python's `ast` gives to kinds of node, to their fields and to their attributes. One that is
// misspelt does not compile.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace stagescope::python {

/// One of `words`. The first of those stands for none, and the second for any that a later Python adds.
template <const auto& words>
class Term {
public:
    constexpr Term() = default;

    consteval Term(const char* word) : Term(named(word)) {
        if (place_ == 1)
            throw std::invalid_argument("Python's ast has no such name, or it is not listed here");
    }

    static constexpr Term named(std::string_view word) {
        Term term;
        const auto found = std::ranges::find(words, word);
        term.place_ = found == words.end() ? 1 : static_cast<std::uint8_t>(found - words.begin());
        return term;
    }

    friend constexpr auto operator<=>(Term, Term) = default;

private:
    std::uint8_t place_ = 0;
};

// clang-format off
inline constexpr auto kindNames = std::to_array<std::string_view>({
    "", "?", "Name", "Constant", "Attribute", "Call", "Subscript", "Module", "FunctionDef", "AsyncFunctionDef",
    "ClassDef", "Return", "Delete", "Assign", "TypeAlias", "AugAssign", "AnnAssign", "For", "AsyncFor", "While", "If",
    "With", "AsyncWith", "Match", "Raise", "Try", "TryStar", "Assert", "Import", "ImportFrom", "Global", "Nonlocal",
    "Expr", "Pass", "Break", "Continue", "BoolOp", "NamedExpr", "BinOp", "UnaryOp", "Lambda", "IfExp", "Dict", "Set",
    "ListComp", "SetComp", "DictComp", "GeneratorExp", "Await", "Yield", "YieldFrom", "Compare", "FormattedValue",
    "Interpolation", "JoinedStr", "TemplateStr", "Starred", "List", "Tuple", "Slice", "comprehension",
    "ExceptHandler", "arguments", "arg", "keyword", "alias", "withitem", "match_case", "MatchValue",
    "MatchSingleton", "MatchSequence", "MatchMapping", "MatchClass", "MatchStar", "MatchAs", "MatchOr", "TypeVar",
    "ParamSpec", "TypeVarTuple", "NoneType"});

inline constexpr auto fieldNames = std::to_array<std::string_view>({
    "", "?", "value", "body", "func", "args", "keywords", "slice", "targets", "target", "iter", "orelse", "test",
    "decorator_list", "returns", "type_params", "bases", "name", "annotation", "items", "subject", "cases", "exc",
    "cause", "handlers", "finalbody", "msg", "names", "values", "left", "right", "operand", "keys", "elts", "elt",
    "key", "generators", "comparators", "format_spec", "lower", "upper", "step", "ifs", "type", "posonlyargs",
    "vararg", "kwonlyargs", "kw_defaults", "kwarg", "defaults", "context_expr", "optional_vars", "pattern",
    "guard", "patterns", "cls", "kwd_patterns", "bound", "default_value"});

inline constexpr auto attributeNames = std::to_array<std::string_view>({
    "", "?", "id", "ctx", "attr", "value", "type", "name", "asname", "arg", "op", "ops", "module", "level", "names",
    "rest", "simple", "is_async", "conversion"});
// clang-format on

using NodeKind = Term<kindNames>;
using Field = Term<fieldNames>;
using Attribute = Term<attributeNames>;

}  // namespace stagescope::python
