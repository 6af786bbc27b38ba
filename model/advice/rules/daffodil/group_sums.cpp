#include "model/advice/rules/rule.h"

namespace stagescope::advice {
namespace {

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    if (!site.is({"groupsum_daf", "multi_groupsum"}) || !site.made) return {};
    for (const Tables* tables : site.on) {
        const Count sums = site.method == "groupsum_daf" ? tables->callsOf(site.method) : site.made->tables;
        const double each = numberOf(quotient(sums, tables->tables));
        if (each < 2) continue;
        if (site.made->meanRows() * 100 > tables->meanRows())
            return stage.passOver(site.path, "there are too many groups for a roll-up to be cheap");
        Sighting sighting =
            Sighting::of({&site}, 0.9 * each,
                         fmt::format("{} went through {}; those here took {}.", counted(sums, "group sum"),
                                     tables->name, formatSeconds(site.seconds)));
        sighting.inferred = "which table it was";
        if (const Code call = stage.source.callOf(site)) {
            sighting.words["table"] = call.receiver().text();
            if (const Node& columns = keywordArgument(*call, "reduce_cols"))
                sighting.words["sums"] = call.at(columns).text();
        }
        return sighting;
    }
    return {};
}

}  // namespace

extern const Rule groupSums = {
    .name = "group-sums",
    .library = &libraries::daffodil,
    .habit = "One table is added up several times, by different keys",
    .cheaper =
        "fine = {table}.groupby_cols_reduce(all_keys, Daf.sum_da, reduce_cols={sums})  # once\n"
        "fine = Daf(cols={table}.columns()).extend(fine.to_lod())  # with every column again\n"
        "by_key = fine.groupsum_daf(key, reduce_cols={sums})",
    .equalWhen =
        "The table does not change between the sums, and the values are integers. Sums of floats can differ "
        "in their last digits.",
    .settings = {&optimize::Settings::bundleKeyPasses, &optimize::Settings::aggressive},
    .atSite = find};

}  // namespace stagescope::advice
