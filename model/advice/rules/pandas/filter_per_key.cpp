#include "model/advice/scans/index_patch.h"

namespace stagescope::advice {
namespace {

const Pattern query{"$_.query(...)"};
const Pattern byLoc{"$_.loc[$_]"};
const Pattern byMask{"$_[$_]"};

/// pandas parses a text that it compares with times, and a dict does not. A value from the same column is
/// safe.
bool isFromItsColumn(const Scan& scan, const CallChain& chain) {
    const Scan::Equality& test = scan.equalities.front();
    if (scan.equalities.size() > 1 || !test.value.node) return false;
    const auto [value, level] = chain.originOf(*test.value.node, test.value.level);
    const auto column = test.column.spelledAt(chain, level);
    if (!value->is("Name") && (*value)["ctx"] != "Store") return false;
    const Nodes& bindings = value.variable().bindings;
    return column && bindings.size() == 1 &&
           anyIn(bindings.front()->parent->child("iter"), [&](const Node& node) {
               static const Pattern distinct{"$_[$column].unique()"};
               const Code named = distinct.match(value.at(node))["column"];
               return named && named.text() == column->text;
           });
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    constexpr Count fewestScans = 8;
    if (!site.is({"[]", "loc[]", "query"}) || !site.made) return {};
    const Site* test = site.method == "query" ? &site : stage.facts.find(site.path, "==");
    if (!test || (test != &site && site.took.empty()) || test->calls < fewestScans) return {};
    const Tables* scanned = nullptr;
    for (const Tables* tables : site.on) {
        if (tables != site.made && (!scanned || tables->mostRows > scanned->mostRows)) scanned = tables;
    }
    if (!scanned) return {};

    const Code code = stage.source.onlyAt(site.path.front(), [&](const Code& one) {
        if (site.method == "query") return query(one);
        const auto isEquality = [](const Node& part) { return part["ops"] == "Eq"; };
        return byMask(one) && byLoc(one) == (site.method == "loc[]") &&
               anyIn(one->child("slice"), isEquality);
    });
    if (!code) return {};
    const CallChain chain = stage.source.chainOf(site.path, code);
    const auto scan = scanOfFrame(chain);
    if (!scan || !looksForManyValues(*scan, chain)) return {};
    const Count scans = test == &site ? site.calls : test->calls / std::ssize(scan->equalities);
    if (scans < fewestScans * scanned->tables) return {};

    std::vector<const Site*> sites{&site};
    for (const char* method : {"[]", ".column", "==", "&"}) {
        const Site* part = test == &site ? nullptr : stage.facts.find(site.path, method);
        if (part && part != &site) sites.push_back(part);
    }
    // Taking the rows that an index names still makes a table.
    constexpr double secondsPerTake = 80e-6;
    const double gain = std::max(1.5, secondsOf(sites) / (secondsPerTake * static_cast<double>(scans)));
    Sighting sighting =
        Sighting::of(sites, gain,
                     fmt::format("{} of {}, of up to {}, took {}.", counted(scans, "filter"), scanned->name,
                                 counted(scanned->mostRows, "row"), formatSeconds(secondsOf(sites))));
    const bool keysMatch = test->types && (!test->types->times || isFromItsColumn(*scan, chain));
    addIndexPatch(sighting, stage, *scan, chain,
                  {.mayMapToCells = keysMatch && scanned->mostRows < 20 * scans,
                   .mayGroup = keysMatch,
                   .isAlwaysFound = true,
                   .types = test->types});
    if (!keysMatch) sighting.fix.reason = "pandas may convert the value to compare it, and a dict would not";
    return sighting;
}

}  // namespace

extern const Rule filterPerKey = {
    .name = "filter-per-key",
    .library = &libraries::pandas,
    .habit = "A table is filtered once for each value of a column",
    .cheaper = "rows = {table}.groupby({column}).indices  # once\n{table}.iloc[rows.get({value}, [])]",
    .equalWhen =
        "The table does not change meanwhile, the value has the column's type, and any further test is made "
        "on those rows.",
    .atSite = find};

}  // namespace stagescope::advice
