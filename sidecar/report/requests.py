"""Joins the sentences that a session keeps of a request into passages for a person to read."""

from collections.abc import Sequence

from store.sessions.prose.pieces import Piece

GAP = "[…]"


def passages(pieces: Sequence[Piece]) -> list[tuple[str, str, str]]:
    """Returns the kind, the words and the note of each stretch of typed or pasted sentences, and of each answer."""
    found: list[tuple[str, str, str]] = []
    for piece in pieces:
        kind, text = piece["kind"], piece["text"] if piece["kind"] != "gap" else GAP
        last = found[-1][0] if found else ""
        if last in ("typed", "pasted") and kind in ("gap", last) and not piece["note"]:
            found[-1] = last, f"{found[-1][1]} {text}".strip(), found[-1][2]
        else:
            found.append(("typed" if kind == "gap" else kind, text, piece["note"]))
    return found
