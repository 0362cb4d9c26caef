"""Tells whether a command that worked is one that failed, spelled another way, and says how the two differ."""

import re
from collections.abc import Sequence

from store.sessions.commands import invocation
from store.sessions.commands.remedies import DESTRUCTIVE, is_misuse

MAX_WORDS = 3
"""A command that differs by more is another command."""
MAX_LENGTH = 200
OVERRIDES = ("--no-", "--force", "--insecure", "--skip", "--ignore", "--allow", "--break-", "--danger", "--unsafe")
OVERRIDING = frozenset(["-f", "-k", "-D", "sudo", "doas"])
"""Switching a safeguard off may have been right that once, and is never passed on."""


def variation(failed: str, passed: str, error: str, exit_code: int | None, *, is_check: bool) -> str:
    """Words the difference, or returns nothing. A check that passes with other arguments has checked something else."""
    before, after = _spellings(failed), _spellings(passed)
    pairs = [(old, new) for old in before if old not in after for new in after if new not in before]
    if not pairs:
        sourced = [words for words in _sourced(passed) if words not in _sourced(failed) and len(words) <= MAX_LENGTH]
        return f"after running `{sourced[0]}`" if sourced and before == after else ""
    old, new = min(pairs, key=lambda pair: len({*pair[0]} ^ {*pair[1]}))
    gone, added = [word for word in old if word not in new], [word for word in new if word not in old]
    is_close = max(len(gone), len(added)) <= MAX_WORDS and len(old) > len(gone)
    if not is_close or sum(map(len, gone + added)) > MAX_LENGTH or not _is_safe(new, added):
        return ""
    is_blamed = any(invocation.unquoted(word) in error for word in gone if len(word) > 2)
    if gone and sorted(gone) == sorted(map(invocation.unquoted, added)):
        return f"with quotes, as in `{added[0]}`" * is_blamed
    is_launched_otherwise = invocation.steps(" ".join(old)) == invocation.steps(" ".join(new))
    has_new_options = not gone and not is_check and all(word.startswith("-") for word in added)
    is_corrected = is_blamed and (not is_check or is_misuse(error, exit_code)) and _corrects(old, gone, added)
    return _worded(gone, added) * (is_launched_otherwise or has_new_options or is_corrected)


def _is_safe(command: Sequence[str], added: Sequence[str]) -> bool:
    overrides = any(word in OVERRIDING or word.startswith(OVERRIDES) for word in added)
    return not overrides and all(DESTRUCTIVE.isdisjoint(words[:2]) for words in invocation.steps(" ".join(command)))


def _corrects(old: Sequence[str], gone: Sequence[str], added: Sequence[str]) -> bool:
    """Tells changing options, or respelling one word, from turning to some other file or subject."""
    if gone[0].startswith("-") and list(old[old.index(gone[0]) :][: len(gone)]) == list(gone):
        return not added or added[0].startswith("-")
    pieces = [set(re.findall(r"[^\W_]+", " ".join(words))) for words in (gone, added)]
    return len(gone) == 1 and 2 * len(pieces[0] & pieces[1]) >= len(pieces[0])


def _spellings(command: str) -> list[list[str]]:
    return [each.spelling for each in invocation.programs(command) if invocation.identity(" ".join(each.spelling))]


def _sourced(command: str) -> list[str]:
    return [" ".join(each.spelling) for each in invocation.programs(command) if each.spelling[0] in ("source", ".")]


def _worded(gone: Sequence[str], added: Sequence[str]) -> str:
    old, new = (f"`{' '.join(words)}`" for words in (gone, added))
    if gone and added:
        return f"with {new} in place of {old}"
    return f"without {old}" if gone else f"with {new} added" * bool(added)
