"""Defines what a check of `sidecar doctor` reports."""

from typing import Literal, NamedTuple


class Diagnosis(NamedTuple):
    level: Literal["ok", "note", "problem"]
    subject: str
    text: str
    """For a problem: the cause, and how to mend it."""
