#include "model/python/tables/cell_accesses.h"

#include "model/base/word_lists.h"
#include "model/python/fix.h"
#include "model/python/tables/rows.h"

namespace stagescope::python {
namespace {

bool mayBeOneLabel(const Node& key) {
    return !key.isAny({"Slice", "List", "Tuple", "Compare", "Lambda", "ListComp"}) &&
           !key["op"].starts_with("Bit") && key["op"] != "Invert";
}

/// Takes the column from `holder["a"]`, `holder[name]` or `holder.a`, and returns whether the code is one of
/// those.
bool takeColumn(CellAccess& access, const Code& code) {
    const Code key = code.child("slice");
    if (code->is("Attribute") && code->field != "func" && !isProperty((*code)["attr"])) {
        access.column = literal(*code.module, (*code)["attr"]);
    } else if (code->is("Subscript") && (isText(*key) || key->is("Name")) &&
               !isProperty(code->child("value")["attr"])) {
        access.column = key.text();
    } else {
        return false;
    }
    access.named = key ? key : code;
    return true;
}

std::optional<CellAccess> accessAt(const Code& code) {
    if (!code->is("Subscript")) return {};
    const Code holder = code.child("value");
    const bool hasIndexer = isAmong((*holder)["attr"], "loc iloc at iat");
    CellAccess access{
        .code = code, .table = hasIndexer ? holder.child("value") : holder, .row = code.child("slice")};
    access.indexer = hasIndexer ? (*holder)["attr"] : "";
    access.rowIsPlace = access.indexer.starts_with('i');
    if (hasIndexer && access.row->is("Tuple") && access.row->children.size() == 2) {
        const Code column = code.at(*access.row->children.back());
        if (!mayBeOneLabel(*column)) return {};
        access.column = column.text();
        access.named = column;
        access.columnIsPlace = access.rowIsPlace;
        access.row = access.row.child("elts");
    } else if (hasIndexer && code->field == "value" && (*code.parent())["ctx"] == "Load" &&
               takeColumn(access, code.parent())) {
        access.code = code.parent();
        access.goesByRow = true;
    } else if (takeColumn(access, access.table)) {
        access.table = access.table.child("value");
    } else if (!hasIndexer) {
        return {};
    }
    const bool namesColumn = !hasIndexer && isText(*access.row);
    return mayBeOneLabel(*access.row) && !namesColumn ? std::optional(access) : std::nullopt;
}

}  // namespace

std::vector<CellAccess> cellAccessesIn(const Code& code) {
    std::vector<CellAccess> found;
    for (const Node* node : code->all()) {
        if (std::optional<CellAccess> access = accessAt(code.at(*node))) found.push_back(std::move(*access));
    }
    return found;
}

}  // namespace stagescope::python
