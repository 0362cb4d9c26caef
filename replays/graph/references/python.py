"""Asks jedi about Python."""

import ast
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from replays.graph.references.contract import CallSite, Reference, Request
from store.errors import SidecarError


def _sites(request: Request) -> Iterator[CallSite]:
    try:
        import jedi
    except ImportError as error:
        raise SidecarError("Scoring Python needs jedi. Install `session-sidecar[measure]`.") from error
    root = request.root
    standard = [each for each in sys.path if each.startswith(sys.base_prefix) and "site-packages" not in each]
    project = jedi.Project(root, sys_path=[str(root), str(root / "src"), *standard])
    environment = jedi.InterpreterEnvironment()
    for path in request.paths:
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


JEDI = Reference("jedi", ("python",), _sites, (Path(__file__),))
