#include "model/run/tally/library.h"

namespace stagescope::libraries {

// clang-format off
const TableLibrary daffodil{
    .name = "daffodil",
    .beforeMethod = "Daf.",
    .hasProfiler = true,
    .frameModule = "daffodil.daf",
    .framePrefix = "Daf.",
    .hasKeyfields = true,
    .notScanning = {{
        "__init__", "__len__", "__bool__", "__contains__", "__getitem__", "__setitem__", "append", "record_append",
        "extend", "len", "shape", "num_rows", "num_cols", "columns", "calc_cols", "keys", "clone_empty", "irow",
        "irow_la", "iloc", "select_record", "select_records_daf", "select_krows", "select_irows",
        "get_existing_keys", "krows_to_irows", "kcols_to_icols", "gkeys_to_idxs", "assign_record",
        "assign_record_irow", "update_record_irow", "update_record_krow", "insert_irow", "default_record",
        "to_value", "to_dict", "to_klist", "set_keyfield", "set_cols", "set_dtypes", "set_lol", "rename_cols",
        "set_irows_icols"}},
    .onlyReading = {{
        "to_*", "select_*", "group*", "multi_*", "valuecounts_*", "split_*", "iter_*", "daf_shortcuts.*",
        "__getitem__", "__len__", "__bool__", "__iter__", "__contains__", "__eq__", "__repr__", "__str__",
        "clone_empty", "copy", "keys", "len", "reduce", "sum", "transpose"}},
    .withoutEffects = {{  // tests/app/fixes/test_barriers.py calls each on a real Daf
        "col", "col_to_la", "columns", "daf_sum", "groupby", "groupsum_daf", "icol", "icol_to_la", "iloc", "irow",
        "irow_la", "iter_dict", "join", "num_cols", "num_rows", "select_by_dict", "select_cols",
        "select_first_row_by_dict", "select_irows", "select_krows", "select_record", "select_where", "shape",
        "to_dict", "to_list", "to_lod", "to_md", "to_value", "valuecounts_for_colname"}},
    .keepingRows = {{
        "append", "concat", "extend", "record_append", "set_keyfield", "sort_by_colname", "sort_by_colnames"}},
    .sharingRows = {{"!clone_empty", "!to_pandas_df", "*"}},
    .filling = {{"append*", "extend*", "record_append*", "insert*", "assign*", "update*", "__setitem__"}},
    .readingOut = {{
        "!columns", "to_*", "iter*", "__iter__", "__getitem__", "col*", "icol*", "irow*", "select_record*", "keys*",
        "sum*", "valuecounts*", "reduce*"}},
    .isFilledRowByRow = true,
    .makers = {{"Daf()", {&daffodil, "__init__"}}}};

const TableLibrary pandas{
    .name = "pandas",
    .beforeMethod = "pandas' ",
    .frameModule = "pandas",
    .notScanning = {{
        "[]", ".column", "loc[]", "iloc[]", "at[]", "iat[]", "loc[]=", "iloc[]=", "at[]=", "iat[]=", "len()", "in",
        "get", "head", "tail", "item", "values", "keys", "groupby[]", "groupby.get_group"}},
    .scanningWithMask = {{"*[]"}},
    .onlyReading = {{"==", "!=", "<=", ">="}},
    .changing = {{"*=", "del []", "insert", "pop", "update"}},
    .changingWithoutResult = {{  // as with inplace=True
        "bfill", "clip", "drop", "drop_duplicates", "dropna", "eval", "ffill", "fillna", "interpolate", "mask",
        "query", "rename", "rename_axis", "replace", "reset_index", "set_index", "sort_index", "sort_values",
        "where"}},
    .othersChange = false,
    .filling = {{"*]=", "insert", "assign", "update"}},
    .readingOut = {{"to_*", "tolist", "iter*", "values", "unique"}},
    .readingOneValue = {{"[]", "loc[]", "iloc[]", "at[]", "iat[]", "column", "sum", "mean"}},
    .makers = {{"to_pandas_df", {&daffodil, "to_pandas_df"}}}};
// clang-format on

const std::vector<const TableLibrary*>& all() {
    static const std::vector<const TableLibrary*> list = {&daffodil, &pandas};
    return list;
}

}  // namespace stagescope::libraries
