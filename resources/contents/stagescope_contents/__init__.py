"""Digests and compares files by what they hold. It runs in the user's Python, to have their libraries.

formats.py chooses a reader, which turns a file into the parts of parts.py. compare.py judges those.
"""

import gc
import json
import os
import sys
import time
import warnings
from typing import Any


def answer(request: dict[str, Any]) -> dict[str, Any]:
    if request["job"] == "digest":
        from .formats import digest
        from .sources import file_source

        return {"digests": [digest(file_source(file["name"], file)) for file in request["files"]]}

    if request["job"] == "find_lost_rows":
        from .contents import has_fewer_rows
        from .sources import file_source

        pairs = [
            [file_source(one["name"], one[side]) for side in ("start", "end")] for one in request["files"]
        ]
        return {"has_lost_rows": any(has_fewer_rows(end, start) for start, end in pairs)}

    if request["job"] == "list_tables":
        from .contents import filled_tables
        from .sources import file_source

        return {"tables": [filled_tables(file_source(one["name"], one)) for one in request["files"]]}

    if request["job"] == "vary":
        from .named_values import named_values, statuses_for
        from .sources import file_source, path_in
        from .variations import VARIATIONS, Variation
        from .varied_copies import is_plain_text, is_telling, make_copy

        files, name = request["files"], request["variation"]
        if name in VARIATIONS:
            variation = VARIATIONS[name]
        elif name == "unmarked":
            day_before = min(os.path.getmtime(path_in(one["path"])) for one in files) - 24 * 3600
            variation = Variation(
                slice(0, None, 1), unmarks_since=time.strftime("%Y-%m-%d", time.gmtime(day_before))
            )
        elif name.startswith("status "):
            statuses = statuses_for(request["edits"], int(name.split()[1]))
            if not statuses:
                return {"is_pointless": True}
            variation = Variation(slice(0, None, 1), statuses=statuses)
        else:
            values = named_values(request["edits"], of_edited_lines="edited lines" in name)
            if not values:
                return {"is_pointless": True}
            variation = (Variation.planting_first if "first column" in name else Variation.planting)(values)
        jobs = [
            (file_source(one["name"], one), variation.with_cut(one.get("cut")), path_in(one["copy"]))
            for one in files
        ]
        if variation.changes_settings and not any(is_plain_text(source) for source, _, _ in jobs):
            return {"is_pointless": True}
        made = [make_copy(*job) for job in jobs]
        telling = [is_made and is_telling(*job) for is_made, job in zip(made, jobs, strict=True)]
        return {"made": made, "is_telling": telling}

    from .compare import compare

    tolerance, any_order = request["tolerance"], request["any_order"]
    return {"comparisons": [compare(output, tolerance, any_order) for output in request["outputs"]]}


def main() -> None:
    """Answers the JSON request on standard input."""
    warnings.simplefilter("ignore")
    gc.set_threshold(200_000)  # Rows hold no cycles, and searching them for some doubles the time.
    output, sys.stdout = sys.stdout, sys.stderr  # What a library prints is no part of the answer.
    json.dump(answer(json.load(sys.stdin.buffer)), output)
