"""Derives signals from what the index holds: the words of the change, and the graph around the edited symbols."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import log, log1p

from hints.companions.clues import Clues, Signals
from hints.companions.delta import is_compound
from hints.companions.paths import without_extensions
from hints.companions.vocabulary import path_words
from store.code.model.companions import IncomingUse


def word_kinds(clues: Clues) -> dict[str, str]:
    """Says what the change did to each word. Of several answers, the most telling stands."""
    kinds = dict.fromkeys(path_words(clues.deltas), "path")
    for kind in ("kept", "altered", "fresh", "gone"):
        for delta in clues.deltas:
            kinds.update(dict.fromkeys(getattr(delta, kind), kind))
    return kinds | {name: "edited" for name, directly in clues.edited.items() if directly and kinds.get(name) != "gone"}


def note_words(clues: Clues, signals: Signals) -> None:
    kinds = word_kinds(clues)
    for word, paths in clues.spelling.items():
        name, weight = f"words.{kinds.get(word, 'kept')}", (1.0 if is_compound(word) else 0.4) / max(1, len(paths))
        rarity = log(120 / (1 + len(paths)))
        for path in paths:
            own = signals[path]
            own[name] = own.get(name, 0.0) + weight
            own["words.all"] = own.get("words.all", 0.0) + weight
            own["words.rarity"] = own.get("words.rarity", 0.0) + rarity
    relevance = {path: score for path, score in clues.relevance.items() if path not in clues.changed}
    best = max(relevance.values(), default=0.0) or 1.0
    for path, score in relevance.items():
        signals[path]["words.relevance"] = score / best
    for paths in clues.lacking.values():
        _share_out("defines.lacking", paths, signals)
    for paths in clues.named.values():
        _share_out("words.in_path", paths, signals)
    for paths in clues.line_matches:
        _share_out("words.line", paths, signals)
    for name, paths in clues.defining.items():
        kind = kinds.get(name, "kept")
        _share_out(f"defines.{kind}", paths, signals, 1.0 if is_compound(name) else 0.5)


def note_graph(clues: Clues, signals: Signals) -> None:
    direct = [use for use in clues.users if clues.edited.get(use.name)]
    _note_uses("graph.user", direct, clues, signals)
    _note_uses("graph.outer_user", [use for use in clues.users if not clues.edited.get(use.name)], clues, signals)
    _note_uses("graph.inherits", [use for use in clues.users if use.inherits], clues, signals)
    _note_links("graph.imported", clues.imports, signals)
    _note_links("graph.importer", clues.importers, signals)
    for path in clues.siblings:
        signals[path]["names.listed"] = 1.0
    stems = {without_extensions(delta.path) for delta in clues.deltas}
    for path in clues.namesakes:
        signals[path]["names.namesake"] = 1.0 if without_extensions(path) in stems else 0.2


def _note_uses(signal: str, uses: Iterable[IncomingUse], clues: Clues, signals: Signals) -> None:
    by_name: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for use in uses:
        if use.path not in clues.changed:
            by_name[use.name][use.path] = None
    for paths in by_name.values():
        _share_out(signal, list(paths), signals)


def _note_links(signal: str, links: Mapping[str, Mapping[str, int]], signals: Signals) -> None:
    for weights in links.values():
        total = sum(weights.values()) + 2
        for path, weight in weights.items():
            signals.keep_greatest(signal, path, weight / total)
            signals.add(f"{signal}_uses", path, log1p(weight) / len(links))


def _share_out(signal: str, paths: list[str], signals: Signals, weight: float = 1.0) -> None:
    for path in paths:
        signals.add(signal, path, weight / len(paths))
