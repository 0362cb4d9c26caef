"""Asks jedi and the TypeScript compiler what each call in a project leads to. They are slow, so answers are cached."""

import ast
import hashlib
import json
import shutil
import subprocess
import sys
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from store.errors import SidecarError

_SCRIPT = Path(__file__).with_name("typescript_reference.cjs")
_JEDI_METHOD = b"goto, functions and classes"  # Part of the cache's key: change it with the way that jedi is asked.


class CallSite(NamedTuple):
    path: str
    first_line: int
    line: int
    """This is the line of the called name. Tools differ in which line of a long chain they give."""
    name: str
    """This is the name as it is written."""
    resolved: bool
    targets: list[tuple[str, str]]
    """Lists the defining files and names inside the project. A resolved call without any is external."""


def reference_sites(root: Path, paths: Sequence[str], typescript: Path | None, cache: Path) -> list[CallSite]:
    """Returns jedi's answers, or those of the compiler in the given `typescript` package."""
    stored = _cache_file(root, paths, typescript, cache)
    if not stored.exists():
        rows = _compiler_sites(root, paths, typescript) if typescript else list(_jedi_sites(root, paths))
        cache.mkdir(parents=True, exist_ok=True)
        stored.write_text(json.dumps(rows), encoding="utf-8")
    sites = map(CallSite._make, json.loads(stored.read_text(encoding="utf-8")))
    return [site._replace(targets=[(path, name) for path, name in site.targets]) for site in sites]


def _cache_file(root: Path, paths: Sequence[str], typescript: Path | None, cache: Path) -> Path:
    digest = hashlib.sha256(_SCRIPT.read_bytes() if typescript else _JEDI_METHOD)
    for path in paths:
        digest.update(path.encode(errors="replace") + (root / path).read_bytes())
    return cache / f"{root.name}-{digest.hexdigest()[:16]}.json"


def _compiler_sites(root: Path, paths: Sequence[str], typescript: Path) -> list[Any]:
    node = shutil.which("node")
    if node is None:
        raise SidecarError("The TypeScript compiler needs Node.js. Install it, so that `node` is on the path.")
    request = json.dumps({"root": root.as_posix(), "paths": paths, "typescript": str(typescript.resolve())})
    command = [node, "--max-old-space-size=4096", str(_SCRIPT)]
    done = subprocess.run(command, input=request, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise SidecarError(f"The TypeScript compiler failed on {root}: {done.stderr.strip()[-500:]}")
    rows: list[Any] = json.loads(done.stdout)
    return rows


def _jedi_sites(root: Path, paths: Sequence[str]) -> Iterator[CallSite]:
    try:
        import jedi
    except ImportError as error:
        raise SidecarError("Scoring Python needs jedi. Install `session-sidecar[measure]`.") from error
    standard = [each for each in sys.path if each.startswith(sys.base_prefix) and "site-packages" not in each]
    project = jedi.Project(root, sys_path=[str(root), str(root / "src"), *standard])
    environment = jedi.InterpreterEnvironment()
    for path in paths:
        source = (root / path).read_text(encoding="utf-8", errors="replace")
        script = jedi.Script(source, path=root / path, project=project, environment=environment)
        for first_line, line, column, name in _python_calls(source):
            found = _jedi_definitions(script, line, column)
            inside = [each for each in found if each.module_path and each.module_path.is_relative_to(root)]
            targets = [(each.module_path.relative_to(root).as_posix(), each.name) for each in inside]
            yield CallSite(path, first_line, line, name, bool(found), targets)


def _jedi_definitions(script: Any, line: int, column: int) -> list[Any]:
    """Returns the functions and classes that jedi finds at a position.

    Where jedi stops at a variable, it has not said what is called.
    """
    try:
        return [each for each in script.goto(line, column, follow_imports=True) if each.type in ("function", "class")]
    except Exception:  # noqa: BLE001  jedi raises all sorts on odd code, and then simply has no answer.
        return []


def _python_calls(source: str) -> Iterator[tuple[int, int, int, str]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return
    lines = source.split("\n")
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(callee := node.func, ast.Name | ast.Attribute):
            line = callee.end_lineno or callee.lineno
            column = len(lines[line - 1].encode()[: callee.end_col_offset].decode(errors="ignore")) - 1
            yield node.lineno, line, column, callee.id if isinstance(callee, ast.Name) else callee.attr
