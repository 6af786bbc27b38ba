#include "model/advice/rules/rule.h"

namespace stagescope::advice {

extern const Rule appendLoop, appendThenLookup, applyCells, applyRows, cellAccess, cellLoop, chainedFilters,
    columnLoop, concatLoop, dateFormat, deepCopy, emptyGroups, equalityFilter, filterPerKey, groupFunction,
    groupOnce, groupSums, heldTable, iterrows, joinChain, keyLookup, listMembership, mergeThenFilter,
    oneColumn, queryLoop, reopenedWorkbook, repeatedWork, rowSlice, slowWorkbook, sortThenHead, unusedColumns,
    unusedImport, unusedTable, repeatedSorts, repeatedExpression, repeatedArguments, isoDate, slowCompression,
    csvReadBack, smallIo, rereadFile, metadataHeavy, straggler;

const std::vector<const Rule*>& rules() {
    static const std::vector<const Rule*> all = {
        &unusedTable,        &listMembership,    &keyLookup,     &groupOnce,       &chainedFilters,
        &equalityFilter,     &appendThenLookup,  &cellAccess,    &rowSlice,        &oneColumn,
        &appendLoop,         &joinChain,         &deepCopy,      &groupSums,       &filterPerKey,
        &queryLoop,          &iterrows,          &applyRows,     &applyCells,      &groupFunction,
        &concatLoop,         &cellLoop,          &columnLoop,    &mergeThenFilter, &dateFormat,
        &emptyGroups,        &repeatedSorts,     &sortThenHead,  &isoDate,         &repeatedWork,
        &repeatedExpression, &reopenedWorkbook,  &unusedColumns, &slowWorkbook,    &slowCompression,
        &csvReadBack,        &repeatedArguments, &unusedImport,  &heldTable,       &smallIo,
        &rereadFile,         &metadataHeavy,     &straggler};
    return all;
}

}  // namespace stagescope::advice
