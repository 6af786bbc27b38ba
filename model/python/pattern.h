// Shapes of code, written as Python with holes, such as `$table.apply($function, axis=1)`.
#pragma once

#include <mutex>

#include "model/python/module.h"

namespace stagescope::python {

/// What filled the holes of a pattern. It is false if the code did not fit.
struct Match {
    explicit operator bool() const { return bool(whole); }

    /// Nothing if the form that fitted has no such hole.
    [[nodiscard]] Code operator[](const std::string& hole) const;

    Code whole;
    std::map<std::string, Code> holes;
};

/// - `$name` stands for one expression, and for the same one wherever it comes again. `$_` need not be the
/// same.
/// - `...` stands for any further arguments of a call, or for any block.
/// - Keyword arguments may come in any order. Brackets, quotes and layout do not count.
class Pattern {
public:
    /// Each form is an expression or a statement, on one line. The first that fits is taken.
    Pattern(std::initializer_list<std::string_view> forms);

    /// The first call has the forms parsed, by the Python that parsed the code. Throws Failure.
    [[nodiscard]] Match match(const Code& code) const;

    bool operator()(const Code& code) const { return bool(match(code)); }

private:
    struct Forms {
        std::string source;
        std::mutex mutex;
        SyntaxPtr syntax;
    };
    std::shared_ptr<Forms> forms_ = std::make_shared<Forms>();
};

}  // namespace stagescope::python
