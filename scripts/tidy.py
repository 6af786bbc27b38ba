"""Runs clang-tidy on every source of a build folder, skipping those that passed with the same content."""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "stagescope-tidy"
TIDY = "clang-tidy-19"


def fingerprint(entry: dict[str, str], tool: bytes) -> str:
    """Covers the tool, its settings, the command and every file included, wherever the checkout is."""
    command = shlex.split(entry["command"])
    del command[command.index("-o") : command.index("-o") + 2]
    rule = subprocess.run(
        [*command, "-M", "-w"], cwd=entry["directory"], capture_output=True, text=True
    ).stdout
    digest = hashlib.sha256(tool + entry["command"].replace(str(ROOT), "").encode())
    for name in [entry["file"], *shlex.split(rule.replace("\\\n", " "))[1:]]:
        digest.update(Path(entry["directory"], name).read_bytes())
    return digest.hexdigest()


def check(entry: dict[str, str], build: Path, tool: bytes) -> bool:
    mark = PASSED / fingerprint(entry, tool)
    if mark.exists():
        return True
    # The compiler's warnings are the build's business; clang raises some inside GCC's own headers.
    command: list[str | Path] = [TIDY, "--quiet", "--extra-arg=-Wno-error", "-p", build, entry["file"]]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    mark.touch()
    return True


def main(build: Path) -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    tool = subprocess.check_output([TIDY, "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    entries = json.loads((build / "compile_commands.json").read_text())
    ours = [entry for entry in entries if not Path(entry["file"]).is_relative_to(build)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda entry: check(entry, build, tool), ours))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
