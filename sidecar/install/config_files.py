"""A client's settings file, JSON or TOML: changed in memory, value by value, and saved in one step.

It keeps the file's encoding, line ends, permissions and links, and does not know what any setting means.
"""

import codecs
import json
import os
import stat
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Protocol

from sidecar.install import jsonc, toml
from sidecar.install.jsonc import Route
from store.errors import SidecarError
from store.jsonc import liberties

BYTE_ORDER_MARK = "a byte-order mark"

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be", b"": "utf-8"}
_KINDS: dict[type, str] = {dict: "an object", list: "a list"}


def save_all(files: Sequence["ConfigFile"], new_mode: int) -> None:
    """Writes every file beside its place before it moves any, so that a full disk changes none of them."""
    with ExitStack() as cleanup:
        try:
            staged = [(file.stage(new_mode, cleanup), file.path.resolve()) for file in files]
            for draft, target in staged:
                os.replace(draft, target)
        except OSError as error:
            names = " and ".join(str(file.path) for file in files)
            raise SidecarError(f"Cannot write {names}: {error.strerror}. Mend that and run this again.") from error


class ConfigFile:
    """A file that does not exist reads as empty. One that cannot be understood is a `SidecarError`."""

    def __init__(self, path: str) -> None:
        self.path = Path(path)
        self._syntax: _Syntax = toml if path.endswith(".toml") else jsonc
        self.changes: list[str] = []
        """What was done, for people. It quotes only what we add or remove: the rest may hold secrets."""
        self._saved = self._read()
        self._mark = next(mark for mark in _MARKS if self._saved.startswith(mark))
        try:
            self.text = self._saved[len(self._mark) :].decode(_MARKS[self._mark], "surrogateescape")
            self.data = self._syntax.loads(self.text)
        except ValueError as error:
            raise self.refusal(f"it does not parse ({error})") from error
        if not isinstance(self.data, dict):
            raise self.refusal("it is not an object at the top level")

    def get(self, route: Route, kind: type) -> Any:
        """The list or object at `route`; an empty one where there is none."""
        value = self.data
        for depth, step in enumerate(route):
            value = value.get(step)
            if value is None:
                return kind()
            wanted = kind if depth == len(route) - 1 else dict
            if not isinstance(value, wanted):
                raise self.refusal(f"`{_dotted(route[: depth + 1])}` is not {_KINDS[wanted]}")
        return value

    def put(self, route: Route, value: Any) -> None:
        self.changes.append(f"+ {_dotted(route)} = {json.dumps(value)}")
        self._edit(lambda: self._syntax.put(self.text, route, value))

    def remove(self, route: Route) -> None:
        self.changes.append(f"- {_dotted(route)}")
        self._edit(lambda: self._syntax.remove(self.text, route))

    @property
    def is_blank(self) -> bool:
        return self.text.strip() in ("", "{}")

    @property
    def liberties(self) -> dict[str, int]:
        """What a JSON file has that a strict reader refuses, each with its first line."""
        return ({BYTE_ORDER_MARK: 1} if self._mark else {}) | liberties(self.text)

    def refusal(self, cause: str) -> SidecarError:
        return SidecarError(f"{self.path} was left alone: {cause}. Mend it and run this again.")

    def stage(self, new_mode: int, cleanup: ExitStack) -> Path:
        target = self.path.resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise self.refusal("it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(prefix=f".{target.name}.", dir=target.parent)
        draft = Path(name)
        cleanup.callback(draft.unlink, missing_ok=True)
        with open(descriptor, "wb") as file:
            file.write(self._mark + self.text.encode(_MARKS[self._mark], "surrogateescape"))
            file.flush()
            os.fsync(descriptor)
        draft.chmod(stat.S_IMODE(target.stat().st_mode) if target.exists() else new_mode)
        if self._read() != self._saved:
            raise SidecarError(f"{self.path} changed while it was being edited, and was left alone. Run this again.")
        return draft

    def _edit(self, edited: Callable[[], str]) -> None:
        try:
            self.text = edited()
            self.data = self._syntax.loads(self.text)
        except ValueError as error:
            raise self.refusal(f"it cannot be edited safely ({error})") from error

    def _read(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise self.refusal(f"it cannot be read ({error.strerror})") from error


class _Syntax(Protocol):
    def loads(self, text: str) -> Any: ...

    def put(self, text: str, route: Route, value: Any) -> str: ...

    def remove(self, text: str, route: Route) -> str: ...


def _dotted(route: Route) -> str:
    return "".join(f".{step}" if isinstance(step, str) else f"[{step}]" for step in route).removeprefix(".")
