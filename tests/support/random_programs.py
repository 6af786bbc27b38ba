"""Seeded Daf programs that mix what `optimize` rewrites with all that could make a rewrite wrong."""

import random
import textwrap

PRELUDE = '''
import collections
import itertools
import logging
import threading

from daffodil.daf import Daf


def make(rows, keys, kind=Daf, keyfield="k"):
    cells = [[n * 7 % 50, keys[n * 5 % len(keys)], keys[n % len(keys)], n * 0.1 + n % 3] for n in range(rows)]
    return kind(cols=["k", "g", "h", "v"], lol=cells, keyfield=keyfield)


def side(rows):
    return Daf(cols=["k", "x"], lol=[[n * 3, f" x{n}"] for n in range(rows)], keyfield="k")


def touch(table):
    """Moves a row to another group, and returns a key."""
    if table.lol:
        row = table.lol[int(table.lol[0][3] * 10) % len(table.lol)]
        row[1], row[2] = row[2], row[1]
        table.lol[0][3] += 0.1
    return "a"


class Loud(Daf):
    def select_where(self, test):
        print("scan")
        return super().select_where(test)

    def join(self, other, how):
        print("join")
        return super().join(other, how=how)


class Meddler(logging.Handler):
    """Changes a table whenever it is used in any way."""

    def __init__(self, table):
        super().__init__()
        self.table = table

    def meddle(self, *_):
        return touch(self.table)

    __enter__ = __exit__ = __str__ = __getitem__ = __add__ = __call__ = get = lower = emit = meddle
    year = property(meddle)
    __hash__ = logging.Handler.__hash__

    def __eq__(self, other):
        return self.meddle() == other

    def __repr__(self):
        return "meddler"


def in_thread(table):
    thread = threading.Thread(target=touch, args=[table])
    thread.start()
    thread.join()

'''

KEYS = ["['a', 'b', ' a', 'c']"] * 4 + [
    "[1, 2, 3]",
    "[1, 1.0, True, '1', None]",
    "[float('nan'), 'a']",
    "[[1], 'a']",
]
TABLES = [
    *["t = make(40, {keys})"] * 8,
    "t = make(0, {keys})",
    "t = make(3, {keys})",
    "t = make(40, {keys}, Loud)",
    "t = make(40, {keys}, keyfield='')",
    "t = make(40, {keys})\nt.keyfield = 'gone'",
    "t = make(40, {keys})\nt.lol[7].pop()",
    "t = make(40, {keys})\nt.keys()\nt.lol.append([99, 'a', 'b', 1])",
    "t = make(40, {keys})\nt.lol[5][1] = Meddler(t)",
    "if given:\n    t = make(40, {keys})",
]
SETUP = """
hook = Meddler(t)
rows, first, part = t.lol, t.lol[0] if t.lol else [0, 0], t.select_irows([0, 1])
log = logging.Logger('job')
log.addHandler(hook)
missing = collections.defaultdict(hook)
lazy = map(hook, itertools.count())
"""
LOOPS = [
    *["for g in keys * 4:"] * 6,
    "for g in t.col('h'):",
    "for g in []:",
    "for g in (touch(t) for _ in range(12)):",
    "for g, _ in zip(keys * 4, lazy):",
    "for g in [*keys, hook] * 4:",
]
USES = [
    *["out.append(t.select_where(lambda r: r['g'] == g).col('k'))"] * 4,
    "out.append(t.select_where(lambda r: r.get('h') == g and r['v'] > 1))",
    "out.append(len(t.select_where(lambda r: g == r['g'])))",
    "out.append(t.select_where(lambda r: r['nope'] == g))",
    "out.append(t.select_where(lambda r: r['g'] == touch(t)).col('k'))",
    "out.append(t.select_where(lambda r: r['g'] == missing[r['k']]).col('k'))",
    "out.append(t.select_where(lambda r: r['g'] == hook.lower()).col('k'))",
    "out.append(t.select_where(lambda r: r['v'] > 1).select_where(lambda r: r['h'] != g))",
    "out.append(t.select_where(lambda r: touch(t) != r['g']).select_where(lambda r: r['h'] == g).col('k'))",
    "out.append(t.select_where(lambda r: r['k'] == 7 and t.lol.pop()).select_where(lambda r: r['v']))",
    "out.append(t.join(u, how='left'))",
    "out.append(u.join(t, how='left').join(side(2), 'left').col('k'))",
    "out.append(t.groupsum_daf('g', reduce_cols=['v']))",
    "out.append(t.groupsum_daf('h', reduce_cols=['k', 'v']))",
    "out.append(u.select_record(len(out) + 90))\nu.append({'k': len(out) + 92, 'x': 1})",
    "out.append(t.select_record(len(out) % 9))\nt.append({'k': len(out) % 7, 'g': g, 'h': g, 'v': 1})",
]
HARMLESS = ["print(g)", "total += 1", "counts[str(g)] = total", "print(len(t), t.col('g')[:3])"]
HARMFUL = [
    "touch(t)",
    "t.strip()",
    "t.lol[3][1] = g",
    "t[2, 'g'] = g",
    "t.lol.reverse()",
    "t.append({'k': 5, 'g': g, 'h': g, 'v': 2})",
    "t.append([5, g, g, 2])",
    "t.extend([{'k': 5, 'g': g, 'h': g, 'v': 2}])",
    "t.sort_by_colname('v', reverse=total % 2)\ntotal += 1",
    "t = t.select_irows(list(range(len(t) - 1)))",
    "rows.append([8, g, g, 1])",
    "rows += [[8, g, g, 1]]",
    "rows[:1] = []",
    "first[1] = g",
    "first.append(g)",
    "part[1, 'g'] = g",
    "u.lol[0][0] = 7",
    "for row in t.iter_klist():\n    row['g'] = row['h']",
    "with hook:\n    pass",
    "print(hook)",
    "print(f'{hook}')",
    "print(hook.year, hook.get(g), hook[g])",
    "print(hook + 1 == hook)",
    "print(missing[len(out)])",
    "log.error('done')",
    "next(lazy)",
    "in_thread(t)",
    "print(sorted([1, 2], key=hook))",
]


def random_function(seed):
    rng = random.Random(seed)
    keys = rng.choice(KEYS)
    statements = [rng.choice(USES) for _ in range(rng.randint(1, 2))]
    statements += [rng.choice(HARMLESS) for _ in range(rng.randint(0, 2))]
    statements += [rng.choice(HARMFUL) for _ in range(rng.choice([0, 1, 1]))]
    rng.shuffle(statements)
    step = "\n".join(statements)
    if rng.random() < 0.3:
        step = f"try:\n{textwrap.indent(step, '    ')}\nexcept KeyError as error:\n    print(error)"
    loop = rng.choice(LOOPS)
    table = rng.choice(TABLES).format(keys=keys)
    body = [
        f"keys, u = {keys}, side({rng.choice([0, 20, 20])})",
        table,
        "" if table.startswith("if") else SETUP,
        "out, total, counts = [], 0, {}",
        f"{loop}\n{textwrap.indent(step, '    ')}",
        "return out, counts, t, u",
    ]
    return f"\ndef f{seed}(given):\n{textwrap.indent(chr(10).join(body), '    ')}\n\n"
