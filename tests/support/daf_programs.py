"""Daf programs that are rewritten, and awkward tables to run them on."""

import random
import textwrap

from daffodil.daf import Daf

NAN = float("nan")
KEYS = [["a", "b", "c"], range(30), [1, 1.0, True, "1"], ["", None, "a"], [NAN, 2.5], [[1], [2]]]
FIGURES = [[0, 1, 7], ["", 2, 3], [0.1, 0.2, 1e16], [None, 1], ["x", "4"], [True, 2]]


def tables(seed, size=None):
    """Three tables with a key k: empty, or with missing, repeated, mixed and unhashable keys."""
    pick = random.Random(seed).choice
    keys, figures = (pick(KEYS[:2]), FIGURES[0]) if seed % 2 else (pick(KEYS), pick(FIGURES))

    def table(*columns):
        rows = [
            [pick(keys), *(pick(keys if c in "gh" else figures) for c in columns)]
            for _ in range(size or pick([0, 1, 3, 20, 20, 45]))
        ]
        return Daf(cols=["k", *columns], lol=rows, keyfield=pick(["k"] * 7 + [""]))

    return table("g", "h", "v"), table(pick("xxxv")), table(*pick(["y", "yz", ""]))


def program(body):
    return "from daffodil.daf import Daf\n\nSUMS = ['v']\n\n\ndef job(t, one, two):\n" + textwrap.indent(
        textwrap.dedent(body).lstrip("\n"), "    "
    )


REWRITTEN = {
    "scan for each value": (
        "daf_index.where_equal",
        "return [t.select_where(lambda r: r['g'] == g) for g in t.col('h') + ['absent']]\n",
    ),
    "scan for each key": (
        "daf_index.where_equal",
        """
        found = []
        for row in t:
            match = one.select_where(lambda r: r['k'] == row['k'])  # kept
            found.append(match)
        return found
        """,
    ),
    "scan of a missing column": (
        "daf_index.where_equal",
        "return [t.select_where(lambda r: r['nope'] == g) for g in one.col('k')]\n",
    ),
    "scan with a further test": (
        "daf_index.where_equal",
        "return [t.select_where(lambda r: r['g'] == g and r['v'] > 0) for g in one.col('k')]\n",
    ),
    "scan of a column with no name": (
        "daf_index.where_equal",
        "u = Daf()\nfor n in range(20):\n    u.append({'': n, 'k': 2})\nreturn [u.select_where(lambda r: r[''] == g) for g in range(9)]\n",
    ),
    "scan with a bound default": (
        "daf_index.where_equal",
        "return [t.select_where(lambda r, g=g: r.get('g') == g) for g in one.col('k')]\n",
    ),
    "scan for a computed value": (
        "daf_index.where_equal",
        "return [t.select_where(lambda r: r['g'] == f'{g}'.lower()) for g in one.col('k')]\n",
    ),
    "scans that fill lists and totals": (
        "daf_index.where_equal",
        """
        if len(one):
            chosen = t
        else:
            chosen = t[:1]
        lists = {'a': [], 'b': []}
        sizes = {'a': 0, 'b': 0}
        for g in 'aba' * 9:
            rows = chosen.select_where(lambda r: r['g'] == g)
            lists[g].append(rows.col('v'))
            sizes[g] += rows.num_rows()
        return lists, sizes
        """,
    ),
    "joins by an index that is out of date": (
        "daf_shortcuts.join",
        """
        if one.keyfield and one.lol:
            one.keys()
            one.lol[0][0] = 'c'
        return t.join(one, how='left').join(two, how='left')
        """,
    ),
    "sums by a key that may not be hashable": (
        "daf_shortcuts.groupsum_daf",
        """
        sums = [t.groupsum_daf('v', reduce_cols=['h'])]
        if list not in set(map(type, t.col('g'))):
            sums.append(t.groupsum_daf('g', reduce_cols=['h']))
        return sums
        """,
    ),
    "a negation in other quotes": (
        "daf_shortcuts.where",
        "a = t.select_where(lambda r: r['g'] == 'a')\nb = t.select_where(lambda r: r[\"g\"]!=\"a\")\nreturn a, b\n",
    ),
    "lookups and appends in turn": (
        "daf_index.keyed",
        """
        out = Daf(cols=['k', 'before'], keyfield='k')
        for row in t:
            before = out.select_record(row['g'])
            out.append({'k': row['k'], 'before': before.get('k')})  # kept
        for row in out.iter_klist():
            row['k'] = str(row['k']) + '!'
        return out, out.select_record('a!')
        """,
    ),
    "appends of keys not yet seen": (
        "daf_index.keyed",
        """
        seen = Daf(cols=['g', 'k'], keyfield='g')
        for row in t:
            if row['h'] not in seen:
                seen.append({'g': -len(seen), 'k': row['k']})
        return seen
        """,
    ),
    "joins in one expression": (
        "daf_shortcuts.join",
        "return t.join(one, how='left').join(two, how='left')\n",
    ),
    "joins in statements": (
        "daf_shortcuts.join",
        """
        t = t.join(one, how='left')  # kept
        t = t.join(two, how='left')
        return t
        """,
    ),
    "chained filters": (
        "daf_shortcuts.where(",
        "return t.select_where(lambda r: r['v']).select_where(lambda x: x['g'] == 'a' or x['h'])\n",
    ),
    "filters in statements": (
        "daf_shortcuts.where(",
        """
        some = t.select_where(lambda r: r['v'] != 0)
        fewer = some.select_where(lambda r: r['g'] != r['h'])  # kept
        return fewer
        """,
    ),
    "filters over a list of columns": (
        "daf_shortcuts.where(",
        """
        for column in ['g', 'h']:
            t = t.select_where(lambda r: r[column])
        return t
        """,
    ),
    "a test and its negation": (
        "daf_shortcuts.where",
        """
        same = t.select_where(lambda r: r['g'] == r['h'])
        other = t.select_where(lambda x: x['g'] != x['h'])  # kept
        return same, other
        """,
    ),
    "sums by one key": (
        "daf_shortcuts.groupsum_daf",
        """
        first = t.groupsum_daf('g', reduce_cols=['v'])
        second = t.groupsum_daf('g', reduce_cols=SUMS)
        return first, second
        """,
    ),
    "sums by several keys": (
        "daf_shortcuts.groupsum_daf",
        "return [t.groupsum_daf(key, reduce_cols=SUMS) for key in ('g', 'h', 'k')]\n",
    ),
}
