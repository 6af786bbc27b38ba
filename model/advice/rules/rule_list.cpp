#include "model/advice/rules/rule.h"

namespace stagescope::advice {

extern const Rule appendLoop, appendThenLookup, applyRows, cellAccess, cellLoop, chainedFilters, concatLoop,
    deepCopy, equalityFilter, filterPerKey, groupOnce, groupSums, heldTable, iterrows, joinChain, keyLookup,
    listMembership, mergeThenFilter, oneColumn, queryLoop, rowSlice, unusedColumns, unusedTable, smallIo,
    rereadFile, metadataHeavy, straggler;

const std::vector<const Rule*>& rules() {
    static const std::vector<const Rule*> all = {
        &unusedTable,     &listMembership,   &keyLookup,  &groupOnce,  &chainedFilters,
        &equalityFilter,  &appendThenLookup, &cellAccess, &rowSlice,   &oneColumn,
        &appendLoop,      &joinChain,        &deepCopy,   &groupSums,  &filterPerKey,
        &queryLoop,       &iterrows,         &applyRows,  &concatLoop, &cellLoop,
        &mergeThenFilter, &unusedColumns,    &heldTable,  &smallIo,    &rereadFile,
        &metadataHeavy,   &straggler};
    return all;
}

}  // namespace stagescope::advice
