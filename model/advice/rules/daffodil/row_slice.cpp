#include "model/advice/rules/daffodil/slices.h"

namespace stagescope::advice {
namespace {

const Pattern row{"$table[$i, $columns].to_dict(...)", "$table[$i, $columns].to_list(...)",
                  "$table[$i].to_dict(...)", "$table[$i].to_list(...)"};

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    constexpr Count fewestSlices = 100;
    if (site.method != "__getitem__" || !site.made || site.made->mostRows != 1 || site.calls < fewestSlices ||
        !site.made->areOnlyUsedBy({"to_dict", "to_list"}))
        return {};
    const std::vector<Code> calls = stage.source.allAt(site.path.front(), row);
    const auto picksColumns = [](const Code& call) {
        const Code columns = row.match(call)["columns"];
        return columns && columns.text() != ":";
    };
    const Tables* from = onlyTableOf(site);
    if (std::ranges::any_of(calls, picksColumns) ||
        (from && site.made->mostColumns < from->mostColumns && calls.empty()))
        return stage.passOver(site.path, "it takes only some of the columns");
    Sighting sighting = withUnwrapping(stage, site, 5, "row");
    addPatchByPosition(sighting, stage, row, [&](const Match& match, const CallChain&) -> Wrapping {
        if (methodOf(*match.whole) == "to_list") return std::pair(".irow_la(", ")");
        // Before 0.7.0, irow gives {} for a position that counts from the end.
        return stage.hasDaffodil("0.7.0") ? Wrapping({".irow(", ")"}) : std::nullopt;
    });
    return sighting;
}

}  // namespace

extern const Rule rowSlice = {
    .name = "row-slice",
    .library = &libraries::daffodil,
    .habit = "A table is made to get at one row",
    .cheaper = "{table}.irow({i})  # as a dict\n{table}.irow_la({i})  # as a list",
    .equalWhen = "The row is named by its position from the start, and not by its key.",
    .atSite = find};

}  // namespace stagescope::advice
