// What it takes to write new code in the place of some of the user's: names, imports, brackets and layout.
#pragma once

#include <stdexcept>

#include "model/python/fix.h"

namespace stagescope::python {

/// Its text is a clause that says why.
struct Untranslatable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline constexpr const char* noFormForColumns = "the function has a step that whole columns lack";
inline constexpr const char* tooLongForColumns = "the function would be too long as one expression";

/// Code, with what its neighbours must know of it.
struct Printed {
    /// How tightly it binds, by Python's rules.
    enum class Rank { Loosest, Comparison, Or, And, Sum, Product, Sign, Power, Atom };

    std::string text;
    Rank rank = Rank::Atom;
    bool isTruth = false;  // each of its cells is True or False
    std::string asArray;   // shorter code for the same cells without their labels, if there is any

    /// In brackets if it binds less tightly.
    [[nodiscard]] std::string at(Rank least) const { return rank < least ? "(" + text + ")" : text; }

    /// With a member or a call after it, such as ".abs()".
    [[nodiscard]] Printed then(const std::string& tail, bool givesTruth = false) const {
        return {at(Rank::Atom) + tail, Rank::Atom, givesTruth};
    }
};

/// Of one call of a method. Its own methods throw Untranslatable.
class Translation {
public:
    /// Stands for the call's receiver in printed code.
    static constexpr const char* receiver = "\x01";

    explicit Translation(const Code& call) : call_(call) {}

    [[nodiscard]] const Module& module() const { return *call_.module; }

    /// Whether the name means the same at the call as where it stands.
    [[nodiscard]] bool sees(const Code& name) const;

    /// The module's name for "numpy" or "pandas". The patch imports one that it lacks.
    std::string nameOf(const std::string& library);

    /// Notes a clause, such as "no cell is missing", that must hold of the data.
    void need(std::string clause) { needs_.insert(std::move(clause)); }

    /// The table of which the call's value becomes a column; nothing if it does not.
    [[nodiscard]] Code tableThatGetsIt() const;

    /// With the condition and the imports that the printed code needs.
    [[nodiscard]] Fix startPatch(const Printed& printed) const;

    /// Puts that in the call's place. A receiver that is needed twice and is no mere reference is first put
    /// in a variable, `wish`.
    [[nodiscard]] Fix patch(const Printed& printed, NewNames& names, std::string_view wish) const;

private:
    Code call_;
    Fix imports_;
    std::set<std::string> needs_;
};

}  // namespace stagescope::python
