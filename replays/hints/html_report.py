"""Renders a replay as one self-contained page: charts of its figures, and a session's timeline with its hints."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from hints.wording import counted
from replays.hints import metrics, text_report
from replays.hints.metrics import LOCATE, LOCATE_TOP, NEXT, NEXT_TOP, Figures, Scores, followed_files
from replays.hints.playback import OURS, Outcome
from store.sessions.events import Edited, Event, Prompted, Queried, Ran, Read, Searched

MAX_TEXT = 160
MAX_PROMPT = 500
READABLE_STEPS = 60
"""The session shown by default is no longer than this, where there is such a one."""
MEANINGS = {
    NEXT: (f"How often the next file that the agent opened was among our top {NEXT_TOP}.", "opening"),
    metrics.MRR: ("The mean of 1 / rank of that next file. It is 1 if we always put it first.", "opening"),
    LOCATE: (f"How often a file of the reference patch was in our top {LOCATE_TOP}, given only the task.", "task"),
    metrics.USED: (
        "Of the hinted files that were not open and that no prompt named, the share opened before the next prompt.",
        "hinted file",
    ),
    metrics.FORESEEN: (
        "Of the existing files that the agent edited and no prompt named, the share that a hint named first.",
        "edited file",
    ),
    metrics.FOLLOWED: ("Of all hinted files, the share that the agent opened at any later time.", "hinted file"),
    metrics.RESCUED: (
        "Of the reference patch's files that the agent never opened, the share that a hint named.",
        "missed file",
    ),
    metrics.HINTS: ("The mean number of hints in a session.", "session"),
    metrics.FILES: ("The mean number of files that a session's hints named.", "session"),
    metrics.TOKENS: ("The mean cost of a session's hints.", "session"),
}
"""Explains each metric, and names what one of its cases is."""


class Bar(NamedTuple):
    label: str
    value: float
    low: float
    high: float
    cases: int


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
        meanings={metric: MEANINGS[metric] for metric in metrics.METRICS},
        counted=counted,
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
    bars = [Bar(label, *found[metric]) for label, found in rows.items() if metric in found]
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
    """Puts a text on one line, and says how much of a long one is left out."""
    line = " ".join(text.split())
    return line if len(line) <= limit else f"{line[:limit]}… ({counted(len(line) - limit, 'more character')})"
