// A scan goes through a whole table for the rows in which some columns have some values.
#pragma once

#include "model/python/flow/call_chain.h"

namespace stagescope::advice {

using namespace python;

/// An expression at some level of a chain, or else code that has no node, such as a column named in a query.
struct Operand {
    const Node* node = nullptr;
    std::size_t level = 0;
    std::string text;  // stands for it at the levels further in

    [[nodiscard]] std::optional<Phrase> spelledAt(const CallChain& chain, std::size_t wanted) const;

    /// For the name of a variable.
    [[nodiscard]] std::string word(const CallChain& chain, std::string_view otherwise) const;
};

struct Scan {
    struct Equality {
        Operand column, value;
    };

    Code code;
    const Node* table = nullptr;
    std::vector<Equality> equalities;
    bool testsMore = false;
    bool hasUnknownValue = false;  // it is filled into the text of a query
    const Node* column = nullptr;  // that is picked too, as in `table.loc[mask, column]`
};

/// Of a call of select_where or select_by_dict. None unless its test is, or starts with, one of equality.
std::optional<Scan> scanOfDaf(const Code& call);

/// Of `table[mask]`, `table.loc[mask]` or `table.query(...)`, at level 0 of the chain.
std::optional<Scan> scanOfFrame(const CallChain& chain);

/// Whether each call looks for a value of its own, as far as the source shows.
bool looksForManyValues(const Scan& scan, const CallChain& chain);

}  // namespace stagescope::advice
