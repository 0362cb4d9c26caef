"""Changes a client's JSON or TOML settings file value by value. It does not know what any setting means."""

import json
from collections.abc import Callable
from typing import Any, Protocol

from sidecar.install import jsonc, toml
from sidecar.install.edited_files import UserFile
from sidecar.install.jsonc import Route
from store.jsonc import liberties

BYTE_ORDER_MARK = "a byte-order mark"

_KINDS: dict[type, str] = {dict: "an object", list: "a list"}


class ConfigFile(UserFile):
    """A parsed settings file. One that cannot be understood is a `SidecarError`."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._syntax: _Syntax = toml if path.endswith(".toml") else jsonc
        try:
            self.data = self._syntax.loads(self.text)
        except ValueError as error:
            raise self.refusal(f"it does not parse ({error})") from error
        if not isinstance(self.data, dict):
            raise self.refusal("it is not an object at the top level")

    def get(self, route: Route, kind: type) -> Any:
        """Returns the list or object at `route`, or an empty one where there is none."""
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
    def liberties(self) -> dict[str, int]:
        """Returns what a JSON file has that a strict reader refuses, each with its first line."""
        return ({BYTE_ORDER_MARK: 1} if self.byte_order_mark else {}) | liberties(self.text)

    def _edit(self, edited: Callable[[], str]) -> None:
        try:
            self.text = edited()
            self.data = self._syntax.loads(self.text)
        except ValueError as error:
            raise self.refusal(f"it cannot be edited safely ({error})") from error


class _Syntax(Protocol):
    def loads(self, text: str) -> Any: ...

    def put(self, text: str, route: Route, value: Any) -> str: ...

    def remove(self, text: str, route: Route) -> str: ...


def _dotted(route: Route) -> str:
    return "".join(f".{step}" if isinstance(step, str) else f"[{step}]" for step in route).removeprefix(".")
