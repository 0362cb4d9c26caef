"""Predicts which unopened files the agent will need, with the symbol and the reason.

The hints, the tools and the summary all use it.
"""

from collections import defaultdict

from hints.quoting import plain
from hints.ranking import file_signals, graph_signals, name_signals, trail_signals
from hints.ranking.evidence import Clue, Evidence, best_first, family_of
from hints.ranking.focus import FocusFile, Interests, focus_files
from hints.ranking.model import Forecast, Stage, Weights, forecast, shortlist
from hints.ranking.prohibitions import is_forbidden
from hints.ranking.weights import SHIPPED
from store.code.model.view import CodeView
from store.records import NamedTuple
from store.sessions.session import Session

TASK = "task"
TASK_FAMILIES = frozenset(["path", "name", "symbol", "text", "commits", "spread"])
"""These signal families come from the survey of the task. One clue stands for them all."""
VAGUE_FAMILIES = {"graph": -1.0, "folder": -2.0}
"""These families are true of many files, so they are given as the reason only for want of another."""
IMPLIED_FAMILIES = frozenset(["mentions"])
"""These families add nothing to a reason that names a symbol."""


class Suggestion(NamedTuple):
    path: str
    symbol: str
    """This is empty, with `line` 0, when the evidence is for the file as a whole."""
    line: int
    probability: float
    """This is the probability that the agent opens the file later."""
    reason: str

    def describe(self) -> str:
        source = f"{plain(self.path)}:{self.line} {plain(self.symbol)}" if self.symbol else plain(self.path)
        return f"{source} ({plain(self.reason)})"


def suggest(session: Session, code: CodeView, limit: int, weights: Weights | None = None) -> list[Suggestion]:
    """Returns the unopened files that the agent will need, the likeliest first."""
    stage = stage_of(session, weights)
    evidence = gather(session, code)
    listed = shortlist(stage.rank, evidence.signals, limit)
    return [explain(found, evidence, stage) for found in forecast(stage, listed)]


def stage_of(session: Session, weights: Weights | None = None) -> Stage:
    weights = weights or SHIPPED
    return weights.next if session.trail.is_under_way else weights.start


def gather(session: Session, code: CodeView) -> Evidence:
    """Collects the candidates, and all that speaks for each."""
    evidence = Evidence()
    for path, lead in session.trail.leads.items():
        evidence.signals[path].update(lead["signals"])
        evidence.explain(TASK, path, Clue(lead["reason"], lead["symbol"], lead["line"]))
    focus = _note_work(evidence, session, code) if session.trail.is_under_way else []
    met = {*session.files.opened, *session.edits.files, *session.trail.studied}
    unmet = (path for path in evidence.signals if path not in met and not is_forbidden(session, path))
    profiles = code.associations.profiles(unmet)
    evidence.signals = defaultdict(dict, {path: evidence.signals[path] for path in sorted(profiles)})
    file_signals.note_profiles(evidence, profiles)
    if focus:
        file_signals.note_layout(evidence, focus, profiles)
        file_signals.note_phase(evidence, focus, session.trail, profiles)
        trail_signals.note_scopes(evidence, session.trail, profiles)
    return evidence


def explain(found: Forecast, evidence: Evidence, stage: Stage) -> Suggestion:
    """Turns a forecast into a suggestion with a reason.

    The reason is that of the family which added most to the score; a second one may supply the symbol.
    """
    signals, clues, rank = evidence.signals[found.path], evidence.clues[found.path], stage.rank
    added = {family: VAGUE_FAMILIES.get(family, 0.0) for family in clues}
    for signal, value in signals.items():
        family = TASK if family_of(signal) in TASK_FAMILIES else family_of(signal)
        if family in clues and family not in VAGUE_FAMILIES and signal in rank:
            added[family] += value * rank[signal]
    families = [family for family in best_first(added) if clues[family].reason]
    ranked = [clues[family] for family in families] or [Clue("near your work")]
    placed = next((clue for clue in ranked if clue.symbol), ranked[0])
    says_more = placed is not ranked[0] and families[0] not in IMPLIED_FAMILIES
    reason = f"{placed.reason}, and {ranked[0].reason}" if says_more else placed.reason
    return Suggestion(found.path, placed.symbol, placed.line, found.opened, reason)


def _note_work(evidence: Evidence, session: Session, code: CodeView) -> list[FocusFile]:
    """Adds the candidates that the work so far leads to, and returns where that work is."""
    interests = Interests(session)
    focus = focus_files(session, interests, code)
    trail_signals.note_searches(evidence, session.trail, code)
    trail_signals.note_commands(evidence, session.trail, code)
    name_signals.note_searched(evidence, session.trail, code)
    name_signals.note_mentions(evidence, focus, code)
    name_signals.note_guesses(evidence, focus, interests, code)
    file_signals.note_co_change(evidence, focus, code)
    file_signals.add_neighbours(evidence, focus, code)
    graph_signals.note_uses(evidence, focus, interests, code)
    graph_signals.note_users(evidence, focus, code)
    graph_signals.note_walk(evidence, focus, code)
    return focus
