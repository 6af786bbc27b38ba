"""Holds the source tree to the rules of docs/architecture.md."""

import re
from collections import Counter

import pytest
from program import ROOT, stagescope

SOURCES = sorted(
    file
    for top in ("app", "model", "views")
    for file in (ROOT / top).rglob("*")
    if file.suffix in (".cpp", ".h")
)
IMPORTERS = sorted(file.parent.name for file in ROOT.glob("model/import/*/importer.cpp"))


def layer_of(path):
    top, *below = str(path).split("/")[:-1]
    if top != "model":
        return top
    return below[1] if below[0] == "import" and len(below) > 1 else below[0]


def linked_layers():
    """For each layer, those that CMake links it to, directly or not."""
    cmake = (
        (ROOT / "model/CMakeLists.txt")
        .read_text()
        .replace("${importers}", " ".join(f"stagescope_{name}" for name in IMPORTERS))
    )
    direct = {
        name: re.findall(r"stagescope_(\w+)", links)
        for name, links in re.findall(r"add_layer\((\w+) (.*)\)", cmake)
    }
    direct |= {name: ["run"] for name in IMPORTERS} | {"dftracer": ["io"]}
    direct |= {"views": list(direct), "app": ["views"]}

    def reach(layer):
        return {layer}.union(*(reach(other) for other in direct.get(layer, [])))

    return {layer: reach(layer) for layer in direct}


def test_a_layer_includes_only_what_it_links():
    linked = linked_layers()
    assert "record" not in linked["advice"] and "views" not in linked["report"]
    strays = [
        f"{file.relative_to(ROOT)} includes {header}"
        for file in SOURCES
        for header in re.findall(r'#include "((?:app|model|views)/.*)"', file.read_text())
        if layer_of(header) not in linked[layer_of(file.relative_to(ROOT))]
    ]
    assert strays == []


def test_what_shows_or_judges_a_run_knows_no_importer():
    users = ("model/queries", "model/advice", "model/compare", "views", "app/window")
    included = {
        header
        for file in SOURCES
        if str(file.relative_to(ROOT)).startswith(users)
        for header in re.findall(r'#include "model/import/(\w+/.*)"', file.read_text())
    }
    assert included == set()


def test_no_folder_is_a_heap():
    tops = ("app", "model", "views", "recorder/native", "tests/app", "tests/model", "tests/views")
    sizes = Counter(
        str(file.parent.relative_to(ROOT))
        for top in tops
        for file in (ROOT / top).rglob("*")
        if file.suffix in (".cpp", ".h", ".py")
    )
    assert sizes and {folder: size for folder, size in sizes.items() if size > 33} == {}


def test_every_header_opens_by_saying_what_it_is_for():
    headers = [file for file in SOURCES if file.suffix == ".h"]
    assert [str(file) for file in headers if not file.read_text().startswith(("// ", "/*"))] == []


def choices(option, *command):
    """What --help offers for an option."""
    text = stagescope(*command, "--help").stdout
    return set(re.search(rf"^ +{option} [^;]*; one of: (.*)", text, re.M)[1].split(", "))


@pytest.mark.parametrize(
    ("kind", "uses"),
    [
        ("page", r'(?:linkView = |linkFollowed\(|\.page = |findPage\(|showPage\()"([^"]+)"'),
        ("view", r'(?:findView\(|ofView\(|\.view = |\.table\()"([^"]+)"'),
    ],
)
def test_every_name_in_a_link_exists(kind, uses):
    # A link to a stage narrows the page instead of leaving it.
    known = choices("VIEW", "show") if kind == "view" else choices("--view") | {"stages"}
    used = {name for file in SOURCES for name in re.findall(uses, file.read_text())}
    assert len(used) > 4
    assert used <= known


def test_the_manual_names_every_view_and_subcommand():
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    man_page = (ROOT / "resources/stagescope.1").read_text().replace("\\-", "-")
    subcommands = re.findall(r"^  ([a-z]+)  ", stagescope("--help").stdout.split("Subcommands:")[1], re.M)
    assert "export" in subcommands
    for name in (*choices("VIEW", "show"), *subcommands):
        assert f"`{name}`" in manual or f"stagescope {name} " in manual, name
        assert re.search(rf"\b{name}\b", man_page), name
