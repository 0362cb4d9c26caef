"""Predicts which unopened files the agent will need, with the symbol and the reason.

The hints, the tools and the summary all use it.
"""

from collections import defaultdict
from math import log1p

from hints.quoting import plain
from hints.ranking import file_signals, graph_signals, name_signals, trail_signals
from hints.ranking.evidence import REPORT, UNDER_WAY, Clue, Evidence, best_first, family_of
from hints.ranking.focus import FocusFile, Interests, focus_files
from hints.ranking.model import Head, Weights, scores
from hints.ranking.prohibitions import is_forbidden
from hints.ranking.weights import SHIPPED
from store.code.model.view import CodeView
from store.records import NamedTuple
from store.sessions.session import Session

TASK = "task"
TASK_FAMILIES = frozenset(["path", "name", "named", "subject", "symbol", "text", "earlier", "commits", "spread"])
"""These signal families come from the survey of the task. One clue stands for them all."""
VAGUE_FAMILIES = {"graph": -1.0, "folder": -2.0}
"""These families are true of many files, so they are given as the reason only for want of another."""
IMPLIED_FAMILIES = frozenset(["mentions", "search"])
"""These families add nothing to another reason."""
GUESSING_FAMILIES = ("guess",)
"""Like shared words, these are too loose to point out a symbol in a file that was chosen for another reason."""
MANY_TURNS = 10
NO_REASON = "near your work"


class Suggestion(NamedTuple):
    path: str
    symbol: str
    """This is empty, with `line` 0, when the evidence is for the file as a whole."""
    line: int
    reason: str

    def describe(self) -> str:
        source = f"{plain(self.path)}:{self.line} {plain(self.symbol)}" if self.symbol else plain(self.path)
        return f"{source} ({plain(self.reason)})"


def suggest(session: Session, code: CodeView, limit: int, weights: Weights | None = None) -> list[Suggestion]:
    """Returns the unopened files that the agent will need, the likeliest first."""
    evidence = gather(session, code)
    rank = (weights or SHIPPED).stage_for(evidence.context).rank
    return [explain(path, evidence, rank) for path in best_first(scores(rank, evidence.signals))[:limit]]


def gather(session: Session, code: CodeView) -> Evidence:
    """Collects the candidates, and all that speaks for each."""
    evidence, trail = Evidence(), session.trail
    for path, lead in trail.leads.items():
        evidence.signals[path].update(lead["signals"])
        evidence.explain(TASK, path, Clue(lead["reason"], lead["symbol"], lead["line"]))
    trail_signals.note_spoken_of(evidence, session, code)
    is_under_way = trail.is_under_way or any(search["turn"] == session.now.turn for search in trail.searches)
    focus = _note_work(evidence, session, code) if is_under_way or session.files.opened else []
    met = {*session.files.opened, *session.edits.files, *trail.studied, *trail.ruled_out}
    unmet = (path for path in evidence.signals if path not in met and not is_forbidden(session, path))
    profiles = code.associations.profiles(unmet)
    evidence.signals = defaultdict(dict, {path: evidence.signals[path] for path in sorted(profiles)})
    evidence.context = trail.traits | {
        UNDER_WAY: float(is_under_way),
        "phase.turn": log1p(min(session.now.turn, MANY_TURNS)),
        "phase.first_turn": float(session.now.turn <= 1),
        REPORT: trail.traits.get(REPORT, 0.0) * (session.now.turn <= 1) if trail.task else 1.0,
        "request.errand": float(trail.task_turn < session.now.turn),
        "request.files_left": log1p(sum(each.get("spoken.prompt") == 1 for each in evidence.signals.values())),
    }
    trail_signals.note_latest_search(evidence, session)
    file_signals.note_profiles(evidence, focus, profiles)
    if focus:
        file_signals.note_layout(evidence, focus, profiles)
        file_signals.note_phase(evidence, focus, session, profiles)
        trail_signals.note_scopes(evidence, trail, profiles)
    return evidence


def explain(path: str, evidence: Evidence, rank: Head) -> Suggestion:
    """Gives a candidate its reason.

    The reason is that of the family which added most to the score; a second one may supply the symbol, unless the
    file was spoken of as a whole.
    """
    signals, clues = evidence.signals[path], evidence.clues[path]
    added = {family: VAGUE_FAMILIES.get(family, 0.0) for family in clues}
    for signal, value in signals.items():
        family = TASK if family_of(signal) in TASK_FAMILIES else family_of(signal)
        if family in clues and family not in VAGUE_FAMILIES and signal in rank:
            added[family] += value * rank[signal]
    families = [family for family in best_first(added) if clues[family].reason]
    ranked = [clues[family] for family in families] or [Clue(NO_REASON)]
    vague = (*GUESSING_FAMILIES, *(() if "name.defined" in signals else [TASK]))
    lenders = [] if families[:1] == ["spoken"] else [clues[family] for family in families if family not in vague]
    if "search.latest" in signals and "search" in clues and clues["search"].symbol:
        return Suggestion(path, clues["search"].symbol, clues["search"].line, clues["search"].reason)
    # The agent has seen its own search's hits, and needs to hear what sets this one apart.
    fallback = ranked[1] if families[:1] == ["search"] and ranked[1:] else ranked[0]
    placed = next((clue for clue in (ranked[0], *lenders) if clue.symbol), fallback)
    says_more = placed is not ranked[0] and families[0] not in IMPLIED_FAMILIES
    reason = f"{placed.reason}, and {ranked[0].reason}" if says_more else placed.reason
    return Suggestion(path, placed.symbol, placed.line, reason)


def is_convincing(suggestion: Suggestion, evidence: Evidence) -> bool:
    """Tells whether a reason is good enough for a hint. One everyday word in common with the request is not."""
    signals = evidence.signals[suggestion.path]
    is_one_word = 0 < signals.get("text.telling", 0.0) < 1 and "path.module" not in signals
    weak = evidence.clues[suggestion.path].get(TASK) if is_one_word and not suggestion.symbol else None
    return suggestion.reason not in (NO_REASON, weak and weak.reason)


def _note_work(evidence: Evidence, session: Session, code: CodeView) -> list[FocusFile]:
    """Adds the candidates that the work so far leads to, and returns where that work is."""
    interests = Interests(session)
    focus = focus_files(session, interests, code)
    trail_signals.note_searches(evidence, session, code)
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
