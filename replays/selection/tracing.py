"""Runs each test file of a project by itself, and records which functions it executes."""

import json
import os
import posixpath
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from hints.impact.go_tests import case_names
from store.errors import SidecarError

Lines = dict[str, list[int]]
"""For each source file, at least one line of every function that ran."""
Traces = dict[str, Lines]
"""What each test file executes."""

SECONDS_PER_FILE = 120
_TEST_FILES = {
    "python": r"(^|/)test_[^/]*\.py$|_test\.py$",
    "go": r"^(?!(.*/)?(_|testdata/)).*_test\.go$",
    "node": r"^(?!.*/(fixtures|support|node_modules)/)(tests?/.*|__tests__/.*|.*\.(test|spec))\.[cm]?js$",
}


def trace_project(root: Path, paths: Iterable[str], runner: Sequence[str]) -> Traces:
    """Traces the test files among `paths`. `runner` is Python, Go, or a Node.js command that takes a test file."""
    name = Path(runner[0]).name
    kind = "python" if name.startswith("python") else "go" if name == "go" else "node"
    tests = sorted(path for path in paths if re.search(_TEST_FILES[kind], path))
    trace = {"python": _trace_python, "go": _trace_go, "node": _trace_node}[kind]
    with tempfile.TemporaryDirectory() as scratch:
        traces = {test: lines for test, lines in trace(root, tests, runner, Path(scratch)) if lines}
    if not traces:
        raise SidecarError(f"No test of {root} ran with `{' '.join(runner)}`. Install what its tests need.")
    return traces


def _trace_python(root: Path, tests: list[str], runner: Sequence[str], scratch: Path) -> Iterator[tuple[str, Lines]]:
    tracer = str(Path(__file__).with_name("pytest_tracer.py"))
    search = os.pathsep.join(filter(None, [str(root / "src"), os.environ.get("PYTHONPATH")]))
    for number, test in enumerate(tests):
        output = scratch / f"{number}.json"
        _run([*runner, tracer, str(output), "-q", "--tb=no", "-p", "no:cacheprovider", test], root, PYTHONPATH=search)
        if output.exists():
            yield test, _inside(root, json.loads(output.read_bytes()))


def _trace_go(root: Path, tests: list[str], runner: Sequence[str], scratch: Path) -> Iterator[tuple[str, Lines]]:
    module = _run([*runner, "list", "-m"], root).strip()
    for number, package in enumerate(sorted({posixpath.dirname(test) for test in tests})):
        program = scratch / f"{number}.test"
        _run([*runner, "test", "-c", "-vet=off", "-coverpkg=./...", "-o", str(program), f"./{package}"], root)
        for test in (test for test in tests if program.exists() and posixpath.dirname(test) == package):
            names, profile = case_names((root / test).read_text(encoding="utf-8")), scratch / "profile"
            profile.write_bytes(b"")
            if names:
                options = [f"-test.run=^({'|'.join(names)})$", "-test.short", f"-test.coverprofile={profile}"]
                _run([str(program), *options], root / package)
            lines: Lines = {}
            for path, line in re.findall(r"(?m)^(.+):(\d+)\.\d+,\S+ \d+ [1-9]", profile.read_text(encoding="utf-8")):
                lines.setdefault(path.removeprefix(f"{module}/"), []).append(int(line))
            yield test, lines


def _trace_node(root: Path, tests: list[str], runner: Sequence[str], scratch: Path) -> Iterator[tuple[str, Lines]]:
    for number, test in enumerate(tests):
        folder = scratch / str(number)
        _run([*runner, test], root, NODE_V8_COVERAGE=str(folder))
        lines: Lines = {}
        for script in (script for file in folder.glob("*.json") for script in json.loads(file.read_bytes())["result"]):
            file = Path(url2pathname(urlparse(script["url"]).path))
            if file.is_relative_to(root) and "node_modules" not in file.parts and file.is_file():
                text = file.read_bytes().decode(errors="replace")
                ranges = [function["ranges"][0] for function in script["functions"][1:]]
                starts = [each["startOffset"] for each in ranges if each["count"]]
                lines.setdefault(str(file), []).extend(text.count("\n", 0, start) + 1 for start in starts)
        yield test, _inside(root, lines)


def _inside(root: Path, lines: Lines) -> Lines:
    own = (file for file in map(Path, lines) if file.is_relative_to(root))
    return {file.relative_to(root).as_posix(): sorted(set(lines[str(file)])) for file in own}


def _run(command: Sequence[str], folder: Path, **variables: str) -> str:
    """Returns what a command prints. Its failure is no error, since a failing test still executes code."""
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS_PER_FILE,
            check=False,
        ).stdout.decode(errors="replace")
    except subprocess.TimeoutExpired:
        return ""
    except OSError as error:
        raise SidecarError(f"Cannot run {command[0]}: {error.strerror}. Name the program with `--runner`.") from error
