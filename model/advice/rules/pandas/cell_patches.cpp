#include "model/advice/rules/pandas/cell_patches.h"

#include "model/advice/facts/changes.h"
#include "model/advice/rules/pandas/rows.h"
#include "model/python/flow/bindings.h"
#include "model/python/flow/loops.h"
#include "model/python/long_lines.h"

namespace stagescope::advice {
namespace {

constexpr const char* chainedWrites =
    "A write to a column's cell reaches the table, as it does before pandas 3. ";
constexpr const char* sameNumbers = " A table that has only numbers does not mix whole ones with fractions.";

/// Whether its row is the variable of a loop over a range or an index, and its value is no list or table.
bool writesOneCell(const CellAccess& access) {
    const Node& value = access.code->parent->child("value");
    if (!access.row->is("Name") || !access.code->parent->isAny({"Assign", "AugAssign"}) ||
        anyIn(value, [](const Node& node) { return node.isAny({"List", "ListComp", "Dict"}); }))
        return false;
    return !access.row.variable().bindings.empty() &&
           std::ranges::all_of(access.row.variable().bindings, [&](const Node* binding) {
               const Node& loop = binding->parent->is("Tuple") ? *binding->parent->parent : *binding->parent;
               const Code items = access.row.at(loop.child("iter"));
               return callsBuiltin(items, {"range", "enumerate"}) || (*items)["attr"] == "index" ||
                      methodOf(*items) == "iterrows";
           });
}

class Patcher {
public:
    Patcher(const Subject& stage, const Code& code, const std::vector<const Site*>& sites, Daring daring)
        : stage_(stage), code_(code), sites_(sites), accesses_(cellAccessesIn(code)), daring_(daring) {}

    Fix patch() && {
        for (const CellAccess& access : accesses_) {
            const Site* site = siteOf(access);
            if (!site || site->raised > 0 || isInFormattedString(*access.code) || !isReference(*access.table))
                continue;
            const bool givesRow = site->made && site->method != "[]" && !access.goesByRow;
            if (access.column.empty()) {
                if (access.indexer == "iloc" && mayReadAhead(access, *site)) readRowsAhead(access, *site);
            } else if (!givesRow || !isOnlyOfItsSite(access)) {
                patchCell(access, *site);
            }
        }
        return patch_.changes.empty() ? Fix() : std::move(patch_);
    }

private:
    [[nodiscard]] const Site* siteOf(const CellAccess& access) const {
        const int line = stage_.source.stepOf(access.code).line;
        const std::string method = access.method();
        const auto found = std::ranges::find_if(sites_, [&](const Site* site) {
            return site->method == method && site->path.front().line == line;
        });
        return found == sites_.end() ? nullptr : *found;
    }

    [[nodiscard]] bool isOnlyOfItsSite(const CellAccess& access) const {
        return std::ranges::count_if(
                   accesses_, [&](const CellAccess& other) { return siteOf(other) == siteOf(access); }) == 1;
    }

    void patchCell(const CellAccess& access, const Site& site) {
        const std::string table = access.table.text();
        const std::string column = table + (access.columnIsPlace ? ".iloc[:, " : "[") + access.column + "]";
        const bool isFixedColumn =
            access.isColumnText() || (access.columnIsPlace && access.named->is("Constant"));
        if (access.goesByRow && !cellsKeepTheirTypes(site) && !patch_.equalWhen.ends_with(sameNumbers))
            patch_.equalWhen += sameNumbers;
        if (isFixedColumn && mayReadAhead(access, site)) {
            const std::string word =
                access.isColumnText() ? wordFor(*access.named, "cell") : "column_" + access.column;
            readAhead(access, word + (access.rowIsPlace ? "_at" : "_of"),
                      access.rowIsPlace ? column + ".array"
                                        : fmt::format("dict(zip({}.index, {}.array))", table, column));
            return patch_.keep(access.code);
        }
        const bool isDirect = access.indexer.ends_with("at") && access.row->parent->is("Tuple");
        const bool isUnsure =
            valueOf(access.named)->is("List") || (daring_ == Daring::Plain && !isFixedColumn);
        if (isDirect || isUnsure || (!access.isRead() && !writesOneCell(access))) return;
        if (access.rowIsPlace == access.columnIsPlace) {
            replace(access, table + (access.rowIsPlace ? ".iat[" : ".at["), ", " + access.column + "]");
        } else if (access.goesByRow) {
            replace(access, column + ".iat[", "]");
        } else if (!access.isRead()) {
            replace(access, table + ".iat[", fmt::format(", {}.columns.get_loc({})]", table, access.column));
        } else {
            return;
        }
        if (access.isRead()) return patch_.keep(access.code);
        if (!access.row->parent->is("Tuple") && !patch_.equalWhen.starts_with(chainedWrites))
            patch_.equalWhen.insert(0, chainedWrites);
        patch_.keepAfter(access.code.parent(), access.code.text());
    }

    /// The loop may write to other columns of its tables, by name.
    [[nodiscard]] bool mayReadAhead(const CellAccess& access, const Site& site) const {
        constexpr Count mostRowsPerRead = 20;
        if (daring_ == Daring::Plain || !access.isRead() || site.mostRows > mostRowsPerRead * site.calls ||
            !loopToPrepareFor(access.code, {{access.table.text(), access.table, {access.table}}}))
            return false;
        const auto isOurs = [&](const Site& change) { return std::ranges::count(sites_, &change) > 0; };
        const auto changesElsewhere = [&](const Tables* tables) {
            return changeTo(*tables, [&](const Site& change) {
                       return change.overlaps(site) && !isOurs(change);
                   }) != nullptr;
        };
        const auto mayWriteIt = [&](const CellAccess& other) {
            if (other.isRead()) return false;
            const Site* write = siteOf(other);
            const auto isRead = [&](const Tables* tables) { return std::ranges::count(site.on, tables) > 0; };
            const bool isOtherTable = other.table.text() != access.table.text();
            if (isOtherTable && (!write || std::ranges::none_of(write->on, isRead))) return false;
            const bool isOtherColumn =
                access.isColumnText() && other.isColumnText() && nameOfColumn(other) != nameOfColumn(access);
            // Writing to a label that is new adds a row.
            return !isOtherColumn ||
                   (!isOtherTable && other.row.text() != access.row.text() && !writesOneCell(other));
        };
        const auto replacesColumn = [&](const Node& node) {
            const Node& key = node.child("slice");
            return node["ctx"] == "Store" && node.is("Subscript") &&
                   code_.at(node.child("value")).text() == access.table.text() &&
                   (!isText(key) || !access.isColumnText() || key["value"] == nameOfColumn(access));
        };
        return (daring_ == Daring::TrustsSource || std::ranges::none_of(site.on, changesElsewhere)) &&
               !anyIn(*code_, replacesColumn) && std::ranges::none_of(accesses_, mayWriteIt);
    }

    static const std::string& nameOfColumn(const CellAccess& access) {
        return (*access.named)[isText(*access.named) ? Attribute("value") : Attribute("attr")];
    }

    void replace(const CellAccess& access, const std::string& before, const std::string& after) {
        patch_.replaceAround(access.code, *access.row, before, after);
    }

    void readAhead(const CellAccess& access, const std::string& wish, const std::string& value) {
        const Node& loop =
            loopToPrepareFor(access.code, {{access.table.text(), access.table, {access.table}}});
        const Code statement = code_.at(statementOf(loop));
        const std::string name = stage_.names.nameFor(statement, wish, value);
        if (names_.insert(name).second)
            patch_.addLineBefore(statement, assignmentBefore(statement, name, value));
        replace(access, name + "[", "]");
    }

    void readRowsAhead(const CellAccess& access, const Site& site) {
        const Code& table = access.table;
        if (!site.made) {
            readAhead(access, wordFor(*table, "cell") + "_at", table.text() + ".array");
            return patch_.keep(access.code);
        }
        const auto reads = readsOfRow(stage_.program, access.code);
        if (!reads || !suitsDicts(stage_.program, *reads) || !cellsKeepTheirTypes(site)) return;
        keepCells(patch_, *reads);
        // to_dict would turn NumPy's numbers into Python's, which round, divide and negate differently.
        readAhead(access, wordFor(*table, "table") + "_rows",
                  fmt::format("[dict(zip({0}, {1})) for {1} in zip(*({0}[{2}].array for {2} in {0}))]",
                              table.text(), localName(table, "cells"), localName(table, "column")));
    }

    const Subject& stage_;
    Code code_;
    const std::vector<const Site*>& sites_;
    std::vector<CellAccess> accesses_;
    Daring daring_;
    std::set<std::string> names_;
    Fix patch_ = Fix::patch(
        "Each label names one row, just as the index has it. A column that is read ahead is there before the "
        "loop, and does not change while that runs.",
        "Each read gave one cell or one row, and no call wrote to those columns meanwhile.");
};

}  // namespace

Fix patchOfCells(const Subject& stage, const Code& code, const std::vector<const Site*>& sites,
                 Daring daring) {
    return Patcher(stage, code, sites, daring).patch();
}

}  // namespace stagescope::advice
