"""Renders a replay as one self-contained page: charts of its figures, and a session's timeline with its hints."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import shorten
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from replays.hints import text_report
from replays.hints.metrics import LOCATE, NEXT, NEXT_TOP, Figures, Scores, followed_files
from replays.hints.playback import OURS, Outcome
from store.sessions.events import Edited, Event, Prompted, Queried, Ran, Read, Searched

MAX_TEXT = 160
MAX_PROMPT = 500
READABLE_STEPS = 60
"""The session shown by default is no longer than this, where there is such a one."""


class Bar(NamedTuple):
    label: str
    value: float
    low: float
    high: float


class TimelineRow(NamedTuple):
    step: int
    actions: list[tuple[str, str]]
    opens: list[tuple[str, bool]]
    """Lists each file that the step opened first, and whether the ranking before had it in its top places."""
    hints: list[tuple[str, int, list[tuple[str, bool]]]]
    """Lists each hint's text, its tokens, and each of its files with whether it was followed."""


def page(scores: Scores, shown: Outcome) -> str:
    environment = Environment(
        loader=PackageLoader("replays.hints", ""), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    rankers = scores.baselines | {OURS: scores.overall}
    ablated = {"nothing": scores.overall} | scores.ablations
    charts = {
        f"{NEXT}: the next file is in the top 3": _bars(rankers, NEXT),
        f"{LOCATE}: a file of the fix is in the top 5": _bars(rankers, LOCATE),
        f"{NEXT} by repository": _bars(scores.repositories, NEXT),
        f"{LOCATE} by repository": _bars(scores.repositories, LOCATE),
        f"{NEXT} without each signal": _bars(ablated, NEXT),
        f"{LOCATE} without each signal": _bars(ablated, LOCATE),
    }
    return environment.get_template("page.html.jinja").render(
        scores=scores,
        charts={title: bars for title, bars in charts.items() if bars},
        highlighted=(OURS, "nothing"),
        tables=text_report.sections(scores),
        columns_of=text_report.columns_of,
        cell=text_report.cell,
        recording=shown.recording,
        rows=list(_rows(shown)),
    )


def most_hinted(outcomes: Sequence[Outcome]) -> Outcome:
    """Returns the session to show when none is named."""
    return max(
        outcomes, key=lambda o: (len(o.played_steps) <= READABLE_STEPS, sum(len(m.hints) for m in o.played_steps))
    )


def _bars(rows: Mapping[str, Figures], metric: str) -> list[Bar]:
    bars = [Bar(label, *found[metric][:3]) for label, found in rows.items() if metric in found]
    return sorted(bars, key=lambda bar: -bar.value)


def _rows(outcome: Outcome) -> Iterator[TimelineRow]:
    followed = followed_files(outcome)
    foreseen: list[str] = []
    for played in outcome.played_steps:
        hints = [(hint.text, hint.tokens, [(path, followed[path]) for path in hint.files]) for hint in played.hints]
        actions = [action for event in played.step.events if (action := _action(event))]
        if actions or hints:
            yield TimelineRow(played.step.number, actions, [(path, path in foreseen) for path in played.opens], hints)
        if played.opens or played is outcome.played_steps[0]:
            foreseen = played.rankings.get(OURS, [])[:NEXT_TOP]


def _action(event: Event) -> tuple[str, str] | None:
    match event:
        case Prompted():
            return "prompt", _cut(event.text, MAX_PROMPT)
        case Read():
            return "read", f"{event.path}:{event.lines[0]}-{event.lines[1]}" if event.lines else event.path
        case Edited():
            return "edit", event.path
        case Searched():
            return "search", _cut(f"{event.query} in {event.scope}" if event.scope else event.query, MAX_TEXT)
        case Ran():
            return "run", _cut(event.command, MAX_TEXT)
        case Queried():
            return event.tool, _cut(event.subject, MAX_TEXT)
    return None


def _cut(text: str, limit: int) -> str:
    return shorten(text, limit, placeholder=" …")
