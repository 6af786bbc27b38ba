#include "model/advice/rules/daffodil/slices.h"
#include "model/python/flow/uses.h"

namespace stagescope::advice {
namespace {

const Pattern cell{"$table[$i, $column].to_value(...)"};

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    if (site.method != "__getitem__" || !site.made || site.made->mostRows > 1 || site.made->mostColumns > 1 ||
        !site.made->areOnlyUsedBy({"to_value"}))
        return {};
    Sighting sighting = withUnwrapping(stage, site, 40, "cell");
    addPatchByPosition(sighting, stage, cell, [&](const Match& match, const CallChain& chain) -> Wrapping {
        const Code column = match["column"];
        if ((*column)["type"] == "int") return std::pair(".irow_la(", fmt::format(")[{}]", column.text()));
        // In a helper, other callers may give a number.
        if (!textsOf(stage.program, column) || column->isAny({"List", "Tuple"}) ||
            chain.originOf(*column).first->is("List"))
            return {};
        return std::pair(".irow_la(", fmt::format(")[{}.hd[{}]]", match["table"].text(), column.text()));
    });
    return sighting;
}

}  // namespace

extern const Rule cellAccess = {.name = "cell-access",
                                .library = &libraries::daffodil,
                                .habit = "A table is made to get at one cell",
                                .cheaper = "{table}.irow_la({i})[{table}.hd[{column}]]",
                                .equalWhen = "The row is named by its position, and the column by its name.",
                                .atSite = find};

}  // namespace stagescope::advice
