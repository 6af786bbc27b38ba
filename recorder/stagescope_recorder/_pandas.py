"""The adapter for pandas 2 and 3. It works on a pandas that the program has imported, and imports nothing."""

from __future__ import annotations

import os
import sys

from stagescope_recorder import _native
from stagescope_recorder import _pandas_names as names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any

FunctionType = type(lambda: None)
library: int | None = None


def code_of(function: Any) -> CodeType:
    """Inside its decorators."""
    while type(inner := vars(function).get("__wrapped__")) is FunctionType:
        function = inner
    code: CodeType = function.__code__
    return code


def with_file(traits: _native.Traits, function: Any, place: int, is_written: bool) -> _native.Traits:
    keyword = "".join(code_of(function).co_varnames[place : place + 1])
    return {**traits, "file_place": place, "file_keyword": keyword, "writes_file": is_written}


def traits_of_method(owner: type, word: str, name: str, function: Any) -> _native.Traits:
    if word in ("chunks", "ExcelFile") and name != "__init__":
        return with_file({}, function, 0, False)
    if word and word not in names.WAYS_TO_TABLES:
        return {}
    traits: _native.Traits = {"table_place": 0, "needs_table": True, "keeps_shape": name in names.KEEP_SHAPE}
    traits["notes_types"] = (word, name) in names.NOTE_TYPES
    if word:
        traits["way_to_table"] = names.WAYS_TO_TABLES[word]
    traits["is_probed"], traits["serves_setattr"] = name == "__getattr__", name == "__setitem__"
    is_of_helper = word in {*names.GIVE_HELPERS, "window"}
    if name in names.GIVE_HELPERS or (is_of_helper and name in ("__getitem__", "__getattr__")):
        traits["gives"] = "helper"
    elif name == "itertuples":
        traits["gives"] = "iterator"
    elif (
        name in names.GIVE_TABLES_ONE_BY_ONE
        or (is_of_helper and name == "__iter__")
        or (owner.__name__, name) == ("DataFrame", "items")
    ):
        traits["gives"] = "tables"
    if sys.version_info >= (3, 11) and not name.startswith("__"):
        traits["counts_references"] = "getrefcount" in code_of(function).co_names
    return with_file(traits, function, 1, True) if name in names.WRITERS else traits


def label_of(owner: type, word: str, name: str) -> str | None:
    """None for what is not recorded."""
    if name == "__init__":
        return owner.__name__ + "()" if owner.__name__ in ("DataFrame", "Series", "ExcelFile") else None
    written = names.SPECIAL.get(name) if name.startswith("_") else name
    if written is None or name in names.LEFT_OUT:
        return None
    return word + written if not word or written[0] in "[(." else f"{word}.{written}"


def wrap_class(number: int, owner: type, word: str) -> None:
    members = dict(vars(owner))
    if word:  # the indexers inherit these from one class, but each has its own name
        members |= {name: getattr(owner, name, None) for name in ("__getitem__", "__setitem__")}
    for name, member in members.items():
        is_property = type(member) is property and (word == "dt" or name in names.PROPERTIES)
        function = member.fget if is_property else member.__func__ if type(member) is classmethod else member
        label = label_of(owner, word, name)
        if type(function) is not FunctionType or label is None:
            continue
        traits = {} if type(member) is classmethod else traits_of_method(owner, word, name, function)
        wrapper = _native.wrap_table_method(number, function, owner, name, label, traits)
        if is_property:
            wrapper = property(wrapper, member.fset, member.fdel, member.__doc__)
        setattr(owner, name, classmethod(wrapper) if type(member) is classmethod else wrapper)


def wrap_classes(module: ModuleType) -> None:
    """Methods are wrapped where they are defined, so that subclasses and patches find what they expect."""
    for name, word in names.CLASSES[module.__name__].items():
        if library is not None and name in vars(module):
            wrap_class(library, vars(module)[name], word)


def wrap_functions(number: int, pandas: ModuleType) -> None:
    wrappers = {}
    for name, function in vars(pandas).items():
        is_reader = name.startswith("read_")
        if type(function) is not FunctionType or not (is_reader or name in names.FUNCTIONS):
            continue
        traits: _native.Traits = {"gives": "tables" if name in names.GIVE_TABLES_ONE_BY_ONE else "value"}
        if is_reader and not name.startswith(names.READERS_OF_NO_FILE):
            traits = with_file(traits, function, 0, False)
        wrappers[function] = _native.wrap_table_method(number, function, pandas, name, name, traits)
    wrapped_names = {function.__name__ for function in wrappers}
    # Each must stay one object under all its names, or it could not be pickled.
    for module in list(sys.modules.values()):
        if not issubclass(type(module), type(sys)):
            continue
        members = object.__getattribute__(module, "__dict__")  # a lazy module would load if it were asked
        for name in wrapped_names & members.keys():
            if type(members[name]) is FunctionType and members[name] in wrappers:
                members[name] = wrappers[members[name]]


def correct_reference_counts() -> None:
    """See native/tables/reference_counts.h."""
    stand_in = type(sys)("sys")
    vars(stand_in).update(getrefcount=_native.getrefcount, __getattr__=sys.__getattribute__)
    for name in ("generic", "frame", "series"):
        members = vars(sys.modules["pandas.core." + name])
        if members.get("sys") is sys:
            members["sys"] = stand_in


def adapt(pandas: ModuleType) -> None:
    global library
    major = str(vars(pandas).get("__version__", "")).partition(".")[0]
    if (
        library is not None
        or not major.isdigit()
        or int(major) < 2
        or "pandas.core.generic" not in sys.modules
    ):
        return
    library = _native.add_pandas(
        sys.modules["pandas.core.generic"].NDFrame,
        sys.modules["numpy"].ndarray,
        {
            vars(sys.modules[module])[name]: way
            for (module, name), way in names.WAYS_TO_FILES.items()
            if name in vars(sys.modules.get(module, sys))
        },
        os.path.dirname(pandas.__file__ or ""),
    )
    for name in names.CLASSES:
        if name in sys.modules:
            wrap_classes(sys.modules[name])
    wrap_functions(library, pandas)
    correct_reference_counts()
