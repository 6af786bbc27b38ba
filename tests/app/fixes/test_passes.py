"""Unrolling, substitution and folding: their controls, and that programs behave the same after them."""

import ast
import os
import random
import sysconfig
import textwrap
from pathlib import Path

import pytest
from program import python, stagescope
from rewriting import generated, loaded, outcome, rewritten

LOOP = """
def changed(old, new):
    columns{annotation} = ['a']
    test = None
    for column in columns:{comment}
        if test is None:
            test = old[column] != new[column]
        else:
            test = test | (old[column] != new[column])
    log(test)
"""


def lines(source):
    return [line.strip() for line in ast.unparse(ast.parse(source)).splitlines()[1:]]


@pytest.mark.parametrize("annotation", ["", ": PostSubstituteDisabled"])
def test_a_static_loop_is_unrolled_and_its_list_removed(tmp_path, annotation):
    after = generated(tmp_path, LOOP.format(annotation=annotation, comment=""))
    assert lines(after) == ["test = old['a'] != new['a']", "log(test)"]


@pytest.mark.parametrize(
    ("annotation", "comment"),
    [(": SubstituteDisabled", ""), (": PostSubstituteDisabled", "#skipLoopUnRolling")],
)
def test_a_control_keeps_the_loop_and_its_list(tmp_path, annotation, comment):
    source = LOOP.format(annotation=annotation, comment=comment)
    assert lines(generated(tmp_path, source)) == lines(LOOP.format(annotation="", comment=""))
    assert annotation in rewritten(tmp_path, source)[0]


def test_optimize_code_opts_out_its_class_or_its_module(tmp_path):
    loop = LOOP.format(annotation="", comment="")
    switch = "def optimizeCode(self) -> bool:\n    return False\n"
    assert generated(tmp_path, switch + loop) == switch + loop
    in_class = "class Gem:\n" + textwrap.indent(switch + loop, "    ")
    after = generated(tmp_path, in_class + loop)
    assert after.startswith(in_class) and after.count("for column") == 1


def block(rng, depth, in_loop):
    """Statements that mix constants with all that makes them unsafe to follow."""

    def name():
        return rng.choice("abc")

    def value():
        return rng.choice(
            [name(), name(), "0", "1", "-2", "None", "'s'", "True", "1.0", "given", f"({name()}, 1)"]
        )

    def test():
        return rng.choice(
            [
                name(),
                f"not {name()}",
                f"{name()} is None",
                f"{name()} == {value()}",
                f"{name()} in (1, 's')",
                f"{name()} and {value()}",
                f"{name()} is not None or given",
            ]
        )

    def nested(looping=in_loop):
        return textwrap.indent(block(rng, depth + 1, looping), "    ")

    def items():
        return rng.choice(
            ["[1, 2]", "('s',)", "[]", "items", "items", "alias", "range(2)", f"[{name()}, 0]", "[None, 0]"]
        )

    simple = [
        *[lambda: f"{name()} = {value()}"] * 5,
        *[lambda: f"print({value()}, {name()})"] * 4,
        lambda: f"print({value()} if {test()} else f'{{{name()}}}')",
        lambda: f"print({name()} ** 2, {name()}.real)",
        lambda: f"{name()} += 1",
        lambda: f"del {name()}",
        lambda: f"later.append(lambda: {name()})",
        lambda: f"print([{name()} for {name()} in {items()}])",
        lambda: f"print(({name()} := {value()}))",
        # Never one name twice, which CPython 3.11.2 itself compiles wrongly.
        lambda: f"{', '.join(rng.sample('abc', 2))} = {value()}, {value()}",
        lambda: rng.choice(
            ["items = [0, 's']", "alias = items", "alias[:1] = [5]", "items[0] = 7", "print(items is alias)"]
        ),
        lambda: rng.choice(
            ["break", "continue"] if in_loop else ["pass", f"return {name()}", "print(locals().get('a'))"]
        ),
    ]
    compound = [
        *[lambda: f"for {name()} in {items()}:\n{nested(True)}"] * 3,
        lambda: f"for a, b in [(1, 2), (0, None)]:\n{nested(True)}\nelse:\n{nested()}",
        lambda: f"if {test()}:\n{nested()}",
        lambda: f"if {test()}:\n{nested()}\nelif {test()}:\n{nested()}\nelse:\n{nested()}",
        lambda: f"try:\n{nested()}\nexcept (TypeError, NameError):\n{nested()}",
        lambda: f"for _ in later[:2]:\n{nested(True)}",
    ]
    return "\n".join(
        rng.choice(compound if depth < 2 and rng.random() < 0.4 else simple)()
        for _ in range(rng.randint(1, 4))
    )


def random_function(seed):
    rng = random.Random(seed)
    body = f"a = 1\nb = None\nc = 0\nitems = [1, 0]\nalias = [2]\nlater = []\n{block(rng, 0, False)}\nreturn {rng.choice('abc')}, [f() for f in later]"
    return f"def f{seed}(given):\n{textwrap.indent(body, '    ')}\n\n\n"


@pytest.mark.parametrize("first", range(0, int(os.environ.get("PROGRAMS", "150")), 50))
def test_generated_programs_behave_the_same(tmp_path, first):
    seeds = range(first, first + 50)
    source = "".join(map(random_function, seeds))
    result = generated(tmp_path, source)
    assert result.count(" in [1, 2]:") < source.count(" in [1, 2]:")
    before, after = loaded(source), loaded(result)
    for seed in seeds:
        for given in (0, "s"):
            assert outcome(after[f"f{seed}"], given) == outcome(before[f"f{seed}"], given), random_function(
                seed
            )


@pytest.mark.parametrize(
    "body",
    [
        "return(w) if w > 1 else 0",
        "return[1] if not w else(given)",
        "return[(0 if not w else(given))for _ in 'a']",
        "return[0 if not w else(given)for _ in 'a']",
        "if not w:\n        n = 0\n    def g():\n        nonlocal n\n        n = 1\n    return g(), n",
    ],
)
def test_folding_leaves_valid_code_of_the_same_meaning(tmp_path, body):
    source = f"def f(given):\n    w = 5\n    {body}\n"
    assert outcome(loaded(generated(tmp_path, source))["f"], 7) == outcome(loaded(source)["f"], 7)


MODULES = "csv ipaddress pickletools plistlib smtplib tokenize textwrap timeit uuid _strptime"


@pytest.mark.parametrize("module", MODULES.split())
def test_the_standard_library_passes_its_own_tests(tmp_path, module):
    original = Path(sysconfig.get_path("stdlib"), f"{module}.py")
    stagescope("optimize", original, "-o", tmp_path / original.name)
    assert (tmp_path / original.name).read_text() != original.read_text()
    assert str(tmp_path) in python("-S", "-c", f"import {module}; print({module}.__file__)", cwd=tmp_path)
    python("-S", "-m", "unittest", "-q", f"test.test_{module.lstrip('_')}", cwd=tmp_path)


@pytest.mark.parametrize("reader", ["frame.query('a > @limit')", "frame.eval(given)", "given('limit')"])
def test_a_name_that_a_library_reads_from_the_frame_keeps_its_value(tmp_path, reader):
    after = generated(
        tmp_path, f"def f(frame, given):\n    limit = 5\n    print(limit)\n    return {reader}\n"
    )
    assert "limit = 5" in after
