"""Defines the error that a tool raises with alternatives, which a JSON reply lists in a field of their own."""

from collections.abc import Sequence

from sidecar.tools.framework.listing import Listed, one_line
from store.code.model.graph import Symbol
from store.errors import SidecarError


class UnknownSymbolError(SidecarError):
    def __init__(self, message: str, near: Sequence[Symbol] = ()) -> None:
        self.summary = message
        self.alternatives = [Listed.of(symbol) for symbol in near]
        lines = ["  " + one_line(f"{symbol.qualified_name} ({symbol.file_path}:{symbol.line})") for symbol in near]
        super().__init__("\n".join([f"{message} Near matches:", *lines]) if near else message)
