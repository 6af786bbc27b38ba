#include "model/advice/rules/pandas/cell_patches.h"
#include "model/advice/rules/pandas/rows.h"
#include "model/python/flow/loops.h"

namespace stagescope::advice {
namespace {

/// Of single cells or rows, and not of selections by a mask.
bool isAccess(const Subject& stage, const Site& site, Count fewestCalls) {
    const bool isRepeated = std::ranges::any_of(
        site.on, [&](const Tables* tables) { return site.calls >= fewestCalls * tables->tables; });
    const bool givesCellOrRow = !site.made || site.made->mostColumns == 1;
    if (!site.isOfPandas() || !site.took.empty() || !givesCellOrRow) return false;
    if (site.is({"loc[]", "iloc[]", "at[]", "iat[]", "loc[]=", "iloc[]=", "at[]=", "iat[]="}) && isRepeated)
        return true;
    // After `table["a"]`, each call is on a column that was made for it.
    const auto takesCellOfColumn = [&](const Code& code) {
        return std::ranges::any_of(cellAccessesIn(code), [&](const CellAccess& access) {
            return access.code == code && !access.column.empty() && !access.goesByRow &&
                   access.method() == site.method && access.row->parent == code.node;
        });
    };
    return site.calls >= fewestCalls && !stage.source.allAt(site.path.front(), takesCellOfColumn).empty();
}

/// In the words of the slowest line of `code`.
std::string cheaperFor(const Subject& stage, const Site& slowest, const Code& code) {
    std::string table = "table";
    for (const CellAccess& access : code ? cellAccessesIn(code) : std::vector<CellAccess>()) {
        if (stage.source.stepOf(access.code) != slowest.path.front()) continue;
        table = access.table.text();
        if (!access.isRead() && callsBuiltin(access.row, {"len"}))
            return fmt::format(
                "rows.append(row)  # in the loop, instead of growing the table\n{} = pd.DataFrame(rows, "
                "columns=names)  # once, after it",
                table);
    }
    return fmt::format("{0}[...].tolist()  # once for each column, and work on those lists", table);
}

/// Those of the accesses, and of the calls that make or read their rows and columns.
std::vector<const Site*> withSteps(const Subject& stage, const std::vector<const Site*>& accesses) {
    std::vector<const Site*> all = accesses;
    const auto add = [&](const Site* site) {
        if (site && std::ranges::count(all, site) == 0) all.push_back(site);
    };
    for (const Site* access : accesses) {
        std::ranges::for_each(withCallsOnRows(*access), add);
        for (const char* method : {"[]", ".column"}) {
            const Site* column = stage.facts.find(access->path, method);
            if (column && std::ranges::count(access->on, column->made) > 0) add(column);
        }
    }
    return all;
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    constexpr Count fewestCalls = 200;
    if (!isAccess(stage, site, fewestCalls)) return {};
    const std::vector<Code> there =
        stage.source.allAt(site.path.front(), [](const Code& code) { return code->is("Subscript"); });
    const Nodes loops = there.empty() ? Nodes() : loopsAround(*there.front());
    const Code loop = loops.empty() ? Code() : there.front().at(*loops.back());
    std::vector<const Site*> sites{&site};
    if (loop) {
        const int first = stage.source.stepOf(loop).line;
        sites = stage.facts.sitesBeside(site.path, first, first + loop->endLine - loop->line);
        std::erase_if(sites, [&](const Site* other) { return !isAccess(stage, *other, 0); });
        if (std::ranges::count(sites, &site) == 0) sites = {&site};
        std::ranges::stable_sort(sites, std::greater(), &Site::seconds);
    }
    Count calls = 0;
    for (const Site* access : sites) calls += access->calls;
    const std::vector<const Site*> all = withSteps(stage, sites);
    Sighting sighting = Sighting::of(
        all, 10,
        fmt::format("{} or writes of one cell or row{} took {}.", counted(calls, "read"),
                    loop ? fmt::format(", in the loop at {},", stage.source.stepOf(loop).site()) : "",
                    formatSeconds(secondsOf(all))));
    const Code code = there.empty() || loop ? loop : there.front().at(statementOf(*there.front()));
    sighting.words["instead"] = cheaperFor(stage, *sites.front(), code);
    if (!code) return sighting.withoutPatch(notInSource);
    std::vector<Fix> forms;
    for (const Daring daring : {Daring::TrustsRun, Daring::Plain, Daring::TrustsSource}) {
        Fix form = patchOfCells(stage, code, sites, daring);
        form.isTriedFirst = daring == Daring::TrustsSource;
        if (form.isPatch()) forms.push_back(std::move(form));
    }
    if (forms.empty())
        return sighting.withoutPatch(loop ? "the loop may write to the cells that it reads"
                                          : "the loop is not in the same function");
    sighting.fix = Fix::ofForms(forms);
    if (!sighting.words["instead"].starts_with("rows.append")) sighting.takePatch(sighting.fix, *code.module);
    // A patch still writes one cell at a time.
    for (const Site* access : sites) {
        if (access->method.ends_with('=')) *sighting.saving -= savedBy(10, access->elapsed);
    }
    return sighting;
}

}  // namespace

extern const Rule cellLoop = {
    .name = "cell-loop",
    .library = &libraries::pandas,
    .habit = "A loop reads or writes a table one cell at a time",
    .cheaper = "{instead}",
    .equalWhen = "The loop goes through the rows in order, and reads nothing that it wrote.",
    .atSite = find};

}  // namespace stagescope::advice
