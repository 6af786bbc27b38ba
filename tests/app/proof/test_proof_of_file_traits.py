"""What a job does to files beside their content: times, permissions, removals and markers."""

import os
import time

import pytest
from program import write
from proving import DIFFERS, NOT_PROVEN, check, proof
from recording import recorded


def test_a_deleted_file_comes_back_as_old_and_as_large_as_it_was(tmp_path):
    os.utime(write(tmp_path / "old/a.bak", "x" * 50), (0, time.time() - 10 * 86400))
    write(tmp_path / "old/b.bak", "short")
    source = (
        "import glob, os, time\nfor file in glob.glob('old/*'):\n"
        "    if time.time() - os.path.getmtime(file) > 7 * 86400 or os.path.getsize(file) < 10: os.remove(file)\n"
        "print('done')\n"
    )
    check(tmp_path, source, ("7 *", "70 *"), ("< 10", "== 0"))


@pytest.mark.parametrize("last", ["print('done')", "open('e/result', 'w').write('1')"])
def test_removed_folders_are_back_in_a_rehearsal(tmp_path, last):
    for name in "ab":
        (tmp_path / "e" / name).mkdir(parents=True)
    source = f"import glob, os\nfor folder in glob.glob('e/?'): os.rmdir(folder)\n{last}\n"
    recorded(tmp_path, source)
    proof(tmp_path, source.replace("e/?", "e/a"), code=DIFFERS)
    proof(tmp_path, source.replace("e/?", "e/[ab]"))
    assert not (tmp_path / "e/a").exists()


def test_a_tree_of_results_that_is_cleared_first_is_proven(tmp_path):
    write(tmp_path / "out/stale/old.txt", "x")
    check(
        tmp_path,
        "import os, shutil\nshutil.rmtree('out'); os.mkdir('out')\nopen('out/new', 'w').write('1')\n",
        ("'1'", "'2'"),
    )


def test_a_time_that_the_job_gives_to_a_file_counts(tmp_path):
    os.utime(write(tmp_path / "in.txt", "x"), (0, 10**9))
    source = "import os, shutil, time\nshutil.copy2('in.txt', 'out.txt')\n"
    source += "open('aged', 'w').close(); os.utime('aged', (0, time.time() - 3600))\n"
    check(tmp_path, source, ("copy2", "copy"))


@pytest.mark.parametrize(
    "removal",
    [
        "if 30 * os.path.islink(entry) == 30: os.remove(entry)",
        "if 30 * os.path.isdir(entry) == 30: os.rename(entry, 'done')",
    ],
)
def test_a_removal_that_the_old_source_does_not_repeat_proves_nothing(tmp_path, removal):
    (tmp_path / "old/a").mkdir(parents=True)
    (tmp_path / "old/b").symlink_to("nowhere")
    source = f"import glob, os\nfor entry in glob.glob('old/*'):\n    {removal}\nprint('done')\n"
    recorded(tmp_path, source)
    assert "put it back" in proof(tmp_path, source.replace("30 *", "300 *"), code=NOT_PROVEN)


def test_folders_that_were_removed_for_their_age_come_back_as_old(tmp_path):
    for days in (1, 40, 90):
        os.utime(write(tmp_path / f"old/{days}/deep/data", "x").parents[1], (0, time.time() - days * 86400))
    source = "import glob, os, shutil, time\nfor entry in glob.glob('old/*'):\n"
    source += (
        "    if time.time() - os.path.getmtime(entry) > 30 * 86400: shutil.rmtree(entry)\nprint('done')\n"
    )
    check(tmp_path, source, ("30 *", "60 *"))


@pytest.mark.parametrize("touch", ["pathlib.Path('_SUCCESS').touch()", "os.system('touch _SUCCESS')"])
def test_a_marker_that_is_only_touched_is_an_output(tmp_path, touch):
    os.utime(write(tmp_path / "_SUCCESS", ""), (0, 10**9))
    check(tmp_path, f"import os, pathlib\n{touch}\nprint('done')\n", (touch, ""))


@pytest.mark.parametrize("then", ["os.remove('door')", "pass"])
def test_a_socket_that_the_job_makes_is_no_output(tmp_path, then):
    source = f"import os, socket\nsocket.socket(socket.AF_UNIX).bind('door'); {then}\nprint(1)\n"
    check(tmp_path, source, ("print(1)", "print(2)"))


@pytest.mark.parametrize(
    ("stamp", "other"), [("1_600_000_000", "1_500_000_000"), ("time.time() + 3600", "time.time() - 86400")]
)
def test_the_time_that_a_job_stamps_on_a_file_that_was_there(tmp_path, stamp, other):
    os.utime(write(tmp_path / "marker", "x"), (0, 10**9))
    source = f"import os, time\nprint(os.path.getmtime('marker'))\nos.utime('marker', (0, {stamp}))\n"
    check(tmp_path, source, (stamp, other))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("os.chmod('in', 0o600)", "os.chmod('in', 0o666)"),
        ("os.chmod('in', 0o600)", "pass"),
        ("pass", "os.fchmod(os.open('in', 0), 0o400)"),
        ("pass", "os.utime(os.open('in', 0), (1, 1))"),
        (
            "import tempfile; tempfile.mkdtemp(dir='.'); os.mkdir('box')",
            "import tempfile; tempfile.mkdtemp(dir='.')",
        ),
        ("os.utime('there', (1, 1))", "os.utime('there')"),
        ("os.chmod('there', 0o700)", "os.chmod('there', 0o777)"),
        ("os.mkdir('new', 0o700); open('new/a', 'w')", "os.mkdir('new'); open('new/a', 'w')"),
        ("open('out', 'w').write('1')", "open('part', 'w').write('1'); os.replace('part', 'out')"),
    ],
)
def test_a_change_beside_the_content_of_the_outputs(tmp_path, old, new):
    for name in ("in", "out"):
        (tmp_path / name).write_text("0")
    (tmp_path / "there").mkdir()
    os.link(tmp_path / "out", tmp_path / "same as out")
    check(tmp_path, f"import os\n{old}\nprint(1)\n", (old, new))


@pytest.mark.parametrize(
    ("making", "edit"),
    [
        ("os.makedirs('out', exist_ok=True)", (", exist_ok=True", "")),
        ("os.path.isdir('out') or os.mkdir('out')", ("os.path.isdir('out') or ", "")),
        (
            "shutil.rmtree('out', True); os.makedirs('out', exist_ok=True)",
            ("shutil.rmtree('out', True); ", ""),
        ),
    ],
)
@pytest.mark.parametrize("was_there", [False, True])
def test_a_folder_that_the_job_made_is_there_the_next_time(tmp_path, making, edit, was_there):
    if was_there:
        (tmp_path / "out").mkdir()
    name = "{len(os.listdir('out'))}" if "rmtree" in making else "part"
    check(tmp_path, f"import os, shutil\n{making}\nopen(f\"out/{name}\", 'w').write('1')\n", edit)
