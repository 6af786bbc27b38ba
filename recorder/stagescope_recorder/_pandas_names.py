"""Which parts of pandas are calls on tables, and what users call each."""

BINARY = {
    **{"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**"},
    **{"matmul": "@", "and": "&", "or": "|", "xor": "^"},
}

# The special methods that count, as they are written.
SPECIAL = {
    **{f"__{side}{name}__": sign for name, sign in BINARY.items() for side in ("", "r")},
    **{f"__i{name}__": sign + "=" for name, sign in BINARY.items()},
    **{"__eq__": "==", "__ne__": "!=", "__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="},
    **{"__neg__": "unary -", "__pos__": "unary +", "__invert__": "~", "__contains__": "in"},
    **{"__getitem__": "[]", "__setitem__": "[]=", "__delitem__": "del []", "__getattr__": ".column"},
    **{
        f"__{name}__": f"{name}()"
        for name in ("len", "iter", "abs", "round", "repr", "divmod", "copy", "deepcopy")
    },
    **{"__rdivmod__": "divmod()", "__array__": "np.asarray()", "__array_ufunc__": "np.ufunc()"},
    **{"__next__": "next()", "__call__": "()"},
}

# By module, each class with the word that goes before its methods. For a table itself there is none.
CLASSES = {
    "pandas.core.generic": {"NDFrame": ""},
    "pandas.core.frame": {"DataFrame": ""},
    "pandas.core.series": {"Series": ""},
    "pandas.core.base": {"IndexOpsMixin": ""},
    "pandas.core.arraylike": {"OpsMixin": ""},
    "pandas.core.indexing": {f"_{name}Indexer": name.lower() for name in ("Loc", "iLoc", "At", "iAt")},
    "pandas.core.strings.accessor": {"StringMethods": "str"},
    "pandas.core.indexes.accessors": dict.fromkeys(
        ("DatetimeProperties", "TimedeltaProperties", "PeriodProperties", "ArrowTemporalProperties"), "dt"
    ),
    "pandas.core.arrays.categorical": {"CategoricalAccessor": "cat"},
    "pandas.core.groupby.groupby": dict.fromkeys(("BaseGroupBy", "GroupBy"), "groupby"),
    "pandas.core.groupby.generic": dict.fromkeys(("DataFrameGroupBy", "SeriesGroupBy"), "groupby"),
    "pandas.core.resample": {"Resampler": "resample"},
    "pandas.core.window.rolling": {"BaseWindow": "window", "Window": "rolling", "Rolling": "rolling"},
    "pandas.core.window.expanding": {"Expanding": "expanding"},
    "pandas.core.window.ewm": {"ExponentialMovingWindow": "ewm"},
    "pandas.io.parsers.readers": {"TextFileReader": "chunks"},
    "pandas.io.json._json": {"JsonReader": "chunks"},
    "pandas.io.excel._base": {"ExcelFile": "ExcelFile"},
    "pandas.core.groupby.indexing": {"GroupByNthSelector": "groupby.nth"},
}

# Where the object that a method belongs to keeps its table. Those of other words have none.
WAYS_TO_TABLES = {
    **dict.fromkeys(("loc", "iloc", "at", "iat", "groupby", "resample"), ("obj",)),
    **dict.fromkeys(("window", "rolling", "expanding", "ewm"), ("obj",)),
    **{"str": ("_orig",), "dt": ("_parent",), "groupby.nth": ("groupby_object", "obj")},
}

# Where an object that stands for a file keeps that.
WAYS_TO_FILES = {
    ("pandas.io.parsers.readers", "TextFileReader"): ("handles", "handle"),
    ("pandas.io.json._json", "JsonReader"): ("handles", "handle"),
    ("pandas.io.excel._base", "ExcelWriter"): ("_handles", "handle"),
    ("pandas.io.excel._base", "ExcelFile"): ("_io",),
}

# Besides every `read_` function.
FUNCTIONS = {
    *(
        "concat",
        "merge",
        "merge_asof",
        "merge_ordered",
        "melt",
        "lreshape",
        "wide_to_long",
        "pivot",
        "pivot_table",
    ),
    *("crosstab", "get_dummies", "from_dummies", "cut", "qcut", "json_normalize", "eval"),
    *("to_datetime", "to_timedelta", "to_numeric"),
}
READERS_OF_NO_FILE = ("read_sql", "read_clipboard", "read_gbq", "read_iceberg")
WRITERS = {
    *(
        "to_csv",
        "to_parquet",
        "to_pickle",
        "to_json",
        "to_excel",
        "to_feather",
        "to_hdf",
        "to_stata",
        "to_orc",
    ),
    *("to_html", "to_xml", "to_latex", "to_markdown", "to_string"),
}

# `pipe` would hide all that its function does.
LEFT_OUT = {"pipe", "close"}
PROPERTIES = {"T", "values", "codes"}  # and all those of `dt`

GIVE_HELPERS = {"groupby", "resample", "rolling", "expanding", "ewm"}
GIVE_TABLES_ONE_BY_ONE = {"iterrows", "read_sql", "read_sql_query", "read_sql_table"}

# The commonest calls in loops over rows. Their table's shape need not be read again.
KEEP_SHAPE = {"__getitem__", "__getattr__", "__len__", "__contains__", "get"}

# Whether a patch of these calls is equal depends on the types of the table's columns.
NOTE_TYPES = {("", "iterrows"), ("", "apply"), ("", "__eq__"), ("", "query"), ("iloc", "__getitem__")}
