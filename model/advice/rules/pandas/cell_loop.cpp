#include "model/advice/facts/changes.h"
#include "model/advice/rules/pandas/rows.h"
#include "model/python/flow/loops.h"

namespace stagescope::advice {
namespace {

constexpr Count fewestCalls = 200;

/// Of single cells or rows, and not of selections by a mask.
bool isAccess(const Site& site) {
    const bool givesCellOrRow =
        !site.made || (site.made->mostColumns == 1 && site.method.find("loc") != std::string::npos);
    return site.isOfPandas() &&
           site.is({"loc[]", "iloc[]", "at[]", "iat[]", "loc[]=", "iloc[]=", "at[]=", "iat[]="}) &&
           site.took.empty() && givesCellOrRow && std::ranges::any_of(site.on, [&](const Tables* tables) {
               return site.calls >= fewestCalls * tables->tables;
           });
}

/// `table.loc[...]` and its like.
struct Access {
    Code code, table;
    std::string indexer;
    const Node *row = nullptr, *column = nullptr;
};

std::vector<Access> accessesIn(const Code& loop) {
    std::vector<Access> found;
    for (const Node* node : loop->all()) {
        const std::string& indexer = node->child("value")["attr"];
        if (!node->is("Subscript") ||
            (indexer != "loc" && indexer != "iloc" && indexer != "at" && indexer != "iat"))
            continue;
        const Node& place = node->child("slice");
        const bool isPair = place.is("Tuple") && place.children.size() == 2;
        found.push_back({loop.at(*node), loop.at(node->child("value").child("value")), indexer,
                         isPair ? place.children.front() : &place, isPair ? place.children.back() : nullptr});
    }
    return found;
}

/// Whether its row is the variable of a loop over a range or an index, and its value is worked out by an
/// operator.
bool writesOneCell(const Access& access) {
    const Code row = access.code.at(*access.row);
    const Node& value = access.code->parent->child("value");
    if (!row->is("Name") || !access.code->parent->is("Assign") ||
        !value.isAny({"BinOp", "Constant", "JoinedStr", "Compare"}) ||
        anyIn(value, [](const Node& node) { return node.isAny({"List", "ListComp", "Dict"}); }))
        return false;
    return !row.variable().bindings.empty() &&
           std::ranges::all_of(row.variable().bindings, [&](const Node* binding) {
               const Code items = row.at(binding->parent->child("iter"));
               return callsBuiltin(items, {"range"}) || (*items)["attr"] == "index";
           });
}

class Patcher {
public:
    Patcher(const Subject& stage, const Code& loop, const std::vector<const Site*>& sites, bool readsAhead)
        : stage_(stage), loop_(loop), sites_(sites), accesses_(accessesIn(loop)), readsAhead_(readsAhead) {}

    Fix patch() && {
        for (const Access& access : accesses_) {
            const Site* site = siteOf(access);
            if (!site || site->raised > 0 || isInFormattedString(*access.code) ||
                access.row->isAny({"Slice", "List", "Tuple", "Compare"}))
                continue;
            const bool isCell =
                access.column && isText(*access.column) && !access.indexer.starts_with('i') && !site->made;
            if (isCell && mayReadAhead(access, *site)) {
                readAhead(access, access.code, wordFor(*access.column, "cell") + "_of",
                          fmt::format("dict(zip({0}.index, {0}[{1}].array))", access.table.text(),
                                      access.code.at(*access.column).text()));
                patch_.keep(access.code);
            } else if (isCell && access.indexer == "loc" &&
                       ((*access.code)["ctx"] == "Load" || writesOneCell(access))) {
                const Node& indexer = access.code->child("value");
                patch_.add(*loop_.module, {startOfLastName(indexer), indexer.end, "at"});
                keepCell(access);
            } else if (!access.column && access.indexer == "iloc" && mayReadAhead(access, *site)) {
                readRowsAhead(access, *site);
            }
        }
        return patch_.changes.empty() ? Fix::declined("the loop may write to the cells that it reads")
                                      : std::move(patch_);
    }

private:
    [[nodiscard]] const Site* siteOf(const Access& access) const {
        const std::string method = access.indexer + ((*access.code)["ctx"] == "Load" ? "[]" : "[]=");
        const int line = stage_.source.stepOf(access.code).line;
        const auto found = std::ranges::find_if(sites_, [&](const Site* site) {
            return site->method == method && site->path.front().line == line;
        });
        return found == sites_.end() ? nullptr : *found;
    }

    void keepCell(const Access& access) {
        if ((*access.code)["ctx"] == "Load") return patch_.keep(access.code);
        if (isReference(*access.table) &&
            !anyIn(*access.row, [](const Node& node) { return node.is("Call"); }))
            patch_.keepAfter(access.code.parent(), access.code.text());
    }

    /// The loop may write to other columns of its tables, by name.
    [[nodiscard]] bool mayReadAhead(const Access& access, const Site& site) const {
        constexpr Count mostRowsPerRead = 20;
        if (!readsAhead_ || (*access.code)["ctx"] != "Load" || !isReference(*access.table) ||
            site.mostRows > mostRowsPerRead * site.calls ||
            &loopToPrepareFor(access.code, {{access.table.text(), access.table, {access.table}}}) !=
                loop_.node)
            return false;
        const auto isOurs = [&](const Site& change) { return std::ranges::count(sites_, &change) > 0; };
        const auto changesElsewhere = [&](const Tables* tables) {
            return changeTo(*tables, [&](const Site& change) {
                       return change.overlaps(site) && !isOurs(change);
                   }) != nullptr;
        };
        const auto mayWriteIt = [&](const Access& other) {
            if ((*other.code)["ctx"] == "Load") return false;
            const Site* write = siteOf(other);
            const auto isRead = [&](const Tables* tables) { return std::ranges::count(site.on, tables) > 0; };
            if (write && std::ranges::none_of(write->on, isRead)) return false;
            const bool isOtherColumn = access.column && other.column && isText(*other.column) &&
                                       (*other.column)["value"] != (*access.column)["value"];
            // Writing to a label that is new adds a row.
            const bool isReadFirst = other.code.at(*other.row).text() == access.code.at(*access.row).text() ||
                                     other.table.text() != access.table.text();
            return !isOtherColumn || !isReadFirst;
        };
        return std::ranges::none_of(site.on, changesElsewhere) && std::ranges::none_of(accesses_, mayWriteIt);
    }

    void readAhead(const Access& access, const Code& whole, const std::string& wish,
                   const std::string& value) {
        const Code statement = loop_.at(statementOf(*loop_));
        const std::string name = stage_.names.nameFor(statement, wish, value);
        if (names_.insert(name).second) patch_.addLineBefore(statement, name + " = " + value);
        patch_.replaceAround(whole, *access.row, name + "[", "]");
    }

    void readRowsAhead(const Access& access, const Site& site) {
        const Code& table = access.table;
        if (!site.made && table->is("Subscript") && isText(table->child("slice"))) {
            patch_.keep(access.code);
            return readAhead(access, access.code, wordFor(*table, "cell") + "_at", table.text() + ".array");
        }
        const auto reads = site.made ? readsOfRow(stage_.program, access.code) : std::nullopt;
        if (!reads || !suitsDicts(stage_.program, *reads) || !cellsKeepTheirTypes(site)) return;
        keepCells(patch_, *reads);
        // to_dict would turn NumPy's numbers into Python's, which round, divide and negate differently.
        readAhead(access, access.code, wordFor(*table, "table") + "_rows",
                  fmt::format("[dict(zip({0}, {1})) for {1} in zip(*({0}[{2}].array for {2} in {0}))]",
                              table.text(), localName(table, "cells"), localName(table, "column")));
    }

    const Subject& stage_;
    Code loop_;
    const std::vector<const Site*>& sites_;
    std::vector<Access> accesses_;
    bool readsAhead_;
    std::set<std::string> names_;
    Fix patch_ = Fix::patch(
        "Each label names one row, and a column that is read ahead does not change while the loop runs.",
        "Each read gave one cell or one row, and no call wrote to those columns meanwhile.");
};

/// In the words of the slowest line of `code`.
std::string cheaperFor(const Subject& stage, const Site& slowest, const Code& code) {
    std::string table = "table";
    for (const Access& access : code ? accessesIn(code) : std::vector<Access>()) {
        if (stage.source.stepOf(access.code) != slowest.path.front()) continue;
        table = access.table.text();
        const bool addsRow =
            (*access.code)["ctx"] == "Store" && callsBuiltin(access.code.at(*access.row), {"len"});
        if (addsRow)
            return fmt::format(
                "rows.append(row)  # in the loop, instead of growing the table\n{} = pd.DataFrame(rows, "
                "columns=names)  # once, after it",
                table);
    }
    return fmt::format("{0}[result] = [work(a, b) for a, b in zip({0}[first], {0}[second])]", table);
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    if (!isAccess(site)) return {};
    const std::vector<Code> there =
        stage.source.allAt(site.path.front(), [](const Code& code) { return code->is("Subscript"); });
    const Nodes loops = there.empty() ? Nodes() : loopsAround(*there.front());
    const Code loop = loops.empty() ? Code() : there.front().at(*loops.back());
    std::vector<const Site*> sites{&site};
    if (loop) {
        const int first = stage.source.stepOf(loop).line;
        sites = stage.facts.sitesBeside(site.path, first, first + loop->endLine - loop->line);
        std::erase_if(sites, [](const Site* other) { return !isAccess(*other); });
        if (std::ranges::count(sites, &site) == 0) sites = {&site};
        std::ranges::stable_sort(sites, std::greater(), &Site::seconds);
    }
    Count calls = 0;
    std::vector<const Site*> all = sites;
    for (const Site* access : sites) {
        calls += access->calls;
        for (const Site* onRow : withCallsOnRows(*access)) {
            if (std::ranges::count(all, onRow) == 0) all.push_back(onRow);
        }
    }
    Sighting sighting = Sighting::of(
        all, 10,
        fmt::format("{} or writes of one cell or row{} took {}.", counted(calls, "read"),
                    loop ? fmt::format(", in the loop at {},", stage.source.stepOf(loop).site()) : "",
                    formatSeconds(secondsOf(all))));
    sighting.words["instead"] =
        cheaperFor(stage, *sites.front(), there.empty() || loop ? loop : there.front());
    if (!loop) return sighting.withoutPatch("the loop is not in the same function");
    const bool runsOnce = !isRepeated(stage.source.chainOf(site.path, loop), 0, *loop);
    sighting.fix = Patcher(stage, loop, sites, runsOnce).patch();
    if (const Fix plainer = Patcher(stage, loop, sites, false).patch(); plainer.isPatch())
        sighting.fix = Fix::ofForms({sighting.fix, plainer});
    // A patch still writes one cell at a time.
    for (const Site* access : sighting.fix.isPatch() ? sites : std::vector<const Site*>()) {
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
