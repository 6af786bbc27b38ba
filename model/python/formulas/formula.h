// A *formula* is what a small function, a query or a turn of a loop gives, as one expression of its
// parameter. Its local variables, its `if` statements and its returns are worked in, so that all spellings of
// one idea look alike.
#pragma once

#include "model/python/formulas/translation.h"
#include "model/python/program.h"

namespace stagescope::python {

struct Formula {
    enum class Kind {
        Fixed,     // code that does not depend on the parameter; `word` is its text
        Given,     // the parameter
        Operator,  // `word` is its sign, such as "+", "and" or "not in"
        Choice,    // of a test, the value if it holds, and the value otherwise
        Item,      // parts[0][parts[1]]
        Member,    // parts[0].word
        Method,    // parts[0].word(parts[1], ...)
        Function,  // `word` is such as "len" or "numpy.log"
        Keyword,   // the argument word=parts[0]
        Tuple,
        Dict,  // keys and values in turn
    };

    Kind kind = Kind::Fixed;
    std::string word;
    std::vector<Formula> parts;
    Code code;  // of a fixed one, if the source has it

    /// `words` has spaces between them. With none, any word will do.
    [[nodiscard]] bool is(Kind wanted, std::string_view words = {}) const;
    [[nodiscard]] bool isFixed() const { return kind == Kind::Fixed; }
    [[nodiscard]] bool isText() const { return isFixed() && python::isText(*code); }
    [[nodiscard]] bool isNumber() const;
    [[nodiscard]] bool has(const std::function<bool(const Formula&)>& holds) const;

    /// With one column of the parameter in the parameter's place.
    [[nodiscard]] Formula ofColumn(const Code& name) const;

    /// For `row.a` or `row["a"]`, the code of the column's name; empty for any other formula.
    [[nodiscard]] std::string columnOfGiven(const Module& module) const;
};

/// Of a lambda, or of the name of a function. Fixed code is spelled for the translation's place. Throws
/// Untranslatable.
Formula formulaOf(Program& program, const Code& function, Translation& translation);

/// Of a lambda that was written for the translation's place, in a module of its own.
Formula formulaOfMadeUp(const Code& lambda, Translation& translation);

/// A turn of a loop, seen as a function of its row.
struct Turn {
    Code loop, row;
    std::set<const Variable*> locals;  // whose values from before the turn it may not use

    /// The value that a statement hands out of the loop; a node of no kind for any other statement.
    std::function<const Node&(const Node&)> outputOf;
    bool replacesOutput = false;  // a second one in a turn; otherwise there may be none
    Formula withoutOutput;        // stands for a turn that has none
};

Formula formulaOf(const Turn& turn, Translation& translation);

}  // namespace stagescope::python
