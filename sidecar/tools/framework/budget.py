"""Finds the richest form of an answer that fits a token budget. The budget is a ceiling, whatever the tool supplies."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sidecar.tools.framework.results import Cut, Frame, Result, Step

Counter = Callable[[str], int]

FULL_ENOUGH = 0.94
"""A form that uses this share of the budget ends the search: each further try renders and counts it all again."""
CLIPPED = "truncated: raise max_tokens"
TOKENS_PER_ITEM = 4
"""This is a first guess at the cost of one list item.

With it, a list of thousands is never rendered whole to be measured.
"""


class Fitted(NamedTuple):
    text: str
    tokens: int
    result: Result | None
    """This is none when no form fitted, and the text is the clipped start of the smallest."""


def fit(steps: Iterable[Step], frame: Frame, budget: int, count: Counter) -> Fitted:
    def measure(result: Result) -> Fitted:
        text = frame.render(result)
        return Fitted(text, count(text), result)

    step = None
    for step in steps:
        if fitted := _largest(step, measure, budget):
            return fitted
    if step is None:
        raise ValueError("An answer needs at least one step.")
    text = _clipped(step.build(step.least), frame, budget, count)
    return Fitted(text, count(text), None)


def clip(text: str, wrap: Callable[[str], str], budget: int, count: Counter) -> str:
    """Returns `wrap` of the longest start of `text` that fits.

    It keeps whole lines, unless even the first is too long.
    """
    low, high = 0, len(text)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if count(wrap(text[:middle])) <= budget else (low, middle - 1)
    if low < len(text):
        whole = text[: low + 1].rpartition("\n")[0] or text[: low + 1].rpartition(" ")[0]
        if whole and count(wrap(whole)) <= budget:
            return wrap(whole)
    return wrap(text[:low])


def _largest(step: Step, measure: Callable[[Result], Fitted], budget: int) -> Fitted | None:
    """Finds the largest form of a step that fits.

    It interpolates between a size that fits and one that does not, since cost is close to linear in size.
    """
    size = max(step.least, min(step.most, budget // TOKENS_PER_ITEM))
    best: Fitted | None = None
    low, low_tokens = step.least - 1, 0
    high, high_tokens = step.most + 1, 0
    while low < size < high:
        tried = measure(step.build(size))
        if tried.tokens <= budget:
            best, low, low_tokens = tried, size, tried.tokens
            if high_tokens and tried.tokens >= budget * FULL_ENOUGH:
                break
        else:
            high, high_tokens = size, tried.tokens
        aim = budget * (1 + FULL_ENOUGH) / 2
        if not high_tokens:
            guess = 2 * size
        elif best:
            guess = low + int((high - low) * (aim - low_tokens) / (high_tokens - low_tokens))
        else:
            guess = int(high * (aim / high_tokens) ** 2)
        size = max(low + 1, min(high - 1, guess))
    return best


def _clipped(result: Result, frame: Frame, budget: int, count: Counter) -> str:
    """Returns the start of the text, or those fields that fit, for a result of which no form fits."""
    cut = Cut(0, result.cut.total_results) if result.cut else Cut(0, 1)

    def wrap(body: str) -> str:
        return frame.json({}, cut) if frame.as_json else frame.text(f"{body}\n{CLIPPED}".lstrip(), None)

    if count(wrap("")) > budget:
        frame = Frame(frame.as_json)
    if not frame.as_json:
        return clip(result.text(), wrap, budget, count)
    kept: dict[str, object] = {}
    for name, value in result.fields().items():
        if count(frame.json(kept | {name: value}, cut)) <= budget:
            kept[name] = value
    return frame.json(kept, cut)
