"""Runs mypy and the TypeScript compiler, to find the calls and overrides that do not fit."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from store.errors import SidecarError

_MYPY_LINE = r"(?m)^(?P<path>.+?):(?P<line>\d+):(?P<column>\d+): error: .*\[(?P<code>[\w-]+)\]$"
_MYPY_UNKNOWN = r'(?m)^(.+?):\d+:\d+:(\d+):(\d+): error: Expression has type "Any"'
_TSC_LINE = r"(?m)^(?P<path>.+?)\((?P<line>\d+),(?P<column>\d+)\): error (?P<code>TS\d+)"
_ARITY = {"call-arg", "TS2554", "TS2555", "TS2556", "TS2575"}
_OVERRIDE = {"override", "TS2416"}
_TYPE = {"arg-type", "misc", "TS2345", "TS2353", "TS2769"}
_COMPILER_OPTIONS = {
    "noEmit": True, "composite": False, "incremental": False, "skipLibCheck": True, "types": [], "strict": True,
    "target": "esnext", "module": "esnext", "moduleResolution": "bundler", "jsx": "preserve",
}  # fmt: skip


class Complaint(NamedTuple):
    path: str
    line: int
    column: int
    code: str

    @property
    def kind(self) -> str:
        """Returns what kind of complaint this is.

        A `type` complaint confirms a warning, but is no broken call: it mostly follows from another change.
        """
        return "call" if self.code in _ARITY else "override" if self.code in _OVERRIDE else "type"


def mypy_complaints(root: Path, paths: Sequence[str]) -> set[Complaint]:
    return _complaints(_MYPY_LINE, _mypy(root, paths))


def mypy_blind_spots(root: Path, paths: Sequence[str]) -> set[tuple[str, int, str]]:
    """Returns the path, line and name of each member of a value whose type mypy does not know.

    It checks no call of one.
    """
    spots: set[tuple[str, int, str]] = set()
    lines_of = cache(lambda path: (root / path).read_bytes().split(b"\n"))
    for path, line, end in re.findall(_MYPY_UNKNOWN, _mypy(root, paths, "--disallow-any-expr", "--show-error-end")):
        if members := re.match(rb"(?:\.\w+(?:\(\))?)+", lines_of(path)[int(line) - 1][int(end) :]):
            spots |= {(Path(path).as_posix(), int(line), name) for name in re.findall(r"\w+", members[0].decode())}
    return spots


def tsc_complaints(root: Path, paths: Sequence[str], typescript: Path) -> set[Complaint]:
    node = shutil.which("node")
    if node is None:
        raise SidecarError("The TypeScript compiler needs Node.js. Install it, so that `node` is on the path.")
    settings = root / "tsconfig.breakage.json"
    settings.write_text(json.dumps({"compilerOptions": _COMPILER_OPTIONS, "files": paths}), encoding="utf-8")
    done = _run([node, str(typescript.resolve() / "bin" / "tsc"), "--pretty", "false", "-p", settings.name], root)
    # After an error of syntax or options, the compiler checks no types at all.
    if done.stderr or (
        re.search(r"error TS[156]\d{3}:", done.stdout) and not re.search(r"error TS2\d{3}", done.stdout)
    ):
        raise SidecarError(f"tsc cannot check this project: {(done.stdout + done.stderr).strip()[:500]}")
    return _complaints(_TSC_LINE, done.stdout)


def _mypy(root: Path, paths: Sequence[str], *options: str) -> str:
    if not find_spec("mypy"):
        raise SidecarError("Judging Python needs mypy. Install `session-sidecar[measure]`.")
    settings = root.parent / "mypy.ini"
    settings.write_text(
        f"[mypy]\nfiles = {','.join(paths)}\nmypy_path = src\ncache_dir = {root.parent / 'mypy'}\n"
        "check_untyped_defs = True\nignore_missing_imports = True\nexplicit_package_bases = True\n"
        "show_column_numbers = True\n",
        encoding="utf-8",
    )
    done = _run([sys.executable, "-I", "-m", "mypy", "--config-file", str(settings), *options], root)
    if done.returncode > 1:
        raise SidecarError(f"mypy cannot check this project: {(done.stdout + done.stderr).strip()[-500:]}")
    return done.stdout


def _run(command: Sequence[str], root: Path) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", errors="replace", check=False)


def _complaints(pattern: str, output: str) -> set[Complaint]:
    return {
        Complaint(Path(match["path"]).as_posix(), int(match["line"]), int(match["column"]), match["code"])
        for match in re.finditer(pattern, output)
        if match["code"] in _ARITY | _OVERRIDE | _TYPE
    }
