#include "model/advice/rules/rule.h"

namespace stagescope::advice {

extern const Rule appendLoop, appendThenLookup, applyRows, cellAccess, cellLoop, chainedFilters, concatLoop,
    deepCopy, equalityFilter, filterPerKey, groupOnce, groupSums, heldTable, iterrows, joinChain, keyLookup,
    listMembership, mergeThenFilter, oneColumn, queryLoop, rowSlice, unusedColumns, unusedTable;

const std::vector<const Rule*>& rules() {
    static const std::vector<const Rule*> all = [] {
        std::vector<const Rule*> list = {&unusedTable,     &listMembership, &keyLookup,        &groupOnce,
                                         &chainedFilters,  &equalityFilter, &appendThenLookup, &cellAccess,
                                         &rowSlice,        &oneColumn,      &appendLoop,       &joinChain,
                                         &deepCopy,        &groupSums,      &filterPerKey,     &queryLoop,
                                         &iterrows,        &applyRows,      &concatLoop,       &cellLoop,
                                         &mergeThenFilter, &unusedColumns,  &heldTable};
        for (const Rule& rule : traceRules) list.push_back(&rule);
        return list;
    }();
    return all;
}

}  // namespace stagescope::advice
